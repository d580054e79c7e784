/* Lengths of time and clocks, as people write them. */
#ifndef MEADOW_CLI_TIME_H
#define MEADOW_CLI_TIME_H

#include <stdbool.h>
#include <stdint.h>

/* Reads digits with an optional fraction, and returns what follows, or NULL. Unlike strtod, it
 * takes no sign, exponent or "nan", and does not depend on the locale. */
const char *cli_read_decimal(const char *text, double *value);
/* Reads "2.5", which is seconds, or a time such as "500ms", "1m30s", "2 min" or "1:30". */
bool cli_parse_seconds(const char *text, double *seconds);

enum cli_clock { CLI_CLOCK_GOOD, CLI_CLOCK_UNREADABLE, CLI_CLOCK_NO_START };

/* Reads START+INCREMENT or START, each such a time, except that a bare START is minutes. */
enum cli_clock cli_read_clock(const char *text, uint32_t *base_ms, uint32_t *increment_ms);

#endif
