#include "bans.h"
#include "outbox.h"
#include "call.h"

#include <utlist.h>

static void make_key(const char *name, char key[TEXT_ROOM_SIZE]) {
    for (; *name; name++) *key++ = (char)(*name >= 'A' && *name <= 'Z' ? *name | 0x20 : *name);
    *key = '\0';
}

struct room *rooms_find(struct core *core, const char *name) {
    char key[TEXT_ROOM_SIZE] = "";
    make_key(name, key);
    struct room *room;
    HASH_FIND_STR(core->rooms, key, room);
    return room;
}

struct room *rooms_peek(struct core *core, const struct room_row *row, struct room *spare) {
    struct room *room = rooms_find(core, row->key);
    if (room && room->status == ROOM_READY && room->id == row->id) return room;
    spare->turn_started_ms = core->play_ms;
    return room_decode(spare, row, &core->scratch) ? spare : NULL;
}

struct room *rooms_add(struct core *core, const char *name) {
    struct room *room = allocate(sizeof *room);
    strncpy(room->name, name, TEXT_ROOM_SIZE - 1);
    make_key(room->name, room->key);
    HASH_ADD_STR(core->rooms, key, room);
    core->stats.rooms++;
    return room;
}

static void forget(struct core *core, struct room *room) {
    room->status = ROOM_GONE;
    for (enum room_list list = 0; list < ROOM_LIST_COUNT; list++)
        room_set_listed(core, room, list, false);
    deadline_set(&core->deadlines, &room->deadline, CORE_NEVER);
    HASH_DEL(core->rooms, room);
    core->stats.rooms--;
    outbox_free_room(core, room);
}

static enum arrival take_in(struct core *core, struct room *room, const struct op *op) {
    bool created = op->kind == OP_CREATE_ROOM && op->outcome == OUTCOME_OK;
    if (op->outcome == OUTCOME_MISSING) return ARRIVAL_MISSING;
    if (op->outcome == OUTCOME_FULL) return ARRIVAL_OVER_QUOTA;
    room->owner = op->room.owner;
    if (op->outcome == OUTCOME_ELSEWHERE) return ARRIVAL_ELSEWHERE;
    if (!created) {
        room_empty(room);
        if (!room_decode(room, &op->room.row, &core->scratch)) return ARRIVAL_DAMAGED;
        room->clocks_wait = room->phase == MEADOW__PHASE__PHASE_PLAYING;
    }
    room->epoch = op->room.row.epoch;
    room->held_since_ms = room->turn_started_ms = room->idle_since_ms = core->play_ms;
    for (size_t i = 0; i < room->seat_count; i++) room->seats[i].away_since_ms = core->play_ms;
    room->status = ROOM_READY;
    return created ? ARRIVAL_CREATED : ARRIVAL_LOADED;
}

static void arrive(struct core *core, struct op *op) {
    struct room *room = op->subject;
    if (room->status == ROOM_GONE) return;
    enum arrival arrival = take_in(core, room, op);
    if (room->status == ROOM_READY)
        room_settle(core, room);
    else
        forget(core, room);
    if (arrival == ARRIVAL_LOADED) erasure_finish(core, room);
    while (room->waiters) {
        struct session *session = room->waiters;
        DL_DELETE2(room->waiters, session, prev_waiter, next_waiter);
        session->awaited = NULL;
        bool creators_news = arrival == ARRIVAL_CREATED || arrival == ARRIVAL_OVER_QUOTA;
        bool hears = !creators_news || session == room->creator;
        requests_retry(core, session, room, hears ? arrival : ARRIVAL_LOADED);
    }
}

struct room *rooms_fetch(struct core *core, const char *name) {
    struct room *room = rooms_find(core, name);
    if (room) return room;
    room = rooms_add(core, name);
    struct batch *batch = &core->gathering->batch;
    struct op *op = batch_add(batch, OP_LOAD_ROOM);
    op->room.row.key = arena_text(&batch->arena, room->key);
    op->subject = room;
    op->done = arrive;
    return room;
}

void rooms_create(struct core *core, struct room *room, struct session *creator) {
    room->id = core->next_id++;
    room->active_s = core->unix_s;
    room->creator = creator;
    struct op *op = batch_add(&core->gathering->batch, OP_CREATE_ROOM);
    checkpoint_fill(core, room, op);
    op->room.quota = creator->peer.trusted ? UINT32_MAX : core->settings->rooms_per_account;
    op->done = arrive;
}

static struct op *delete_stored(struct core *core, uint64_t id, uint64_t epoch) {
    struct op *op = batch_add(&core->gathering->batch, OP_DELETE_ROOM);
    op->room.row = (struct room_row){.id = id, .epoch = epoch};
    return op;
}

void rooms_close(struct core *core, struct room *room, const char *code, const char *message) {
    while (room->members) member_expel(core, room->members, code, message, NULL);
    delete_stored(core, room->id, room->epoch);
    forget(core, room);
}

void rooms_drop(struct core *core, struct room *room) {
    room->status = ROOM_GONE;
    while (room->members)
        session_dismiss(core, room->members->session, "room_moved",
                        "The room must be loaded again. Reconnect to carry on.", true);
    forget(core, room);
}

static void load_listed(struct core *core, struct op *op) {
    for (size_t i = 0; i < op->listing.count && !core->stopping; i++)
        rooms_fetch(core, op->listing.rows[i].key);
    /* A page at a time, so that no transaction outlasts a lease or holds up play. */
    if (op->listing.count < BATCH_MAX_AWAKE || core->stopping) return;
    struct op *next = batch_add(&core->gathering->batch, OP_AWAKE_ROOMS);
    next->listing.cursor.keys[0] = (int64_t)op->listing.rows[BATCH_MAX_AWAKE - 1].id;
    next->done = load_listed;
}

void core_wake_rooms(struct core *core) {
    batch_add(&core->gathering->batch, OP_AWAKE_ROOMS)->done = load_listed;
}

static void delete_listed(struct core *core, struct op *op) {
    for (size_t i = 0; i < op->listing.count; i++) {
        const struct room_row *row = &op->listing.rows[i];
        struct room *room = rooms_find(core, row->key);
        /* Moves after the checkpoint may have put the expiry off. The next checkpoint will say. */
        if (!room && row->tail.size)
            rooms_fetch(core, row->key);
        else if (!room)
            delete_stored(core, row->id, row->epoch)->room.only_if_expired = true;
        else if (room->status == ROOM_READY)
            room_set_listed(core, room, ROOMS_UNSAVED, true); /* In use: this renews it. */
    }
    if (op->listing.count == BATCH_MAX_EXPIRED)
        core->sweep_due_ms = earlier(core->sweep_due_ms, core->real_ms + 1000);
}

void rooms_expire_stored(struct core *core) {
    batch_add(&core->gathering->batch, OP_EXPIRED_ROOMS)->done = delete_listed;
}

void room_publish(struct core *core, struct room *room) {
    room->sequence++;
    if (room->members)
        outbox_publish(core, room, MEADOW__EVENT__KIND_STATE,
                       view_state(core, room, &core->scratch));
    room_settle(core, room);
}

void room_changed(struct core *core, struct room *room) {
    room->active_s = core->unix_s;
    room_set_listed(core, room, ROOMS_UNSAVED, true);
    room_publish(core, room);
}

static uint64_t eviction_due_ms(const struct core *core, const struct room *room) {
    if (room->members || room_is_awake(room) || house_bot_is_to_move(room)) return CORE_NEVER;
    return room->idle_since_ms + core->settings->room_idle_ms;
}

void room_settle(struct core *core, struct room *room) {
    if (room->status != ROOM_READY) return;
    room_set_listed(core, room, ROOMS_AWAITING_BOT, !room->thinking && house_bot_is_to_move(room));
    if (room->seeking || room_is_listed_in(room, ROOMS_SEEKING)) pairing_update(core, room);
    uint64_t due_ms = earlier(clocks_due_ms(core, room), eviction_due_ms(core, room));
    if (room->audience_due_ms) due_ms = earlier(due_ms, room->audience_due_ms);
    deadline_set(&core->deadlines, &room->deadline, due_ms);
}

/* Operations run in order, so a later load sees this checkpoint even if it is not yet committed. */
static void evict(struct core *core, struct room *room) {
    if (room->seeking) {
        rooms_close(core, room, NULL, NULL);
        return;
    }
    checkpoint_release(core, room);
    forget(core, room);
}

static void tell_audience(struct core *core, struct room *room) {
    room->audience_due_ms = 0;
    Meadow__Audience audience = MEADOW__AUDIENCE__INIT;
    audience.room = room->name;
    audience.spectators = room->spectators;
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].member)
            outbox_tell(core, room->seats[i].member->session, room, MEADOW__EVENT__KIND_AUDIENCE,
                        &audience);
}

void rooms_run_deadlines(struct core *core) {
    for (struct deadline *first;
         (first = deadline_first(&core->deadlines)) && first->due_ms <= core->play_ms;) {
        struct room *room = (void *)((char *)first - offsetof(struct room, deadline));
        arena_reset(&core->scratch);
        if (room->audience_due_ms && room->audience_due_ms <= core->play_ms)
            tell_audience(core, room);
        clocks_expire(core, room);
        if (eviction_due_ms(core, room) <= core->play_ms) evict(core, room);
        room_settle(core, room);
    }
}
