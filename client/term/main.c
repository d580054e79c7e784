/* meadow: reads the command line, and runs a session under the front end that suits it. */
#include "invocation.h"
#include "lines.h"
#include "screen.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static char *usage(void) {
    struct buffer text = {0};
    buffer_print(&text, "Usage: meadow [OPTION]... [COMMAND]\n\nPlay");
    for (size_t i = 0; i < meadow_game_count(); i++) {
        const char *joint = i == 0 ? " " : i + 1 < meadow_game_count() ? ", " : " or ";
        buffer_print(&text, "%s%s", joint, meadow_game_name(meadow_game_at(i)));
    }
    buffer_print(&text, " on a Meadow server, or any game that it adds.\n"
                        "With no command, opens the lobby. "
                        "In a room, type a move, or help for more.\n\nCommands:\n");
    commands_describe(main_commands, &text);
    return (char *)text.data;
}

static bool is(const struct invocation *given, const char *name) {
    return given->command && strcmp(given->command->name, name) == 0;
}

static const struct command *find_command(const struct cli *cli) {
    const char *name = cli->words[0];
    const struct command *command = name ? commands_find(main_commands, name, strlen(name)) : NULL;
    if (command || !name) return command;
    if (strcasecmp(name, "help") == 0) cli_print_help(cli->program);
    if (meadow_game_find(name))
        cli_usage_error(cli, "there is no command called %s; try 'meadow play %s'", name, name);
    if (meadow_is_invite(name)) cli_usage_error(cli, "put join or watch before an invite");
    cli_usage_error(cli, "there is no command called %s", name);
}

static void prepare(const struct invocation *given, struct session *session) {
    const struct cli *cli = &given->cli;
    session->startup = given->command ? STARTUP_DUE : STARTUP_NONE;
    session->ends_with_startup = given->command && !given->command->stays;
    session->results_left = cli_number(cli, "games", 1, UINT32_MAX, 0);
    session->guest_if_keyless =
        !cli_value(cli, "name") && !cli_value(cli, "link-code") && !cli_value(cli, "signup-code");
    session->config = cli_config(cli, given->room);
    session->confirmation.wanted = cli_value(cli, "confirm");
    session->no_exit_note = cli_value(cli, "no-exit-note");
    session->as_bot = cli_value(cli, "as-bot");
    if (!given->command) session_connect(session, true);
}

static void run(const struct invocation *given, struct interpreter *interpreter) {
    const struct cli *cli = &given->cli;
    struct session *session = &interpreter->session;
    bool json = cli_value(cli, "json"), stays = !session->ends_with_startup && !session->closing;
    bool at_terminal = stays && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    session->attended = at_terminal && !json;
    session->json = json;
    if (session->attended && !cli_value(cli, "plain") && screen_run(interpreter)) return;

    bool watching = is(given, "watch");
    bool paged_replay = is(given, "replay") && isatty(STDIN_FILENO) && !at_terminal;
    session->attended &= !watching;
    session->moves_wait = !json && !isatty(STDIN_FILENO);
    session->ends_with_game = watching && !cli_value(cli, "follow") && !session->results_left;
    lines_run(interpreter, json, stays && !watching && !paged_replay);
}

int main(int argc, char **argv) {
    /* A closed standard stream must not lend its number to the socket. */
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    signal(SIGPIPE, SIG_IGN);

    /* Static, since wrong usage exits from within the calls below. */
    static struct cli_program program = {.name = "meadow",
                                         .groups = CLI_IDENTITY | CLI_ROOM | CLI_GAME_OPTIONS,
                                         .options = command_line_options};
    static struct invocation given;
    static struct interpreter interpreter;
    struct session *session = &interpreter.session;
    struct cli *cli = &given.cli;
    bool for_visitor = argc > 1 && strcmp(argv[1], VISITOR_SWITCH) == 0;
    if (for_visitor && !visitor_admit()) {
        fputs("meadow: " VISITOR_SWITCH " is for meadow-ssh alone\n", stderr);
        return CLI_EXIT_USAGE;
    }
    program.usage = usage();
    cli_parse(cli, &program, argc - for_visitor, argv + for_visitor);
    if (for_visitor && visitor_here()->name) cli_give(cli, "name", visitor_here()->name);
    if (cli_value(cli, "plain") && cli_value(cli, "json"))
        cli_usage_error(cli, "choose one of --plain and --json");
    /* The default name is a person's, and the label is for good. */
    if (cli_value(cli, "as-bot") && !cli_value(cli, "name"))
        cli_usage_error(cli, "--as-bot needs a --name for the bot");
    char error[MEADOW_ERROR_SIZE];
    given.command = find_command(cli);
    bool readable = invocation_read(&given, error);
    /* Scripts take `rooms` for the whole list. */
    if (is(&given, "rooms") && !given.limit && !cli_value(cli, "cursor")) cli_give(cli, "all", "");
    interpreter.startup = &given;
    prepare(&given, session);
    if (!readable) session_fail(session, "bad_opening", error);
    if (session_is_keyless_visitor() && !(given.command && given.command->needs == NEEDS_ACCOUNT))
        cli_complain(cli, VISITOR_WITHOUT_KEY);
    run(&given, &interpreter);

    if (session->status) cli_complain(cli, "%s", session->failure.text);
    other_server_close(&interpreter.other);
    session_free(session);
    meadow_setup_free(given.setup);
    free((char *)program.usage);
    return session->status;
}
