#include "command_line.h"

#include "log.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WRONG_USAGE = 2 };

static const struct option flags[] = {
    {"data", required_argument, NULL, 'k'},      {"listen", required_argument, NULL, 'k'},
    {"advertise", required_argument, NULL, 'k'}, {"trust", required_argument, NULL, 'k'},
    {"set", required_argument, NULL, 's'},       {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},         {0},
};

static void print_help(void) {
    puts("usage: meadowd [--data DIR] [--listen HOST:PORT] [--advertise HOST:PORT]\n"
         "               [--trust CIDR]... [--set SECTION.KEY=VALUE]...\n\n"
         "The Meadow game server. --NAME VALUE is short for --set server.NAME=VALUE.\n\nSettings:");
    for (size_t i = 0; i < setting_count; i++)
        printf("  %s=%s\n      %s\n", setting_table[i].key, setting_table[i].preset,
               setting_table[i].help);
}

static bool apply_flag(struct settings *settings, const struct option *flag, const char *value) {
    char key[SETTING_TEXT_SIZE], problem[SETTING_PROBLEM_SIZE] = "--set takes SECTION.KEY=VALUE";
    if (flag->val == 'k') {
        snprintf(key, sizeof key, "server.%s", flag->name);
    } else {
        snprintf(key, sizeof key, "%.*s", (int)strcspn(value, "="), value);
        value = strchr(value, '=');
        if (value) value++;
    }
    if (value && settings_set(settings, key, value, problem)) return true;
    log_line(LOG_LEVEL_ERROR, "%s", problem);
    return false;
}

static bool choose_data_directory(struct settings *settings) {
    if (*settings->data) return true;
    const char *xdg = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (xdg && *xdg == '/')
        snprintf(settings->data, sizeof settings->data, "%s/meadowd", xdg);
    else if (home && *home)
        snprintf(settings->data, sizeof settings->data, "%s/.local/share/meadowd", home);
    else
        log_line(LOG_LEVEL_ERROR, "HOME is not set, so say where data goes with --data DIR");
    return *settings->data != '\0';
}

int command_line_read(int argc, char **argv, struct settings *settings) {
    settings_preset(settings);
    for (int flag, index = 0; (flag = getopt_long(argc, argv, "h", flags, &index)) != -1;) {
        if (flag == 'h') return print_help(), EXIT_SUCCESS;
        if (flag == 'v') return puts("meadowd " MEADOW_VERSION), EXIT_SUCCESS;
        if (flag == '?' || !apply_flag(settings, &flags[index], optarg)) return WRONG_USAGE;
    }
    if (optind < argc) {
        log_line(LOG_LEVEL_ERROR, "unexpected \"%s\"; see meadowd --help", argv[optind]);
        return WRONG_USAGE;
    }
    return choose_data_directory(settings) ? COMMAND_LINE_RUN : EXIT_FAILURE;
}
