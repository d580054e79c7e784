#include "checkpoints.h"

#include "clocks.h"
#include "journal.h"
#include "room_storage.h"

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
    bool begun =
        room->phase == MEADOW__PHASE__PHASE_PLAYING && (room_ply(room) > 0 || room_fixture(room));
    if (begun || (played && room->terms.rules.open_seats)) return 0;
    return core->unix_s +
           (played ? core->settings->finished_expiry_s : core->settings->unplayed_expiry_s);
}

static bool is_unfinished(const struct room *room) {
    return room->phase != MEADOW__PHASE__PHASE_OVER &&
           (room->seat_count || room->terms.rules.open_seats);
}

static bool is_public(const struct room *room) {
    return !*room_secret(room) && !*room_challenged(room);
}

/* Whether it is a name such as "garden-1", which the lobby gives out. */
static bool names_commons(const char *name) {
    const char *dash = strrchr(name, '-');
    if (!dash || dash[1 + strspn(dash + 1, "0123456789")]) return false;
    const struct game *game = game_find(name, (size_t)(dash - name), NULL);
    return game && game->open_seats;
}

/* Such a room is stored as awake, so that it comes off the list even if this server never gets to
 * evict it. */
static bool is_listed_only_in_memory(const struct room *room) {
    return is_public(room) &&
           (room->seeking || (!is_unfinished(room) && !room->terms.rules.open_seats));
}

void checkpoint_fill(struct core *core, struct room *room, struct op_room *saved) {
    struct arena *arena = &commit_batch(core)->arena;
    *saved = (struct op_room){
        .row = {.id = room->id,
                .epoch = room->epoch,
                .key = arena_text(arena, room->key),
                .record = room_encode(room, &core->scratch, arena),
                .active_s = room->active_s},
        .creator = room->host.account,
        .expires_s = expiry_s(core, room),
        .unfinished = is_unfinished(room),
        .playing = room->phase == MEADOW__PHASE__PHASE_PLAYING,
        .listed = is_public(room),
        .awake = room_is_awake(room) || is_listed_only_in_memory(room),
        .is_challenge = *room_challenged(room) != '\0',
        .seats_changed = room->seats_changed,
        .in_lobby = (room_fixture(room) && is_unfinished(room)) || room->seeking ||
                    *room_challenged(room) || names_commons(room->key),
    };
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].person.account > 0) saved->seated[i] = room->seats[i].person.account;
    if (room->rules_changed) {
        saved->row.source = arena_copy(arena, rules_source(&room->terms.rules));
        saved->rules_hash = arena_copy(arena, rules_hash(&room->terms.rules));
    }
    room->seats_changed = room->rules_changed = false;
}

struct op_room *checkpoint_room(struct core *core, struct room *room, op_done *done) {
    struct op_room *saved = &commit_ask(core, OP_SAVE_ROOM, done, room)->op->room;
    checkpoint_fill(core, room, saved);
    room_set_queued(core, room, ROOMS_UNSAVED, false);
    room_set_queued(core, room, ROOMS_JOURNALED, false);
    return saved;
}

void checkpoint_release(struct core *core, struct room *room) {
    struct op_room *saved = checkpoint_room(core, room, NULL);
    saved->released = true;
    if (is_listed_only_in_memory(room)) saved->listed = saved->awake = false;
}

void checkpoint_in_time(struct core *core, struct room *room) {
    if (room_is_queued(room, ROOMS_JOURNALED)) return;
    room->journaled_from = core->rooms->journal_end;
    room->journaled_at_ms = core->real_ms;
    room_set_queued(core, room, ROOMS_JOURNALED, true);
}

void checkpoint_journal_move(struct core *core, struct room *room) {
    struct ply ply = position_history(&room->position, room_ply(room) - 1U);
    struct journal_entry entry = {
        room->id, room->game_id, room_ply(room), ply.move, (uint8_t)(ply.player + 1), room->turn,
        {0}};
    for (size_t i = 0, first = ply.player > 0 ? (size_t)ply.player / 2 * 2 : 0; i < 2; i++)
        if (first + i < room->player_count)
            entry.clocks_ms[i] = room->contestants[first + i].clock_ms;
    journal_append(&commit_batch(core)->journal, &entry);
    checkpoint_in_time(core, room);
    core->rooms->journal_end++;
}

uint64_t checkpoints_due_ms(const struct core *core) {
    const struct room *oldest = core->rooms->queues[ROOMS_JOURNALED];
    if (!oldest) return CORE_NEVER;
    if (core->rooms->journal_end - oldest->journaled_from > MAX_JOURNAL_ENTRIES)
        return core->real_ms;
    return oldest->journaled_at_ms +
           (core->neighbours ? MAX_SHARED_JOURNAL_AGE_MS : MAX_JOURNAL_AGE_MS);
}

void checkpoints_gather(struct core *core) {
    for (int i = 0; i < MAX_AGED_PER_BATCH && checkpoints_due_ms(core) <= core->real_ms; i++) {
        arena_reset(&core->scratch);
        checkpoint_room(core, core->rooms->queues[ROOMS_JOURNALED], NULL);
    }
    while (core->rooms->queues[ROOMS_UNSAVED]) {
        arena_reset(&core->scratch);
        checkpoint_room(core, core->rooms->queues[ROOMS_UNSAVED], NULL);
    }
    struct batch *batch = commit_batch(core);
    const struct room *oldest = core->rooms->queues[ROOMS_JOURNALED];
    uint64_t unused = oldest ? oldest->journaled_from : core->rooms->journal_end;
    batch->journal_end = core->rooms->journal_end;
    if (!batch_is_empty(batch) && unused - core->rooms->journal_trimmed >= MIN_ENTRIES_TO_TRIM)
        batch->journal_unused = core->rooms->journal_trimmed = unused;
}
