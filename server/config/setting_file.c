/* The INI file. text_file.h decodes and trims its lines, and inih parses them. */
#include "setting_sources.h"
#include "typed_path.h"

#include <ini.h>
#include <limits.h>

_Static_assert((int)SETTING_PROBLEM_SIZE >= (int)TEXT_PROBLEM_SIZE, "a file's problem must fit");

struct reading {
    struct text_file file;
    struct settings *settings;
    struct text_problem problem; /* The first one, once it has a line. */
    size_t set_on_line[SETTING_MAX_COUNT];
};

static bool fail(struct reading *reading, const char *cause) {
    reading->problem.line = reading->file.line;
    text_clean(reading->problem.cause, sizeof reading->problem.cause, cause, strlen(cause));
    return false;
}

static void cut_comment(char *line) {
    char *at = line;
    for (bool may_start = true; *at && !(may_start && strchr("#;", *at));) {
        size_t blank = text_blank_size(at);
        may_start = blank || (*line == '[' && *at == ']');
        at += blank ? blank : 1;
    }
    *at = '\0';
    text_trim(line);
}

static char *read_line(char *out, int size, void *context) {
    struct reading *reading = context;
    char *line = reading->problem.line ? NULL : text_file_next(&reading->file);
    if (!line) return NULL;
    cut_comment(line);
    size_t length = strlen(line);
    if (length + 2 > (size_t)size)
        fail(reading, "the line is too long");
    else if (*line == '[' && strcspn(line, "]") != length - 1)
        fail(reading, "a section's line is its name in brackets, such as [limits], and no more");
    else
        return memcpy(out, line, length + 1);
    return NULL;
}

/* inih knows only ASCII's blanks. */
static char *append_trimmed(char *out, size_t size, const char *text) {
    size_t used = strlen(out);
    snprintf(out + used, size - used, "%s", text + text_blank_span(text));
    text_trim(out + used);
    return out;
}

static int take_setting(void *context, const char *section, const char *name, const char *raw) {
    struct reading *reading = context;
    char key[SETTING_TEXT_SIZE] = "", value[2 * SETTING_TEXT_SIZE] = "",
         cause[SETTING_PROBLEM_SIZE];
    if (*section && !strchr(name, '.'))
        append_trimmed(append_trimmed(key, sizeof key, section), sizeof key, ".");
    const struct setting *setting = setting_find(append_trimmed(key, sizeof key, name), cause);
    if (!setting) return fail(reading, cause);
    size_t *line = &reading->set_on_line[setting - setting_table];
    if (*line && setting->kind != SETTING_RANGES) {
        snprintf(cause, sizeof cause, "%s is already set on line %zu", setting->key, *line);
        return fail(reading, cause);
    }
    *line = reading->file.line;
    append_trimmed(value, sizeof value, raw);
    return setting_parse(setting, reading->settings, value, cause) || fail(reading, cause);
}

bool settings_read_file(const char *path, struct settings *settings,
                        char problem[SETTING_PROBLEM_SIZE]) {
#ifdef HAVE_INI_MAX_LINE
    ini_max_line = 2 * SETTING_TEXT_SIZE;
#endif
    struct reading reading = {.settings = settings};
    char expanded[PATH_MAX];
    if (typed_path_expand(path, expanded, sizeof expanded, &reading.problem) &&
        text_file_open(&reading.file, expanded, &reading.problem)) {
        int first_bad = ini_parse_stream(read_line, &reading, take_setting, &reading);
        text_file_close(&reading.file);
        if (!first_bad && !reading.problem.line) return true;
        if (first_bad && (size_t)first_bad != reading.problem.line)
            text_problem_set(&reading.problem, (size_t)first_bad,
                             "expected KEY = VALUE, [SECTION] or a comment after #");
    }
    text_describe_problem(&reading.problem, path, problem);
    return false;
}
