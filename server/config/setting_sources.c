#include "setting_sources.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern char **environ;

static bool names_a_section(const char *key) {
    for (size_t i = 0; i < setting_count; i++)
        if (strncasecmp(key, setting_table[i].key, strcspn(setting_table[i].key, ".") + 1) == 0)
            return true;
    return false;
}

/* For a service called meadowd-http, container platforms make up MEADOWD_HTTP_SERVICE_HOST,
 * MEADOWD_HTTP_PORT=tcp://... and MEADOWD_HTTP_PORT_80_TCP_ADDR. */
static bool describes_a_service(const char *key, const char *value) {
    return strstr(key, "SERVICE_") || strstr(key, "PORT_") || strncmp(value, "tcp://", 6) == 0;
}

static bool apply_variable(const char *variable, struct settings *settings, char *problem) {
    const size_t prefix = strlen(SETTING_VARIABLE_PREFIX), length = strcspn(variable, "=");
    if (strncmp(variable, SETTING_VARIABLE_PREFIX, prefix) != 0 || !variable[length]) return true;
    char key[SETTING_TEXT_SIZE], cause[SETTING_PROBLEM_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)(length - prefix), variable + prefix);
    if (strcmp(key, &SETTING_FILE_VARIABLE[prefix]) == 0) return true;
    char *underscore = strchr(key, '_');
    if (underscore) *underscore = '.';
    const struct setting *setting = setting_find(key, cause);
    if (setting) setting_reset(setting, settings);
    if (setting && setting_parse(setting, settings, variable + length + 1, cause)) return true;
    if (!setting && (!names_a_section(key) || describes_a_service(key, variable + length + 1))) {
        log_line(LOG_LEVEL_WARNING, "ignoring %.*s: %s", (int)length, variable, cause);
        return true;
    }
    snprintf(problem, SETTING_PROBLEM_SIZE, "%.*s: %.800s", (int)length, variable, cause);
    return false;
}

static bool apply_flags(const struct setting_sources *sources, struct settings *settings,
                        char *problem) {
    const struct setting_flag *end = sources->flags + sources->flag_count;
    for (const struct setting_flag *flag = sources->flags; flag < end; flag++)
        setting_reset(flag->setting, settings);
    for (const struct setting_flag *flag = sources->flags; flag < end; flag++)
        if (!setting_parse(flag->setting, settings, flag->value, problem)) return false;
    return true;
}

static bool choose_data_directory(struct settings *settings, char *problem) {
    if (*settings->data) return true;
    const char *xdg = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (xdg && *xdg == '/')
        snprintf(settings->data, sizeof settings->data, "%s/meadowd", xdg);
    else if (home && *home)
        snprintf(settings->data, sizeof settings->data, "%s/.local/share/meadowd", home);
    else
        snprintf(problem, SETTING_PROBLEM_SIZE,
                 "HOME is not set, so say where data goes with --data DIR");
    return *settings->data != '\0';
}

bool settings_load(const struct setting_sources *sources, struct settings *settings,
                   char problem[SETTING_PROBLEM_SIZE]) {
    settings_preset(settings);
    if (sources->file && !settings_read_file(sources->file, settings, problem)) return false;
    for (char **variable = environ; variable && *variable; variable++)
        if (!apply_variable(*variable, settings, problem)) return false;
    return apply_flags(sources, settings, problem) && choose_data_directory(settings, problem);
}

bool settings_reload(const struct setting_sources *sources, struct settings *live,
                     char problem[SETTING_PROBLEM_SIZE]) {
    struct settings fresh;
    if (!settings_load(sources, &fresh, problem)) {
        log_line(LOG_LEVEL_ERROR, "keeping the old settings: %s", problem);
        return false;
    }
    log_configure(&fresh.log);
    size_t changed = 0;
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        if (!setting_differs(setting, live, &fresh)) continue;
        if (setting_needs_restart(setting)) {
            log_line(LOG_LEVEL_WARNING, "the change to %s needs a restart", setting->key);
            continue;
        }
        setting_copy(setting, live, &fresh);
        log_action("changed %s", setting->key);
        changed++;
    }
    log_action("reloaded the settings: %zu changed", changed);
    return true;
}
