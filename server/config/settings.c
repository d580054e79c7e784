#include "settings.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool set_number(const struct setting *setting, uint32_t *field, const char *value,
                       char *problem) {
    char *end;
    unsigned long long number = strtoull(value, &end, 10);
    if (*value < '0' || *value > '9' || *end || number < setting->min || number > setting->max) {
        snprintf(problem, SETTING_PROBLEM_SIZE, "%s takes a whole number from %u to %u, not \"%s\"",
                 setting->key, setting->min, setting->max, value);
        return false;
    }
    *field = (uint32_t)number;
    return true;
}

static bool set_text(const struct setting *setting, char *field, const char *value, char *problem) {
    char host[ADDRESS_TEXT_SIZE];
    uint16_t port;
    bool may_be_empty = !*setting->preset;
    if (strlen(value) >= SETTING_TEXT_SIZE)
        snprintf(problem, SETTING_PROBLEM_SIZE, "%s is too long", setting->key);
    else if (setting->kind == SETTING_ADDRESS && (*value || !may_be_empty) &&
             !address_split(value, host, &port))
        snprintf(problem, SETTING_PROBLEM_SIZE, "%s takes HOST:PORT or [IPV6]:PORT, not \"%s\"",
                 setting->key, value);
    else
        return memcpy(field, value, strlen(value) + 1);
    return false;
}

static bool add_ranges(const struct setting *setting, struct address_ranges *field,
                       const char *value, char *problem) {
    static const char separators[] = ", \t";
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

bool settings_set(struct settings *settings, const char *key, const char *value,
                  char problem[SETTING_PROBLEM_SIZE]) {
    for (const struct setting *setting = setting_table; setting < setting_table + setting_count;
         setting++) {
        if (strcasecmp(setting->key, key) != 0) continue;
        void *field = (char *)settings + setting->offset;
        if (setting->kind == SETTING_NUMBER) return set_number(setting, field, value, problem);
        if (setting->kind == SETTING_RANGES) return add_ranges(setting, field, value, problem);
        return set_text(setting, field, value, problem);
    }
    snprintf(problem, SETTING_PROBLEM_SIZE, "there is no setting called \"%s\"", key);
    return false;
}

void settings_preset(struct settings *settings) {
    *settings = (struct settings){.core.advertise = settings->advertise};
    for (size_t i = 0; i < setting_count; i++) {
        char problem[SETTING_PROBLEM_SIZE];
        bool valid = settings_set(settings, setting_table[i].key, setting_table[i].preset, problem);
        assert(valid);
    }
}
