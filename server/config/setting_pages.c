#include "setting_pages.h"

#include <string.h>

static int section_length(const struct setting *setting) {
    return (int)strcspn(setting->key, ".");
}

static const char *name_of(const struct setting *setting) {
    return setting->key + section_length(setting) + 1;
}

static bool starts_section(const struct setting *setting) {
    return setting == setting_table ||
           strncmp(setting[-1].key, setting->key, (size_t)section_length(setting) + 1) != 0;
}

static void print_values(const struct setting *setting) {
    if (setting->kind <= SETTING_DURATION) {
        char bounds[SETTING_BOUNDS_SIZE];
        fputs(setting_bounds(setting, bounds), stdout);
    } else if (setting->kind == SETTING_CHOICE) {
        for (const char *c = setting->choices; *c; c++)
            printf("%.*s", *c == '|' ? 2 : 1, *c == '|' ? ", " : c);
    } else {
        fputs(setting->kind == SETTING_RANGES        ? "addresses or CIDR ranges"
              : setting->kind == SETTING_ADDRESS     ? "HOST:PORT"
              : setting->kind == SETTING_WEB_ADDRESS ? "a web address"
              : setting->kind == SETTING_PATH        ? "a path"
                                                     : "text",
              stdout);
    }
    if (setting_needs_restart(setting)) fputs("; needs a restart", stdout);
}

void settings_print_help(void) {
    for (size_t i = 0; i < setting_count; i++)
        printf("  %s=%s\n      %s\n", setting_table[i].key, setting_table[i].preset,
               setting_table[i].help);
}

void settings_print_reference(void) {
    puts(
        "# Settings\n\n"
        "`meadowd --reference` prints this page. [Operations](operations.md#configure) says how to "
        "set these and\nreload them. A time needs its unit: `ms`, `s`, `m`, `h`, `d` or `w`, as in "
        "`90s` or `1h30m`.\n"
        "A path may start with `~`, and any of its parts with a variable such as `$HOME`, unless "
        "it exists just as\nwritten. Blanks and quotes around a value do not count.");
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        const char *tick = *setting->preset ? "`" : "";
        if (starts_section(setting))
            printf("\n## [%.*s]\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
                   section_length(setting), setting->key);
        printf("| `%s` | %s%s%s | ", name_of(setting), tick, setting->preset, tick);
        print_values(setting);
        printf(" | %s |\n", setting->help);
    }
}

void settings_print_example(void) {
    puts("# Settings for meadowd, each shown at its default. To change one, remove its semicolon.\n"
         "# Check this file with `meadowd --config FILE --check-config`, then send SIGHUP.\n"
         "# The systemd service has its own server.data, server.listen and http.listen.");
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        if (starts_section(setting)) printf("\n[%.*s]\n", section_length(setting), setting->key);
        printf("\n# %s\n# (", setting->help);
        print_values(setting);
        printf(")\n;%s =%s%s\n", name_of(setting), *setting->preset ? " " : "", setting->preset);
    }
}

void settings_print_changed(const struct settings *settings) {
    struct settings presets;
    settings_preset(&presets);
    for (size_t i = 0; i < setting_count; i++) {
        if (!setting_differs(&setting_table[i], settings, &presets)) continue;
        printf("%s = ", setting_table[i].key);
        setting_print(&setting_table[i], settings, stdout);
        putchar('\n');
    }
}
