/* Finds the known word that is nearest to what someone typed. */
#ifndef MEADOW_SPELLING_H
#define MEADOW_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. */
struct spelling {
    const char *word;
    size_t length, distance;
};

/* Keeps `word` if it is the nearest so far. Returns whether it is what was typed, but for case and
 * for '-' in place of '_'. */
bool spelling_consider(struct spelling *nearest, const char *typed, const char *word,
                       size_t length);

#endif
