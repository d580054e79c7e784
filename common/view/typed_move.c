#include "typed_move.h"

#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

enum { END = -1, NOT_UTF8 = -2 };

/* Yields a text's characters in one case, with no blanks at its ends. */
struct reader {
    const char *at, *end;
    bool keeps_gaps; /* Each run of blanks between words is then one space, and otherwise none. */
    bool started;
};

static utf8proc_int32_t next_character(struct reader *reader) {
    for (bool gap = false; reader->at < reader->end; gap = true) {
        utf8proc_int32_t c;
        utf8proc_ssize_t size =
            utf8proc_iterate((const utf8proc_uint8_t *)reader->at, reader->end - reader->at, &c);
        if (size <= 0) return NOT_UTF8;
        bool blank = c == '\t' || utf8proc_category(c) == UTF8PROC_CATEGORY_ZS;
        if (!blank && gap && reader->started && reader->keeps_gaps) return ' ';
        reader->at += size;
        if (blank) continue;
        reader->started = true;
        /* By way of capitals, because Greek has two small forms of one. */
        return utf8proc_tolower(utf8proc_toupper(c));
    }
    return END;
}

static bool fits(const char *move, struct reader typed) {
    struct reader listed = {move, move + strlen(move), .keeps_gaps = typed.keeps_gaps};
    for (;;) {
        utf8proc_int32_t c = next_character(&typed);
        if (c == NOT_UTF8 || c != next_character(&listed)) return false;
        if (c == END) return true;
    }
}

static enum typed_move find_loosely(char *const *legal, size_t legal_count, struct reader typed,
                                    size_t *index) {
    enum typed_move outcome = TYPED_MOVE_UNKNOWN;
    for (size_t i = 0; i < legal_count; i++) {
        if (!fits(legal[i], typed)) continue;
        if (outcome == TYPED_MOVE_FOUND) return TYPED_MOVE_AMBIGUOUS;
        outcome = TYPED_MOVE_FOUND;
        *index = i;
    }
    return outcome;
}

enum typed_move typed_move_find(char *const *legal, size_t legal_count, const char *typed,
                                size_t length, size_t *index) {
    if (length == 0 || length > TYPED_MOVE_MAX_BYTES) return TYPED_MOVE_UNKNOWN;
    for (*index = 0; *index < legal_count; ++*index) {
        const char *move = legal[*index];
        if (*move == *typed && strlen(move) == length && memcmp(move, typed, length) == 0)
            return TYPED_MOVE_FOUND;
    }
    struct reader reader = {typed, typed + length, .keeps_gaps = true};
    enum typed_move outcome = find_loosely(legal, legal_count, reader, index);
    reader.keeps_gaps = false;
    return outcome == TYPED_MOVE_UNKNOWN ? find_loosely(legal, legal_count, reader, index)
                                         : outcome;
}
