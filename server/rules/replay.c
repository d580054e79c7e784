#include "replay.h"

#include "script_replay.h"

/* One frame of any size fits. */
enum { MAX_PAGE_BYTES = 60000, MAX_FRAMES = 1000, FRAME_OVERHEAD_BYTES = 4 };

static bool find_rules(struct rulebook *book, const Meadow__GameRecord *record, struct bytes source,
                       struct rules *rules, struct game_error *error) {
    const Meadow__Script *script = record->script;
    struct rules_wanted wanted = {.name = {(uint8_t *)record->game, strlen(record->game)},
                                  .options = record->options,
                                  .option_count = record->n_options,
                                  .source = source};
    if (script) {
        wanted.hash = (struct bytes){script->rules_hash.data, script->rules_hash.len};
        wanted.players = (uint32_t)record->n_players;
    }
    return rulebook_choose(book, &wanted, rules, error);
}

static bool begin(struct rulebook *book, const Meadow__GameRecord *record, struct bytes source,
                  struct position *position) {
    struct rules rules;
    return record->result && record->history &&
           record->history->n_movers == record->history->n_moves &&
           find_rules(book, record, source, &rules, NULL) &&
           record->n_players <= rules.max_players &&
           (!rules.scripted || record->result->seed.len == RULES_SEED_BYTES) &&
           position_restart(position, &rules, record->result->seed.data);
}

static bool advance(const Meadow__GameRecord *record, struct position *position) {
    const char *text = record->history->moves[position_ply(position)];
    uint32_t mover = record->history->movers[position_ply(position)];
    game_move move = GAME_TICK;
    return mover <= record->n_players &&
           (!mover ||
            position_read_move(position, (int)mover - 1, text, strlen(text), &move, NULL)) &&
           position_replay(position, (int)mover - 1, move);
}

static Meadow__Frame *describe_frame(const struct position *position, int player,
                                     struct arena *arena) {
    Meadow__Frame *frame = arena_message(arena, &meadow__frame__descriptor);
    frame->ply = position_ply(position);
    struct bytes view = arena_copy(arena, position_view(position, player, arena));
    frame->view = (ProtobufCBinaryData){view.size, view.data};
    frame->acting = arena_take(arena, RULES_MAX_PLAYERS * sizeof *frame->acting);
    for (int i = 0; i < RULES_MAX_PLAYERS && !position_result(position, NULL); i++)
        if (position_awaits(position, i)) frame->acting[frame->n_acting++] = (uint32_t)i + 1;
    frame->n_log = position_log(position, player, frame->ply, arena, &frame->log);
    for (size_t i = 0; i < frame->n_log; i++)
        frame->log[i]->text = arena_text(arena, frame->log[i]->text);
    return frame;
}

Meadow__Replay *replay_frames(struct rulebook *book, const Meadow__GameRecord *record,
                              struct bytes source, int player, uint32_t first_ply,
                              struct arena *arena) {
    struct position position = {0};
    if (!begin(book, record, source, &position)) return NULL;
    Meadow__Replay *replay = arena_message(arena, &meadow__replay__descriptor);
    replay->plies = (uint32_t)record->history->n_moves;
    replay->frames = arena_take(arena, MAX_FRAMES * sizeof *replay->frames);
    bool sound = true;
    for (size_t bytes = 0; sound && first_ply <= replay->plies;) {
        if (position_ply(&position) >= first_ply) {
            if (!(sound = position_draw(&position))) break;
            Meadow__Frame *frame = describe_frame(&position, player, arena);
            bytes += meadow__frame__get_packed_size(frame) + FRAME_OVERHEAD_BYTES;
            if (bytes > MAX_PAGE_BYTES || replay->n_frames == MAX_FRAMES) break;
            replay->frames[replay->n_frames++] = frame;
        }
        if (position_ply(&position) == replay->plies) break;
        sound = advance(record, &position);
    }
    position_free(&position);
    return sound ? replay : NULL;
}

bool replay_check(struct rulebook *book, const Meadow__GameRecord *record, struct bytes source,
                  struct record_fault *fault) {
    struct rules rules;
    struct game_error error;
    if (!find_rules(book, record, source, &rules, &error))
        return record_fail(fault, RECORD_GAME, 0, "%s", error.message);
    if (!rules.scripted) return record_fail(fault, RECORD_GAME, 0, "It has no hash of its rules");
    struct script_replay replay = {.engine = editions_begin_step(rules.edition->editions),
                                   .rules = rules.edition->script};
    return script_replay_record(&replay, record, fault);
}
