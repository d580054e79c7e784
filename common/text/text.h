/* Validates and cleans what users type. Takes any bytes, NULs included. */
#ifndef MEADOW_TEXT_H
#define MEADOW_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Sizes of buffers, each with its NUL. */
enum {
    TEXT_NAME_SIZE = 21,
    TEXT_ROOM_SIZE = 41,
    TEXT_CHAT_SIZE = 501,
};

/* Each returns NULL for good text, or else a static sentence that says what is allowed. */

/* 2-20 ASCII letters, digits, '-' or '_'. */
const char *text_check_name(const char *text, size_t length);
/* 1-40 of the same characters. */
const char *text_check_room(const char *text, size_t length);
/* 1-500 bytes of UTF-8, not all blank, that text_clean would leave unchanged. */
const char *text_check_chat(const char *text, size_t length);

/* Case is ASCII's here, whatever the locale: in Turkish, the C library does not pair I with i. */
static inline char text_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}
void text_lower_all(char *text);
/* Whether `text` is exactly `word`, but for case. */
bool text_matches(const char *word, const void *text, size_t length);

/* Takes decimal digits and nothing else. False for a number above `max`. */
bool text_parse_number(const char *text, uint32_t max, uint32_t *number);

/* The form that a valid name shares with every name that differs only in case or looks alike. */
void text_name_skeleton(const char *name, char skeleton[TEXT_NAME_SIZE]);

/* Copies `text` as one line that is safe for a terminal or log: invalid UTF-8, control characters,
 * line separators and direction-changing characters become '?', and a tab becomes a space. Cuts
 * between characters to fit `size`, always ends with a NUL, and returns `out`. */
char *text_clean(char *out, size_t size, const char *text, size_t length);

/* As text_problem_format in text_file.h, and then cleaned. `out` takes TEXT_PROBLEM_SIZE bytes. */
struct text_problem;
void text_describe_problem(const struct text_problem *problem, const char *path, char *out);

#endif
