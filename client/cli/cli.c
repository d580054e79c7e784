#include "cli.h"

#include "ai.h"
#include "cli_options.h"
#include "cli_time.h"
#include "game_check.h"
#include "game_faults.h"
#include "text.h"
#include "typed_path.h"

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

static _Noreturn void exit_for_usage(const struct cli *cli) {
    fprintf(stderr, "Try '%s --help'.\n", cli->program->name);
    exit(CLI_EXIT_USAGE);
}

void cli_usage_error(const struct cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(cli, format, arguments);
    va_end(arguments);
    exit_for_usage(cli);
}

void cli_refuse(const struct cli *cli, const char *code, const char *format, ...) {
    struct cli_report *report = cli->report;
    if (report && report->code) return;
    va_list arguments;
    va_start(arguments, format);
    if (report)
        vsnprintf(report->text, sizeof report->text, format, arguments);
    else
        complain(cli, format, arguments);
    va_end(arguments);
    if (!report) exit_for_usage(cli);
    report->code = code;
}

void cli_print_help(const struct cli_program *program) {
    struct cli_options options;
    cli_list_options(&options, program->options, program->groups | CLI_COMMON);
    printf("%s\nOptions:\n", program->usage);
    for (const struct cli_option *option = options.list; option->name; option++) {
        if (!visitor_may_use(option->over_ssh)) continue;
        int width = printf("  --%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
    }
    exit(EXIT_SUCCESS);
}

void cli_give(struct cli *cli, const char *name, const char *value) {
    if (cli->given_count == CLI_MAX_GIVEN) {
        cli_refuse(cli, "bad_option", "too many options");
        return;
    }
    cli->given[cli->given_count].name = name;
    cli->given[cli->given_count++].value = value;
}

/* A copy without the blanks and quotes that pasting, or a script saved with CRLF, leaves. */
static const char *tidy(struct cli *cli, const char *text) {
    size_t size = strlen(text) + 1;
    if (size > sizeof cli->tidied - cli->tidied_size) return text;
    char *copy = memcpy(cli->tidied + cli->tidied_size, text, size);
    cli->tidied_size += size;
    return text_unquote(copy);
}

/* In these every byte may count. cli_path tidies a path that does not exist as it is. */
static bool is_taken_as_given(const struct cli_option *option) {
    return strcmp(option->value, "FILE") == 0 || strcmp(option->value, "DIR") == 0 ||
           strcmp(option->value, "TEXT") == 0;
}

/* `next` is the argument after it, or NULL. Returns whether that was the option's value. */
static bool take_option(struct cli *cli, const struct cli_options *options, const char *argument,
                        const char *next) {
    const char *name = argument + 2;
    size_t length = strcspn(name, "=");
    const struct cli_option *option =
        argument[1] == '-' ? cli_find_option(options, name, length) : NULL;
    const char *value = name[length] ? name + length + 1 : NULL;
    bool takes_next = option && option->value && !value;
    const char *given = takes_next ? next : value;
    if (!option)
        cli_refuse(cli, "bad_option", "unknown option '%.*s'", (int)length + 2, argument);
    else if (!visitor_may_use(option->over_ssh))
        cli_refuse(cli, "not_allowed", "--%s is not available over ssh", option->name);
    else if (value && !option->value)
        cli_refuse(cli, "bad_option", "--%s takes no value", option->name);
    else if (takes_next && (!next || strncmp(next, "--", 2) == 0))
        cli_refuse(cli, "bad_option", "--%s needs a value: %s", option->name, option->value);
    else if (!option->value)
        cli_give(cli, option->name, "");
    else
        cli_give(cli, option->name, is_taken_as_given(option) ? given : tidy(cli, given));
    return takes_next && next;
}

static void answer_if_asked(const struct cli *cli) {
    if (cli_value(cli, "help")) cli_print_help(cli->program);
    if (!cli_value(cli, "version")) return;
    printf("%s %s\n", cli->program->name, meadow_version());
    exit(EXIT_SUCCESS);
}

/* As a word processor makes of two hyphens. */
static bool starts_with_long_dash(const char *text) {
    return strncmp(text, "\u2013", 3) == 0 || strncmp(text, "\u2014", 3) == 0;
}

static void take_arguments(struct cli *cli, size_t count, char *const *arguments) {
    bool typed = cli->report, only_words = false;
    struct cli_options options;
    cli_list_options(&options, cli->program->options,
                     cli->program->groups | (typed ? 0 : CLI_COMMON));
    for (size_t i = 0; i < count; i++) {
        const char *argument = strchr(arguments[i], '=') && arguments[i][0] == '-'
                                   ? arguments[i]
                                   : tidy(cli, arguments[i]);
        /* A name may start with a dash, and no one types short options into a game. */
        bool is_option = argument[0] == '-' && (typed ? argument[1] == '-' : argument[1] != '\0');
        if (is_option && !only_words) {
            only_words = strcmp(argument, "--") == 0;
            if (strcmp(argument, "-h") == 0) argument = "--help";
            if (!only_words)
                i += take_option(cli, &options, argument, i + 1 < count ? arguments[i + 1] : NULL);
            answer_if_asked(cli);
        } else if (!only_words && starts_with_long_dash(argument)) {
            cli_refuse(cli, "bad_option", "'%s' starts with a long dash; type two hyphens, --",
                       argument);
        } else if (cli->word_count < CLI_MAX_WORDS) {
            cli->words[cli->word_count++] = argument;
        } else {
            cli_refuse(cli, "bad_command", "too many arguments");
        }
    }
}

/* A game's options become flags, so they cannot take the names of the shared ones. */
static bool check_flags(const struct game *game, struct game_error *fault) {
    struct cli_options shared;
    cli_list_options(&shared, NULL, CLI_ROOM | CLI_IDENTITY | CLI_COMMON);
    for (size_t i = 0; i < game_option_count(game); i++) {
        const char *name = game->options[i].name;
        if (cli_find_option(&shared, name, strlen(name)))
            return game_fault(game, fault, "options", "has \"%s\", which is already a flag", name);
    }
    return true;
}

static void check_games(const struct cli *cli) {
    struct game_error fault;
    bool sound = game_check_list(&fault);
    for (size_t i = 0; sound && i < game_count(); i++) sound = check_flags(game_at(i), &fault);
    if (sound) return;
    cli_complain(cli, "%s", fault.message);
    exit(EXIT_FAILURE);
}

void cli_parse(struct cli *cli, const struct cli_program *program, int argc, char **argv) {
    *cli = (struct cli){.program = program};
    check_games(cli);
    if (argc > 1) take_arguments(cli, (size_t)argc - 1, argv + 1);
}

char *cli_take_word(char **rest) {
    char *word = *rest + strspn(*rest, " \t"), *end = word;
    if (strncmp(word, "--", 2) == 0) end += strcspn(word, "= \t");
    end += *end == '=';
    end += text_quoted_size(end);
    end += strcspn(end, " \t");
    *rest = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}

void cli_parse_line(struct cli *cli, const struct cli_program *program, char *line,
                    struct cli_report *report) {
    *cli = (struct cli){.program = program, .report = report};
    char *arguments[CLI_MAX_GIVEN], *word = cli_take_word(&line);
    size_t count = 0;
    for (; word && count < CLI_MAX_GIVEN; word = cli_take_word(&line)) arguments[count++] = word;
    if (word) cli_refuse(cli, "bad_command", "too many arguments");
    take_arguments(cli, count, arguments);
}

const char *cli_value(const struct cli *cli, const char *name) {
    for (size_t i = cli->given_count; i-- > 0;)
        if (strcmp(cli->given[i].name, name) == 0) return cli->given[i].value;
    return NULL;
}

static bool read_within(const char *text, double min, double max, double *value) {
    const char *rest = cli_read_decimal(text, value);
    return rest && !*rest && *value >= min && *value <= max;
}

uint32_t cli_number(const struct cli *cli, const char *name, uint32_t min, uint32_t max,
                    uint32_t absent) {
    const char *text = cli_value(cli, name);
    double value = 0;
    if (!text) return absent;
    if (!strchr(text, '.') && read_within(text, min, max, &value)) return (uint32_t)value;
    cli_refuse(cli, "bad_option", "--%s takes a whole number from %u to %u, not '%s'", name, min,
               max, text);
    return absent;
}

double cli_decimal(const struct cli *cli, const char *name, double min, double max, double absent) {
    const char *text = cli_value(cli, name);
    double value = 0;
    if (!text) return absent;
    if (read_within(text, min, max, &value)) return value;
    cli_refuse(cli, "bad_option", "--%s takes a number from %.10g to %.10g, not '%s'", name, min,
               max, text);
    return absent;
}

const char *cli_level(const struct cli *cli, const char *name, const char *absent) {
    const char *text = cli_value(cli, name);
    enum ai_level level;
    if (!text) return absent;
    if (ai_level_parse(text, strlen(text), &level)) return ai_level_name(level);
    cli_refuse(cli, "bad_option", "--%s takes easy, normal or hard, not '%s'", name, text);
    return absent;
}

double cli_seconds(const struct cli *cli, const char *name, double min, double max, double absent) {
    const char *text = cli_value(cli, name);
    double seconds = 0;
    if (!text) return absent;
    if (cli_parse_seconds(text, &seconds) && seconds >= min && seconds <= max) return seconds;
    cli_refuse(cli, "bad_option",
               "--%s takes seconds from %.10g to %.10g, such as 10, 0.5 or 2m, not '%s'", name, min,
               max, text);
    return absent;
}

const char *cli_path(const struct cli *cli, const char *name, char path[PATH_MAX]) {
    const char *text = cli_value(cli, name);
    struct text_problem problem;
    if (!text) return NULL;
    if (visitor_here()) {
        cli_refuse(cli, "not_allowed", "files are not available over ssh");
        return "";
    }
    if (typed_path_expand(text, path, PATH_MAX, &problem)) return path;
    cli_refuse(cli, "bad_option", "--%s cannot be '%.100s': %s", name, text, problem.cause);
    return text;
}
