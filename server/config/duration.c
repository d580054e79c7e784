#include "duration.h"

#include "buffer.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DAY_MS = 86400000 };

/* Lower case only, because M could mean months. */
static const struct unit {
    const char *name;
    uint32_t length_ms;
} units[] = {{"ms", 1},      {"s", 1000},   {"m", 60000},
             {"h", 3600000}, {"d", DAY_MS}, {"w", 7 * DAY_MS}};

static const struct unit *unit_at(const char *text) {
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++)
        if (strncmp(text, unit->name, strlen(unit->name)) == 0) return unit;
    return NULL;
}

bool duration_parse(const char *text, uint32_t unit_ms, uint32_t *count) {
    uint64_t total_ms = 0;
    do {
        char *end;
        unsigned long long number = strtoull(text, &end, 10);
        const struct unit *unit = unit_at(end);
        if (!isdigit((unsigned char)*text) || !unit || number > UINT32_MAX) return false;
        total_ms += number * unit->length_ms;
        if (total_ms / unit_ms > UINT32_MAX) return false;
        text = end + strlen(unit->name);
    } while (*text);
    *count = (uint32_t)(total_ms / unit_ms);
    return total_ms % unit_ms == 0;
}

char *duration_format(uint64_t length_ms, char text[DURATION_TEXT_SIZE]) {
    const struct unit *unit = units;
    while (length_ms && unit->length_ms < DAY_MS && length_ms % unit[1].length_ms == 0) unit++;
    snprintf(text, DURATION_TEXT_SIZE, "%llu%s", (unsigned long long)(length_ms / unit->length_ms),
             unit->name);
    return text;
}
