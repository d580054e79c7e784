/* A move costs only a journal entry. Any other change saves the whole room, as does a move that has
 * been in the journal for too long; that keeps the journal, and so recovery, short. */
#include "context.h"

enum {
    MAX_JOURNAL_AGE_MS = 30000,
    /* Other nodes list a room as it was at its last checkpoint. */
    MAX_SHARED_JOURNAL_AGE_MS = 5000,
    MAX_JOURNAL_ENTRIES = 600000,
    MAX_AGED_PER_BATCH = 100,
    MIN_ENTRIES_TO_TRIM = 4096,
};

/* A game in play waits for ever, and so does a garden that has had a season. */
static int64_t expiry_s(const struct core *core, const struct room *room) {
    bool played = room->previous_game_id || room->phase == MEADOW__PHASE__PHASE_OVER;
    bool begun = room->phase == MEADOW__PHASE__PHASE_PLAYING && room->state.ply > 0;
    if (begun || (played && room->terms.game->open_seats)) return 0;
    return core->unix_s +
           (played ? core->settings->finished_expiry_s : core->settings->unplayed_expiry_s);
}

static bool is_unfinished(const struct room *room) {
    return room->phase != MEADOW__PHASE__PHASE_OVER &&
           (room->seat_count || room->terms.game->open_seats);
}

static bool is_public(const struct room *room) {
    return !*room_secret(room) && !*room_challenged(room);
}

/* Such a room is stored as awake, so that it comes off the list even if this server never gets to
 * evict it. */
static bool is_listed_only_in_memory(const struct room *room) {
    return is_public(room) &&
           (room->seeking || (!is_unfinished(room) && !room->terms.game->open_seats));
}

void checkpoint_fill(struct core *core, struct room *room, struct op *op) {
    struct arena *arena = &core->gathering->batch.arena;
    op->subject = room;
    op->room = (struct op_room){
        .row = {.id = room->id,
                .epoch = room->epoch,
                .key = arena_text(arena, room->key),
                .record = room_encode(room, &core->scratch, arena),
                .active_s = room->active_s},
        .creator = room->host.account,
        .expires_s = expiry_s(core, room),
        .unfinished = is_unfinished(room),
        .listed = is_public(room),
        .awake = room_is_awake(room) || is_listed_only_in_memory(room),
        .seats_changed = room->seats_changed,
        .in_lobby = room->seeking || *room_challenged(room) || pairing_names_commons(room->key),
    };
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].person.account > 0) op->room.seated[i] = room->seats[i].person.account;
    room->seats_changed = false;
}

struct op *checkpoint_room(struct core *core, struct room *room) {
    struct op *op = batch_add(&core->gathering->batch, OP_SAVE_ROOM);
    checkpoint_fill(core, room, op);
    room_set_listed(core, room, ROOMS_UNSAVED, false);
    room_set_listed(core, room, ROOMS_JOURNALED, false);
    return op;
}

void checkpoint_release(struct core *core, struct room *room) {
    struct op_room *saved = &checkpoint_room(core, room)->room;
    saved->released = true;
    if (is_listed_only_in_memory(room)) saved->listed = saved->awake = false;
}

void checkpoint_journal_move(struct core *core, struct room *room) {
    const struct ply *ply = &room->plies[room->state.ply - 1];
    struct journal_entry entry = {room->id,
                                  room->game_id,
                                  room->state.ply,
                                  ply->move,
                                  (uint8_t)(ply->player + 1),
                                  room->turn,
                                  {room->clocks_ms[0], room->clocks_ms[1]}};
    journal_append(&core->gathering->batch.journal, &entry);
    if (!room_is_listed_in(room, ROOMS_JOURNALED)) {
        room->journaled_from = core->journal_end;
        room->journaled_at_ms = core->real_ms;
        room_set_listed(core, room, ROOMS_JOURNALED, true);
    }
    core->journal_end++;
}

uint64_t checkpoints_due_ms(const struct core *core) {
    const struct room *oldest = core->lists[ROOMS_JOURNALED];
    if (!oldest) return CORE_NEVER;
    if (core->journal_end - oldest->journaled_from > MAX_JOURNAL_ENTRIES) return core->real_ms;
    return oldest->journaled_at_ms +
           (core->neighbours ? MAX_SHARED_JOURNAL_AGE_MS : MAX_JOURNAL_AGE_MS);
}

void checkpoints_gather(struct core *core) {
    for (int i = 0; i < MAX_AGED_PER_BATCH && checkpoints_due_ms(core) <= core->real_ms; i++) {
        arena_reset(&core->scratch);
        checkpoint_room(core, core->lists[ROOMS_JOURNALED]);
    }
    while (core->lists[ROOMS_UNSAVED]) {
        arena_reset(&core->scratch);
        checkpoint_room(core, core->lists[ROOMS_UNSAVED]);
    }
    struct batch *batch = &core->gathering->batch;
    const struct room *oldest = core->lists[ROOMS_JOURNALED];
    uint64_t unused = oldest ? oldest->journaled_from : core->journal_end;
    batch->journal_end = core->journal_end;
    if (!batch_is_empty(batch) && unused - core->journal_trimmed >= MIN_ENTRIES_TO_TRIM)
        batch->journal_unused = core->journal_trimmed = unused;
}
