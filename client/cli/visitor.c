#include "visitor.h"

#include <stdlib.h>

static const struct {
    const char *variable;
    size_t offset;
    enum meadow_setting setting;
} fields[] = {
    {"MEADOW_VISITOR_SERVER", offsetof(struct visitor, server), MEADOW_SETTING_SERVER},
    {"MEADOW_VISITOR_HOME", offsetof(struct visitor, home), MEADOW_SETTING_HOME},
    {"MEADOW_VISITOR_HEADER", offsetof(struct visitor, proxy_header), MEADOW_SETTING_PROXY_HEADER},
    {"MEADOW_VISITOR_SOURCE", offsetof(struct visitor, source), MEADOW_SETTING_SOURCE},
    {"MEADOW_VISITOR_NAME", offsetof(struct visitor, name), MEADOW_SETTING_NAME},
    {"MEADOW_VISITOR_SEED", offsetof(struct visitor, key_seed), MEADOW_SETTING_KEY_SEED},
};

static struct visitor admitted;

static const char *value_of(const struct visitor *visitor, size_t field) {
    return *(const char *const *)((const char *)visitor + fields[field].offset);
}

void visitor_configure(const struct visitor *visitor, meadow_config *config) {
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        meadow_config_set(config, fields[i].setting, value_of(visitor, i));
    meadow_config_set_flag(config, MEADOW_FLAG_GUEST, !visitor->key_seed);
    /* All visitors share the home. */
    meadow_config_set_flag(config, MEADOW_FLAG_NO_SAVE_LAST, true);
}

void visitor_write_environment(const struct visitor *visitor, struct buffer *variables) {
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (value_of(visitor, i))
            buffer_print(variables, "%s=%s%c", fields[i].variable, value_of(visitor, i), '\0');
}

bool visitor_admit(void) {
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *(const char **)((char *)&admitted + fields[i].offset) = getenv(fields[i].variable);
    return visitor_here();
}

const struct visitor *visitor_here(void) {
    return admitted.server ? &admitted : NULL;
}

bool visitor_may_use(bool over_ssh) {
    return over_ssh || !visitor_here();
}
