/* The games in docs/examples/games play by their rules. Their counts are tested with meadow-game.
 */
#include "script_fixture.h"

#include <unistd.h>

enum { CHESS_GAMES = 20, LINE_SIZE = 256 };

static void play_chess(const char *moves) {
    use_file("docs/examples/games/chess.lua");
    start(0);
    char *words = strdup(moves), *rest = NULL;
    for (char *move = strtok_r(words, " ", &rest); move; move = strtok_r(NULL, " ", &rest))
        play((int)live.position.ply % 2, move);
    free(words);
}

static void expect_result(const char *reason, const char *ranks) {
    assert_string_equal(live.position.result.reason, reason);
    for (size_t seat = 0; ranks[seat]; seat++)
        assert_int_equal(live.position.result.ranks[seat], ranks[seat] - '0');
}

static void chess_ends_in_mate_stalemate_or_repetition(void **state) {
    (void)state;
    play_chess("f2f3 e7e5 g2g4 d8h4");
    expect_result("checkmate", "21");
    play_chess("e2e4 f7f6 d2d4 g7g5 d1h5");
    expect_result("checkmate", "12");
    play_chess("e2e3 a7a5 d1h5 a8a6 h5a5 h7h5 h2h4 a6h6 a5c7 f7f6 c7d7 e8f7 d7b7 d8d3 b7b8 d3h7 "
               "b8c8 f7g6 c8e6");
    expect_result("stalemate", "11");
    play_chess("g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8");
    expect_result("repetition", "11");
    /* The first time, both could still castle. */
    play_chess("e2e4 e7e5 e1e2 e8e7 e2e1 e7e8 e1e2 e8e7 e2e1 e7e8");
    expect_result("", "");
}

/* "e7 e8 knight" is "e7e8n". */
static void print_for_stockfish(struct buffer *out, const char *move) {
    const char *piece = !move[5] ? "" : move[6] == 'k' ? "n" : move + 6;
    buffer_print(out, " %.2s%.2s%.1s", move, move + 3, piece);
}

/* Adds a line of each position's moves to `expected`, and asks for the same in `commands`. */
static void play_random_chess(uint64_t *random, FILE *commands, struct buffer *expected) {
    struct buffer history = {0};
    buffer_print(&history, "position startpos moves");
    for (start(0); !script_is_over(&live.position);) {
        const struct script_moves *moves = &live.position.moves[live.position.ply % 2];
        for (size_t i = 0; i < moves->count; i++) print_for_stockfish(expected, moves->list[i]);
        buffer_print(expected, " \n");
        fprintf(commands, "%s\ngo perft 1\n", (char *)history.data);
        play_at_random(random);
        print_for_stockfish(&history, news.move);
    }
    const char *reason = live.position.result.reason;
    if (strcmp(reason, "checkmate") == 0 || strcmp(reason, "stalemate") == 0) {
        buffer_print(expected, " \n");
        fprintf(commands, "%s\ngo perft 1\n", (char *)history.data);
    }
    buffer_free(&history);
}

/* Reads one answer, and compares it with a line of moves. */
static void expect_stockfish_to_list(FILE *stockfish, const char *moves) {
    char line[LINE_SIZE], word[LINE_SIZE + 2];
    size_t unlisted = strlen(moves) - 1;
    while (fgets(line, sizeof line, stockfish)) {
        if (strncmp(line, "Nodes", 5) == 0) {
            if (unlisted) fail_msg("Stockfish has fewer moves than%s", moves);
            return;
        }
        char *colon = strstr(line, ": 1");
        if (!colon) continue;
        snprintf(word, sizeof word, " %.*s ", (int)(colon - line), line);
        if (!strstr(moves, word)) fail_msg("Stockfish has%sbeside%s", word, moves);
        unlisted -= strlen(word) - 1;
    }
    fail_msg("Stockfish did not answer");
}

static void chess_has_the_moves_that_stockfish_has(void **state) {
    (void)state;
    char path[] = "/tmp/meadow-chess-XXXXXX", command[LINE_SIZE];
    FILE *commands = fdopen(mkstemp(path), "w");
    struct buffer expected = {0}, reasons = {0};
    use_file("docs/examples/games/chess.lua");
    uint64_t random = 1;
    const char *games = getenv("MEADOW_CHESS_GAMES");
    int left = games ? atoi(games) : CHESS_GAMES;
    do {
        play_random_chess(&random, commands, &expected);
        buffer_print(&reasons, "%s ", live.position.result.reason);
    } while (--left > 0);
    fclose(commands);
    assert_non_null(strstr((char *)reasons.data, "fifty_moves"));
    assert_non_null(strstr((char *)reasons.data, "insufficient_material"));

    snprintf(command, sizeof command, "PATH=$PATH:/usr/games stockfish <%s; rm %s", path, path);
    FILE *stockfish = popen(command, "r");
    for (char *moves = (char *)expected.data, *end; (end = strchr(moves, '\n')); moves = end + 1) {
        *end = '\0';
        expect_stockfish_to_list(stockfish, moves);
    }
    for (int c = 0; c != EOF;) c = fgetc(stockfish);
    pclose(stockfish);
    buffer_free(&expected);
    buffer_free(&reasons);
}

static void reversi_turns_trapped_discs_and_ends_when_no_one_can_move(void **state) {
    (void)state;
    use_file("docs/examples/games/reversi.lua");
    start(0);
    const char *shortest[] = {"d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"};
    for (size_t ply = 0; ply < COUNT_OF(shortest); ply++) play((int)ply % 2, shortest[ply]);
    expect_result("count", "12");
    assert_non_null(strstr(drawn(SCRIPT_EVERYONE), "Scores: north 13, south 0\n"));
}

static void a_liar_loses_a_die_and_only_its_owner_sees_a_cup(void **state) {
    (void)state;
    use_file("docs/examples/games/liars.lua");
    start(0);
    assert_non_null(
        strstr(drawn(SCRIPT_EVERYONE), "north: [?] [?] [?] [?] [?]\nsouth: [?] [?] [?] [?] [?]\n"));
    assert_null(strstr(drawn(0), "north: [?]"));
    assert_non_null(strstr(drawn(0), "south: [?] [?] [?] [?] [?]\n"));
    assert_int_equal(try_move(0, "liar"), LIVE_MOVE_UNKNOWN);
    play(0, "bid 10 6");
    assert_int_equal(live.position.moves[1].count, 1);
    play(1, "liar");
    assert_non_null(strstr(drawn(SCRIPT_EVERYONE), "Scores: north 4, south 5\n"));
}

static void a_prize_goes_to_the_highest_bid_that_stands_alone(void **state) {
    (void)state;
    use_file("docs/examples/games/prizes.lua");
    assert_true(script_match_set_players(&live.match, 3, &news.problem));
    start(0);
    play(0, "bid 5");
    assert_non_null(strstr(drawn(0), "Your hand (you bid 5): [1] [2] [3] [4] [5]\n"));
    assert_non_null(strstr(drawn(1), "north (has bid): [1] [2] [3] [4] [5]\n"));
    play(1, "bid 5");
    play(2, "bid 1");
    assert_memory_equal(logged(3), "@3 takes the ", 13);
}

/* Or the benchmark would compare two different games. */
static void sboard_in_lua_plays_as_sboard_does(void **state) {
    (void)state;
    struct text_file file;
    open_text(&file, TEST_DATA "/vectors/sboard-games.txt");
    use_file("tests/bench/sboard.lua");
    size_t games = 0;
    for (char *line, *rest = NULL; (line = text_file_next(&file)); games++) {
        const char *target = text_trim(strtok_r(line, "|", &rest));
        assert_true(script_match_set_option(&live.match, "target", target, &news.problem));
        start(0);
        for (const char *move = strtok_r(NULL, "|", &rest); move[1]; move += 3)
            play((int)live.position.ply % 2, (char[]){move[1], move[2], '\0'});
        char scores[LINE_SIZE];
        long first = strtol(rest, &rest, 10), second = strtol(rest, &rest, 10);
        snprintf(scores, sizeof scores, "Scores: north %ld, south %ld\n", first, second);
        assert_non_null(strstr(drawn(SCRIPT_EVERYONE), scores));
        assert_string_equal(live.position.result.reason, strrchr(rest, ' ') + 1);
    }
    assert_true(games > 0);
    text_file_close(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chess_ends_in_mate_stalemate_or_repetition),
        cmocka_unit_test(chess_has_the_moves_that_stockfish_has),
        cmocka_unit_test(reversi_turns_trapped_discs_and_ends_when_no_one_can_move),
        cmocka_unit_test(a_liar_loses_a_die_and_only_its_owner_sees_a_cup),
        cmocka_unit_test(a_prize_goes_to_the_highest_bid_that_stands_alone),
        cmocka_unit_test(sboard_in_lua_plays_as_sboard_does),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
