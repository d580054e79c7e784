#include "dice.h"

#include <endian.h>
#include <sodium.h>
#include <string.h>

enum { WORDS_PER_BLOCK = DICE_BLOCK_BYTES / sizeof(uint64_t) };

static uint64_t next_word(struct dice *dice) {
    size_t place = dice->words_used % WORDS_PER_BLOCK;
    if (place == 0) {
        uint32_t message[] = {htole32(dice->ply), htole32(dice->words_used / WORDS_PER_BLOCK)};
        crypto_generichash_blake2b(dice->block, sizeof dice->block, (const uint8_t *)message,
                                   sizeof message, dice->seed, DICE_SEED_BYTES);
    }
    dice->words_used++;
    uint64_t word;
    memcpy(&word, dice->block + place * sizeof word, sizeof word);
    return le64toh(word);
}

uint64_t dice_roll(struct dice *dice, uint64_t sides) {
    /* The lowest 2^64 mod `sides` words would favour the low faces. */
    uint64_t unfair = -sides % sides, word;
    do word = next_word(dice);
    while (word < unfair);
    return 1 + word % sides;
}

void dice_hash_seed(const uint8_t seed[DICE_SEED_BYTES], uint8_t hash[DICE_HASH_BYTES]) {
    crypto_hash_sha256(hash, seed, DICE_SEED_BYTES);
}

void dice_seed_by_key(const char *key, const char *room, uint8_t seed[DICE_SEED_BYTES]) {
    crypto_generichash_state hash;
    crypto_generichash_init(&hash, NULL, 0, DICE_SEED_BYTES);
    crypto_generichash_update(&hash, (const uint8_t *)key, strlen(key));
    crypto_generichash_update(&hash, (const uint8_t *)room, strcspn(room, "-"));
    crypto_generichash_final(&hash, seed, DICE_SEED_BYTES);
}
