#include "store_suite_parts.h"

static int64_t north, south;
static uint64_t epoch;

static void seat_players(void) {
    north = suite_account("north", 1);
    south = suite_account("south", 2);
    epoch = suite_create(1, "lawn");
}

/* Adds a casual, public game between north and south. */
static struct finished_game *finish(uint64_t id, const char *game, uint32_t winner) {
    struct arena *arena = &suite_batch()->arena;
    Meadow__GameRecord *record = arena_message(arena, &meadow__game_record__descriptor);
    record->game = (char *)game;
    record->ended_unix = (int64_t)id;
    record->n_players = 2;
    record->players = arena_messages(arena, &meadow__player__descriptor, 2);
    record->history = arena_message(arena, &meadow__history__descriptor);
    record->result = arena_message(arena, &meadow__result__descriptor);
    record->result->winner = winner;
    struct finished_game *finished = arena_take(arena, sizeof *finished);
    *finished = (struct finished_game){.id = id, .record = record, .accounts = {north, south}};
    suite_room(OP_SAVE_ROOM, 1, "lawn", epoch)->room.finished = finished;
    return finished;
}

static struct op *look_up(enum op_kind kind, struct op_lookup lookup) {
    struct op *op = suite_add(kind);
    op->lookup = lookup;
    suite_commit();
    return op;
}

static const Meadow__Profile *profile_of(const char *name) {
    return look_up(OP_PROFILE, (struct op_lookup){.skeleton = name})->lookup.profile;
}

static void a_rated_result_changes_both_ratings_in_its_own_commit(void **state) {
    (void)state;
    seat_players();
    finish(10, "graze", 1)->record->rated = true;
    suite_commit();
    suite_restart();
    const Meadow__GameRecord *record =
        look_up(OP_GET_GAME, (struct op_lookup){.game_id = 10})->lookup.record;
    assert_int_equal(record->players[0]->rating, 1500);
    assert_int_equal(record->players[0]->rating_change, 162);
    assert_int_equal(record->players[1]->rating_change, -162);
    const Meadow__Standing *standing = profile_of("north")->standings[0];
    assert_int_equal(standing->rating, 1662);
    assert_int_equal(standing->deviation, 290);
    assert_int_equal(standing->wins, 1);
}

static void a_shared_first_place_is_a_win_unless_everyone_shares_it(void **state) {
    (void)state;
    static uint32_t ranks[][3] = {{1, 1, 2}, {1, 1, 1}, {2, 2, 2}};
    seat_players();
    int64_t east = suite_account("east", 3);
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        struct finished_game *game = finish(10 + i, "liars", 0);
        game->accounts[2] = east;
        game->record->rated = true;
        game->record->n_players = game->record->result->n_ranks = 3;
        game->record->players =
            arena_messages(&suite_batch()->arena, &meadow__player__descriptor, 3);
        game->record->result->ranks = ranks[i];
    }
    const Meadow__Standing *standing = profile_of("north")->standings[0];
    assert_int_equal(standing->games, 3);
    assert_int_equal(standing->wins, 1);
    assert_int_equal(standing->draws, 1);
    assert_int_equal(profile_of("east")->standings[0]->wins, 0);
}

static void each_of_a_crowd_that_signs_in_together_gets_its_own_account(void **state) {
    (void)state;
    enum { CROWD = 600, KEYS = 4 };
    static const char *const names[KEYS] = {NULL, "north", "south", "east"};
    static const uint16_t ratings[KEYS] = {0, 1662, 1338, 0};
    seat_players();
    suite_account("east", 3);
    finish(10, "graze", 1)->record->rated = true;
    struct op *crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++) crowd[i] = suite_login(OP_SIGN_IN, "", (uint8_t)(i % KEYS));
    suite_commit();
    for (size_t i = 0; i < CROWD; i++) {
        const struct op_login *login = &crowd[i]->login;
        const struct game_rating *rating = (void *)login->ratings.data;
        assert_int_equal(crowd[i]->outcome, names[i % KEYS] ? OUTCOME_OK : OUTCOME_MISSING);
        if (names[i % KEYS]) assert_string_equal(login->name, names[i % KEYS]);
        assert_int_equal(login->ratings.size, ratings[i % KEYS] ? sizeof *rating : 0);
        if (!login->ratings.size) continue;
        assert_string_equal(rating->game, "graze");
        assert_int_equal(rating->rating, ratings[i % KEYS]);
    }
}

static void deviation_grows_with_idleness_in_profiles_and_leaderboards(void **state) {
    (void)state;
    enum { DAY_S = 86400 };
    const struct op_lookup leaders = {.game = "graze", .limit = 1};
    seat_players();
    finish(10, "graze", 1)->record->rated = true;
    suite_commit();
    suite_unix_s += (int64_t)100 * DAY_S;
    assert_int_equal(profile_of("north")->standings[0]->deviation, 308);
    const Meadow__Leaderboard *board = look_up(OP_LEADERBOARD, leaders)->lookup.leaderboard;
    assert_int_equal(board->standings[0]->deviation, 308);
    assert_int_equal(board->standings[0]->rating, 1662);
    suite_unix_s += (int64_t)1000 * DAY_S;
    assert_int_equal(profile_of("north")->standings[0]->deviation, 350);
}

static void results_in_one_batch_build_on_each_other(void **state) {
    (void)state;
    seat_players();
    finish(10, "graze", 1)->record->rated = true;
    Meadow__GameRecord *second = finish(11, "graze", 0)->record;
    second->rated = true;
    const Meadow__Standing *standing = profile_of("north")->standings[0];
    assert_int_equal(second->players[0]->rating, 1662);
    assert_true(second->players[0]->rating_change < 0);
    assert_int_equal(standing->rating, 1662 + second->players[0]->rating_change);
    assert_int_equal(standing->games, 2);
    assert_int_equal(standing->draws, 1);
}

static void casual_and_refused_results_change_no_rating(void **state) {
    (void)state;
    seat_players();
    finish(10, "graze", 1);
    epoch--;
    finish(11, "graze", 1)->record->rated = true;
    assert_int_equal(profile_of("north")->n_standings, 0);
    assert_int_equal(look_up(OP_GET_GAME, (struct op_lookup){.game_id = 10})->outcome, OUTCOME_OK);
    assert_int_equal(look_up(OP_GET_GAME, (struct op_lookup){.game_id = 11})->outcome,
                     OUTCOME_MISSING);
}

static void tallies_add_up_and_leave_out_the_servers_bots(void **state) {
    (void)state;
    seat_players();
    for (uint64_t id = 10; id < 12; id++) {
        struct finished_game *season = finish(id, "garden", 0);
        season->tallied = true;
        season->accounts[1] = -1;
        season->record->players[0]->score = season->record->players[1]->score = 15;
    }
    struct op_lookup ask = {.game = "garden", .limit = 10};
    const Meadow__Leaderboard *board = look_up(OP_LEADERBOARD, ask)->lookup.leaderboard;
    assert_int_equal(board->n_standings, 1);
    assert_int_equal(board->standings[0]->tally, 30);
    assert_int_equal(board->standings[0]->rating, 0);
}

static void a_leaderboard_is_paged_and_ranked(void **state) {
    (void)state;
    seat_players();
    finish(10, "graze", 1)->record->rated = true;
    struct op_lookup ask = {.game = "graze", .limit = 1};
    for (uint32_t rank = 1; rank <= 2; rank++) {
        const struct op_lookup *page = &look_up(OP_LEADERBOARD, ask)->lookup;
        assert_int_equal(page->leaderboard->n_standings, 1);
        assert_string_equal(page->leaderboard->standings[0]->name, rank == 1 ? "north" : "south");
        assert_int_equal(page->leaderboard->standings[0]->rank, rank);
        assert_int_equal(page->cursor.set, rank == 1);
        ask.cursor = page->cursor;
    }
}

static void a_history_is_paged_newest_first_without_the_moves(void **state) {
    (void)state;
    seat_players();
    for (uint64_t id = 10; id < 13; id++) finish(id, "sboard", 2);
    struct op_lookup ask = {.skeleton = "south", .limit = 2};
    const struct op_lookup *page = &look_up(OP_LIST_GAMES, ask)->lookup;
    assert_int_equal(page->games->n_games, 2);
    assert_int_equal(page->games->games[0]->ended_unix, 12);
    assert_null(page->games->games[0]->history);
    ask.cursor = page->cursor;
    page = &look_up(OP_LIST_GAMES, ask)->lookup;
    assert_int_equal(page->games->n_games, 1);
    assert_int_equal(page->games->games[0]->ended_unix, 10);
    assert_false(page->cursor.set);
    ask.skeleton = "nobody";
    assert_int_equal(look_up(OP_LIST_GAMES, ask)->outcome, OUTCOME_MISSING);
    assert_int_equal(look_up(OP_PROFILE, ask)->outcome, OUTCOME_MISSING);
}

static void a_private_game_is_for_its_players_and_the_invited(void **state) {
    (void)state;
    seat_players();
    struct bytes secret = {(uint8_t *)"secret", 6};
    finish(10, "graze", 1)->secret = secret;
    struct op_lookup ask = {.skeleton = "north", .game_id = 10, .limit = 5};
    assert_int_equal(look_up(OP_GET_GAME, ask)->outcome, OUTCOME_MISSING);
    assert_int_equal(look_up(OP_LIST_GAMES, ask)->lookup.games->n_games, 0);
    ask.secret = (struct bytes){(uint8_t *)"guess!", 6};
    assert_int_equal(look_up(OP_GET_GAME, ask)->outcome, OUTCOME_MISSING);
    ask.account = north;
    assert_int_equal(look_up(OP_GET_GAME, ask)->outcome, OUTCOME_OK);
    assert_int_equal(look_up(OP_LIST_GAMES, ask)->lookup.games->n_games, 1);
    ask = (struct op_lookup){.game_id = 10, .secret = secret};
    assert_int_equal(look_up(OP_GET_GAME, ask)->outcome, OUTCOME_OK);
}

static void a_record_without_a_result_is_reported_as_damaged(void **state) {
    (void)state;
    seat_players();
    finish(10, "graze", 1)->record->result = NULL;
    assert_int_equal(look_up(OP_GET_GAME, (struct op_lookup){.game_id = 10})->outcome,
                     OUTCOME_DAMAGED);
}

int suite_run_games(void) {
    const struct CMUnitTest games[] = {
        SUITE_TEST(a_rated_result_changes_both_ratings_in_its_own_commit),
        SUITE_TEST(a_shared_first_place_is_a_win_unless_everyone_shares_it),
        SUITE_TEST(each_of_a_crowd_that_signs_in_together_gets_its_own_account),
        SUITE_TEST(deviation_grows_with_idleness_in_profiles_and_leaderboards),
        SUITE_TEST(results_in_one_batch_build_on_each_other),
        SUITE_TEST(casual_and_refused_results_change_no_rating),
        SUITE_TEST(tallies_add_up_and_leave_out_the_servers_bots),
        SUITE_TEST(a_leaderboard_is_paged_and_ranked),
        SUITE_TEST(a_history_is_paged_newest_first_without_the_moves),
        SUITE_TEST(a_private_game_is_for_its_players_and_the_invited),
        SUITE_TEST(a_record_without_a_result_is_reported_as_damaged),
    };
    return cmocka_run_group_tests(games, NULL, NULL);
}
