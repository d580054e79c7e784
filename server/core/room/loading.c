#include "loading.h"

#include "checkpoints.h"
#include "clocks.h"
#include "erasure.h"
#include "incidents.h"
#include "match.h"
#include "room_storage.h"
#include "seats.h"
#include "summons.h"

static enum arrival take_in(struct core *core, struct room *room, const struct op *op) {
    bool created = op->kind == OP_CREATE_ROOM && op->outcome == OUTCOME_OK;
    if (op->outcome == OUTCOME_MISSING) return ARRIVAL_MISSING;
    if (op->outcome == OUTCOME_FULL) return ARRIVAL_OVER_QUOTA;
    if (op->outcome == OUTCOME_OVER_CHALLENGED) return ARRIVAL_OVER_CHALLENGED;
    if (op->outcome == OUTCOME_ELSEWHERE) return ARRIVAL_ELSEWHERE;
    if (!created) {
        room_empty(room);
        room->rules_changed = false;
        if (!room_decode(room, &op->room.row, core->host.rulebook, &core->scratch))
            return ARRIVAL_DAMAGED;
        room->clocks_wait = room->phase == MEADOW__PHASE__PHASE_PLAYING;
    }
    room->epoch = op->room.row.epoch;
    room->held_since_ms = room->turn_started_ms = room->idle_since_ms = core->play_ms;
    for (size_t i = 0; i < room->seat_count; i++) room->seats[i].away_since_ms = core->play_ms;
    room->summoned = summons_due(room);
    room->status = ROOM_READY;
    if (room->party && room->party->handover.epoch + 1 == room->epoch)
        room->sequence = room->party->handover.sequence;
    else if (!created && room_is_timed_play(room))
        incident_note(core, room, NULL, "restarted", NULL);
    return created ? ARRIVAL_CREATED : ARRIVAL_LOADED;
}

static void arrive(struct core *core, struct op *op, void *subject) {
    struct room *room = subject;
    if (room->status == ROOM_GONE) return;
    enum arrival arrival = take_in(core, room, op);
    if (room->status == ROOM_READY)
        room_settle(core, room);
    else
        rooms_forget(core, room);
    if (arrival == ARRIVAL_LOADED) erasure_finish(core, room);
    room_report(core, (struct room_news){ROOM_ARRIVED, room, arrival, op->room.owner, NULL});
    if (arrival == ARRIVAL_CREATED) match_report_start(core, room);
}

static struct room *set_up_room(struct core *core, const char *name, const struct terms *terms,
                                struct game_error *error) {
    struct room *room = rooms_add(core, name);
    room_set_terms(room, terms);
    room->rules_changed = true;
    if (match_next(core, room, error)) return room;
    rooms_forget(core, room);
    return NULL;
}

static struct op_room *store_new_room(struct core *core, struct room *room) {
    room->id = core->next_id++;
    room->active_s = core->unix_s;
    struct op_room *saved = &commit_ask(core, OP_CREATE_ROOM, arrive, room)->op->room;
    checkpoint_fill(core, room, saved);
    return saved;
}

struct room *rooms_create_fixture(struct core *core, const struct new_fixture *wanted) {
    struct room *room = set_up_room(core, wanted->name, &wanted->terms, NULL);
    if (!room) return NULL;
    struct room_extras *extras = room_extras(room);
    extras->fixture = wanted->fixture;
    text_clean(extras->secret, sizeof extras->secret, wanted->secret, strlen(wanted->secret));
    for (size_t i = 0; i < COUNT_OF(wanted->players); i++)
        seat_person(core, room, wanted->players[i]);
    match_start_if_ready(core, room);
    room->clocks_wait = true;
    store_new_room(core, room)->tournament = wanted->fixture.tournament;
    return room;
}

struct room *rooms_create(struct core *core, const struct new_room *wanted,
                          const struct session *creator, struct game_error *error) {
    struct room *room = set_up_room(core, wanted->name, &wanted->terms, error);
    if (!room) return NULL;
    if (!wanted->commons) room->host = creator->account->person;
    if (wanted->is_private) room_make_secret(core, room_extras(room)->secret);
    if (wanted->opponent.account)
        memcpy(room_extras(room)->challenged, wanted->opponent.name, TEXT_NAME_SIZE);
    seat_add(core, room, creator->account)->ticket = wanted->ticket;
    if (wanted->with_bot) seats_add_bots(core, room, wanted->level);
    match_start_if_ready(core, room);
    room->seeking = wanted->seeking;
    struct op_room *saved = store_new_room(core, room);
    if (wanted->terms.rules.open_seats) saved->founder = creator->account->person.account;
    if (!terms_are_timed(&wanted->terms)) saved->opponent = wanted->opponent.account;
    saved->opponent_is_away = wanted->opponent_is_away;
    saved->quota = creator->peer.trusted ? UINT32_MAX : core->settings->rooms_per_account;
    return room;
}

void rooms_load(struct core *core, struct room *room) {
    if (room->party) room->party->gathering = false;
    deadline_set(&core->rooms->deadlines, &room->deadline, CORE_NEVER);
    commit_ask(core, OP_LOAD_ROOM, arrive, room)->op->room.row.key = commit_keep(core, room->key);
}

struct room *rooms_fetch(struct core *core, const char *name) {
    struct room *room = rooms_find(core, name);
    if (room) return room;
    room = rooms_add(core, name);
    rooms_load(core, room);
    return room;
}

/* A page at a time, so that no transaction outlasts a lease or holds up play. */
static void load_awake(struct core *core, struct op *op, void *unused) {
    (void)unused;
    if (core->stopping) return;
    for (size_t i = 0; i < op->listing.count; i++) rooms_fetch(core, op->listing.rows[i].key);
    if (op->listing.count == BATCH_MAX_AWAKE)
        commit_ask(core, OP_AWAKE_ROOMS, load_awake, NULL)->op->listing.cursor.keys[0] =
            (int64_t)op->listing.rows[BATCH_MAX_AWAKE - 1].id;
}

void rooms_wake(struct core *core) {
    commit_ask(core, OP_AWAKE_ROOMS, load_awake, NULL);
}
