/* A large file that gets its real name only when it is whole and synced, and is removed if a signal
 * ends the program first. There is one at a time. On failure these set errno. */
#ifndef MEADOW_DRAFT_H
#define MEADOW_DRAFT_H

#include <stdbool.h>

/* Makes an empty file beside `path`, and returns its name or NULL. */
const char *draft_start(const char *path);
/* Syncs the draft and names it. Never replaces a file. */
bool draft_publish(const char *path);
/* Does nothing once it is published. */
void draft_discard(void);

#endif
