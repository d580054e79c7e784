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

static const struct command *find_command(const struct cli *cli) {
    const char *name = cli->words[0];
    const struct command *command = name ? commands_find(commands, name, strlen(name)) : NULL;
    if (command || !name) return command;
    if (strcmp(name, "help") == 0) cli_print_help(cli->program);
    if (meadow_game_find(name))
        cli_usage_error(cli, "there is no command called %s; try 'meadow play %s'", name, name);
    if (meadow_is_invite(name)) cli_usage_error(cli, "put join or watch before an invite");
    cli_usage_error(cli, "there is no command called %s", name);
}

static void prepare(const struct cli *cli, const struct call *call, struct session *session) {
    session->front = cli_value(cli, "json") ? &json_front : &plain_front;
    session->opening = call->command ? call : NULL;
    session->series.results_left = cli_number(cli, "games", 1, UINT32_MAX, 0);
    session->guest_if_keyless = !cli_value(cli, "name") && !call->link_code && !call->signup_code;
    session->config = cli_config(cli, call->room);
    session->as_bot = cli_value(cli, "as-bot");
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
    session->ends_with_game =
        watching && !cli_value(cli, "follow") && !session->series.results_left;
    lines_run(session, stays && !watching && !paged_replay);
}

int main(int argc, char **argv) {
    /* A closed standard stream must not lend its number to the socket. */
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    signal(SIGPIPE, SIG_IGN);

    /* Static, since wrong usage exits from within the calls below. */
    static struct cli_program program = {.name = "meadow",
                                         .groups = CLI_IDENTITY | CLI_ROOM | CLI_GAME_OPTIONS,
                                         .options = call_command_line_options};
    static struct session session;
    static struct call call;
    program.usage = usage();
    struct cli cli;
    cli_parse(&cli, &program, argc, argv);
    if (cli_value(&cli, "plain") && cli_value(&cli, "json"))
        cli_usage_error(&cli, "choose one of --plain and --json");
    /* The default name is a person's, and the label is for good. */
    if (cli_value(&cli, "as-bot") && !cli_value(&cli, "name"))
        cli_usage_error(&cli, "--as-bot needs a --name for the bot");
    char error[MEADOW_ERROR_SIZE];
    call.command = find_command(&cli);
    bool readable = call_read(&call, &cli, error);
    /* Scripts take `rooms` for the whole list. */
    call.all |= is(&call, "rooms") && !call.limit && !call.cursor;
    prepare(&cli, &call, &session);
    if (readable)
        run(&cli, &call, &session);
    else
        session_fail(&session, "bad_opening", error);

    if (session.status) cli_complain(&cli, "%s", session.failure.text);
    session_free(&session);
    if (call.setup) meadow_setup_free(call.setup);
    free((char *)program.usage);
    return session.status;
}
