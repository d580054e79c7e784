#include "cli_options.h"

#include "buffer.h"
#include "games.h"
#include "text.h"

#include <assert.h>
#include <string.h>

static const struct {
    unsigned group;
    struct cli_option option;
} shared[] = {
    {CLI_GAME_OPTIONS,
     {"players", "N", "Start the game with N seats (default: its least)", .over_ssh = true}},
    {CLI_GAME_OPTIONS,
     {"option", "NAME=VALUE", "Set an option of the game; may be repeated", .over_ssh = true}},
    {CLI_ROOM,
     {"room", "NAME", "Make this room, or join it if it has the same game", .over_ssh = true}},
    {CLI_ROOM,
     {"bot", "LEVEL", "Fill the other seats with bots: easy, normal or hard", .over_ssh = true}},
    {CLI_ROOM, {"opponent", "NAME", "Challenge this player", .over_ssh = true}},
    {CLI_ROOM | CLI_TIME,
     {"clock", "MIN+SEC", "Time each, and added for each move: 5+3, 30s+0", .over_ssh = true}},
    {CLI_ROOM | CLI_TIME,
     {"move-time", "SECONDS", "A limit for each move, with or without --clock", .over_ssh = true}},
    {CLI_ROOM,
     {"private", NULL, "Admit only by invite, and add a suffix to the room's name",
      .over_ssh = true}},
    {CLI_ROOM, {"rated", NULL, "Count the game towards ratings", .over_ssh = true}},
    {CLI_ROOM, {"casual", NULL, "Leave ratings alone", .over_ssh = true}},
    {CLI_IDENTITY, {"name", "NAME", .help = "Who you are: 2-20 letters, digits, - or _"}},
    {CLI_IDENTITY, {"home", "DIR", .help = "Where keys are kept (default: $XDG_DATA_HOME/meadow)"}},
    {CLI_IDENTITY,
     {"link-code", "CODE", "Add this device to the account --name", .over_ssh = true}},
    {CLI_IDENTITY,
     {"signup-code", "CODE", "Make an account where sign-up is not open", .over_ssh = true}},
    {CLI_SERVER, {"server", "HOST:PORT", .help = "The server to connect to"}},
    {CLI_COMMON, {"help", NULL, "Print this help", .over_ssh = true}},
    {CLI_COMMON, {"version", NULL, "Print the version", .over_ssh = true}},
};

static bool is_spelt(const char *name, const char *typed, size_t length) {
    size_t same = 0;
    while (same < length && name[same] &&
           text_lower(name[same]) ==
               (typed[same] == '_' && name[same] == '-' ? '-' : text_lower(typed[same])))
        same++;
    return same == length && !name[same];
}

const struct cli_option *cli_find_option(const struct cli_options *options, const char *name,
                                         size_t length) {
    for (const struct cli_option *option = options->list; option->name; option++)
        if (is_spelt(option->name, name, length)) return option;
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
                                option->help ? option->help : "",
                                .over_ssh = option->kind != GAME_OPTION_CELLS});
    }
}

void cli_list_options(struct cli_options *options, const struct cli_option *own, unsigned groups) {
    *options = (struct cli_options){0};
    if ((groups & CLI_COMMON) && !(groups & CLI_OFFLINE)) groups |= CLI_SERVER;
    for (; own && own->name; own++) add(options, *own);
    for (size_t i = 0; (groups & CLI_GAME_OPTIONS) && i < meadow_game_count(); i++)
        add_game_options(options, meadow_game_at(i));
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (groups & shared[i].group) add(options, shared[i].option);
}

void cli_add_options_for(struct cli_options *options, const meadow_game *game) {
    add_game_options(options, game);
    for (size_t i = 0; i < COUNT_OF(shared); i++) add(options, shared[i].option);
}
