#include "authoring.h"
#include "buffer.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct cli_program program = {
    .name = "meadow-game",
    .usage =
        "Usage: meadow-game [OPTION]... COMMAND\n\n"
        "Write and test a game in one Lua file.\n\n"
        "Commands:\n"
        "  new NAME              Write NAME.lua, a small game that already plays\n"
        "  try FILE              Play it against bots, afresh each time that it is saved\n"
        "  check FILE            Play random games, and report the first mistake\n"
        "  count FILE DEPTH      Print the number of move sequences of that length\n"
        "  replay FILE RECORD    Play a record by those rules, and check its dice and result\n",
    .groups = CLI_OFFLINE,
    .options =
        (const struct cli_option[]){
            {"players", "N", .help = "Seats (default: the least, but check varies them)"},
            {"option", "NAME=VALUE", .help = "Set an option of the game; may be repeated"},
            {"seed", "N", .help = "Chooses the dice and the random moves (default: 1)"},
            {"games", "N", .help = "How many to check (default: 200, or fewer if they are long)"},
            {"show", NULL, .help = "Print each move of check or replay, with the log and views"},
            {"bot", "LEVEL", .help = "With try: easy, normal or hard (default: normal)"},
            {"http", "HOST:PORT",
             .help = "With try: where browsers play (default: a free local port)"},
            {"plain", NULL, .help = "With try: print lines of text"},
            {"json", NULL, .help = "With try: print one JSON object a line"},
            {0},
        },
};

static const struct subcommand {
    const char *name, *arguments;
    size_t argument_count;
    const char *options; /* Those that it takes. */
    int (*run)(const struct cli *cli);
} subcommands[] = {
    {"new", "NAME", 1, "", new_game},
    {"try", "FILE", 1, "players option bot http plain json", try_game},
    {"check", "FILE", 1, "players option seed games show", check_game},
    {"count", "FILE DEPTH", 2, "players option seed", count_sequences},
    {"replay", "FILE RECORD", 2, "show", replay_record},
};

static const struct subcommand *chosen_subcommand(const struct cli *cli) {
    if (cli->word_count == 0) cli_usage_error(cli, "give a command");
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        if (strcmp(subcommands[i].name, cli->words[0]) == 0) return &subcommands[i];
    cli_usage_error(cli, "unknown command '%s'", cli->words[0]);
}

int main(int argc, char **argv) {
    struct cli cli;
    cli_parse(&cli, &program, argc, argv);
    const struct subcommand *command = chosen_subcommand(&cli);
    if (cli.word_count != 1 + command->argument_count)
        cli_usage_error(&cli, "%s takes %s", command->name, command->arguments);
    for (size_t i = 0; i < cli.given_count; i++)
        if (!strstr(command->options, cli.given[i].name))
            cli_usage_error(&cli, "%s takes no --%s", command->name, cli.given[i].name);
    if (sodium_init() < 0) {
        cli_complain(&cli, "libsodium cannot start");
        return EXIT_FAILURE;
    }

    int status = command->run(&cli);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    cli_complain(&cli, "cannot write to standard output");
    return EXIT_FAILURE;
}
