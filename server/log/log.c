#include "log.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINE_BYTES = 1024 };

void log_line(enum log_level level, const char *format, ...) {
    static const char *const names[] = {"debug", "info", "warning", "error"};
    if (level < LOG_LEVEL_INFO) return;
    char raw[MAX_LINE_BYTES], clean[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    fprintf(stderr, "meadowd: %s: %s\n", names[level],
            text_clean(clean, sizeof clean, raw, strlen(raw)));
}
