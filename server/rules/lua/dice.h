/* A game's rolls, which anyone who has its seed can work out again. docs/adding-a-game.md has the
 * method. It is part of every stored game, so it must never change. */
#ifndef MEADOW_DICE_H
#define MEADOW_DICE_H

#include <stdint.h>

enum { DICE_SEED_BYTES = 32, DICE_HASH_BYTES = 32, DICE_BLOCK_BYTES = 64 };

/* The rolls of one ply. Set the first two fields, and zero the rest. */
struct dice {
    const uint8_t *seed;
    uint32_t ply;
    uint32_t words_used;
    uint8_t block[DICE_BLOCK_BYTES];
};

/* From 1 to `sides`, each equally likely. */
uint64_t dice_roll(struct dice *dice, uint64_t sides);
/* What is shown at the start of a game, to prove later that the seed did not change. */
void dice_hash_seed(const uint8_t seed[DICE_SEED_BYTES], uint8_t hash[DICE_HASH_BYTES]);
/* The seed of a room on a server with rooms.dice_key. Only its name up to the first dash counts. */
void dice_seed_by_key(const char *key, const char *room, uint8_t seed[DICE_SEED_BYTES]);

#endif
