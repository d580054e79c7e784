/* Lengths of time as operators write them: counts of ms, s, m, h, d and w, such as 90s or 1h30m. */
#ifndef MEADOW_DURATION_H
#define MEADOW_DURATION_H

#include <stdbool.h>
#include <stdint.h>

enum { DURATION_TEXT_SIZE = 32 };

/* Gives a count of `unit_ms`. False if there is no unit, or the count is not whole or won't fit. */
bool duration_parse(const char *text, uint32_t unit_ms, uint32_t *count);
/* Uses the largest unit, up to days, that divides it. Returns `text`. */
char *duration_format(uint64_t length_ms, char text[DURATION_TEXT_SIZE]);

#endif
