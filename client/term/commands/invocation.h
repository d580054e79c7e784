/* Reads a command's arguments and options, and checks them against its entry. Both readers start
 * from an invocation that has its command. Whatever comes of it, free its setup. */
#ifndef MEADOW_INVOCATION_H
#define MEADOW_INVOCATION_H

#include "commands.h"

/* Beside the shared groups. */
extern const struct cli_option command_line_options[];

/* From a parsed `cli`, whose first word is the command. With no command it is the lobby. Wrong
 * usage goes to cli_refuse. False, with `error` filled, if a file that an option names is bad. */
bool invocation_read(struct invocation *given, char error[MEADOW_ERROR_SIZE]);
/* `line` starts with the command's name. Anything wrong goes to `report`. */
void invocation_read_line(struct invocation *given, char *line, struct cli_report *report);

#endif
