#include "cli.h"

#include "ai.h"
#include "cli_options.h"
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 1200, HELP_COLUMN = 24 };

static void complain(const struct cli *cli, const char *format, va_list arguments) {
    char line[LINE_SIZE], clean[LINE_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stderr, "%s: %s\n", cli->program->name,
            text_clean(clean, sizeof clean, line, strlen(line)));
}

void cli_complain(const struct cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(cli, format, arguments);
    va_end(arguments);
}

void cli_usage_error(const struct cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(cli, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", cli->program->name);
    exit(CLI_EXIT_USAGE);
}

static _Noreturn void print_help(const struct cli_program *program) {
    struct cli_options options;
    cli_list_options(&options, program->options, program->groups | CLI_COMMON);
    printf("%s\nOptions:\n", program->usage);
    for (const struct cli_option *option = options.list; option->name; option++) {
        int width = printf("  --%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
    }
    exit(EXIT_SUCCESS);
}

/* `next` is the argument after it, or NULL. Returns whether that was the option's value. */
static bool take_option(struct cli *cli, const struct cli_options *options, const char *argument,
                        const char *next) {
    const char *name = argument + 2;
    size_t length = strcspn(name, "=");
    const struct cli_option *option =
        argument[1] == '-' ? cli_find_option(options, name, length) : NULL;
    if (!option) cli_usage_error(cli, "unknown option '%.*s'", (int)length + 2, argument);
    const char *value = name[length] ? name + length + 1 : NULL;
    bool takes_next = option->value && !value;
    if (value && !option->value) cli_usage_error(cli, "--%s takes no value", option->name);
    if (takes_next && (!next || strncmp(next, "--", 2) == 0))
        cli_usage_error(cli, "--%s needs a value: %s", option->name, option->value);
    if (cli->given_count == CLI_MAX_GIVEN) cli_usage_error(cli, "too many options");
    cli->given[cli->given_count].name = option->name;
    cli->given[cli->given_count++].value = takes_next ? next : value ? value : "";
    return takes_next;
}

void cli_parse(struct cli *cli, const struct cli_program *program, int argc, char **argv) {
    *cli = (struct cli){.program = program};
    struct cli_options options;
    cli_list_options(&options, program->options, program->groups | CLI_COMMON);
    bool only_words = false;
    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i];
        if (only_words || argument[0] != '-' || !argument[1]) {
            if (cli->word_count == CLI_MAX_WORDS) cli_usage_error(cli, "too many arguments");
            cli->words[cli->word_count++] = argument;
        } else if (strcmp(argument, "--") == 0) {
            only_words = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(program);
        } else if (strcmp(argument, "--version") == 0) {
            printf("%s %s\n", program->name, meadow_version());
            exit(EXIT_SUCCESS);
        } else {
            i += take_option(cli, &options, argument, i + 1 < argc ? argv[i + 1] : NULL);
        }
    }
}

const char *cli_value(const struct cli *cli, const char *name) {
    for (size_t i = cli->given_count; i-- > 0;)
        if (strcmp(cli->given[i].name, name) == 0) return cli->given[i].value;
    return NULL;
}

/* Reads digits with an optional fraction, and returns what follows, or NULL. Unlike strtod, it
 * takes no sign, exponent or "nan", and does not depend on the locale. */
static const char *read_decimal(const char *text, double *value) {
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

static bool read_within(const char *text, double min, double max, double *value) {
    const char *rest = read_decimal(text, value);
    return rest && !*rest && *value >= min && *value <= max;
}

uint32_t cli_number(const struct cli *cli, const char *name, uint32_t min, uint32_t max,
                    uint32_t absent) {
    const char *text = cli_value(cli, name);
    double value = absent;
    if (text && (strchr(text, '.') || !read_within(text, min, max, &value)))
        cli_usage_error(cli, "--%s takes a whole number from %u to %u, not '%s'", name, min, max,
                        text);
    return (uint32_t)value;
}

double cli_decimal(const struct cli *cli, const char *name, double min, double max, double absent) {
    const char *text = cli_value(cli, name);
    double value = absent;
    if (text && !read_within(text, min, max, &value))
        cli_usage_error(cli, "--%s takes a number from %.10g to %.10g, not '%s'", name, min, max,
                        text);
    return value;
}

const char *cli_level(const struct cli *cli, const char *name, const char *absent) {
    const char *text = cli_value(cli, name);
    enum ai_level level;
    if (!text) return absent;
    if (!ai_level_parse(text, strlen(text), &level))
        cli_usage_error(cli, "--%s takes easy, normal or hard, not '%s'", name, text);
    return ai_level_name(level);
}

bool cli_parse_clock(const char *text, uint32_t *base_ms, uint32_t *increment_ms) {
    double minutes, seconds = 0;
    const char *rest = read_decimal(text, &minutes);
    if (rest && *rest == '+') rest = read_decimal(rest + 1, &seconds);
    double base = minutes * 60000 + 0.5, increment = seconds * 1000 + 0.5;
    if (!rest || *rest || base < 1 || base > UINT32_MAX || increment > UINT32_MAX) return false;
    *base_ms = (uint32_t)base;
    *increment_ms = (uint32_t)increment;
    return true;
}
