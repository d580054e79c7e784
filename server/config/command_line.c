#include "command_line.h"

#include "setting_pages.h"
#include "text_file.h"

#include <dirent.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { WRONG_USAGE = 2 };

/* These are short for --set KEY=VALUE. Each one's value in `flags` is its index here. */
enum { DATA = 1, RULES, LISTEN, ADVERTISE, TRUST, HTTP, WEB_PLAY, METRICS, POSTGRES, NATS };
static const char *const flag_keys[] = {
    [DATA] = "server.data",          [LISTEN] = "server.listen", [ADVERTISE] = "server.advertise",
    [TRUST] = "server.trust",        [HTTP] = "http.listen",     [METRICS] = "http.metrics_listen",
    [POSTGRES] = "cluster.postgres", [NATS] = "cluster.nats",    [WEB_PLAY] = "http.web_play",
    [RULES] = "server.rules",
};

static const struct option flags[] = {
    {"data", required_argument, NULL, DATA},
    {"rules", required_argument, NULL, RULES},
    {"listen", required_argument, NULL, LISTEN},
    {"advertise", required_argument, NULL, ADVERTISE},
    {"trust", required_argument, NULL, TRUST},
    {"postgres", required_argument, NULL, POSTGRES},
    {"nats", required_argument, NULL, NATS},
    {"http", required_argument, NULL, HTTP},
    {"metrics", required_argument, NULL, METRICS},
    {"web-play", no_argument, NULL, WEB_PLAY},
    {"set", required_argument, NULL, 's'},
    {"config", required_argument, NULL, 'c'},
    {"check-config", no_argument, NULL, 'C'},
    {"example-config", no_argument, NULL, 'e'},
    {"reference", no_argument, NULL, 'r'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

static void print_help(void) {
    puts("usage: meadowd [--data DIR] [--rules DIR] [--listen HOST:PORT] [--advertise HOST:PORT]\n"
         "               [--trust CIDR]... [--config FILE] [--set SECTION.KEY=VALUE]...\n"
         "               [--http HOST:PORT [--web-play]] [--metrics HOST:PORT]\n"
         "               [--postgres URI --nats URL]\n\n"
         "The Meadow game server. --data, --rules, --listen, --advertise and --trust set those\n"
         "keys of [server], and --postgres and --nats those of [cluster]. --http sets\n"
         "http.listen, --web-play turns http.web_play on, and --metrics sets http.metrics_listen.\n"
         "Flags override variables named MEADOWD_SECTION_KEY, which override the file.\n\n"
         "  --config FILE     read this INI file, now and on SIGHUP (default: $MEADOWD_CONFIG)\n"
         "  --check-config    check the settings, print those that are changed, and exit\n"
         "  --example-config  print a commented INI file\n"
         "  --reference       print the settings as a Markdown page\n\nSettings:");
    settings_print_help();
}

/* Keeps a password out of process listings from here on, by moving it out of the arguments. */
static const char *conceal(const struct setting *setting, char *value) {
    static struct settings concealed;
    char *copy = memcpy((char *)&concealed + setting->offset, value, strlen(value) + 1);
    memset(value, '*', strlen(value));
    return copy;
}

static bool add_flag(struct setting_sources *sources, int flag, char *value) {
    char key[SETTING_TEXT_SIZE], problem[SETTING_PROBLEM_SIZE] = "--set takes SECTION.KEY=VALUE";
    if (flag != 's') {
        snprintf(key, sizeof key, "%s", flag_keys[flag]);
    } else {
        snprintf(key, sizeof key, "%.*s", (int)strcspn(value, "="), value);
        value = strchr(value, '=');
        if (value) value++;
    }
    const struct setting *setting = value ? setting_find(text_trim(key), problem) : NULL;
    struct settings trial = {0};
    if (sources->flag_count == SETTING_MAX_FLAGS) {
        snprintf(problem, sizeof problem, "over %d flags; use --config", SETTING_MAX_FLAGS);
    } else if (setting && setting_parse(setting, &trial, value, problem)) {
        sources->flags[sources->flag_count++] = (struct setting_flag){
            setting, setting->kind == SETTING_SECRET ? conceal(setting, value) : value};
        return true;
    }
    log_line(LOG_LEVEL_ERROR, "%s", problem);
    return false;
}

static bool can_list(const char *folder) {
    DIR *listing = opendir(folder);
    return listing && closedir(listing) == 0;
}

static int load(const struct setting_sources *sources, struct settings *settings, bool only_check) {
    char problem[SETTING_PROBLEM_SIZE];
    if (!settings_load(sources, settings, problem)) {
        log_line(LOG_LEVEL_ERROR, "%s", problem);
        return EXIT_FAILURE;
    }
    if (!*settings->cluster.postgres != !*settings->cluster.nats) {
        log_line(LOG_LEVEL_ERROR, "a cluster needs both --postgres and --nats");
        return WRONG_USAGE;
    }
    if (!only_check) return COMMAND_LINE_RUN;
    if (*settings->rules && !can_list(settings->rules)) {
        log_line(LOG_LEVEL_ERROR, "cannot read server.rules, %s: %s", settings->rules,
                 strerror(errno));
        return EXIT_FAILURE;
    }
    puts("# The settings are valid. These are not at their defaults:");
    settings_print_changed(settings);
    return EXIT_SUCCESS;
}

int command_line_read(int argc, char **argv, struct setting_sources *sources,
                      struct settings *settings) {
    const char *file = getenv(SETTING_FILE_VARIABLE);
    *sources = (struct setting_sources){.file = file && *file ? file : NULL};
    bool only_check = false;
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'h') return print_help(), EXIT_SUCCESS;
        if (flag == 'v') return puts("meadowd " MEADOW_VERSION), EXIT_SUCCESS;
        if (flag == 'e') return settings_print_example(), EXIT_SUCCESS;
        if (flag == 'r') return settings_print_reference(), EXIT_SUCCESS;
        if (flag == 'c')
            sources->file = optarg;
        else if (flag == 'C')
            only_check = true;
        else if (flag == '?' || !add_flag(sources, flag, flag == WEB_PLAY ? "on" : optarg))
            return WRONG_USAGE;
    }
    if (optind == argc) return load(sources, settings, only_check);
    log_line(LOG_LEVEL_ERROR, "unexpected \"%s\"; see meadowd --help", argv[optind]);
    return WRONG_USAGE;
}
