/* meadow: reads the command line, and runs a session under the front end that suits it. */
#include "cli.h"
#include "commands.h"
#include "lines.h"
#include "screen.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct cli_option options[] = {
    {"plain", NULL, "Print lines of text; the default without a terminal"},
    {"json", NULL, "Print one JSON object a line"},
    {"games", "N", "Play again by itself, and exit after N results"},
    {"follow", NULL, "With watch: go on to the room's next game"},
    {"limit", "N", "With a list: show N entries a page, at most 100"},
    {"after", "CURSOR", "With a list: start where an earlier page ended"},
    {"all", NULL, "With a list: show every page"},
    {"secret", "SECRET", "With export or replay: a private room's secret or invite"},
    {0},
};

static char *usage(void) {
    struct phrase text = phrase_of("Usage: meadow [OPTION]... [COMMAND]\n\nPlay");
    for (size_t i = 0; i < meadow_game_count(); i++)
        phrase_add(&text,
                   i == 0                        ? " "
                   : i + 1 < meadow_game_count() ? ", "
                                                 : " or ",
                   "%s", meadow_game_name(meadow_game_at(i)));
    phrase_add(&text, " ",
               "on a Meadow server. With no command, opens the lobby.\n"
               "In a room, type a move, or help for what else you can type.\n\nCommands:\n");
    struct buffer whole = {0};
    buffer_append(&whole, text.text, strlen(text.text));
    commands_describe(commands, &whole);
    buffer_append(&whole, "", 1);
    return (char *)whole.data;
}

static bool is(const struct call *call, const char *name) {
    return call->command && strcmp(call->command->name, name) == 0;
}

static void allow_if(const struct cli *cli, bool allowed, const char *option) {
    if (!allowed && cli_value(cli, option))
        cli_usage_error(cli, "--%s does not go with %s", option,
                        cli->word_count ? cli->words[0] : "the lobby");
}

static void read_command(const struct cli *cli, struct call *call) {
    if (!cli->word_count) return;
    call->command = commands_find(commands, cli->words[0], strlen(cli->words[0]));
    if (!call->command) cli_usage_error(cli, "there is no command called %s", cli->words[0]);
    struct phrase error;
    size_t count = cli->word_count - 1;
    if (!call_check_count(call->command, count, &error)) cli_usage_error(cli, "%s", error.text);
    for (size_t i = 0; i < count; i++) call->arguments[i] = cli->words[i + 1];
    if (call->command->takes & TAKES_GAME && count) cli_game(cli, cli->words[count]);
}

static void read_options(const struct cli *cli, struct call *call) {
    unsigned takes = call->command ? call->command->takes : 0;
    if (cli_value(cli, "plain") && cli_value(cli, "json"))
        cli_usage_error(cli, "choose one of --plain and --json");
    if (!(takes & TAKES_SETUP)) cli_refuse_setup(cli);
    allow_if(cli, call->command && call->command->stays && !is(call, "replay"), "games");
    allow_if(cli, is(call, "watch"), "follow");
    allow_if(cli, takes & TAKES_PAGE, "limit");
    allow_if(cli, takes & TAKES_PAGE, "after");
    allow_if(cli, takes & TAKES_PAGE, "all");
    allow_if(cli, takes & TAKES_SECRET, "secret");
    call->limit = cli_number(cli, "limit", 1, CALL_MAX_LIMIT, 0);
    call->after = cli_value(cli, "after");
    call->secret = cli_value(cli, "secret");
    /* Scripts take `rooms` for the whole list. */
    call->all = cli_value(cli, "all") || (is(call, "rooms") && !call->limit && !call->after);
}

/* False, with the session failed, if a file that an option names is bad. */
static bool read_setup(const struct cli *cli, struct call *call, struct session *session) {
    if (!call->command || !(call->command->takes & TAKES_SETUP)) return true;
    char error[MEADOW_ERROR_SIZE];
    call->setup = cli_setup(cli, cli_game(cli, cli->words[cli->word_count - 1]), false, error);
    if (!call->setup) session_fail(session, "bad_opening", error);
    return call->setup;
}

static void run(const struct cli *cli, const struct call *call, struct session *session) {
    bool stays = !call->command || call->command->stays;
    bool at_terminal = stays && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    session->attended = at_terminal && !cli_value(cli, "json");
    if (session->attended && !cli_value(cli, "plain") && screen_run(session)) return;

    bool watching = is(call, "watch");
    bool paged_replay = is(call, "replay") && isatty(STDIN_FILENO) && !at_terminal;
    session->attended &= !watching;
    session->moves_wait = !cli_value(cli, "json") && !isatty(STDIN_FILENO);
    session->ends_with_game = watching && !cli_value(cli, "follow") && !session->results_left;
    lines_run(session, stays && !watching && !paged_replay);
}

int main(int argc, char **argv) {
    /* A closed standard stream must not lend its number to the socket. */
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    signal(SIGPIPE, SIG_IGN);

    /* Static, since wrong usage exits from within the calls below. */
    static struct cli_program program = {
        .name = "meadow", .groups = CLI_IDENTITY | CLI_ROOM | CLI_GAME_OPTIONS, .options = options};
    static struct session session;
    static struct call call;
    program.usage = usage();
    struct cli cli;
    cli_parse(&cli, &program, argc, argv);
    read_command(&cli, &call);
    read_options(&cli, &call);

    session.front = cli_value(&cli, "json") ? &json_front : &plain_front;
    session.opening = call.command ? &call : NULL;
    session.results_left = cli_number(&cli, "games", 1, UINT32_MAX, 0);
    session.guest_if_keyless = !cli_value(&cli, "name") && !cli_value(&cli, "link-code") &&
                               !cli_value(&cli, "signup-code");
    bool names_room = call.command && call.command->takes & TAKES_ROOM;
    session.config = cli_config(&cli, names_room ? call.arguments[0] : NULL);
    if (read_setup(&cli, &call, &session)) run(&cli, &call, &session);

    if (session.status) cli_complain(&cli, "%s", session.failure.text);
    session_free(&session);
    if (call.setup) meadow_setup_free(call.setup);
    free((char *)program.usage);
    return session.status;
}
