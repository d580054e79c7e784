#include "game_faults.h"

#include "buffer.h"
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool game_fault(const struct game *game, struct game_error *error, const char *field,
                const char *format, ...) {
    char fault[GAME_MESSAGE_SIZE], quote[GAME_MAX_WORD_BYTES + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    const char *name = game->name ? game->name : game->title ? game->title : "";
    return game_fail(error, "bad_game", "the game \"%s\" has a bad table: `%s` %s",
                     text_clean(quote, sizeof quote, name, strlen(name)), field, fault);
}

bool game_is_text(const char *text) {
    if (!text) return false;
    size_t length = strlen(text), at = 0;
    char *clean = text_clean(allocate(length + 1), length + 1, text, length);
    while (at < length && (clean[at] == text[at] || strchr("\t\r\n", text[at]))) at++;
    free(clean);
    return at == length;
}

bool game_is_line(const char *text) {
    return game_is_text(text) && !strpbrk(text, "\r\n");
}
