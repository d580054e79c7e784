#include "ids.h"

#include <string.h>

/* Without the letters that are mistaken for digits. */
static const char DIGITS[] = "0123456789abcdefghjkmnpqrstvwxyz";

enum { COUNTER_BITS = 35 };
static const uint64_t COUNTER_MASK = (1ULL << COUNTER_BITS) - 1;
/* Inverses modulo 2^35. Shuffling keeps a mistyped id from naming the next game. It hides nothing.
 */
static const uint64_t SHUFFLE = 0x4f1bbcdcdULL, UNSHUFFLE = 0x5a25e705ULL;

static uint64_t multiply_counter(uint64_t id, uint64_t factor) {
    return (id & ~COUNTER_MASK) | (id * factor & COUNTER_MASK);
}

uint64_t id_first(uint32_t boot) {
    return (uint64_t)boot << COUNTER_BITS | 1;
}

void id_format(uint64_t id, char text[ID_TEXT_SIZE]) {
    for (id = multiply_counter(id, SHUFFLE); id; id >>= 5) *text++ = DIGITS[id & 31];
    *text = '\0';
}

uint64_t id_parse(const uint8_t *text, size_t length) {
    uint64_t id = 0;
    /* The last digit is the highest, so a 0 there would be a second spelling. */
    if (!length || length >= ID_TEXT_SIZE - 1 || text[length - 1] == '0') return 0;
    while (length--) {
        int letter = text[length] >= 'A' ? text[length] | 0x20 : text[length];
        const char *digit = strchr(DIGITS, letter);
        if (!digit || !letter) return 0;
        id = id << 5 | (uint64_t)(digit - DIGITS);
    }
    return multiply_counter(id, UNSHUFFLE);
}

void id_random_text(const struct core_host *host, char *text, size_t length) {
    host->random(host->context, text, length);
    for (size_t i = 0; i < length; i++) text[i] = DIGITS[text[i] & 31];
    text[length] = '\0';
}
