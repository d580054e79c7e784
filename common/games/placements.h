/* Parses a placements file, which docs/games.md describes. Header-only, valid C and C++, and with a
 * relative include, so that the SBoard class needs no library or flag. */
#ifndef MEADOW_PLACEMENTS_H
#define MEADOW_PLACEMENTS_H

#include "../text/text_cells.h"

/* Larger numbers are read as this, which is off any board. */
enum { PLACEMENTS_FAR = 1000000 };

struct placements_visitor {
    /* Gets each pair in turn, in range or not. A later line may yet fail, so place on a copy. */
    void (*pair)(void *context, int row, int column, size_t line);
    /* Optional. Hears of what may not be what was meant. Without it, a line that would be skipped
     * with a warning is an error, so that none is dropped in silence. */
    void (*warn)(void *context, const struct text_problem *doubt);
    void *context;
};

/* Where a header puts the row and the column, among how many cells. */
struct placements_layout {
    size_t row, column, width;
};

struct placements_reader {
    const struct placements_visitor *visitor;
    struct text_problem *problem;
    struct placements_layout layout;
    size_t line, title_line;
    bool has_pairs;
};

/* ---------------------------------------------------------------------------------- Cells */

static inline bool placements_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool placements_is_sign(char c) {
    return c == '+' || c == '-';
}

/* A whole number, which a program may have written as 2.0 or 2.00e+00. */
static inline bool placements_number(const char *at, int *number) {
    bool negative = *at == '-';
    if (placements_is_sign(*at)) at++;
    if (!placements_is_digit(*at)) return false;
    int value = 0;
    for (; placements_is_digit(*at); at++)
        value = value < PLACEMENTS_FAR / 10 ? value * 10 + (*at - '0') : (int)PLACEMENTS_FAR;
    *number = negative ? -value : value;
    if (*at == '.') at += 1 + strspn(at + 1, "0");
    if ((*at == 'e' || *at == 'E') && at[1] == '+' && at[2] == '0') at += 2 + strspn(at + 2, "0");
    return !*at;
}

/* Whether the first `length` bytes of `cell` are, but for case, one of `words`, which are in lower
 * case and each end in a space. */
static inline bool placements_is_one_of(const char *cell, size_t length, const char *words) {
    for (; *words; words = strchr(words, ' ') + 1) {
        size_t same = 0;
        while (same < length && words[same] != ' ' && (cell[same] | 0x20) == words[same]) same++;
        if (same == length && words[same] == ' ') return true;
    }
    return false;
}

/* Such as #DIV/0! or #N/A, in any language. */
static inline bool placements_is_error_value(const char *cell) {
    return *cell == '#' && strpbrk(cell, "!?/") && !strpbrk(cell, " abcdefghijklmnopqrstuvwxyz");
}

static inline bool placements_is_missing_value(const char *cell) {
    return placements_is_error_value(cell) ||
           placements_is_one_of(cell, strlen(cell), "n/a na nan null none inf ? ");
}

static inline bool placements_is_coordinate(const char *cell) {
    int number = 0;
    return placements_number(cell, &number) && number >= 0 && number <= 9;
}

/* ---------------------------------------------------------------------------------- Lines */

/* Returns NULL, or what is wrong with the line. */
static inline const char *placements_pair(const struct text_cells *line,
                                          struct placements_layout layout, int *row, int *column) {
    const char *not_a_pair = "expected a row and a column as two whole numbers, such as \"2 3\"";
    size_t first = 0; /* A table need not start in a sheet's first column. */
    while (layout.width == 2 && !*line->cells[first]) first++;
    size_t count = line->count - first;
    if (count == 1 && placements_number(line->cells[first], row))
        return "has one number; give a row and a column, such as \"2 3\"";
    if (layout.row >= count || layout.column >= count ||
        !placements_number(line->cells[first + layout.row], row) ||
        !placements_number(line->cells[first + layout.column], column))
        return not_a_pair;
    return count <= layout.width ? NULL : "has more after its row and column; give one pair a line";
}

/* Whether a line that is no pair was more likely meant as one than as a title or a comment. */
static inline bool placements_is_damaged(const struct text_cells *line) {
    if (line->count < 2) return line->count && placements_is_coordinate(line->cells[0]);
    const char *first = line->cells[0], *second = line->cells[1];
    if (placements_is_missing_value(first))
        return placements_is_missing_value(second) || placements_is_coordinate(second);
    return *first != '#' && line->delimited && line->count == 2 &&
           (placements_is_coordinate(first) || placements_is_coordinate(second));
}

/* A pair typed in full-width digits must be refused, and not dropped as a title. */
static inline bool placements_may_be_title(const char *text) {
    bool wide_digit = !strncmp(text, "\xef\xbc", 2) && text[2] >= '\x90' && text[2] <= '\x99';
    return !placements_is_digit(*text) && !placements_is_sign(*text) && !wide_digit;
}

/* A cell's name ends at one of `name_ends`. */
static inline size_t placements_find(const struct text_cells *line, const char *names,
                                     const char *name_ends) {
    size_t index = 0;
    while (index < line->count &&
           !placements_is_one_of(line->cells[index], strcspn(line->cells[index], name_ends), names))
        index++;
    return index;
}

/* ---------------------------------------------------------------------------------- Files */

static inline bool placements_warn(const struct placements_reader *reader, const char *cause) {
    struct text_problem doubt;
    text_problem_set(&doubt, reader->line, cause);
    if (reader->visitor->warn) reader->visitor->warn(reader->visitor->context, &doubt);
    return true;
}

static inline bool placements_skip_damaged(const struct placements_reader *reader) {
    if (reader->visitor->warn)
        return placements_warn(reader, "looks like a damaged pair, and was ignored");
    return text_problem_set(reader->problem, reader->line,
                            "looks like a pair with a number missing; mend it, or put \"# \" "
                            "before it");
}

/* Takes the line as the header, if it names a row and a column. */
static inline void placements_take_header(struct placements_reader *reader,
                                          const struct text_cells *line, const char *name_ends) {
    struct placements_layout layout = {
        placements_find(line, "row rows r ", name_ends),
        placements_find(line, "col cols column columns c ", name_ends), line->count};
    if (layout.row == line->count || layout.column == line->count) return;
    if (layout.width > 2 && !line->delimited) return;
    reader->layout = layout;
    if (layout.column < layout.row)
        placements_warn(reader, "puts the column first, so each pair is read that way");
}

/* A spreadsheet's error values also start with #, and some programs write a header as a comment. */
static inline bool placements_take_comment(struct placements_reader *reader, char *text) {
    char copy[TEXT_CAUSE_SIZE];
    struct text_cells line;
    snprintf(copy, sizeof copy, "%s", text);
    text_cells_split(&line, copy);
    if (placements_is_damaged(&line)) return placements_skip_damaged(reader);
    text_cells_split(&line, text + 1);
    if (!reader->has_pairs && !reader->title_line && line.count == 2)
        placements_take_header(reader, &line, "");
    return true;
}

static inline bool placements_take_line(struct placements_reader *reader, char *text) {
    if (!strncmp(text, "```", 3)) return true;
    if (text[*text == '"'] == '#') return placements_take_comment(reader, text);
    bool may_be_title = !reader->has_pairs && placements_may_be_title(text);
    struct text_cells line;
    text[strcspn(text, "#")] = '\0';
    text_cells_split(&line, text);
    if (line.count == 0) return true;
    int row = 0, column = 0;
    const char *cause = placements_pair(&line, reader->layout, &row, &column);
    if (!cause) {
        reader->visitor->pair(reader->visitor->context, row, column, reader->line);
        return reader->has_pairs = true;
    }
    /* Under a wider header, any line may start with a word. */
    if (!may_be_title || reader->layout.width > 2)
        return text_problem_set(reader->problem, reader->line, cause);
    if (!reader->title_line) reader->title_line = reader->line;
    if (placements_is_damaged(&line)) return placements_skip_damaged(reader);
    placements_take_header(reader, &line, " _(");
    return true;
}

static inline bool placements_parse(struct text_file *file,
                                    const struct placements_visitor *visitor,
                                    struct text_problem *problem) {
    struct placements_reader reader = {visitor, problem, {0, 1, 2}, 0, 0, false};
    for (char *text; (text = text_file_next(file)) != NULL;) {
        reader.line = file->line;
        if (!placements_take_line(&reader, text)) return false;
    }
    if (reader.has_pairs || !reader.title_line) return true;
    return text_problem_set(problem, reader.title_line,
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
