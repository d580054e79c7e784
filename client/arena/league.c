#include "league.h"

#include "games.h"
#include "program.h"
#include "random.h"
#include "support.h"

#include <math.h>

enum { MAX_SECONDS = 3600, MAX_RANDOM_MOVES = 100 };

static uint32_t read_ms(const struct cli *cli, const char *name, double min, double absent) {
    return (uint32_t)lround(1000 * cli_seconds(cli, name, min, MAX_SECONDS, absent));
}

static void check_built_in(const struct cli *cli, const char *name) {
    const meadow_game *game = meadow_game_find(name);
    if (!game)
        cli_usage_error(cli, "'%s' is not a built-in game; one in Lua needs --rules FILE", name);
    if (!meadow_game_is_contest(game) || meadow_game_min_players(game) > SEATS)
        cli_usage_error(cli, "%s is not a contest of two", meadow_game_name(game));
}

static bool load_rules(struct league *league, const char *path, char error[MEADOW_ERROR_SIZE]) {
    struct text_file file;
    struct text_problem problem;
    league->engine = script_engine_new();
    if (text_file_open(&file, path, &problem)) {
        league->rules =
            script_rules_load(league->engine, file.text, strlen(file.text), false, &problem);
        text_file_close(&file);
    }
    if (league->rules) return true;
    char text[TEXT_PROBLEM_SIZE];
    text_describe_problem(&problem, path, text);
    return lib_fail_on_file(error, text);
}

static void set_up_match(struct league *league, const char *name) {
    const struct cli *cli = league->cli;
    const char *own_name = league->rules->name;
    struct text_problem problem;
    if (!text_matches(own_name, name, strlen(name)))
        cli_usage_error(cli, "%s has the rules of %s, not of '%s'", cli_value(cli, "rules"),
                        own_name, name);
    league->match = script_match_preset(league->rules);
    if (!script_match_set_players(&league->match, SEATS, &problem))
        cli_usage_error(cli, "%s is not a contest of two", own_name);
    for (size_t i = 0; i < league->setup->given_count; i++) {
        const Meadow__Option *option = league->setup->given_options[i];
        if (!script_match_set_option(&league->match, option->name, option->value, &problem))
            cli_usage_error(cli, "%s", problem.cause);
    }
}

bool league_read_terms(struct league *league, const char *game, char error[MEADOW_ERROR_SIZE]) {
    const struct cli *cli = league->cli;
    league->rounds = cli_number(cli, "rounds", 1, LEAGUE_MAX_GAMES / SEATS, 1);
    league->move_ms = read_ms(cli, "move-time", 0.001, 1);
    league->start_ms = read_ms(cli, "start-time", 0, 2);
    league->memory_mib = cli_number(cli, "memory", PROGRAM_MIN_MEMORY_MIB, PROGRAM_MAX_MEMORY_MIB,
                                    PROGRAM_DEFAULT_MEMORY_MIB);
    league->random_moves = cli_number(cli, "random-moves", 0, MAX_RANDOM_MOVES, 2);
    league->seed = cli_number(cli, "seed", 0, UINT32_MAX, 1);
    if (cli_number(cli, "players", 1, UINT32_MAX, SEATS) != SEATS)
        cli_usage_error(cli, "a league's games have %d players", SEATS);
    if (league_game_count(league) > LEAGUE_MAX_GAMES)
        cli_usage_error(cli, "that makes %zu games, and a league has at most %d",
                        league_game_count(league), LEAGUE_MAX_GAMES);
    char path[PATH_MAX];
    const char *rules = cli_path(cli, "rules", path);
    if (!rules) check_built_in(cli, game);
    league->setup = cli_setup(cli, game, false, error);
    if (!league->setup || (rules && !load_rules(league, rules, error))) return false;
    meadow_setup_set_players(league->setup, SEATS);
    if (rules) set_up_match(league, game);
    return true;
}

void league_free(struct league *league) {
    entrants_free(&league->entrants);
    meadow_setup_free(league->setup);
    script_rules_free(league->rules);
    if (league->engine) script_engine_free(league->engine);
}

static size_t pair_count(const struct league *league) {
    return league->entrants.count * (league->entrants.count - 1) / 2;
}

size_t league_game_count(const struct league *league) {
    return SEATS * pair_count(league) * league->rounds;
}

struct fixture league_fixture(const struct league *league, size_t number) {
    size_t encounter = number / SEATS, pairs = pair_count(league);
    struct fixture fixture = {number, encounter, encounter % pairs, .round = encounter / pairs};
    size_t one = fixture.pair, other = 1;
    for (; one >= other; other++) one -= other;
    fixture.seats[number % SEATS] = &league->entrants.list[one];
    fixture.seats[1 - number % SEATS] = &league->entrants.list[other];
    snprintf(fixture.id, sizeof fixture.id, "g%05u-%.16s-%.16s", (unsigned)(uint16_t)(number + 1),
             fixture.seats[0]->account, fixture.seats[1]->account);
    return fixture;
}

struct start league_start(const struct league *league, const struct fixture *fixture) {
    return (struct start){(uint64_t)league->seed << 32 | fixture->pair, fixture->round};
}

/* The round is read as digits, one for each move. Each is shifted by chance, which depends only on
 * the moves before it, so different rounds give different starts. */
size_t start_choose(struct start *start, size_t legal_count) {
    size_t choice = (start->rounds_left + (random_next(&start->random) >> 1)) % legal_count;
    start->rounds_left /= legal_count;
    start->random = random_next(&start->random) + choice;
    return choice;
}
