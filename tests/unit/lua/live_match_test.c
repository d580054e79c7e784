#include "script_fixture.h"

static void start_prizes(uint32_t players) {
    use_file("docs/examples/games/prizes.lua");
    assert_true(script_match_set_players(&live.match, players, &news.problem));
    start(1);
}

static void a_typed_move_reaches_the_rules_as_they_spell_it(void **state) {
    (void)state;
    start_parts((struct parts){
        .moves = "return seat == 1 and {'E2 e4', 'E2 e4', 'bid 1 11', 'bid 11 1'} or {}",
        .play = "game.log(move)"});
    assert_int_equal(live.position.moves[0].count, 3);
    assert_int_equal(try_move(1, "E2 e4"), LIVE_MOVE_CANNOT_ACT);
    assert_int_equal(try_move(0, "e2 e5"), LIVE_MOVE_UNKNOWN);
    assert_int_equal(try_move(0, "bid111"), LIVE_MOVE_AMBIGUOUS);
    play(0, "e2E4");
    assert_string_equal(news.move, "E2 e4");
    assert_string_equal(logged(0), "E2 e4");
}

static void seats_that_act_at_once_do_not_make_each_other_stale(void **state) {
    (void)state;
    start_prizes(3);
    assert_true(news.prompts[0] && news.prompts[1] && news.prompts[2]);
    play(1, "bid 1");
    assert_false(news.prompts[0] || news.prompts[1] || news.prompts[2]);
    assert_false(live_match_is_stale(&live, 0, 0));
    assert_true(live_match_is_stale(&live, 1, 0));
    assert_true(live_match_is_stale(&live, 0, 2));

    play(0, "bid 2");
    play(2, "bid 3");
    for (int seat = 0; seat < 3; seat++) {
        assert_true(news.prompts[seat] && live_match_is_stale(&live, seat, 2));
        assert_false(live_match_is_stale(&live, seat, 3));
    }
}

static void a_waiting_seat_is_prompted_again_only_if_its_moves_change(void **state) {
    (void)state;
    start_parts((struct parts){.moves = "return {'keep', 'change', state.more}",
                               .play = "if move == 'change' then state.more = 'more' end"});
    play(0, "keep");
    assert_true(news.prompts[0] && !news.prompts[1]);
    play(0, "change");
    assert_true(news.prompts[1]);
    assert_false(live_match_is_stale(&live, 1, 0));
}

static void only_a_hidden_game_has_a_view_for_each_seat(void **state) {
    (void)state;
    struct parts parts = {.play = "game.log('all') game.log('yours', 2)",
                          .view = "return {{text = 'for ' .. (seat and '@' .. seat or 'all')}}"};
    start_parts(parts);
    assert_string_equal(drawn(1), "for all\n");

    parts.fields = "hidden = true,";
    start_parts(parts);
    play(0, "go");
    assert_string_equal(drawn(SCRIPT_EVERYONE), "for all\n");
    assert_string_equal(drawn(0), "for north\n");
    assert_string_equal(drawn(1), "for south\n");
    assert_int_equal(news.log.lines[0].seat, SCRIPT_EVERYONE);
    assert_int_equal(news.log.lines[1].seat, 1);
}

static void a_match_goes_on_in_another_engine_from_its_moves_or_its_state(void **state) {
    (void)state;
    use_file("docs/examples/games/liars.lua");
    assert_true(script_match_set_players(&live.match, 4, &news.problem));
    start(9);
    struct script_engine *other = script_engine_new();
    struct match_news heard = {0};
    struct live_match replayed = {.match = live.match};
    assert_true(live_match_restart(other, &replayed, &heard));
    assert_false(live_match_replay(other, &replayed, 0, "liar", &heard));
    assert_false(live_match_replay(other, &replayed, 9, "liar", &heard));

    for (uint64_t random = 1; !script_is_over(&live.position);) {
        int seat = play_at_random(&random);
        assert_true(live_match_replay(other, &replayed, seat, news.move, &heard));
        assert_true(same_bytes(&replayed.position.state, &live.position.state));
        assert_memory_equal(heard.log.text, news.log.text, news.log.used);

        struct script_position kept = {.ply = live.position.ply, .result = live.position.result};
        buffer_append(&kept.state, live.position.state.data, live.position.state.size);
        live_match_free(&replayed);
        replayed.position = kept;
        assert_true(live_match_resume(other, &replayed, &heard));
    }
    assert_string_equal(replayed.position.result.reason, "last_standing");
    live_match_free(&replayed);
    match_news_free(&heard);
    script_engine_free(other);
}

static void a_replay_has_room_to_spare(void **state) {
    (void)state;
    start_parts((struct parts){.moves = "return {'long', 'large'}",
                               .play = "if move == 'long' then for i = 1, 6e6 do end "
                                       "else local s = ('x'):rep(1024):rep(9 * 1024) end"});
    assert_int_equal(try_move(0, "long"), LIVE_MOVE_RULES_FAILED);
    assert_int_equal(try_move(0, "large"), LIVE_MOVE_RULES_FAILED);
    expect_success(live_match_replay(engine, &live, 0, "long", &news));
    expect_success(live_match_replay(engine, &live, 0, "large", &news));
}

static void a_match_keeps_its_rules_beside_many_others(void **state) {
    (void)state;
    start_prizes(2);
    /* Enough to push the first interpreter out of the engine. */
    for (int i = 0; i < 256; i++) {
        char text[400];
        snprintf(text, sizeof text,
                 "local big, f = ('x'):rep(1000):rep(200), function() end return {name = 'prizes', "
                 "title = '%d', rules = '', players = {1, 1}, setup = f, moves = f, play = f, "
                 "view = f}",
                 i);
        struct script_rules *other =
            script_rules_load(engine, text, strlen(text), false, &news.problem);
        expect_success(other);
        script_rules_free(other);
    }
    play(0, "bid 5");
}

static void a_repeated_move_counts_once_and_a_repeated_item_each_time(void **state) {
    (void)state;
    start_parts((struct parts){
        .moves = "local l = {} for i = 1, 900 do l[i] = i % 2 == 0 and i % 300 or 'a' end return l",
        .view = "local x, o = {text = 'x'}, {text = 'oo'} return {{row = {x, x, o, o, o, x}}}"});
    assert_int_equal(live.position.moves[0].count, 151);
    assert_string_equal(drawn(SCRIPT_EVERYONE), "x x oo oo oo x\n");
}

static void the_promised_sizes_fit(void **state) {
    (void)state;
    start_parts((struct parts){
        .moves = "local t = {('x'):rep(64)} for i = 2, 1024 do t[i] = 'move ' .. i end return t",
        .view = "local grid = {} for r = 1, 19 do grid[r] = {} for c = 1, 19 do grid[r][c] = "
                "{text = 'X', colour = 'black', shape = 'disc', label = 'black stone', "
                "pick = r .. ' ' .. c} end end return {{grid = grid}}"});
    assert_int_equal(live.position.moves[1].count, 1024);
    play(1, "move 1024");
    assert_int_equal(strlen(drawn(SCRIPT_EVERYONE)), 19 * 38);
}

static void a_game_that_never_ends_is_a_tie_at_the_limit(void **state) {
    (void)state;
    start_parts((struct parts){0});
    while (!script_is_over(&live.position)) play(0, "go");
    assert_int_equal(live.position.ply, 10000);
    assert_string_equal(live.position.result.reason, "move_limit");
    assert_memory_equal(live.position.result.ranks, "\1\1", 2);
    assert_int_equal(try_move(0, "go"), LIVE_MOVE_CANNOT_ACT);
}

static void terms_outside_the_rules_are_refused_with_what_is_allowed(void **state) {
    (void)state;
    use_file("docs/examples/games/prizes.lua");
    assert_false(script_match_set_players(&live.match, 5, &news.problem));
    expect_problem(0, "prizes is for 2 to 4 players");
    assert_false(script_match_set_option(&live.match, "cards", "14", &news.problem));
    expect_problem(0, "cards is a whole number from 3 to 13");
    assert_false(script_match_set_option(&live.match, "cards", "five", &news.problem));
    assert_false(script_match_set_option(&live.match, "dice", "3", &news.problem));
    expect_problem(0, "it has cards");
    assert_true(script_match_set_option(&live.match, "Cards", "13", &news.problem));
    start(0);
    assert_int_equal(live.position.moves[0].count, 13);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_typed_move_reaches_the_rules_as_they_spell_it),
        cmocka_unit_test(seats_that_act_at_once_do_not_make_each_other_stale),
        cmocka_unit_test(a_waiting_seat_is_prompted_again_only_if_its_moves_change),
        cmocka_unit_test(only_a_hidden_game_has_a_view_for_each_seat),
        cmocka_unit_test(a_match_goes_on_in_another_engine_from_its_moves_or_its_state),
        cmocka_unit_test(a_replay_has_room_to_spare),
        cmocka_unit_test(a_match_keeps_its_rules_beside_many_others),
        cmocka_unit_test(a_repeated_move_counts_once_and_a_repeated_item_each_time),
        cmocka_unit_test(the_promised_sizes_fit),
        cmocka_unit_test(a_game_that_never_ends_is_a_tie_at_the_limit),
        cmocka_unit_test(terms_outside_the_rules_are_refused_with_what_is_allowed),
    };
    return cmocka_run_group_tests(tests, open_engine, close_engine);
}
