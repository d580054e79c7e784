/* The command line that meadow, meadow-bot and meadow-load share. Options may stand before or after
 * the words, as `--flag VALUE` or `--flag=VALUE`, and `--` ends them. The case of an option's name
 * does not count, nor do blanks and quotes around a word or a value. Wrong usage prints one line
 * and a pointer to --help on stderr, and exits with status 2.
 *
 * A line typed into a running program is read by the same functions. There, wrong usage fills a
 * report instead, and the function returns NULL or its default. */
#ifndef MEADOW_CLI_H
#define MEADOW_CLI_H

#include "meadow.h"
#include "visitor.h"

#include <limits.h>

enum { CLI_EXIT_USAGE = 2, CLI_MAX_WORDS = 16, CLI_MAX_GIVEN = 64, CLI_TIDIED_SIZE = 8192 };

struct cli_option {
    const char *name;  /* Without the dashes. */
    const char *value; /* Its placeholder in the help, such as "N". NULL if it takes none. */
    const char *help;
    bool over_ssh; /* Open to a visitor, so it names no file, home, server or other player's key. */
};

/* The sets of options that a program can take beside its own, --help, --version and --server. */
enum cli_group {
    CLI_IDENTITY = 1, /* --home, --name, --link-code, --signup-code */
    CLI_ROOM = 2,     /* --room, --bot, --private, --rated, --casual, --opponent, and CLI_TIME */
    CLI_GAME_OPTIONS = 4, /* --players, --option, and each option in the games table: --target. */
    CLI_TIME = 8,         /* --clock, --move-time */
    CLI_OFFLINE = 16,     /* Takes --server away. */
};

struct cli_program {
    const char *name;
    const char *usage;                /* Opens --help, before the options. Ends in a newline. */
    unsigned groups;                  /* Of cli_group. */
    const struct cli_option *options; /* Up to the first without a name. */
};

/* The first thing wrong with a typed line. Starts with no code. */
struct cli_report {
    const char *code; /* Such as "bad_option". */
    char text[MEADOW_ERROR_SIZE];
    void (*warn)(void *context, const char *warning); /* Takes the place of stderr. */
    void *context;
};

/* Borrows from argv, or from the line, and points into itself. */
struct cli {
    const struct cli_program *program;
    struct cli_report *report;            /* NULL for the command line. */
    const char *words[CLI_MAX_WORDS + 1]; /* What is not an option, then NULL. */
    size_t word_count, given_count;
    struct {
        const char *name, *value;
    } given[CLI_MAX_GIVEN];
    char tidied[CLI_TIDIED_SIZE];
    size_t tidied_size;
};

/* Answers --help and --version itself, and exits. It also exits if a game's table is bad. */
void cli_parse(struct cli *cli, const struct cli_program *program, int argc, char **argv);
_Noreturn void cli_print_help(const struct cli_program *program);
/* Cuts the next word off `*rest`, or gives NULL. Blanks within quotes do not end it. */
char *cli_take_word(char **rest);
/* Splits `line` into such words, in place. It has no --help, --version or --server. */
void cli_parse_line(struct cli *cli, const struct cli_program *program, char *line,
                    struct cli_report *report);
/* Adds an option as if it had been given last. */
void cli_give(struct cli *cli, const char *name, const char *value);

/* Wrong usage, of either kind of line. */
void cli_refuse(const struct cli *cli, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Wrong usage of the command line. */
_Noreturn void cli_usage_error(const struct cli *cli, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Prints "PROGRAM: " and the cleaned message as one line on stderr. */
void cli_complain(const struct cli *cli, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The last value given, "" for an option that takes none, or NULL if it was not given. */
const char *cli_value(const struct cli *cli, const char *name);
uint32_t cli_number(const struct cli *cli, const char *name, uint32_t min, uint32_t max,
                    uint32_t absent);
double cli_decimal(const struct cli *cli, const char *name, double min, double max, double absent);
double cli_seconds(const struct cli *cli, const char *name, double min, double max, double absent);
/* With ~ and variables expanded, as no shell does after `--flag=` or in a typed line. */
const char *cli_path(const struct cli *cli, const char *name, char path[PATH_MAX]);
/* "easy", "normal" or "hard". */
const char *cli_level(const struct cli *cli, const char *name, const char *absent);

/* From --server and CLI_IDENTITY. If `room`, or else --room, is an invite, it overrides --server.
 * `room` may be NULL. Free with meadow_config_free. */
meadow_config *cli_config(const struct cli *cli, const char *room);

/* Whether `name` could be a game's. If not, that is wrong usage. Only a server knows all its games.
 */
bool cli_check_game(const struct cli *cli, const char *name);
/* From CLI_ROOM, CLI_TIME and CLI_GAME_OPTIONS. A game against whoever the server finds, or against
 * --opponent, is rated unless --casual; any other only with --rated. An option of another game is
 * wrong usage, unless `mixed`. A set of cells is read from the file named, which may give warnings.
 * If that file is bad, returns NULL and fills `error`: its code is "bad_opening" and the exit
 * status 1. Free with meadow_setup_free. */
meadow_setup *cli_setup(const struct cli *cli, const char *game_name, bool mixed,
                        char error[MEADOW_ERROR_SIZE]);
/* Makes any option of CLI_ROOM or CLI_GAME_OPTIONS wrong usage, for a command other than `play`. */
void cli_refuse_setup(const struct cli *cli);

struct cli_time_limits {
    uint32_t base_ms, increment_ms, move_ms;
};

struct cli_time_limits cli_time_asked(const meadow_setup *setup);
/* Whether `room`, which was there already, has another clock or move time than was asked for. */
bool cli_time_was_ignored(struct cli_time_limits asked, const meadow_room *room);

#endif
