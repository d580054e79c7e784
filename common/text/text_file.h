/* Reads a text file line by line, however it was saved: UTF-8, or UTF-16 with a byte order mark;
 * LF, CRLF or CR; with or without a last line end. Lines are not checked for being valid UTF-8.
 * Header-only, and valid C and C++, so that the SBoard class needs only the C library. */
#ifndef MEADOW_TEXT_FILE_H
#define MEADOW_TEXT_FILE_H

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { TEXT_FILE_MAX_MIB = 1, TEXT_CAUSE_SIZE = 300, TEXT_PROBLEM_SIZE = 1024 };

struct text_file {
    char *text, *next;
    size_t line; /* The number of the line last returned, from 1. */
};

/* What is wrong with a file. */
struct text_problem {
    size_t line; /* 0 for the file as a whole. */
    char cause[TEXT_CAUSE_SIZE];
};

/* Always returns false. */
static inline bool text_problem_set(struct text_problem *problem, size_t line, const char *cause) {
    problem->line = line;
    snprintf(problem->cause, sizeof problem->cause, "%s", cause);
    return false;
}

/* Writes "NAME, line N: CAUSE" and returns `out`. A long name keeps its end, and its control
 * characters become '?'. */
static inline char *text_problem_format(const struct text_problem *problem, const char *name,
                                        char out[TEXT_PROBLEM_SIZE]) {
    const size_t room = TEXT_PROBLEM_SIZE - TEXT_CAUSE_SIZE - 64;
    size_t length = strlen(name), used = 0;
    for (size_t at = length > room ? length - room : 0; at < length; at++)
        out[used++] = (char)((unsigned char)name[at] < ' ' || name[at] == 0x7f ? '?' : name[at]);
    if (problem->line)
        snprintf(out + used, TEXT_PROBLEM_SIZE - used, ", line %zu: %s", problem->line,
                 problem->cause);
    else
        snprintf(out + used, TEXT_PROBLEM_SIZE - used, ": %s", problem->cause);
    return out;
}

/* Converts `*size` bytes that start with a byte order mark, and sets `*size` to that of `text`. */
static inline bool text_file_from_utf16(const void *bytes, size_t *size, char *text,
                                        struct text_problem *problem) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return text_problem_set(problem, 0, "is UTF-16, which this system cannot read");
    char *in = (char *)bytes, *out = text;
    size_t in_left = *size, out_left = 2 * *size, line = 1;
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    *size = (size_t)(out - text);
    if (in_left == 0) return true;
    for (; text < out; text++) line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return text_problem_set(problem, line, "is not valid UTF-16; save it as plain UTF-8 text");
}

/* Turns every line end into LF and ends the text with a NUL. */
static inline bool text_file_normalise(char *text, size_t length, struct text_problem *problem) {
    if (length && text[length - 1] == 0x1a) length--; /* The end-of-file mark of DOS tools. */
    size_t used = 0, line = 1;
    for (size_t at = 0; at < length; at++) {
        char c = text[at];
        if (c == '\0')
            return text_problem_set(problem, line, "holds a NUL byte; save it as plain UTF-8 text");
        if (c == '\r' && at + 1 < length && text[at + 1] == '\n') continue;
        if (c == '\r') c = '\n';
        line += c == '\n';
        text[used++] = c;
    }
    text[used] = '\0';
    return true;
}

static inline void text_file_close(struct text_file *file) {
    free(file->text);
    file->text = file->next = NULL;
}

/* Copies a file's bytes. After success, call text_file_close. */
static inline bool text_file_from_bytes_up_to(struct text_file *file, const void *bytes,
                                              size_t size, size_t max_mib,
                                              struct text_problem *problem) {
    if (size > max_mib << 20) {
        problem->line = 0;
        snprintf(problem->cause, sizeof problem->cause, "is larger than %zu MiB", max_mib);
        return false;
    }
    file->line = 0;
    file->text = file->next = (char *)calloc(size + 2, 2);
    if (!file->text) return text_problem_set(problem, 0, strerror(ENOMEM));
    bool utf16 = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    if (size && !utf16) memcpy(file->text, bytes, size);
    if ((!utf16 || text_file_from_utf16(bytes, &size, file->text, problem)) &&
        text_file_normalise(file->text, size, problem))
        return true;
    text_file_close(file);
    return false;
}

static inline bool text_file_from_bytes(struct text_file *file, const void *bytes, size_t size,
                                        struct text_problem *problem) {
    return text_file_from_bytes_up_to(file, bytes, size, TEXT_FILE_MAX_MIB, problem);
}

/* Reads the whole file, which may be a pipe. After success, call text_file_close. */
static inline bool text_file_open_up_to(struct text_file *file, const char *path, size_t max_mib,
                                        struct text_problem *problem) {
    FILE *stream = fopen(path, "rb");
    if (!stream) return text_problem_set(problem, 0, strerror(errno));
    void *bytes = malloc((max_mib << 20) + 1);
    size_t size = bytes ? fread(bytes, 1, (max_mib << 20) + 1, stream) : 0;
    bool good = bytes && !ferror(stream)
                    ? text_file_from_bytes_up_to(file, bytes, size, max_mib, problem)
                    : text_problem_set(problem, 0, strerror(errno));
    free(bytes);
    fclose(stream);
    return good;
}

static inline bool text_file_open(struct text_file *file, const char *path,
                                  struct text_problem *problem) {
    return text_file_open_up_to(file, path, TEXT_FILE_MAX_MIB, problem);
}

/* The size of the blank that `text` starts with, or 0. Pasted text brings no-break spaces, joined
 * files bring byte order marks, and a script with CRLF brings a CR to its arguments. */
static inline size_t text_blank_size(const char *text) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r')) return 1;
    if (!strncmp(text, "\xc2\xa0", 2)) return 2;
    return strncmp(text, TEXT_BYTE_ORDER_MARK, 3) ? 0 : 3;
}

/* The size of the run of blanks that `text` starts with. */
static inline size_t text_blank_span(const char *text) {
    size_t span = 0;
    for (size_t size; (size = text_blank_size(text + span)) != 0;) span += size;
    return span;
}

/* Cuts the blanks off the end of `text`, and returns its start after any blanks. */
static inline char *text_trim(char *text) {
    text += text_blank_span(text);
    char *end = text;
    for (size_t blanks; end[blanks = text_blank_span(end)] != '\0';) end += blanks + 1;
    if (*end) *end = '\0';
    return text;
}

/* The size of the quotation that `text` starts with, marks included, or 0 if it has none or does
 * not close it. Word processors curl quotes, and mail puts an address in angle brackets. */
static inline size_t text_quoted_size(const char *text) {
    static const char *const marks[][2] = {{"\"", "\""},
                                           {"'", "'"},
                                           {"<", ">"},
                                           {"\xe2\x80\x9c", "\xe2\x80\x9d"},
                                           {"\xe2\x80\x98", "\xe2\x80\x99"}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t mark = strlen(marks[i][0]);
        const char *end =
            strncmp(text, marks[i][0], mark) ? NULL : strstr(text + mark, marks[i][1]);
        if (end) return (size_t)(end - text) + mark;
    }
    return 0;
}

/* As text_trim, and then takes off any quotes around the whole. */
static inline char *text_unquote(char *text) {
    text = text_trim(text);
    size_t size = text_quoted_size(text), mark = *text == '\xe2' ? 3 : 1;
    if (!size || text[size]) return text;
    text[size - mark] = '\0';
    return text + mark;
}

/* The next line without the blanks around it, or NULL. The caller may change it in place. */
static inline char *text_file_next(struct text_file *file) {
    if (!*file->next) return NULL;
    char *line = file->next;
    file->next += strcspn(line, "\n");
    if (*file->next) *file->next++ = '\0';
    file->line++;
    return text_trim(line);
}

#endif
