#include "short_text.h"

#include <stdio.h>

struct short_text text_of_list(const char *format, va_list arguments) {
    struct short_text text;
    vsnprintf(text.text, sizeof text.text, format, arguments);
    return text;
}

struct short_text text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct short_text text = text_of_list(format, arguments);
    va_end(arguments);
    return text;
}

void text_add(struct short_text *text, const char *separator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct short_text more = text_of_list(format, arguments);
    va_end(arguments);
    *text = text_of("%s%s%s", text->text, text->text[0] ? separator : "", more.text);
}
