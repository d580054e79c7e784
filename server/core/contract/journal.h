/* The stored form of a live move: the fields below in order, little-endian, with no padding. */
#ifndef MEADOW_JOURNAL_H
#define MEADOW_JOURNAL_H

#include "buffer.h"

enum { JOURNAL_ENTRY_BYTES = 30 };

struct journal_entry {
    uint64_t room_id, game_id;
    uint16_t ply;          /* After the move. */
    uint16_t move;         /* As in StoredRoom. */
    uint8_t mover;         /* 1 + the player, or 0 for a tick. */
    uint8_t turn;          /* The seat to move next. */
    uint32_t clocks_ms[2]; /* Of the mover's pair of players: 0 and 1, or 2 and 3, and so on. */
};

void journal_append(struct buffer *journal, const struct journal_entry *entry);
struct journal_entry journal_read(const uint8_t *bytes);

#endif
