/* The ranks that a game ends with, when some players went before its end. */
#ifndef MEADOW_RANKS_H
#define MEADOW_RANKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bit N of the mask is for `ranks[N]`. All who forfeited share the last rank and the others keep
 * their order, with each rank 1 + the number ranked better. An empty mask changes nothing, since
 * rules may say that everyone lost. For a game that the rules did not end, give every rank as 1. */
void ranks_after_forfeits(uint8_t ranks[], size_t players, uint32_t forfeit_mask);

/* 1 + the index of the one player ranked first, or 0. */
uint32_t ranks_winner(const uint8_t ranks[], size_t players);

/* Whether a game that ends for this reason, and has no winner, is no draw either. */
bool reason_ranks_no_one(const char *reason);

#endif
