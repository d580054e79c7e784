/* Each kind of author's mistake is named with its line, and hurts one call. */
#include "script_fixture.h"

struct mistake {
    const char *code, *cause;
};

static const struct mistake anywhere[] = {
    {"error('oops')", "oops"},
    {"error({})", "a table value"},
    {"error()", "a nil value"},
    {"error('\\27[2J\\nforged')", "?[2J?forged"},
    {"local t; t.x = 1", "attempt to index a nil value"},
    {"while true do end", "million steps"},
    {"while true do pcall(function() while true do end end) end", "million steps"},
    {"xpcall(error, function() while true do end end)", "million steps"},
    {"local x <close> = setmetatable({}, {__close = function() while 1 do end end})", "steps"},
    {"local function f() return 1 + f() end f()", "memory"},
    {"local s = 'x' while true do s = s .. s end", "memory"},
    {"local t = {} for i = 1, 1e9 do t[i] = {i, i, i, i} end", "memory"},
    {"pcall(string.rep, ('x'):rep(1e4), 1e5)", "memory"},
    {"string.rep('', 1e15)", "million steps"},
    {"string.find(('a'):rep(40), ('a*'):rep(30) .. 'b')", "million steps"},
    {"string.gsub(('a'):rep(1e5), '.-b', '')", "million steps"},
    {"string.find(('a'):rep(1e6), ('a'):rep(1e4) .. 'b', 1, true)", "million steps"},
    {"table.move({}, 1, 1e15, 2)", "million steps"},
    {"table.insert(setmetatable({}, {__len = function() return 1e15 end}), 1, 0)", "steps"},
    {"setmetatable({}, {__gc = function() end})", "no __gc"},
    {"math.random(6)", "use game.random"},
    {"print('here')", "use game.log"},
    {"os.time()", "global 'os'"},
    {"io.open('x')", "global 'io'"},
    {"require('x')", "global 'require'"},
    {"load('return 1')", "global 'load'"},
    {"string.format('%p', {})", "no addresses"},
    {"pairs({[{}] = 1})", "no fixed order"},
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first is a name. */
#define EACH(mistake, list)                                                                        \
    for (const struct mistake *mistake = list; mistake < (list) + COUNT_OF(list); mistake++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Runs `code` only once the move "bad" has been played. */
static const char *after_bad_move(const char *code, const char *otherwise) {
    static char text[1024];
    snprintf(text, sizeof text, "if state.move == 'bad' then %s end %s", code, otherwise);
    return text;
}

static void expect_one_move_refused(struct parts parts, size_t line, const char *cause) {
    parts.moves = or_else(parts.moves, "return {'good', 'bad'}");
    parts.play = or_else(parts.play, "state.move = move");
    start_parts(parts);
    struct script_position before = {0};
    script_position_copy(&before, &live.position);

    assert_int_equal(try_move(0, "bad"), LIVE_MOVE_RULES_FAILED);
    expect_problem(line, cause);
    assert_int_equal(live.position.ply, 0);
    assert_true(same_bytes(&live.position.state, &before.state));
    assert_true(script_moves_equal(&live.position.moves[0], &before.moves[0]));
    assert_false(live_match_is_stale(&live, 0, 0));
    play(0, "good");
    script_position_free(&before);
}

static void expect_play_refused(const struct mistake *mistake) {
    char code[1100];
    snprintf(code, sizeof code, "state.move = move %s", after_bad_move(mistake->code, ""));
    expect_one_move_refused((struct parts){.play = code}, PLAY_LINE, mistake->cause);
}

static void expect_moves_refused(const struct mistake *mistake) {
    struct parts parts = {.moves = after_bad_move(mistake->code, "return {'good', 'bad'}")};
    expect_one_move_refused(parts, MOVES_LINE, mistake->cause);
}

static void expect_view_refused(const struct mistake *mistake) {
    struct parts parts = {.view = after_bad_move(mistake->code, "return {}")};
    expect_one_move_refused(parts, VIEW_LINE, mistake->cause);
}

static void expect_setup_refused(const struct mistake *mistake) {
    expect_success(try_parts((struct parts){.setup = mistake->code}));
    assert_false(live_match_start(engine, &live, &news));
    expect_problem(SETUP_LINE, mistake->cause);
}

static void expect_guess_refused(const struct mistake *mistake) {
    struct script_position dealt = {0};
    start_parts((struct parts){.guess = mistake->code});
    assert_false(script_guess(engine, &live.match, &live.position, 0, &dealt, &news.problem));
    expect_problem(GUESS_LINE, mistake->cause);
    script_position_free(&dealt);
}

static void a_mistake_at_the_top_of_a_file_stops_it_loading(void **state) {
    (void)state;
    static const struct mistake only_here[] = {
        {"local = 1", "<name> expected"},
        {"\x1bLua", "binary chunk"},
    };
    EACH(mistake, anywhere) {
        assert_false(try_parts((struct parts){.top = mistake->code}));
        expect_problem(TOP_LINE, mistake->cause);
    }
    assert_false(try_parts((struct parts){.top = only_here[0].code}));
    expect_problem(TOP_LINE, only_here[0].cause);
    assert_false(try_parts((struct parts){.top = only_here[1].code}));
    expect_problem(0, only_here[1].cause);
    assert_false(try_parts((struct parts){.top = "local name = \u201cpig\u201d"}));
    expect_problem(TOP_LINE, "curly quote");
    assert_false(try_rules(""));
    expect_problem(1, "must end by returning");
}

static void a_mistake_in_the_table_is_named(void **state) {
    (void)state;
    static const struct mistake fields[] = {
        {"hiden = true,", "has the field \"hiden\""},
        {"hidden = 'yes',", "hidden must be a boolean"},
        {"guess = 3,", "guess must be a function"},
        {"options = {n = {min = 1, max = 3, default = 4}},", "options.n.default must be a whole"},
        {"options = {n = {min = 1, max = 3}},", "options.n.default is missing"},
        {"options = {N = {}},", "options.N must be named"},
    };
    EACH(mistake, fields) {
        assert_false(try_parts((struct parts){.fields = mistake->code}));
        expect_problem(FIELDS_LINE, mistake->cause);
    }
    static const struct mistake repeated[] = {
        {"name = 'Big Name',", "name must be a lower-case word"},
        {"players = {0, 2},", "players[1] must be a whole number from 1 to 8"},
        {"players = {3, 2},", "players[2] must be a whole number from 3 to 8"},
        {"players = 2,", "such as {2, 4}"},
        {"title = nil,", "title is missing"},
    };
    EACH(mistake, repeated) {
        assert_false(try_parts((struct parts){.fields = mistake->code}));
        expect_problem(FIELDS_LINE - 1, mistake->cause);
    }
}

static void a_mistake_in_setup_refuses_the_start(void **state) {
    (void)state;
    static const struct mistake only_here[] = {
        {"", "state is missing"},
        {"return 3", "state must be a table, not a number"},
        {"return {f = type}", "state.f is a function"},
    };
    EACH(mistake, anywhere) expect_setup_refused(mistake);
    EACH(mistake, only_here) expect_setup_refused(mistake);
}

static void a_mistake_in_play_refuses_one_move(void **state) {
    (void)state;
    static const struct mistake only_here[] = {
        {"state.a = {{type}}", "state.a[1][1] is a function"},
        {"state.a = {b = state}", "state.a.b is a table that holds itself"},
        {"state.a = setmetatable({}, {})", "state.a has a metatable"},
        {"state.a = 0/0", "state.a is not a number"},
        {"state.a = ('x'):rep(70000)", "more than 64 KiB"},
        {"for i = 1, 40 do state.a = {state.a} end", "32 tables deep"},
        {"return true", "result must be a table"},
        {"return {winner = 1}", "has the field \"winner\""},
        {"return {ranks = {1}, reason = 'x'}", "one rank for each of the 2 seats"},
        {"return {ranks = {0, 1}, reason = 'x'}", "result.ranks[1] must be a whole number"},
        {"return {ranks = {1, 2}}", "result.reason is missing"},
        {"return {ranks = {1, 2}, reason = 'I won'}", "lower-case word"},
        {"return {ranks = {1, 2}, reason = 'aborted'}", "which the server gives"},
        {"return {ranks = {1, 2}, reason = 'timeout'}", "which the server gives"},
        {"return state", "change the state in place"},
        {"game.random(0)", "from 1 to"},
        {"game.random(1, 6)", "takes one number"},
        {"game.shuffle({a = 1})", "must be a list"},
        {"game.log('secret', nil)", "game.log's seat is missing"},
        {"game.log('secret', 3)", "from 1 to 2"},
        {"game.log('\\27[2J')", "no control characters"},
        {"for i = 1, 65 do game.log('x') end", "at most 64 lines"},
    };
    EACH(mistake, anywhere) expect_play_refused(mistake);
    EACH(mistake, only_here) expect_play_refused(mistake);
}

static void a_mistake_in_moves_refuses_the_move_before(void **state) {
    (void)state;
    static const struct mistake only_here[] = {
        {"return", "{} for a seat that waits"},
        {"return {}", "the game stalls"},
        {"return {{}}", "[1] must be a string"},
        {"return {'a', nil, 'c'}", "nothing at [2]"},
        {"return {pass = true}", "has the key pass"},
        {"return {''}", "one space between them"},
        {"return {'a  b'}", "one space between them"},
        {"return {'a '}", "one space between them"},
        {"return {'a\\0b'}", "no control characters"},
        {"return {'\\xff'}", "must be UTF-8"},
        {"return {('x'):rep(65)}", "the limit is 64"},
        {"local t = {} for i = 1, 4097 do t[i] = 'a' end return t", "the limit is 4096"},
        {"local t = {} for i = 1, 999 do t[i] = ('x'):rep(60) .. i end return t", "48 KiB"},
    };
    EACH(mistake, anywhere) expect_moves_refused(mistake);
    EACH(mistake, only_here) expect_moves_refused(mistake);
}

static void a_mistake_in_view_refuses_the_move_before(void **state) {
    (void)state;
    static const struct mistake only_here[] = {
        {"return", "view is missing"},
        {"return {text = 'x'}", "view has the field \"text\""},
        {"return {'x'}", "view[1] must be a table"},
        {"return {{text = 'x', row = {}}}", "exactly one of text, row and grid"},
        {"return {{text = '\\27[2J'}}", "no control characters"},
        {"return {{row = {{}}}}", "view[1].row[1].text is missing"},
        {"return {{row = {{text = 'x', color = 'red'}}}}", "which is not text, colour"},
        {"return {{row = {{text = 'x', shape = 'star'}}}}", "is \"star\", which is not"},
        {"return {{grid = {{{text = 'x'}}, {}}}}", "the row before has 1"},
        {"return {{grid = {{false}}}}", "grid[1][1] must be a table"},
        {"return {{grid = {{}}, row_labels = {'a', 'b'}}}", "the grid needs 1"},
        {"return {scores = {1}}", "one number for each of the 2 seats"},
        {"return {scores = {1, 1/0}}", "view.scores[2] must be finite"},
        {"return {data = {a = {type}}}", "view.data.a[1] must be a table, a string"},
        {"local t = {} t[1] = t return {data = t}", "does it hold itself?"},
        {"local v = {} for i = 1, 20 do v[i] = {text = ('x'):rep(4000)} end return v", "48 KiB"},
    };
    EACH(mistake, anywhere) expect_view_refused(mistake);
    EACH(mistake, only_here) expect_view_refused(mistake);

    struct parts one_seat = {.fields = "hidden = true,",
                             .view = after_bad_move("assert(seat ~= 2, 'oops')", "return {}")};
    expect_one_move_refused(one_seat, VIEW_LINE, "in view: oops");
}

static void a_mistake_in_guess_fails_that_guess(void **state) {
    (void)state;
    EACH(mistake, anywhere) expect_guess_refused(mistake);
    expect_guess_refused(&(struct mistake){"return {}", "must change the state that it is given"});
    expect_guess_refused(&(struct mistake){"state.f = type", "state.f is a function"});
}

static void a_mistake_in_a_helper_names_the_helpers_line(void **state) {
    (void)state;
    struct parts parts = {.top = "local function spin() while true do end end",
                          .play = "if move == 'bad' then spin() end"};
    expect_one_move_refused(parts, TOP_LINE, "in play: took more than");
}

static bool after_a_while(void *asked) {
    return ++*(int *)asked > 20;
}

static void a_host_can_give_up_on_a_move_but_not_on_a_replay(void **state) {
    (void)state;
    int asked = 0;
    start_parts((struct parts){.play = "for i = 1, 1e5 do end"});
    script_engine_watch(engine, after_a_while, &asked);
    assert_int_equal(try_move(0, "go"), LIVE_MOVE_RULES_FAILED);
    expect_problem(PLAY_LINE, "took too long");
    expect_success(live_match_replay(engine, &live, 0, "go", &news));
    script_engine_watch(engine, NULL, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_at_the_top_of_a_file_stops_it_loading),
        cmocka_unit_test(a_mistake_in_the_table_is_named),
        cmocka_unit_test(a_mistake_in_setup_refuses_the_start),
        cmocka_unit_test(a_mistake_in_play_refuses_one_move),
        cmocka_unit_test(a_mistake_in_moves_refuses_the_move_before),
        cmocka_unit_test(a_mistake_in_view_refuses_the_move_before),
        cmocka_unit_test(a_mistake_in_guess_fails_that_guess),
        cmocka_unit_test(a_mistake_in_a_helper_names_the_helpers_line),
        cmocka_unit_test(a_host_can_give_up_on_a_move_but_not_on_a_replay),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
