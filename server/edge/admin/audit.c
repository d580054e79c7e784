#include "audit.h"

#include "core.h"
#include "ids.h"
#include "log.h"
#include "progress.h"
#include "record.h"
#include "replay.h"
#include "store_scan.h"

struct audit {
    struct audit_totals totals;
    uint64_t expected;
    struct progress progress;
    struct arena scratch;
    struct record_replay replay;
    struct rulebook *rulebook;
    struct arena texts;
    struct buffer scripts; /* Of struct stored_script, which point into `texts`. */
};

struct stored_script {
    struct bytes hash, source;
};

static void note_script(void *context, struct bytes hash, struct bytes source) {
    struct audit *audit = context;
    struct stored_script script = {arena_copy(&audit->texts, hash),
                                   arena_copy(&audit->texts, source)};
    buffer_append(&audit->scripts, &script, sizeof script);
}

static bool replays(struct audit *audit, const Meadow__GameRecord *record,
                    struct game_error *error) {
    if (!record->script) return record_replay(record, &audit->replay, error);
    struct record_fault fault;
    ProtobufCBinaryData hash = record->script->rules_hash;
    const struct stored_script *scripts = (void *)audit->scripts.data;
    for (size_t i = 0; i < audit->scripts.size / sizeof *scripts; i++)
        if (hash.len && scripts[i].hash.size == hash.len &&
            memcmp(scripts[i].hash.data, hash.data, hash.len) == 0)
            return replay_check(audit->rulebook, record, scripts[i].source, &fault) ||
                   game_fail(error, "bad_record", "%s", fault.cause);
    return game_fail(error, "bad_record", "Its rules are missing");
}

static void note_count(void *context, uint64_t games_and_rooms) {
    ((struct audit *)context)->expected = games_and_rooms;
}

static void advance(struct audit *audit, unsigned long long *count) {
    ++*count;
    arena_reset(&audit->scratch);
    progress_report(&audit->progress, audit->totals.games + audit->totals.rooms, audit->expected);
}

static void check_game(void *context, uint64_t id, struct bytes stored) {
    struct audit *audit = context;
    advance(audit, &audit->totals.games);
    const Meadow__GameRecord *record =
        arena_decode(&audit->scratch, &meadow__game_record__descriptor, stored.data, stored.size);
    struct game_error error = {"bad_record", "Its record is unreadable, or is another game's"};
    char id_text[ID_TEXT_SIZE];
    id_format(id, id_text);
    if (record && strcmp(record->game_id, id_text) == 0 && replays(audit, record, &error)) return;
    audit->totals.damaged++;
    log_line(LOG_LEVEL_ERROR, "game %s: %s", id_text, error.message);
}

static void check_room(void *context, const struct room_row *row) {
    struct audit *audit = context;
    advance(audit, &audit->totals.rooms);
    if (core_can_load_room(audit->rulebook, row, &audit->scratch)) return;
    audit->totals.damaged++;
    log_line(LOG_LEVEL_ERROR, "room %s cannot be loaded; `meadowctl close` deletes it", row->key);
}

static void check_tournament(void *context, const struct op_tournament *tournament) {
    struct audit *audit = context;
    if (core_can_load_tournament(tournament)) return;
    audit->totals.damaged++;
    log_line(LOG_LEVEL_ERROR, "tournament %s cannot be loaded", tournament->row.key);
}

static void check_pairing(void *context, const char *tournament, size_t index,
                          Meadow__Outcome outcome, struct bytes stored) {
    struct audit *audit = context;
    arena_reset(&audit->scratch);
    const Meadow__GameRecord *record =
        arena_decode(&audit->scratch, &meadow__game_record__descriptor, stored.data, stored.size);
    uint32_t winner = outcome == MEADOW__OUTCOME__OUTCOME_FIRST_WON    ? 1
                      : outcome == MEADOW__OUTCOME__OUTCOME_SECOND_WON ? 2
                                                                       : 0;
    if (record && record->result && record->result->winner == winner) return;
    audit->totals.damaged++;
    log_line(LOG_LEVEL_ERROR, "tournament %s: no record bears out the result of game %zu",
             tournament, index + 1);
}

bool audit_store(struct store *store, struct audit_totals *totals) {
    struct audit *audit = allocate(sizeof *audit);
    audit->progress = progress_start("replaying");
    audit->rulebook = rulebook_new((struct rules_host){0});
    bool read =
        store_scan(store, (struct store_visitor){note_count, note_script, check_game, check_room,
                                                 check_tournament, check_pairing, audit});
    *totals = audit->totals;
    arena_free(&audit->scratch);
    arena_free(&audit->texts);
    buffer_free(&audit->scripts);
    rulebook_free(audit->rulebook);
    free(audit);
    return read;
}
