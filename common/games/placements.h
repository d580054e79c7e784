/* Parses a placements file, which docs/games.md describes. Header-only, valid C and C++, and with a
 * relative include, so that the SBoard class needs no library or flag. */
#ifndef MEADOW_PLACEMENTS_H
#define MEADOW_PLACEMENTS_H

#include "../text/text_file.h"

/* Larger numbers are read as this, which is off any board. */
enum { PLACEMENTS_FAR = 1000000 };

struct placements_visitor {
    /* Gets each pair in turn, in range or not. A later line may yet fail, so place on a copy. */
    void (*pair)(void *context, int row, int column, size_t line);
    /* Optional. Gets each line that is skipped as a title or header. */
    void (*title)(void *context, const char *text, size_t line);
    void *context;
};

static inline bool placements_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool placements_is_sign(char c) {
    return c == '+' || c == '-';
}

/* A pair typed in full-width digits must be refused, and not dropped as a title. */
static inline bool placements_is_title(const char *line) {
    bool wide_digit = !strncmp(line, "\xef\xbc", 2) && line[2] >= '\x90' && line[2] <= '\x99';
    return !placements_is_digit(*line) && !placements_is_sign(*line) && !wide_digit;
}

/* Returns the text after the number and any blanks, or NULL. */
static inline const char *placements_number(const char *at, int *number) {
    bool negative = *at == '-';
    if (placements_is_sign(*at)) at++;
    if (!placements_is_digit(*at)) return NULL;
    int value = 0;
    for (; placements_is_digit(*at); at++)
        value = value < PLACEMENTS_FAR / 10 ? value * 10 + (*at - '0') : (int)PLACEMENTS_FAR;
    *number = negative ? -value : value;
    return placements_is_sign(*at) ? NULL : at + text_blank_span(at);
}

/* Returns NULL, or what is wrong with the line. */
static inline const char *placements_pair(const char *at, int *row, int *column) {
    const char *not_a_pair = "expected a row and a column as two whole numbers, such as \"2 3\"";
    at = placements_number(at, row);
    if (!at) return not_a_pair;
    if (!*at || *at == '#') return "has one number; give a row and a column, such as \"2 3\"";
    if (*at == ',' || *at == ';') at += 1 + text_blank_span(at + 1);
    at = placements_number(at, column);
    if (!at || *at == '.') return not_a_pair;
    return !*at || *at == '#' ? NULL : "has more after its row and column; give one pair a line";
}

static inline bool placements_parse(struct text_file *file,
                                    const struct placements_visitor *visitor,
                                    struct text_problem *problem) {
    size_t title_line = 0;
    bool has_pairs = false;
    for (const char *line; (line = text_file_next(file)) != NULL;) {
        if (!*line || *line == '#') continue;
        if (!has_pairs && placements_is_title(line)) {
            if (visitor->title) visitor->title(visitor->context, line, file->line);
            if (!title_line) title_line = file->line;
            continue;
        }
        int row = 0, column = 0;
        const char *cause = placements_pair(line, &row, &column);
        if (cause) return text_problem_set(problem, file->line, cause);
        visitor->pair(visitor->context, row, column, file->line);
        has_pairs = true;
    }
    if (has_pairs || !title_line) return true;
    return text_problem_set(problem, title_line,
                            "was taken for a title, but no row and column such as \"2 3\" follows");
}

static inline bool placements_read(const char *path, const struct placements_visitor *visitor,
                                   struct text_problem *problem) {
    struct text_file file;
    if (!text_file_open(&file, path, problem)) return false;
    bool good = placements_parse(&file, visitor, problem);
    text_file_close(&file);
    return good;
}

#endif
