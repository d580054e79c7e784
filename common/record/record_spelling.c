#include "record_spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define EMPTY_WORD "\"\""

static void print_escaped(struct buffer *out, const char *text, bool spaces, const char *reserved) {
    for (const char *at = text; *at; at++) {
        bool inner_space = *at == ' ' && at > text && at[-1] != ' ' && at[1];
        if ((*at > ' ' && *at <= '~' && !strchr(reserved, *at)) || (spaces && inner_space))
            buffer_append(out, at, 1);
        else
            buffer_print(out, "%%%02X", (unsigned char)*at);
    }
}

void record_print_word(struct buffer *out, const char *text, bool spaces) {
    if (!*text) buffer_print(out, EMPTY_WORD);
    print_escaped(out, text, spaces, "%#\",()[]@");
}

void record_print_rest(struct buffer *out, const char *text) {
    print_escaped(out, text, true, strcmp(text, EMPTY_WORD) == 0 ? "\"" : "%#");
}

bool record_parse_word(char *word) {
    if (strcmp(word, EMPTY_WORD) == 0) *word = '\0';
    char *out = word;
    for (; *word; word++) {
        if (*word != '%') {
            *out++ = *word;
            continue;
        }
        if (strspn(word + 1, "0123456789abcdefABCDEF") < 2) return false;
        char digits[] = {word[1], word[2], '\0'};
        char c = (char)strtol(digits, NULL, 16);
        if (!c) return false;
        *out++ = c;
        word += 2;
    }
    *out = '\0';
    return true;
}

bool record_could_be_name(const char *text, size_t length) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (size_t i = 0; i < length; i++)
        if (!strchr(letters, text[i]) && !(i && strchr("0123456789_", text[i]))) return false;
    return length > 0;
}

char *record_take(char **rest, const char *separators) {
    char *word = *rest + strspn(*rest, separators), *end = word + strcspn(word, separators);
    *rest = end + strspn(end, separators);
    *end = '\0';
    return word;
}

bool record_parse_number(const char *word, int64_t min, int64_t max, int64_t *number) {
    char *end;
    errno = 0;
    *number = strtoll(word, &end, 10);
    return end != word && !*end && !errno && *number >= min && *number <= max;
}

void record_print_time(struct buffer *out, uint32_t ms) {
    buffer_print(out, "%u:%02u", ms / 60000, ms / 1000 % 60);
    if (ms % 1000) buffer_print(out, ".%03u", ms % 1000);
}

/* Takes from `min` to `max` digits off the front of `*text`. */
static bool take_digits(const char **text, size_t min, size_t max, int *number) {
    size_t count = strspn(*text, "0123456789");
    if (count < min || count > max) return false;
    for (*number = 0; count; count--) *number = *number * 10 + (*(*text)++ - '0');
    return true;
}

bool record_parse_time(const char *word, uint32_t *ms) {
    int minutes, seconds, fraction = 0;
    if (!take_digits(&word, 1, 5, &minutes) || *word++ != ':') return false;
    if (!take_digits(&word, 2, 2, &seconds) || seconds >= 60) return false;
    if (*word == '.') {
        const char *digits = ++word;
        if (!take_digits(&word, 1, 3, &fraction)) return false;
        for (ptrdiff_t places = word - digits; places < 3; places++) fraction *= 10;
    }
    int64_t total = ((int64_t)minutes * 60 + seconds) * 1000 + fraction;
    *ms = (uint32_t)total;
    return !*word && total <= UINT32_MAX;
}

void record_format_date(int64_t unix_s, char text[RECORD_DATE_SIZE]) {
    const int64_t year_10000 = 253402300800;
    time_t time = (time_t)unix_s;
    struct tm parts;
    if (unix_s >= 0 && unix_s < year_10000 && gmtime_r(&time, &parts))
        strftime(text, RECORD_DATE_SIZE, "%Y-%m-%d %H:%M:%S UTC", &parts);
    else
        snprintf(text, RECORD_DATE_SIZE, "%" PRId64, unix_s);
}

bool record_parse_date(const char *text, int64_t *unix_s) {
    if (record_parse_number(text, INT64_MIN, INT64_MAX, unix_s)) return true;
    struct tm parts = {0};
    int *fields[] = {&parts.tm_year, &parts.tm_mon, &parts.tm_mday,
                     &parts.tm_hour, &parts.tm_min, &parts.tm_sec};
    const char *at = text;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!take_digits(&at, 2, 4, fields[i]) || !*at++) return false;
    parts.tm_year -= 1900;
    parts.tm_mon--;
    *unix_s = timegm(&parts);
    /* Writing it back checks the separators, and refuses such days as the 30th of February. */
    char canonical[RECORD_DATE_SIZE];
    record_format_date(*unix_s, canonical);
    return strcasecmp(text, canonical) == 0;
}
