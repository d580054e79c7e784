/* Text built piece by piece and passed by value. What does not fit is cut. */
#ifndef MEADOW_SHORT_TEXT_H
#define MEADOW_SHORT_TEXT_H

#include <stdarg.h>

enum { SHORT_TEXT_SIZE = 1000 };

struct short_text {
    char text[SHORT_TEXT_SIZE];
};

struct short_text text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
struct short_text text_of_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0)));
/* Appends, with `separator` between if there was text already. */
void text_add(struct short_text *text, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
