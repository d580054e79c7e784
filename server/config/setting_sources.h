/* Where settings come from. Each overrides the one before: the defaults, the INI file, variables
 * named MEADOWD_SECTION_KEY, and flags. Within one source, lists of addresses add up. */
#ifndef MEADOW_SETTING_SOURCES_H
#define MEADOW_SETTING_SOURCES_H

#include "settings.h"

enum { SETTING_MAX_FLAGS = 256 };
#define SETTING_VARIABLE_PREFIX "MEADOWD_"
#define SETTING_FILE_VARIABLE "MEADOWD_CONFIG"

/* Borrows all its text. */
struct setting_sources {
    const char *file; /* Or NULL. */
    size_t flag_count;
    struct setting_flag {
        const struct setting *setting;
        const char *value;
    } flags[SETTING_MAX_FLAGS];
};

/* On failure `problem` names the file and line, or the variable, and the cause. */
bool settings_load(const struct setting_sources *sources, struct settings *settings,
                   char problem[SETTING_PROBLEM_SIZE]);
/* Takes over what can change without a restart, or nothing if any setting is bad. Logs which. */
bool settings_reload(const struct setting_sources *sources, struct settings *live,
                     char problem[SETTING_PROBLEM_SIZE]);
/* The file alone, over what is already set. */
bool settings_read_file(const char *path, struct settings *settings,
                        char problem[SETTING_PROBLEM_SIZE]);

#endif
