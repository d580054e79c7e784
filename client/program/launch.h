/* Turns what a user named, a file or a shell's command, into a running program. */
#ifndef MEADOW_LAUNCH_H
#define MEADOW_LAUNCH_H

#include <stdbool.h>
#include <stddef.h>

bool launch_is_file(const char *command);
/* Whether it is no file, and starts with no command. False for anything but plain words. */
bool launch_is_missing(const char *command);
/* Whether the file is machine code, or a script with a #! line or a well-known suffix. */
bool launch_knows_file(const char *path);
/* Replaces this process, or returns with the cause. A script needs no permission to execute, and
 * may have been saved with a BOM or CRLF. */
void launch(const char *command, char *cause, size_t size);

#endif
