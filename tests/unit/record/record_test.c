#include "random.h"
#include "record.h"
#include "text.h"
#include "vectors.h"

#include <assert.h>

static struct arena arena;

static Meadow__GameRecord *read_record(const char *path) {
    char error[TEXT_PROBLEM_SIZE];
    Meadow__GameRecord *record = record_read(&arena, path, error);
    if (!record) fail_msg("%s", error);
    assert(record); /* The analyser does not know that fail_msg never returns. */
    return record;
}

static Meadow__GameRecord *example(void) {
    return read_record(TEST_DATA "/graze-record.txt");
}

static Meadow__GameRecord *lua_example(void) {
    return read_record(TEST_DATA "/liars-record.txt");
}

static Meadow__GameRecord *parse(const char *text) {
    struct text_problem problem;
    Meadow__GameRecord *record = record_parse(&arena, text, strlen(text), &problem);
    if (!record) fail_msg("line %zu: %s\n%s", problem.line, problem.cause, text);
    return record;
}

static void assert_same(const Meadow__GameRecord *actual, const Meadow__GameRecord *expected) {
    struct bytes got = arena_encode(&arena, &actual->base);
    struct bytes wanted = arena_encode(&arena, &expected->base);
    assert_int_equal(got.size, wanted.size);
    assert_memory_equal(got.data, wanted.data, got.size);
}

static char *replaced(const char *text, const char *old, const char *new) {
    char *out = arena_take(&arena, strlen(text) * (strlen(new) + 1) + 1), *end = out;
    assert_non_null(strstr(text, old));
    for (const char *found; (found = strstr(text, old)) != NULL; text = found + strlen(old))
        end += sprintf(end, "%.*s%s", (int)(found - text), text, new);
    sprintf(end, "%s", text);
    return out;
}

static void the_example_is_read_replayed_and_written_back_exactly(void **unused) {
    (void)unused;
    Meadow__GameRecord *record = example();
    assert_int_equal(record->ended_unix, 1774980300);
    assert_int_equal(record->clock->base_ms, 300000);
    assert_int_equal(record->clock->increment_ms, 2000);
    assert_int_equal(record->history->clocks_ms[2], 297031);
    assert_int_equal(record->players[1]->rating_change, -160);
    assert_true(record->rated && record->players[1]->bot && !record->players[0]->bot);

    struct record_replay replay;
    assert_true(record_replay(record, &replay, NULL));
    assert_int_equal(replay.plies, 5);
    assert_board(replay.game, &replay.states[0], "000000000000");
    assert_board(replay.game, &replay.states[3], "001010000000");

    struct text_file file = {0};
    struct text_problem problem;
    assert_true(text_file_open(&file, TEST_DATA "/graze-record.txt", &problem));
    assert_string_equal(record_format(&arena, record), file.text);
    text_file_close(&file);
}

/* Plays at random for at most `plies`, and gives up the game if it is not over by then. */
static void fill_history(Meadow__GameRecord *record, const struct game *game,
                         const struct game_options *options, size_t plies, uint64_t *seed) {
    Meadow__History *history = record->history; /* The parser left room for any game. */
    struct game_state state;
    game_start(game, options, &state);
    for (size_t i = 0; i < plies && !state.reason; i++) {
        game_move moves[GAME_MAX_LEGAL];
        uint32_t count = (uint32_t)game_legal(game, &state, moves);
        int player = !count ? -1 : game->open_seats ? (int)random_below(seed, 2) : state.turn;
        game_play(game, &state, player, count ? moves[random_below(seed, count)] : GAME_TICK, NULL);
        history->moves[i] = arena_take(&arena, GAME_MOVE_SIZE);
        game_format_move(game, state.last, history->moves[i]);
        history->movers[i] = (uint32_t)(player + 1);
        history->clocks_ms[i] = (uint32_t)random_next(seed);
    }
    history->n_moves = history->n_movers = state.ply;
    history->n_clocks_ms = record->clock ? state.ply : 0;
    record->result->reason = arena_text(&arena, state.reason ? state.reason : "abandoned");
    record->result->winner = (uint32_t)(state.winner + 1);
    for (size_t i = 0; i < 2; i++) record->players[i]->score = state.scores[i];
}

static Meadow__Incidents *some_incidents(uint64_t *seed) {
    char *details[] = {"", "\"\"", " a,  b, ", ",", "#%41\n\xff [1]"};
    Meadow__Incidents *incidents = arena_message(&arena, &meadow__incidents__descriptor);
    incidents->left_out = random_below(seed, 2);
    incidents->n_list = 1 + random_below(seed, 3);
    incidents->list = arena_messages(&arena, &meadow__incident__descriptor, incidents->n_list);
    for (size_t i = 0; i < incidents->n_list; i++) {
        Meadow__Incident *incident = incidents->list[i];
        incident->time_unix = (int64_t)random_next(seed) >> random_below(seed, 64);
        incident->ply = random_below(seed, 9);
        incident->player = random_below(seed, 3);
        incident->kind = "crashed";
        incident->detail = details[random_below(seed, COUNT_OF(details))];
    }
    return incidents;
}

static void any_game_survives_the_round_trip_as_plain_ascii(void **unused) {
    (void)unused;
    char *names[] = {"north", "NORTH", "", "(none)", "(tick)", "@2", "bot", "a b,#%\n\x1b\xff"};
    for (uint64_t round = 0; round < 100 * game_count(); round++) {
        uint64_t seed = round;
        const struct game *game = game_at(round % game_count());
        Meadow__GameRecord *record = example();
        struct game_options options;
        game_options_preset(game, &options);
        game_options_add_cell(&options, random_below(&seed, 9));
        record->n_options = game_options_to_wire(&arena, game, &options, &record->options);
        assert_true(
            game_options_from_wire(game, record->options, record->n_options, &options, NULL));
        record->game = arena_text(&arena, game->name);
        record->room = names[random_below(&seed, COUNT_OF(names))];
        record->ended_unix = (int64_t)random_next(&seed) >> random_below(&seed, 64);
        if (random_below(&seed, 2)) record->clock = NULL;
        for (size_t i = 0; i < 2; i++)
            record->players[i]->name = names[random_below(&seed, COUNT_OF(names))];
        fill_history(record, game, &options, random_below(&seed, 2U * game->max_plies), &seed);
        record->started_unix = record->ended_unix / 2;
        record->incidents = some_incidents(&seed);
        const char *text = record_format(&arena, record);
        for (const char *at = text; *at; at++)
            assert_true(*at == '\n' || (*at >= ' ' && *at <= '~'));
        assert_same(parse(text), record);
        arena_reset(&arena);
    }
}

static void a_record_reads_the_same_however_it_was_saved_or_retyped(void **unused) {
    (void)unused;
    const char *edits[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", " \t\n\n  "},
        {"\n", " # nice\n"},
        {" ", "\t "},
        {": ", " : "},
        {": ", ":"},
        {", ", ","},
        {", ", " "},
        {", ", " , "},
        {"Meadow record", "\xef\xbb\xbfMEADOW RECORD"},
        {"Meadow", "My best game:\n1. a title\nMeadow"},
        {"game: graze", "Game: Graze"},
        {"reason: line", "REASON: Line"},
        {". north 1b", ". North B 1"},
        {"winner: north", "winner: @1"},
        {"4:58.500]\n", "4:58.5]"},
    };
    const char *text = record_format(&arena, example());
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_same(parse(replaced(text, edits[i][0], edits[i][1])), example());
}

static void what_a_later_version_adds_is_skipped(void **unused) {
    (void)unused;
    const char *edits[][2] = {
        {"room:", "event: Spring Cup, round 2: final\nevent: again\nempty_2:\nroom:"},
        {"500]\n", "500]\nsignature: 3q2+7w==\n"},
        {", score", ", team red score 9, guest, score"},
        {"room:", "title: A\ntitle: B\nseed: 3 # rules_hash: 0\nroom:"},
        {", score", ", rank first of all, score"},
        {"change +162", "change +162, deviation 350"},
    };
    const char *text = record_format(&arena, example());
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_same(parse(replaced(text, edits[i][0], edits[i][1])), example());
}

struct damage {
    const char *old, *new;
    size_t line;
    const char *cause;
};

static void assert_refused(const char *good, const struct damage cases[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *text = replaced(good, cases[i].old, cases[i].new);
        struct text_problem problem;
        assert_null(record_parse(&arena, text, strlen(text), &problem));
        if (problem.line != cases[i].line || !strstr(problem.cause, cases[i].cause))
            fail_msg("case %zu gave line %zu: %s", i, problem.line, problem.cause);
    }
}

static void a_damaged_record_is_refused_at_its_line(void **unused) {
    (void)unused;
    static const struct damage cases[] = {
        {"Meadow record", "Diary", 0, "not a game record"},
        {"record 1", "record 2", 1, "only version 1"},
        {"graze", "chess", 2, "no game called"},
        {"k3v9x2", "k%3", 3, "hex digits"},
        {"room", "r\x1boom", 4, "expected a field"},
        {"rating 1510", "rating 1,510", 9, "expected"},
        {"south, bot", "south pole, bot", 9, "expected"},
        {"score 1", "scroe 1", 9, "expected"},
        {"2. south", "Z. south", 15, "expected a field"},
        {"room: lawn", "game_id: again", 4, "repeats"},
        {"room: lawn", "option: target 3", 4, "no option"},
        {"room: lawn", "option: target", 4, "a name and a value"},
        {"room: lawn", "option: a 1\noption: A 2", 5, "repeats the option on line 4"},
        {"player: south", "player: NORTH", 14, "use @1"},
        {"winner:", "player: west, score 0\nwinner:", 2, "too many players"},
        {"03-31", "02-30", 5, "expected a date"},
        {"5:00 + 0:02", "5+2", 6, "expected a time"},
        {"room: lawn", "move_time: 10", 4, "such as \"move_time: 0:10"},
        {"score 1", "score 2", 9, "the moves give 1"},
        {"score 1", "score 99999999999", 9, "expected"},
        {"winner: north", "winner: south", 10, "it is player 1"},
        {"winner: north", "winner: west", 10, "not one of the players"},
        {"reason: line", "reason: resigned", 11, "another reason"},
        {"reason: line", "", 18, "without a \"reason:\""},
        {"5. north 1b [4:58.500]\n", "", 12, "cut short"},
        {"clock: 5:00 + 0:02", "", 14, "no clock"},
        {"2. south", "2. north", 15, "out of turn"},
        {"3. north", "4. north", 16, "expected move 3"},
        {" [4:57.031]", "", 16, "no time left"},
        {"3b", "1a", 17, "1a already holds a token"},
        {"3b", "9z", 17, "is not a move"},
        {"5. north 1b", "5. north 0b", 11, "not over"},
        {"500]\n", "500]\nMeadow record 1\n", 19, "second record"},
    };
    assert_refused(record_format(&arena, example()), cases, COUNT_OF(cases));
}

static void random_damage_gives_a_sound_record_or_a_safe_message(void **unused) {
    (void)unused;
    char good[1024];
    size_t size = (size_t)sprintf(good, "%s", record_format(&arena, example()));
    for (uint64_t round = 0, seed = 0; round < 3000; round++) {
        char *text = arena_text(&arena, good);
        const char noise[] = " \n#%@[]:,.019a\xff\x1b";
        text[random_below(&seed, (uint32_t)size)] = noise[random_below(&seed, sizeof noise)];
        struct text_problem problem;
        size_t length = round % 4 ? size : random_below(&seed, (uint32_t)size);
        Meadow__GameRecord *record = record_parse(&arena, text, length, &problem);
        if (record)
            assert_same(parse(record_format(&arena, record)), record);
        else
            assert_null(text_check_chat(problem.cause, strlen(problem.cause)));
        arena_reset(&arena);
    }
}

static bool ends_early(char *reason, uint32_t winner) {
    Meadow__GameRecord *record = example();
    struct record_replay replay;
    record->history->n_moves = record->history->n_movers = record->history->n_clocks_ms = 2;
    record->players[0]->score = 1;
    record->result->reason = reason;
    record->result->winner = winner;
    return record_replay(record, &replay, NULL);
}

static void an_early_end_needs_a_winner_that_fits_its_reason(void **unused) {
    (void)unused;
    assert_true(ends_early("resigned", 1) && ends_early("resigned", 2) && ends_early("agreed", 0));
    assert_true(ends_early("timeout", 2) && ends_early("abandoned", 1));
    assert_false(ends_early("resigned", 0) || ends_early("resigned", 3) || ends_early("agreed", 1));
    assert_false(ends_early("timeout", 1) || ends_early("count", 0));
}

static void an_aborted_game_has_no_winner(void **unused) {
    (void)unused;
    const char *text = "Meadow record 1\ngame: graze\nplayer: north, score 0\n"
                       "player: south, score 0\nwinner: (none)\nreason: aborted\nmoves: 0\n";
    assert_string_equal(parse(text)->result->reason, "aborted");
    assert_false(ends_early("aborted", 1));
}

static void a_move_time_is_kept_with_or_without_a_clock(void **unused) {
    (void)unused;
    Meadow__GameRecord *record = example();
    record->clock->move_ms = 2500;
    const char *text = record_format(&arena, record);
    assert_non_null(strstr(text, "\nclock: 5:00 + 0:02\nmove_time: 0:02.500\n"));
    assert_same(parse(text), record);

    record->clock->base_ms = record->clock->increment_ms = record->history->n_clocks_ms = 0;
    text = record_format(&arena, record);
    assert_null(strstr(text, "clock"));
    assert_same(parse(text), record);

    record->history->n_moves = record->history->n_movers = 2;
    record->players[0]->score = 1;
    record->result->reason = "timeout";
    record->result->winner = 2;
    text = record_format(&arena, record);
    assert_same(parse(text), record);
    parse(replaced(text, "move_time", "skipped")); /* As the first release reads it. */
}

static void a_malformed_message_can_be_printed_but_not_replayed(void **unused) {
    (void)unused;
    Meadow__GameRecord empty = MEADOW__GAME_RECORD__INIT;
    Meadow__GameRecord *records[] = {&empty, example(), example(), example()};
    records[1]->result = NULL;
    records[2]->history->n_movers = 1;
    records[3]->history->movers[0] = 9;
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        struct record_replay replay;
        struct game_error error;
        assert_non_null(strstr(record_format(&arena, records[i]), "moves: "));
        assert_false(record_replay(records[i], &replay, &error));
        assert_string_equal(error.code, "bad_record");
    }
}

static void a_lua_game_is_read_and_written_back_exactly(void **unused) {
    (void)unused;
    const Meadow__GameRecord *record = lua_example();
    assert_true(record->script->hidden && record->plies == 4 &&
                record->result->seed.data[31] == 31);
    assert_string_equal(record->players[2]->forfeit, "resigned");
    assert_int_equal(record->result->ranks[2], 3);
    assert_string_equal(record->history->moves[0], "bid 3 6");

    struct text_file file = {0};
    struct text_problem problem;
    assert_true(text_file_open(&file, TEST_DATA "/liars-record.txt", &problem));
    assert_string_equal(record_format(&arena, record), file.text);
    const char *edits[][2] = {{"\n", "\r\n "},
                              {": ", " : "},
                              {", ", " "},
                              {"0a0b", "0A0B"},
                              {"rules_hash", "Rules_Hash"},
                              {"forfeit resigned", "Forfeit Resigned"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_same(parse(replaced(file.text, edits[i][0], edits[i][1])), record);
    text_file_close(&file);

    struct record_replay replay;
    struct game_error error;
    assert_false(record_replay(record, &replay, &error));
    assert_non_null(strstr(error.message, "meadow-game replay"));
}

static Meadow__GameRecord *largest_game(void) {
    Meadow__GameRecord *record = lua_example();
    Meadow__History *history = record->history;
    char *moves[] = {"#[%] \xc3\xa9 @1", arena_take(&arena, 65)};
    memset(moves[1], '%', 64);
    for (; record->n_players < RECORD_MAX_PLAYERS; record->n_players++) {
        record->players[record->n_players]->name = "namesake";
        record->result->ranks[record->result->n_ranks++] = 2;
    }
    uint64_t seed = 1;
    for (size_t i = 0; i < RECORD_MAX_PLIES; i++) {
        history->moves[i] = moves[i % 100 != 0];
        history->movers[i] = 1 + random_below(&seed, RECORD_MAX_PLAYERS);
    }
    history->n_moves = history->n_movers = history->n_clocks_ms = record->plies = RECORD_MAX_PLIES;
    return record;
}

static void the_largest_game_is_written_page_by_page_and_read_whole(void **unused) {
    (void)unused;
    const Meadow__GameRecord *whole = largest_game();
    struct buffer text = {0};
    struct record_fault fault;
    uint32_t first = 0;
    do {
        Meadow__GameRecord page = *whole;
        Meadow__History part = *whole->history;
        page.history = &part;
        part.first_ply = first;
        part.moves += first;
        part.movers += first;
        part.clocks_ms += first;
        part.n_moves = part.n_movers = part.n_clocks_ms = 500;
        buffer_print(&text, "%s", record_format(&arena, &page));
        assert_false(record_check_form(&page, &fault));
        first = record_next_page(&page);
    } while (first);
    assert_same(parse((char *)text.data), whole);
    buffer_free(&text);
    arena_reset(&arena);
}

static void a_damaged_lua_game_is_refused_at_its_line(void **unused) {
    (void)unused;
    static const struct damage cases[] = {
        {"hidden: yes", "hidden: true", 9, "\"hidden: no"},
        {"rules_hash: ", "rules_hash: 00", 11, "64 hex digits"},
        {"1e1f", "1e", 13, "64 hex digits"},
        {"1e1f", "1e1g", 13, "64 hex digits"},
        {"seed: ", "# ", 24, "without a \"seed:\""},
        {", rank 2", "", 14, "needs a rank"},
        {", rank 3", "", 16, "needs a rank"},
        {"rank 3", "rank 259", 16, "needs a rank"},
        {"rank 3", "rank last", 16, "expected"},
        {"resigned", "bored", 16, "not a way to forfeit"},
        {"rank 2", "rank 1", 17, "the one player ranked first"},
        {"south liar", "(tick)", 22, "not listed"},
        {"moves: 4", "moves: 10001", 19, "number of moves"},
    };
    assert_refused(record_format(&arena, lua_example()), cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_is_read_replayed_and_written_back_exactly),
        cmocka_unit_test(any_game_survives_the_round_trip_as_plain_ascii),
        cmocka_unit_test(a_record_reads_the_same_however_it_was_saved_or_retyped),
        cmocka_unit_test(what_a_later_version_adds_is_skipped),
        cmocka_unit_test(a_damaged_record_is_refused_at_its_line),
        cmocka_unit_test(random_damage_gives_a_sound_record_or_a_safe_message),
        cmocka_unit_test(an_early_end_needs_a_winner_that_fits_its_reason),
        cmocka_unit_test(an_aborted_game_has_no_winner),
        cmocka_unit_test(a_move_time_is_kept_with_or_without_a_clock),
        cmocka_unit_test(a_malformed_message_can_be_printed_but_not_replayed),
        cmocka_unit_test(a_lua_game_is_read_and_written_back_exactly),
        cmocka_unit_test(the_largest_game_is_written_page_by_page_and_read_whole),
        cmocka_unit_test(a_damaged_lua_game_is_refused_at_its_line),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
