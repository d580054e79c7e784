#include "cli_options.h"

#include "buffer.h"
#include "games.h"
#include "opening.h"
#include "support.h"

#include <assert.h>

static const struct {
    unsigned group;
    struct cli_option option;
} shared[] = {
    {CLI_ROOM, {"room", "NAME", "Make this room, or join it if it has the same game"}},
    {CLI_ROOM, {"bot", "LEVEL", "Play the server's bot: easy, normal or hard"}},
    {CLI_ROOM, {"opponent", "NAME", "Challenge this player"}},
    {CLI_ROOM, {"clock", "MIN+SEC", "Minutes each, and seconds added for each move"}},
    {CLI_ROOM, {"private", NULL, "Admit only by invite, and add a suffix to the room's name"}},
    {CLI_ROOM, {"rated", NULL, "Count the game towards ratings"}},
    {CLI_ROOM, {"casual", NULL, "Leave ratings alone"}},
    {CLI_IDENTITY, {"name", "NAME", "Who you are: 2-20 letters, digits, - or _"}},
    {CLI_IDENTITY, {"home", "DIR", "Where keys are kept (default: $XDG_DATA_HOME/meadow)"}},
    {CLI_IDENTITY, {"link-code", "CODE", "Add this device to the account --name"}},
    {CLI_IDENTITY, {"signup-code", "CODE", "Make an account where sign-up is not open"}},
    {CLI_COMMON, {"server", "HOST:PORT", "The server to connect to"}},
    {CLI_COMMON, {"help", NULL, "Print this help"}},
    {CLI_COMMON, {"version", NULL, "Print the version"}},
};

const struct cli_option *cli_find_option(const struct cli_options *options, const char *name,
                                         size_t length) {
    for (const struct cli_option *option = options->list; option->name; option++)
        if (strlen(option->name) == length && memcmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

static void add(struct cli_options *options, struct cli_option option) {
    assert(options->count < CLI_MAX_OPTIONS);
    if (!cli_find_option(options, option.name, strlen(option.name)))
        options->list[options->count++] = option;
}

static void add_game_options(struct cli_options *options, const meadow_game *game) {
    for (size_t i = 0; i < meadow_game_option_count(game); i++) {
        const struct game_option *option = &lib_game_table(game)->options[i];
        const char *number = option->placeholder ? option->placeholder : "N";
        add(options,
            (struct cli_option){option->name, option->kind == GAME_OPTION_CELLS ? "FILE" : number,
                                option->help});
    }
}

void cli_list_options(struct cli_options *options, const struct cli_option *own, unsigned groups) {
    *options = (struct cli_options){0};
    for (; own && own->name; own++) add(options, *own);
    for (size_t i = 0; (groups & CLI_GAME_OPTIONS) && i < meadow_game_count(); i++)
        add_game_options(options, meadow_game_at(i));
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (groups & shared[i].group) add(options, shared[i].option);
}

meadow_config *cli_config(const struct cli *cli, const char *room) {
    if (!room) room = cli_value(cli, "room");
    meadow_config *config = meadow_config_new();
    meadow_config_set(config, MEADOW_SETTING_SERVER,
                      room && meadow_is_invite(room) ? room : cli_value(cli, "server"));
    meadow_config_set(config, MEADOW_SETTING_HOME, cli_value(cli, "home"));
    meadow_config_set(config, MEADOW_SETTING_NAME, cli_value(cli, "name"));
    meadow_config_set(config, MEADOW_SETTING_LINK_CODE, cli_value(cli, "link-code"));
    meadow_config_set(config, MEADOW_SETTING_SIGNUP_CODE, cli_value(cli, "signup-code"));
    return config;
}

const meadow_game *cli_game(const struct cli *cli, const char *name) {
    struct game_error error;
    if (!game_find(name, strlen(name), &error))
        cli_refuse(cli, "no_such_game", "%s", error.message);
    return meadow_game_find(name);
}

/* The first option given that is in `groups`, but is not one of `game`'s, which may be NULL. */
static const char *stray_option(const struct cli *cli, unsigned groups, const meadow_game *game) {
    struct cli_options all, allowed;
    cli_list_options(&all, NULL, groups);
    cli_list_options(&allowed, cli->program->options, 0);
    if (game) add_game_options(&allowed, game);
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

static void read_room_options(const struct cli *cli, const meadow_game *game, meadow_setup *setup) {
    const char *room = cli_value(cli, "room"), *clock = cli_value(cli, "clock");
    const char *bot = cli_level(cli, "bot", NULL), *opponent = cli_value(cli, "opponent");
    bool rated = cli_value(cli, "rated"), casual = cli_value(cli, "casual");
    bool is_private = cli_value(cli, "private"), contest = meadow_game_is_contest(game);
    uint32_t base_ms = 0, increment_ms = 0;
    if (clock && !cli_parse_clock(clock, &base_ms, &increment_ms))
        cli_refuse(cli, "bad_option",
                   "--clock takes minutes and seconds, such as 5+3 or 0.5+0, not '%s'", clock);
    if (clock && !contest) cli_refuse(cli, "bad_option", "%s has no clock", meadow_game_name(game));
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
    meadow_setup_set_clock(setup, base_ms, increment_ms);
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
    char cells[GAME_COMPACT_SIZE], problem[TEXT_PROBLEM_SIZE];
    if (opening_read(setup->game, cli_value(cli, name), cells, warn, (void *)cli, problem))
        return meadow_setup_set_option(setup, name, cells, error);
    return lib_fail_on_file(error, problem);
}

meadow_setup *cli_setup(const struct cli *cli, const meadow_game *game, bool mixed,
                        char error[MEADOW_ERROR_SIZE]) {
    const char *stray = mixed ? NULL : stray_option(cli, CLI_GAME_OPTIONS, game);
    if (stray)
        cli_refuse(cli, "bad_option", "%s has no option --%s", meadow_game_name(game), stray);
    meadow_setup *setup = meadow_setup_new(game);
    if (cli->program->groups & CLI_ROOM) read_room_options(cli, game, setup);
    for (size_t i = 0; i < meadow_game_option_count(game); i++) {
        const char *name = meadow_game_option_name(game, i), *value = cli_value(cli, name);
        if (!value) continue;
        if (!meadow_game_option_is_cells(game, i)) {
            if (!meadow_setup_set_option(setup, name, value, error))
                cli_refuse(cli, "bad_option", "%s", error);
        } else if (!read_cells(cli, setup, name, error)) {
            meadow_setup_free(setup);
            return NULL;
        }
    }
    return setup;
}
