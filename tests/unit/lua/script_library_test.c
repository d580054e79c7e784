/* What rules can rely on: the library, the state, the dice, and the same answers in every run. */
#include "script_fixture.h"

static void expect_answer(const char *expression, const char *value) {
    char code[1024];
    snprintf(code, sizeof code, "game.log(tostring((function() %s end)())) return {}", expression);
    start_parts((struct parts){.setup = code});
    assert_string_equal(logged(0), value);
}

static void keys_come_in_a_fixed_order(void **state) {
    (void)state;
#define MIXED "local t, s = {zoo = 0, ant = 0, [10] = 0, [-1] = 0, [0.5] = 0, [true] = 0, 0}, '' "
    static const char order[] = "-1,1,10,ant,zoo,0.5,true,";
    expect_answer(MIXED "for k in pairs(t) do s = s .. tostring(k) .. ',' end return s", order);
    expect_answer(MIXED "for k in next, t do s = s .. tostring(k) .. ',' end return s", order);
    expect_answer(MIXED "for k in pairs(t) do t[k] = nil end return next(t)", "nil");
    expect_answer(MIXED "for k in pairs(t) do t.zoo = nil s = k == 'zoo' or s end return s", "");
}

static void sorting_keeps_equal_elements_in_order(void **state) {
    (void)state;
    expect_answer("local t = {} for i = 1, 1000 do t[i] = i end "
                  "table.sort(t, function(a, b) return a % 3 < b % 3 end) "
                  "return table.concat(t, ' ', 332, 335)",
                  "996 999 1 4");
}

static void no_address_shows(void **state) {
    (void)state;
    expect_answer("return tostring({}) .. string.format(' %% %5s %s', {}, type)",
                  "table % table function");
}

static void the_library_still_works(void **state) {
    (void)state;
    expect_answer("return select(2, ('e7 e8'):match('^(%a%d) (%a%d)$'))", "e8");
    expect_answer("return (('a(b(c))d'):gsub('%b()', '-'))", "a-d");
    expect_answer("return (('one two'):gsub('%f[%w]%w', string.upper))", "One Two");
    expect_answer("return ('abab'):find('(ab)%1')", "1");
    expect_answer("local s = '' for w in ('a,b'):gmatch('[^,]*') do s = s .. w end return s", "ab");
    expect_answer("return select(2, pcall(string.find, 'a', '[a'))",
                  "malformed pattern (missing ']')");
    expect_answer("return utf8.len('♔♚') + math.max(1, 2) + #table.pack(table.unpack({1, 2}))",
                  "6");
    expect_answer("return select(2, pcall(error, 'caught', 0))", "caught");
}

static void nothing_outside_the_state_survives_a_call(void **state) {
    (void)state;
    start_parts(
        (struct parts){.top = "local calls = 0 local function touch(state) calls = calls + 1 "
                              "global, string.mark = (global or 0) + 1, (string.mark or 0) + 1 "
                              "state.touched = (state.touched or 0) + 1 "
                              "return calls .. global .. string.mark .. state.touched end",
                       .moves = "return {touch(state)}",
                       .play = "game.log(touch({})) game.options.x = assert(not game.options.x)",
                       .view = "return {{text = touch(state)}}"});
    for (int seat = 0; seat < 2; seat++) {
        play(seat, "1111");
        assert_string_equal(logged(0), "1111");
        assert_string_equal(drawn(SCRIPT_EVERYONE), "1111\n");
    }
}

static void false_leaves_out_a_move_a_block_or_an_item(void **state) {
    (void)state;
    start_parts((struct parts){.moves = "return {false, 'go', false}",
                               .view = "local a = {text = 'a'} "
                                       "return {false, {row = {false, a, false, a}}}"});
    assert_int_equal(live.position.moves[0].count, 1);
    play(0, "go");
    assert_string_equal(drawn(SCRIPT_EVERYONE), "a a\n");
}

static void a_state_comes_back_as_it_was(void **state) {
    (void)state;
    start_parts((struct parts){
        .top = "local function make() return {1, 2.0, -3, math.mininteger, 1 << 40, 1/0, false, "
               "'', 'a\\0\\xff', [0] = 0, [-7] = true, [99] = 0.1, [1.5] = 'x', [false] = 1} end",
        .setup = "local card = {} return {plain = make(), hand = {card}, top = card}",
        .play = "for k, v in pairs(make()) do local kept = state.plain[k] state.plain[k] = nil "
                "assert(kept == v and (type(v) ~= 'number' or math.type(kept) == math.type(v))) "
                "end assert(next(state.plain) == nil and state.top == state.hand[1])"});
    play(0, "go");
}

static void a_damaged_state_is_refused_or_harmless(void **state) {
    (void)state;
    start_parts((struct parts){.setup = "local t = {-1, 0.5} return {t, t, a = {b = 'text'}}"});
    struct buffer *bytes = &live.position.state;
    size_t refused = 0;
    for (size_t at = 0; at < bytes->size; at++)
        for (int step = 0; step < 256; step++) {
            bytes->data[at]++;
            refused += !live_match_resume(engine, &live, &news);
        }
    assert_true(refused > 0);
    expect_success(live_match_resume(engine, &live, &news));
    bytes->size--;
    assert_false(live_match_resume(engine, &live, &news));
    expect_problem(0, "damaged");
}

/* The values are from Python's hashlib, by the method in docs/adding-a-game.md. */
static void rolls_follow_the_published_method(void **state) {
    (void)state;
    static const char rolls[] = "local t = {} for i = 1, 10 do t[i] = game.random(100) end "
                                "game.log(table.concat(t, ' '))";
    char setup[200], hex[2 * DICE_HASH_BYTES + 1];
    snprintf(setup, sizeof setup, "%s return {}", rolls);
    expect_success(try_parts((struct parts){.setup = setup, .play = rolls}));
    start(7);
    assert_string_equal(logged(0), "6 14 14 91 58 29 96 23 92 44");
    play(0, "go");
    assert_string_equal(logged(0), "9 20 36 51 42 24 45 58 33 28");

    uint8_t hash[DICE_HASH_BYTES];
    dice_hash_seed(live.match.seed, hash);
    assert_string_equal(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash),
                        "4bb06f8e4e3a7715d201d573d0aa423762e55dabd61a2c02278fa56cc6d294e0");
}

static void rolls_and_shuffles_have_no_bias(void **state) {
    (void)state;
    /* Taking a remainder alone would put three quarters of these in the lower two thirds. */
    expect_answer("local low = 0 for i = 1, 9000 do "
                  "if game.random(3 << 61) <= 2 << 61 then low = low + 1 end end "
                  "return math.abs(low - 6000) < 200",
                  "true");
    expect_answer("local seen, near = {}, 0 for i = 1, 18000 do "
                  "local t = {1, 2, 3} game.shuffle(t) local key = table.concat(t) "
                  "seen[key] = (seen[key] or 0) + 1 end for _, n in pairs(seen) do "
                  "if math.abs(n - 3000) < 200 then near = near + 1 end end return near",
                  "6");
}

static void a_file_is_the_same_rules_however_it_was_saved(void **state) {
    (void)state;
    use_file("docs/examples/games/prizes.lua");
    struct buffer windows = {0}, wide = {0};
    buffer_print(&windows, TEXT_BYTE_ORDER_MARK);
    buffer_print(&wide, "\xff\xfe");
    for (const char *at = rules->source.text; *at; at++) {
        buffer_print(&windows, "%s%c", *at == '\n' ? "\r" : "", *at);
        buffer_append(&wide, (char[]){*at, 0}, 2);
    }
    struct buffer *files[] = {&windows, &wide};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct script_rules *saved =
            script_rules_load(engine, files[i]->data, files[i]->size, false, &news.problem);
        expect_success(saved);
        assert_memory_equal(saved->source.hash, rules->source.hash, SCRIPT_HASH_BYTES);
        script_rules_free(saved);
        buffer_free(files[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_come_in_a_fixed_order),
        cmocka_unit_test(sorting_keeps_equal_elements_in_order),
        cmocka_unit_test(no_address_shows),
        cmocka_unit_test(the_library_still_works),
        cmocka_unit_test(nothing_outside_the_state_survives_a_call),
        cmocka_unit_test(false_leaves_out_a_move_a_block_or_an_item),
        cmocka_unit_test(a_state_comes_back_as_it_was),
        cmocka_unit_test(a_damaged_state_is_refused_or_harmless),
        cmocka_unit_test(rolls_follow_the_published_method),
        cmocka_unit_test(rolls_and_shuffles_have_no_bias),
        cmocka_unit_test(a_file_is_the_same_rules_however_it_was_saved),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
