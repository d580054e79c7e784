#include "settings.h"

#include "duration.h"
#include "spelling.h"
#include "typed_path.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static char *format_amount(const struct setting *setting, uint32_t amount,
                           char text[DURATION_TEXT_SIZE]) {
    if (setting->kind == SETTING_DURATION)
        return duration_format((uint64_t)amount * setting->unit_ms, text);
    snprintf(text, DURATION_TEXT_SIZE, "%u", amount);
    return text;
}

char *setting_bounds(const struct setting *setting, char text[SETTING_BOUNDS_SIZE]) {
    char min[DURATION_TEXT_SIZE], max[DURATION_TEXT_SIZE];
    snprintf(text, SETTING_BOUNDS_SIZE, "%s to %s", format_amount(setting, setting->min, min),
             format_amount(setting, setting->max, max));
    return text;
}

static bool set_amount(const struct setting *setting, uint32_t *field, const char *value,
                       char *problem) {
    uint32_t amount;
    bool is_number = setting->kind == SETTING_NUMBER;
    if ((is_number ? text_parse_number(value, UINT32_MAX, &amount)
                   : duration_parse(value, setting->unit_ms, &amount)) &&
        amount >= setting->min && amount <= setting->max) {
        *field = amount;
        return true;
    }
    char bounds[SETTING_BOUNDS_SIZE];
    snprintf(problem, SETTING_PROBLEM_SIZE, "%s takes %s from %s, not \"%s\"", setting->key,
             is_number               ? "a whole number"
             : setting->unit_ms == 1 ? "a time with its unit (ms, s, m, h or d)"
                                     : "whole seconds with a unit (s, m, h or d)",
             setting_bounds(setting, bounds), value);
    return false;
}

static const char *next_choice(const char *choice) {
    const char *bar = strchr(choice, '|');
    return bar ? bar + 1 : NULL;
}

static bool set_choice(const struct setting *setting, uint32_t *field, const char *value,
                       char *problem) {
    struct spelling nearest = {0};
    uint32_t index = 0;
    for (const char *choice = setting->choices; choice; choice = next_choice(choice), index++) {
        if (!spelling_consider(&nearest, value, choice, strcspn(choice, "|"))) continue;
        *field = index;
        return true;
    }
    snprintf(problem, SETTING_PROBLEM_SIZE, "%s takes %s, not \"%.100s\"; the nearest is \"%.*s\"",
             setting->key, setting->choices, value, (int)nearest.length, nearest.word);
    return false;
}

static bool set_text(const struct setting *setting, char *field, const char *value, char *problem) {
    struct host_port address;
    bool may_be_empty = !*setting->preset;
    if (*value == '"' || *value == '\'')
        snprintf(problem, SETTING_PROBLEM_SIZE,
                 "%s starts with a quote and does not end with it; in a file, # or ; after a blank "
                 "starts a comment, even within quotes",
                 setting->key);
    else if (setting->kind == SETTING_ADDRESS && (*value || !may_be_empty) &&
             !host_port_parse(value, 0, &address))
        snprintf(problem, SETTING_PROBLEM_SIZE, "%s takes HOST:PORT or [IPV6]:PORT, not \"%s\"",
                 setting->key, value);
    else if (setting->kind == SETTING_WEB_ADDRESS && *value && !web_address_parse(value, &address))
        snprintf(problem, SETTING_PROBLEM_SIZE,
                 "%s takes an address with no path, such as https://meadow.example.org, not \"%s\"",
                 setting->key, value);
    else
        return strncpy(field, value, SETTING_TEXT_SIZE); /* Pads, so that fields compare whole. */
    return false;
}

static bool set_path(const struct setting *setting, char *field, const char *typed, char *problem) {
    char path[SETTING_TEXT_SIZE];
    struct text_problem fault;
    if (typed_path_expand(typed, path, sizeof path, &fault))
        return set_text(setting, field, path, problem);
    snprintf(problem, SETTING_PROBLEM_SIZE, "%s cannot be \"%.100s\": %s", setting->key, typed,
             fault.cause);
    return false;
}

static bool add_ranges(const struct setting *setting, struct address_ranges *field,
                       const char *value, char *problem) {
    static const char separators[] = ",; \t\"'";
    struct address_ranges ranges = *field;
    for (size_t length; *(value += strspn(value, separators)); value += length) {
        char text[ADDRESS_TEXT_SIZE];
        length = strcspn(value, separators);
        snprintf(text, sizeof text, "%.*s", (int)length, value);
        if (ranges.count == ADDRESS_MAX_RANGES ||
            !address_range_parse(text, &ranges.ranges[ranges.count++])) {
            snprintf(problem, SETTING_PROBLEM_SIZE,
                     "%s takes up to %d addresses such as 127.0.0.1 or 127.0.0.0/8, not \"%s\"",
                     setting->key, ADDRESS_MAX_RANGES, text);
            return false;
        }
    }
    *field = ranges;
    return true;
}

const struct setting *setting_find(const char *key, char problem[SETTING_PROBLEM_SIZE]) {
    struct spelling nearest = {0}, namesake = {0};
    const char *dot = strrchr(key, '.'), *name = dot ? dot + 1 : key;
    for (size_t i = 0; i < setting_count; i++) {
        const char *known = setting_table[i].key;
        if (spelling_consider(&nearest, key, known, strlen(known))) return &setting_table[i];
        if (strcasecmp(name, strchr(known, '.') + 1) == 0)
            spelling_consider(&namesake, key, known, strlen(known));
    }
    snprintf(problem, SETTING_PROBLEM_SIZE,
             "there is no setting called \"%.100s\"; the nearest is \"%s\"", key,
             namesake.word ? namesake.word : nearest.word);
    return NULL;
}

bool setting_parse(const struct setting *setting, struct settings *settings, const char *typed,
                   char problem[SETTING_PROBLEM_SIZE]) {
    void *field = (char *)settings + setting->offset;
    char copy[SETTING_TEXT_SIZE];
    if (snprintf(copy, sizeof copy, "%s", typed) >= (int)sizeof copy) {
        snprintf(problem, SETTING_PROBLEM_SIZE, "%s is too long", setting->key);
        return false;
    }
    const char *value = text_unquote(copy);
    if (setting->kind == SETTING_PATH) return set_path(setting, field, typed, problem);
    if (setting->kind <= SETTING_DURATION) return set_amount(setting, field, value, problem);
    if (setting->kind == SETTING_CHOICE) return set_choice(setting, field, value, problem);
    if (setting->kind == SETTING_RANGES) return add_ranges(setting, field, value, problem);
    return set_text(setting, field, value, problem);
}

bool setting_needs_restart(const struct setting *setting) {
    return setting->read_once || setting->kind >= SETTING_TEXT;
}

static size_t size_of(const struct setting *setting) {
    if (setting->kind == SETTING_RANGES) return sizeof(struct address_ranges);
    return setting->kind >= SETTING_TEXT ? SETTING_TEXT_SIZE : sizeof(uint32_t);
}

static const void *field_in(const struct setting *setting, const struct settings *settings) {
    return (const char *)settings + setting->offset;
}

void setting_reset(const struct setting *setting, struct settings *settings) {
    char problem[SETTING_PROBLEM_SIZE];
    memset((char *)settings + setting->offset, 0, size_of(setting));
    bool valid = setting_parse(setting, settings, setting->preset, problem);
    assert(valid);
}

void settings_preset(struct settings *settings) {
    *settings = (struct settings){.core.advertise = settings->advertise,
                                  .core.web_url = settings->web_url,
                                  .core.ssh = settings->ssh,
                                  .core.dice_key = settings->dice_key};
    for (size_t i = 0; i < setting_count; i++) setting_reset(&setting_table[i], settings);
}

bool setting_differs(const struct setting *setting, const struct settings *one,
                     const struct settings *other) {
    return memcmp(field_in(setting, one), field_in(setting, other), size_of(setting)) != 0;
}

void setting_copy(const struct setting *setting, struct settings *to, const struct settings *from) {
    memcpy((char *)to + setting->offset, field_in(setting, from), size_of(setting));
}

static void print_ranges(const struct address_ranges *ranges, FILE *out) {
    for (size_t i = 0; i < ranges->count; i++) {
        char text[ADDRESS_TEXT_SIZE];
        fprintf(out, "%s%s", i ? ", " : "", address_range_format(&ranges->ranges[i], text));
    }
}

void setting_print(const struct setting *setting, const struct settings *settings, FILE *out) {
    const void *field = field_in(setting, settings);
    if (setting->kind <= SETTING_DURATION) {
        char amount[DURATION_TEXT_SIZE];
        fputs(format_amount(setting, *(const uint32_t *)field, amount), out);
    } else if (setting->kind == SETTING_CHOICE) {
        const char *choice = setting->choices;
        for (uint32_t i = *(const uint32_t *)field; i > 0; i--) choice += strcspn(choice, "|") + 1;
        fprintf(out, "%.*s", (int)strcspn(choice, "|"), choice);
    } else if (setting->kind == SETTING_RANGES) {
        print_ranges(field, out);
    } else {
        char clean[SETTING_TEXT_SIZE];
        text_clean(clean, sizeof clean, field, strlen(field));
        fputs(setting->kind == SETTING_SECRET ? "(hidden)" : clean, out);
    }
}
