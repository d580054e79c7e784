/* What people type and save: names, chat, moves, options, placements and records. */
#include "fuzz.h"
#include "placements.h"
#include "record.h"
#include "text.h"

static void check_text(const char *text, size_t size) {
    char clean[TEXT_CHAT_SIZE], again[TEXT_CHAT_SIZE], skeleton[TEXT_NAME_SIZE];
    text_clean(clean, sizeof clean, text, size);
    fuzz_assert_printable(clean);
    assert(strcmp(text_clean(again, sizeof again, clean, strlen(clean)), clean) == 0);
    bool unchanged = strlen(clean) == size && memcmp(clean, text, size) == 0;
    assert(text_check_chat(text, size) || unchanged);
    assert(text_check_room(text, size) || (unchanged && size < TEXT_ROOM_SIZE));
    if (text_check_name(text, size)) return;
    assert(unchanged && size < TEXT_NAME_SIZE);
    text_name_skeleton(clean, skeleton);
    assert(*skeleton);
}

static void read_move(const struct game *game, struct game_state *state, const char *text,
                      size_t size) {
    struct game_error error;
    game_move move, same;
    char formatted[GAME_MOVE_SIZE];
    if (!game_parse_move(game, text, size, &move, &error)) {
        fuzz_assert_printable(error.message);
        return;
    }
    game_format_move(game, move, formatted);
    bool parsed = game_parse_move(game, formatted, strlen(formatted), &same, &error);
    assert(parsed && same == move && move != GAME_TICK);
    game_play(game, state, game->open_seats ? 0 : state->turn, move, &error);
}

/* The first line is NAME=VALUE, and each of the others is a move. */
static void read_game(const struct game *game, const uint8_t *data, size_t size) {
    char *name = fuzz_string(data, size), *moves = fuzz_split(name, '\n');
    struct game_options options;
    struct game_error error;
    game_options_preset(game, &options);
    if (!game_option_set(game, &options, name, fuzz_split(name, '='), &error))
        fuzz_assert_printable(error.message);
    for (size_t i = 0; i < game_option_count(game); i++) {
        char value[GAME_COMPACT_SIZE];
        struct game_options same = options;
        bool kept = !game_option_format(game, &options, i, value) ||
                    game_option_set(game, &same, game->options[i].name, value, &error);
        assert(kept && memcmp(&same, &options, sizeof same) == 0);
    }
    struct game_state state;
    game_start(game, &options, &state);
    read_move(game, &state, (const char *)data, size);
    for (char *next; *moves; moves = next) {
        next = fuzz_split(moves, '\n');
        read_move(game, &state, moves, strlen(moves));
    }
    free(name);
}

static void check_pair(void *context, int row, int column, size_t line) {
    size_t *last_line = context;
    assert(abs(row) <= PLACEMENTS_FAR && abs(column) <= PLACEMENTS_FAR && line > *last_line);
    *last_line = line;
}

static void read_placements(const uint8_t *data, size_t size) {
    struct text_file file;
    struct text_problem problem;
    size_t last_line = 0;
    if (!text_file_from_bytes(&file, data, size, &problem)) return;
    bool good = placements_parse(&file, &(struct placements_visitor){check_pair, NULL, &last_line},
                                 &problem);
    assert(good || problem.line > last_line);
    text_file_close(&file);
}

static void read_record(const uint8_t *data, size_t size) {
    static struct record_replay replay;
    struct arena arena = {0};
    struct text_problem problem;
    struct game_error error;
    const Meadow__GameRecord *record = record_parse(&arena, data, size, &problem);
    if (record) {
        bool replays = record->script || record_replay(record, &replay, &error);
        const char *text = record_format(&arena, record);
        fuzz_assert_printable(text);
        record = record_parse(&arena, text, strlen(text), &problem);
        assert(replays && record);
        assert(strcmp(record_format(&arena, record), text) == 0);
    } else {
        fuzz_assert_printable(problem.cause);
    }
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_text((const char *)data, size);
    for (size_t i = 0; i < game_count(); i++) read_game(game_at(i), data, size);
    read_placements(data, size);
    read_record(data, size);
    return 0;
}
