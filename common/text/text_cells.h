/* Splits a line of a small table into its cells, as a spreadsheet saves them or a person types
 * them. Header-only, and valid C and C++, as text_file.h is. */
#ifndef MEADOW_TEXT_CELLS_H
#define MEADOW_TEXT_CELLS_H

#include "text_file.h"

enum { TEXT_MAX_CELLS = 32 };

struct text_cells {
    char *cells[TEXT_MAX_CELLS]; /* The last takes whatever is left of a longer line. */
    size_t count;                /* Without any empty ones at the end. */
    bool delimited;              /* By more than spaces. */
};

/* The size of the separator that `text` starts with, or 0. A space stands for any blank. */
static inline size_t text_separator_size(const char *text, const char *separators) {
    if (*separators == ' ') return text_blank_span(text);
    return *text && strchr(separators, *text) ? 1 : 0;
}

static inline void text_cells_cut(struct text_cells *line, char *text, const char *separators) {
    line->count = 0;
    for (size_t index = 0; index < TEXT_MAX_CELLS && *text; index++) {
        char *cell = text + text_blank_span(text);
        char *end = cell + text_quoted_size(cell);
        while (*end && (index == TEXT_MAX_CELLS - 1 || !text_separator_size(end, separators)))
            end++;
        text = end + text_separator_size(end, separators);
        *end = '\0';
        line->cells[index] = text_trim(text_unquote(cell));
        if (*line->cells[index]) line->count = index + 1;
    }
}

/* Cuts `text` up in place: at commas and semicolons, or else at tabs, or else at blanks. A cell
 * loses the blanks and quotes around it. */
static inline void text_cells_split(struct text_cells *line, char *text) {
    /* The first comes twice, since a spreadsheet quotes a lone cell that holds a comma. */
    static const char *const separators[] = {",;", ",;", "\t", " "};
    for (size_t i = 0; i < sizeof separators / sizeof *separators; i++) {
        text_cells_cut(line, text, separators[i]);
        line->delimited = *separators[i] != ' ';
        if (line->count != 1) return;
        text = line->cells[0];
    }
}

#endif
