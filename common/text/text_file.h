/* Reads a text file line by line, however it was saved: UTF-8, or UTF-16 with a byte order mark;
 * LF, CRLF or CR; with or without a last line end. Lines are not checked for being valid UTF-8.
 * Header-only, and valid C and C++, so that the SBoard class needs no library. */
#ifndef MEADOW_TEXT_FILE_H
#define MEADOW_TEXT_FILE_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_FILE_MAX_BYTES = 1 << 20, TEXT_CAUSE_SIZE = 300, TEXT_PROBLEM_SIZE = 1024 };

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

/* Returns the number of bytes written, at most 4. */
static inline size_t text_file_put_utf8(char *out, uint32_t c) {
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    for (size_t i = size - 1; i > 0; i--, c >>= 6) out[i] = (char)(0x80 | (c & 0x3f));
    out[0] = (char)(leads[size] | c);
    return size;
}

/* Converts UTF-16 that starts with its byte order mark. A broken character becomes U+FFFD. */
static inline size_t text_file_from_utf16(const uint8_t *data, size_t size, char *out) {
    size_t high = data[0] == 0xff, used = 0;
    for (size_t at = 2; at + 1 < size; at += 2) {
        uint32_t c = (uint32_t)data[at + high] << 8 | data[at + 1 - high];
        if ((c & 0xfc00) == 0xd800 && at + 3 < size && (data[at + 2 + high] & 0xfc) == 0xdc) {
            at += 2;
            c = 0x10000 + ((c & 0x3ff) << 10 | (data[at + high] & 3U) << 8 | data[at + 1 - high]);
        }
        used += text_file_put_utf8(out + used, (c & ~0x7ffU) == 0xd800 ? 0xfffd : c);
    }
    return size % 2 ? used + text_file_put_utf8(out + used, 0xfffd) : used;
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
static inline bool text_file_from_bytes(struct text_file *file, const void *bytes, size_t size,
                                        struct text_problem *problem) {
    const uint8_t *data = (const uint8_t *)bytes;
    if (size > TEXT_FILE_MAX_BYTES) return text_problem_set(problem, 0, "is larger than 1 MiB");
    file->line = 0;
    file->text = file->next = (char *)calloc(size + 2, 2);
    if (!file->text) return text_problem_set(problem, 0, strerror(ENOMEM));
    if (size >= 2 && (!memcmp(data, "\xff\xfe", 2) || !memcmp(data, "\xfe\xff", 2)))
        size = text_file_from_utf16(data, size, file->text);
    else if (size)
        memcpy(file->text, data, size);
    if (text_file_normalise(file->text, size, problem)) return true;
    text_file_close(file);
    return false;
}

/* Reads the whole file, which may be a pipe. After success, call text_file_close. */
static inline bool text_file_open(struct text_file *file, const char *path,
                                  struct text_problem *problem) {
    FILE *stream = fopen(path, "rb");
    if (!stream) return text_problem_set(problem, 0, strerror(errno));
    void *bytes = malloc(TEXT_FILE_MAX_BYTES + 1);
    size_t size = bytes ? fread(bytes, 1, TEXT_FILE_MAX_BYTES + 1, stream) : 0;
    bool good = bytes && !ferror(stream) ? text_file_from_bytes(file, bytes, size, problem)
                                         : text_problem_set(problem, 0, strerror(errno));
    free(bytes);
    fclose(stream);
    return good;
}

/* The size of the blank that `text` starts with, or 0. Pasted text brings no-break spaces, and
 * joined files bring byte order marks. */
static inline size_t text_blank_size(const char *text) {
    if (*text == ' ' || *text == '\t' || *text == '\f' || *text == '\v') return 1;
    if (!strncmp(text, "\xc2\xa0", 2)) return 2;
    return strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
}

/* The size of the run of blanks that `text` starts with. */
static inline size_t text_blank_span(const char *text) {
    size_t span = 0;
    for (size_t size; (size = text_blank_size(text + span)) != 0;) span += size;
    return span;
}

/* The next line without the blanks around it, or NULL. The caller may change it in place. */
static inline char *text_file_next(struct text_file *file) {
    if (!*file->next) return NULL;
    char *line = file->next + text_blank_span(file->next), *at = line, *end = line;
    while (*at && *at != '\n') {
        size_t blank = text_blank_size(at);
        at += blank ? blank : 1;
        if (!blank) end = at;
    }
    file->next = *at ? at + 1 : at;
    file->line++;
    *end = '\0';
    return line;
}

#endif
