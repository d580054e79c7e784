/* A rules file, loaded and checked. It never changes, so threads and engines can share it. */
#ifndef MEADOW_SCRIPT_RULES_H
#define MEADOW_SCRIPT_RULES_H

#include "script_engine.h"
#include "script_limits.h"

enum script_function {
    SCRIPT_SETUP,
    SCRIPT_MOVES,
    SCRIPT_PLAY,
    SCRIPT_VIEW,
    SCRIPT_GUESS,
    SCRIPT_FUNCTION_COUNT,
};

struct script_option {
    char name[SCRIPT_MAX_WORD_BYTES + 1], help[SCRIPT_MAX_HELP_BYTES + 1];
    int32_t min, max, preset;
};

struct script_rules {
    /* As UTF-8 with LF line ends and no byte order mark, however it was saved. Store this text. */
    struct script_source source;
    char name[SCRIPT_MAX_WORD_BYTES + 1], title[SCRIPT_MAX_TITLE_BYTES + 1];
    char rules[SCRIPT_MAX_RULES_BYTES + 1]; /* May have several lines, of any length. */
    int min_players, max_players;
    bool hidden;
    struct script_option options[SCRIPT_MAX_OPTIONS]; /* In the order of their names. */
    size_t option_count;
    size_t lines[SCRIPT_FUNCTION_COUNT]; /* Where each starts. 0 if there is no `guess`. */
};

/* Takes a file's bytes. `replaying` is for text that has loaded before, as in script_match. Returns
 * NULL if it cannot be used. */
struct script_rules *script_rules_load(struct script_engine *engine, const void *bytes, size_t size,
                                       bool replaying, struct text_problem *problem);
struct script_rules *script_rules_copy(const struct script_rules *rules);
void script_rules_free(struct script_rules *rules);

/* Its key in the game's table. */
const char *script_function_name(enum script_function function);

#endif
