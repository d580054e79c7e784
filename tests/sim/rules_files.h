/* The simulator's folder of Lua games, which its operator edits. */
#ifndef MEADOW_RULES_FILES_H
#define MEADOW_RULES_FILES_H

#include "rulebook.h"

enum { RULES_FILE_COUNT = 2, RULES_FILE_EDITIONS = 4 };
/* What a file can be instead of an edition. */
enum { RULES_FILE_BROKEN = RULES_FILE_EDITIONS, RULES_FILE_REMOVED, RULES_FILE_FORMS };

extern const struct rules_file {
    const char *game, *option, *brief_value;
} RULES_FILES[RULES_FILE_COUNT];

/* Does what a reload does, with each file in its given form. */
void rules_files_read(struct rulebook *book, const uint32_t forms[RULES_FILE_COUNT]);

#endif
