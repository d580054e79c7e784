/* The options that a program takes, gathered from its own list, the shared groups and the games. */
#ifndef MEADOW_CLI_OPTIONS_H
#define MEADOW_CLI_OPTIONS_H

#include "cli.h"

enum { CLI_COMMON = 0x100, CLI_SERVER = 0x200, CLI_MAX_OPTIONS = 128 };

struct cli_options {
    struct cli_option list[CLI_MAX_OPTIONS + 1]; /* Up to the first without a name. */
    size_t count;
};

/* `own` may be NULL. */
void cli_list_options(struct cli_options *options, const struct cli_option *own, unsigned groups);
/* Adds all that may go with this game: its own options, and those of every shared group. */
void cli_add_options_for(struct cli_options *options, const meadow_game *game);
const struct cli_option *cli_find_option(const struct cli_options *options, const char *name,
                                         size_t length);

#endif
