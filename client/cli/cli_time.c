#include "cli_time.h"

#include "buffer.h"
#include "text.h"
#include "text_file.h"

enum { MINUTE_S = 60, HOUR_S = 3600 };

const char *cli_read_decimal(const char *text, double *value) {
    size_t digits = 0;
    double scale = 1;
    *value = 0;
    for (bool in_fraction = false;; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (*text < '0' || *text > '9') break;
        *value = *value * 10 + (*text - '0');
        if (in_fraction) scale *= 10;
        digits++;
    }
    *value /= scale;
    return digits > 0 && digits <= 30 ? text : NULL;
}

/* 0 for a word that is no unit. */
static double unit_s(const char *word, size_t length) {
    static const struct {
        const char *names[5];
        double seconds;
    } units[] = {
        {{"ms"}, 0.001},
        {{"s", "sec", "secs", "second", "seconds"}, 1},
        {{"m", "min", "mins", "minute", "minutes"}, MINUTE_S},
        {{"h", "hr", "hrs", "hour", "hours"}, HOUR_S},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (size_t j = 0; j < COUNT_OF(units[i].names) && units[i].names[j]; j++)
            if (text_matches(units[i].names[j], word, length)) return units[i].seconds;
    return 0;
}

/* Adds the SS of M:SS, and returns what follows, or NULL. */
static const char *read_after_colon(const char *text, double *seconds) {
    double more = 0;
    const char *rest = strspn(text, "0123456789") == 2 ? cli_read_decimal(text, &more) : NULL;
    *seconds += more;
    return rest && more < MINUTE_S ? rest + text_blank_span(rest) : NULL;
}

/* A number with no unit counts in `bare_s`. Returns what follows it and any blanks, or NULL. */
static const char *read_time(const char *text, double bare_s, double *seconds) {
    double number = 0;
    const char *rest = cli_read_decimal(text + text_blank_span(text), &number);
    *seconds = number * MINUTE_S;
    if (rest && *rest == ':') return read_after_colon(rest + 1, seconds);
    *seconds = 0;
    for (bool first = true; rest; first = false) {
        rest += text_blank_span(rest);
        size_t length = 0;
        while (text_lower(rest[length]) >= 'a' && text_lower(rest[length]) <= 'z') length++;
        double unit = length || !first ? unit_s(rest, length) : bare_s;
        if (unit == 0) return NULL;
        *seconds += number * unit;
        rest += length + text_blank_span(rest + length);
        if (!length || *rest < '0' || *rest > '9') return rest;
        rest = cli_read_decimal(rest, &number);
    }
    return NULL;
}

bool cli_parse_seconds(const char *text, double *seconds) {
    const char *rest = read_time(text, 1, seconds);
    return rest && !*rest;
}

enum cli_clock cli_read_clock(const char *text, uint32_t *base_ms, uint32_t *increment_ms) {
    double base_s = 0, increment_s = 0;
    const char *rest = read_time(text, MINUTE_S, &base_s);
    if (rest && (*rest == '+' || *rest == '|')) rest = read_time(rest + 1, 1, &increment_s);
    double base = base_s * 1000 + 0.5, increment = increment_s * 1000 + 0.5;
    if (!rest || *rest || base > UINT32_MAX || increment > UINT32_MAX) return CLI_CLOCK_UNREADABLE;
    *base_ms = (uint32_t)base;
    *increment_ms = (uint32_t)increment;
    return *base_ms ? CLI_CLOCK_GOOD : CLI_CLOCK_NO_START;
}
