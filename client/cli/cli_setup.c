/* Turns the options that were given into a config or a setup for libmeadow. */
#include "cli_options.h"

#include "buffer.h"
#include "cli_time.h"
#include "games.h"
#include "opening.h"
#include "support.h"
#include "text.h"
#include "view.h"

meadow_config *cli_config(const struct cli *cli, const char *room) {
    if (!room) room = cli_value(cli, "room");
    char home[PATH_MAX];
    meadow_config *config = meadow_config_new();
    meadow_config_set(config, MEADOW_SETTING_SERVER,
                      room && meadow_is_invite(room) ? room : cli_value(cli, "server"));
    meadow_config_set(config, MEADOW_SETTING_HOME, cli_path(cli, "home", home));
    meadow_config_set(config, MEADOW_SETTING_NAME, cli_value(cli, "name"));
    meadow_config_set(config, MEADOW_SETTING_LINK_CODE, cli_value(cli, "link-code"));
    meadow_config_set(config, MEADOW_SETTING_SIGNUP_CODE, cli_value(cli, "signup-code"));
    return config;
}

bool cli_check_game(const struct cli *cli, const char *name) {
    struct game_error error;
    if (game_find(name, strlen(name), &error) || !text_check_room(name, strlen(name))) return true;
    cli_refuse(cli, "no_such_game", "%s", error.message);
    return false;
}

/* The first option given that is in `groups`, but is not one of `game`'s, which may be NULL. */
static const char *stray_option(const struct cli *cli, unsigned groups, const meadow_game *game) {
    struct cli_options all, allowed;
    cli_list_options(&all, NULL, groups);
    cli_list_options(&allowed, cli->program->options, 0);
    if (game) cli_add_options_for(&allowed, game);
    for (const struct cli_option *option = all.list; option->name; option++)
        if (cli_value(cli, option->name) &&
            !cli_find_option(&allowed, option->name, strlen(option->name)))
            return option->name;
    return NULL;
}

void cli_refuse_setup(const struct cli *cli) {
    const char *stray = stray_option(cli, CLI_ROOM | CLI_GAME_OPTIONS, NULL);
    if (stray) cli_refuse(cli, "bad_option", "--%s goes only with play", stray);
}

static void read_clock(const struct cli *cli, const char *clock, meadow_setup *setup) {
    uint32_t base_ms = 0, increment_ms = 0;
    enum cli_clock reading = cli_read_clock(clock, &base_ms, &increment_ms);
    double increment_s = increment_ms / 1000.0;
    if (reading == CLI_CLOCK_GOOD)
        meadow_setup_set_clock(setup, base_ms, increment_ms);
    else if (reading == CLI_CLOCK_UNREADABLE)
        cli_refuse(cli, "bad_option",
                   "--clock takes minutes each + seconds a move, or times with their units, such "
                   "as 5+3, 30s+0 or 1m30s+2, not '%s'",
                   clock);
    else if (increment_ms)
        cli_refuse(
            cli, "bad_option",
            "--clock %s starts at zero, so time would run out before any is added; start "
            "with some, as in --clock %.10gs+%.10g, or limit each move with --move-time %.10g",
            clock, increment_s, increment_s, increment_s);
    else
        cli_refuse(cli, "bad_option",
                   "--clock %s gives no time at all; for an untimed game, leave --clock out",
                   clock);
}

static void read_time_options(const struct cli *cli, const meadow_game *game, bool mixed,
                              meadow_setup *setup) {
    enum { DAY_S = 86400 };
    const char *clock = cli_value(cli, "clock");
    if (meadow_game_is_contest(game)) {
        if (clock) read_clock(cli, clock, setup);
        double move_s = cli_seconds(cli, "move-time", 0.001, DAY_S, 0);
        meadow_setup_set_move_time(setup, (uint32_t)(move_s * 1000 + 0.5));
    } else if (!mixed && (clock || cli_value(cli, "move-time"))) {
        cli_refuse(cli, "bad_option", "%s has no %s", meadow_game_name(game),
                   clock ? "clock" : "move time");
    }
}

struct cli_time_limits cli_time_asked(const meadow_setup *setup) {
    return (struct cli_time_limits){setup->base_ms, setup->increment_ms, setup->move_ms};
}

bool cli_time_was_ignored(struct cli_time_limits asked, const meadow_room *room) {
    uint32_t base_ms = 0, increment_ms = 0;
    meadow_room_clock(room, &base_ms, &increment_ms);
    return (asked.base_ms && (asked.base_ms != base_ms || asked.increment_ms != increment_ms)) ||
           (asked.move_ms && asked.move_ms != meadow_room_move_time_ms(room));
}

static void read_room_options(const struct cli *cli, const meadow_game *game, meadow_setup *setup) {
    const char *room = cli_value(cli, "room");
    const char *bot = cli_level(cli, "bot", NULL), *opponent = cli_value(cli, "opponent");
    bool rated = cli_value(cli, "rated"), casual = cli_value(cli, "casual");
    bool is_private = cli_value(cli, "private"), contest = meadow_game_is_contest(game);
    if (room && !room[0]) cli_refuse(cli, "bad_option", "--room needs a name");
    if (rated && casual) cli_refuse(cli, "bad_option", "choose one of --rated and --casual");
    if (bot && opponent) cli_refuse(cli, "bad_option", "choose one of --bot and --opponent");
    if (rated && (bot || is_private || !contest))
        cli_refuse(cli, "bad_option", "%s is never rated",
                   !contest ? meadow_game_name(game)
                   : bot    ? "a game with --bot"
                            : "a --private room");
    bool rated_by_default = !bot && !is_private && (opponent || !room);
    meadow_setup_set_room(setup, room);
    meadow_setup_set_bot_level(setup, bot);
    meadow_setup_set_opponent(setup, opponent);
    meadow_setup_set_private(setup, is_private);
    meadow_setup_set_rated(setup, contest && !casual && (rated || rated_by_default));
}

static void warn(void *context, const char *warning) {
    const struct cli *cli = context;
    if (cli->report)
        cli->report->warn(cli->report->context, warning);
    else
        cli_complain(cli, "warning: %s", warning);
}

static bool read_cells(const struct cli *cli, meadow_setup *setup, const char *name,
                       char error[MEADOW_ERROR_SIZE]) {
    char cells[GAME_COMPACT_SIZE], problem[TEXT_PROBLEM_SIZE], path[PATH_MAX];
    if (opening_read(setup->game, cli_path(cli, name, path), cells, warn, (void *)cli, problem))
        return meadow_setup_set_option(setup, name, cells, error);
    return lib_fail_on_file(error, problem);
}

/* An option that counts milliseconds also takes a time with its unit. */
static void read_number(const struct cli *cli, meadow_setup *setup,
                        const struct game_option *option) {
    const char *value = cli_value(cli, option->name);
    char ms[32], error[MEADOW_ERROR_SIZE];
    double seconds = 0;
    if (option->placeholder && strcmp(option->placeholder, "MS") == 0 &&
        value[strspn(value, "0123456789.")] && cli_parse_seconds(value, &seconds)) {
        snprintf(ms, sizeof ms, "%.10g", seconds * 1000);
        value = ms;
    }
    if (!meadow_setup_set_option(setup, option->name, value, error))
        cli_refuse(cli, "bad_option", "%s", error);
}

static void read_named_option(const struct cli *cli, meadow_setup *setup, const char *given) {
    char copy[MEADOW_ERROR_SIZE], error[MEADOW_ERROR_SIZE];
    snprintf(copy, sizeof copy, "%s", given);
    char *sign = strchr(copy, '=');
    if (!sign || sign == copy) {
        cli_refuse(cli, "bad_option", "--option takes NAME=VALUE, such as cards=7, not '%s'",
                   given);
        return;
    }
    *sign = '\0';
    if (!meadow_setup_set_option(setup, text_unquote(copy), text_unquote(sign + 1), error))
        cli_refuse(cli, "bad_option", "%s", error);
}

static void read_players_and_options(const struct cli *cli, meadow_setup *setup) {
    const struct game *game = setup->game;
    uint32_t players = cli_number(cli, "players", 1, VIEW_MAX_SEATS, 0);
    if (players && game->min_players == game->max_players && players != game->min_players)
        cli_refuse(cli, "bad_option", "%s is for %d players", game->name, game->min_players);
    meadow_setup_set_players(setup, players);
    for (size_t i = 0; i < cli->given_count; i++)
        if (strcmp(cli->given[i].name, "option") == 0)
            read_named_option(cli, setup, cli->given[i].value);
}

meadow_setup *cli_setup(const struct cli *cli, const char *game_name, bool mixed,
                        char error[MEADOW_ERROR_SIZE]) {
    meadow_setup *setup = meadow_setup_new_named(game_name);
    const meadow_game *game = meadow_setup_game(setup);
    const char *stray = mixed ? NULL : stray_option(cli, CLI_GAME_OPTIONS, game);
    if (stray)
        cli_refuse(cli, "bad_option", "%s has no option --%s%s", meadow_setup_game_name(setup),
                   stray, setup->name ? "; a Lua game takes --option NAME=VALUE" : "");
    read_players_and_options(cli, setup);
    if (cli->program->groups & (CLI_ROOM | CLI_TIME)) read_time_options(cli, game, mixed, setup);
    if (cli->program->groups & CLI_ROOM) read_room_options(cli, game, setup);
    for (size_t i = 0; i < meadow_game_option_count(game); i++) {
        const char *name = meadow_game_option_name(game, i);
        if (!cli_value(cli, name)) continue;
        if (!meadow_game_option_is_cells(game, i)) {
            read_number(cli, setup, &setup->game->options[i]);
        } else if (!read_cells(cli, setup, name, error)) {
            meadow_setup_free(setup);
            return NULL;
        }
    }
    return setup;
}
