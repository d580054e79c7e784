#include "spelling.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

enum { MAX_WORD_BYTES = 127 };

static int fold(char c) {
    return c == '-' ? '_' : tolower((unsigned char)c);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t count_edits(const char *typed, const char *word, size_t length) {
    size_t row[MAX_WORD_BYTES + 1];
    assert(length <= MAX_WORD_BYTES);
    for (size_t i = 0; i <= length; i++) row[i] = i;
    for (; *typed; typed++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (fold(*typed) != fold(word[i - 1]));
            diagonal = row[i];
            row[i] = least(replaced, least(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

bool spelling_consider(struct spelling *nearest, const char *typed, const char *word,
                       size_t length) {
    /* It takes at least one edit for each byte of difference in length. */
    size_t typed_length = strlen(typed);
    size_t fewest = typed_length > length ? typed_length - length : length - typed_length;
    if (nearest->word && (fewest >= nearest->distance || fewest > MAX_WORD_BYTES)) return false;
    size_t distance = count_edits(typed, word, length);
    if (!nearest->word || distance < nearest->distance)
        *nearest = (struct spelling){word, length, distance};
    return distance == 0;
}
