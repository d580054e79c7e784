#include "invocation.h"

#include <string.h>

/* clang-format off */
#define LOOKUP_OPTIONS \
    {"limit", "N", "With a list: N entries a page, up to 100 (default: 50)", .over_ssh = true}, \
    {"cursor", "CURSOR", "With a list: start where an earlier page ended", .over_ssh = true}, \
    {"all", NULL, "With a list: show every page", .over_ssh = true}, \
    {"seat", "NAME", "With replay: see a hidden game as this player did", .over_ssh = true}, \
    {"secret", "SECRET", "A private room's or tournament's secret or invite", .over_ssh = true}, \
    {"format", "FORMAT", "With tournament create: round-robin or swiss", .over_ssh = true}, \
    {"rounds", "N", "With tournament create: how many rounds", .over_ssh = true}
/* clang-format on */

const struct cli_option command_line_options[] = {
    {"plain", NULL, "Print lines of text; the default without a terminal", .over_ssh = true},
    {"json", NULL, "Print one JSON object a line", .over_ssh = true},
    {"confirm", NULL, "Ask before each move is sent", .over_ssh = true},
    {"no-exit-note", NULL, "Leave no note behind when the full screen closes", .over_ssh = true},
    {"games", "N", "Play again by itself, and exit after N results", .over_ssh = true},
    {"follow", NULL, "With watch: go on to the room's next game", .over_ssh = true},
    {"as-bot", NULL, "Label the new account --name a bot, and keep your defaults",
     .over_ssh = true},
    LOOKUP_OPTIONS,
    {0},
};

static const struct cli_program typed_line = {
    .groups = CLI_ROOM | CLI_GAME_OPTIONS,
    .options = (const struct cli_option[]){LOOKUP_OPTIONS,
                                           {"link-code", "CODE", "", .over_ssh = true},
                                           {"signup-code", "CODE", "", .over_ssh = true},
                                           {0}},
};

static bool check_count(const struct command *command, const struct cli *cli, size_t count) {
    size_t least = 0, most = 0;
    for (const char *word = command->arguments; *word; word += strspn(word, " ")) {
        most++;
        least += *word != '[';
        word += strcspn(word, " ");
    }
    if (count >= least && count <= most) return true;
    const char *takes = most ? command->arguments : "no arguments";
    if (count < least)
        cli_refuse(cli, "bad_command", "%s takes %s", command->name, takes);
    else
        cli_refuse(cli, "bad_command",
                   "%s takes %s, so '%.40s' is too much; put a value that has spaces in quotes",
                   command->name, takes, cli->words[most + 1]);
    return false;
}

static void refuse_stray_options(const struct command *command, const struct cli *cli) {
    static const struct {
        const char *name;
        enum takes needed;
    } options[] = {
        {"limit", TAKES_PAGE},    {"cursor", TAKES_PAGE},     {"all", TAKES_PAGE},
        {"secret", TAKES_SECRET}, {"seat", TAKES_SEAT},       {"games", TAKES_GAMES},
        {"follow", TAKES_FOLLOW}, {"link-code", TAKES_CODES}, {"signup-code", TAKES_CODES},
        {"format", TAKES_FORMAT}, {"rounds", TAKES_FORMAT},
    };
    /* Any command line may have to sign in. */
    unsigned takes = (command ? command->takes : 0) | (cli->report ? 0 : TAKES_CODES);
    if (takes & TAKES_TOURNAMENT) takes |= TAKES_SECRET;
    if (!(takes & TAKES_SETUP)) cli_refuse_setup(cli);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!(takes & options[i].needed) && cli_value(cli, options[i].name))
            cli_refuse(cli, "bad_option", "--%s does not go with %s", options[i].name,
                       command ? command->name : "the lobby");
}

/* Makes the second word the command. */
static bool choose_action(struct invocation *given) {
    struct cli *cli = &given->cli;
    const struct command *group = given->command;
    struct short_text name = text_of("%s %s", group->name, cli->words[1] ? cli->words[1] : "");
    const struct command *action = commands_find(group->actions, name.text, strlen(name.text));
    if (action) {
        given->command = action;
        memmove((void *)cli->words, (void *)(cli->words + 1),
                cli->word_count-- * sizeof *cli->words);
        return true;
    }
    struct short_text choices = {""};
    for (action = group->actions; action->name; action++)
        text_add(&choices, action[1].name ? ", " : " or ", "%s", strchr(action->name, ' ') + 1);
    cli_refuse(cli, "bad_command", "after %s comes %s", group->name, choices.text);
    return false;
}

/* Like a named room, a tournament is casual unless it is asked to be rated. */
static void read_format(struct invocation *given) {
    static const char *const strays[] = {"room", "bot", "opponent"};
    struct cli *cli = &given->cli;
    for (size_t i = 0; i < COUNT_OF(strays); i++)
        if (cli_value(cli, strays[i]))
            cli_refuse(cli, "bad_option", "--%s does not go with a tournament", strays[i]);
    if (!cli_value(cli, "format"))
        cli_refuse(cli, "bad_option", "choose --format round-robin or --format swiss");
    given->rounds = cli_number(cli, "rounds", 1, UINT16_MAX, 0);
    if (!cli_value(cli, "rated")) cli_give(cli, "casual", "");
}

/* A typed line takes the session to another server only to stay there. */
static bool brings_server(const struct invocation *given) {
    return given->command->takes & TAKES_TOURNAMENT && meadow_is_invite(given->argument) &&
           (!given->cli.report || given->command->stays);
}

bool invocation_read(struct invocation *given, char error[MEADOW_ERROR_SIZE]) {
    if (given->command && given->command->actions && !choose_action(given)) return true;
    const struct command *command = given->command;
    struct cli *cli = &given->cli;
    size_t count = command ? cli->word_count - 1 : 0;
    if (command && !check_count(command, cli, count)) return true;
    refuse_stray_options(command, cli);
    if (!command) return true;
    given->argument = cli->words[1];
    given->room = command->takes & TAKES_ROOM || brings_server(given) ? given->argument
                                                                      : cli_value(cli, "room");
    if (command->takes & TAKES_FORMAT) read_format(given);
    given->limit = cli_number(cli, "limit", 1, LISTING_MAX_ROWS, 0);

    bool names_game = command->takes & (TAKES_GAME | TAKES_SETUP) && count > 0;
    const char *game = names_game ? cli->words[count] : NULL;
    if (!game || !cli_check_game(cli, game) || !(command->takes & TAKES_SETUP)) return true;
    if (command->takes & TAKES_OPPONENT) cli_give(cli, "opponent", given->argument);
    given->setup = cli_setup(cli, game, false, error);
    return given->setup;
}

void invocation_read_line(struct invocation *given, char *line, struct cli_report *report) {
    if (given->command->takes & TAKES_TEXT) {
        given->cli.report = report;
        line += strcspn(line, " ");
        given->argument = line + strspn(line, " ");
        check_count(given->command, &given->cli, given->argument[0] != '\0');
        return;
    }
    char error[MEADOW_ERROR_SIZE];
    cli_parse_line(&given->cli, &typed_line, line, report);
    if (!invocation_read(given, error)) cli_refuse(&given->cli, "bad_opening", "%s", error);
}
