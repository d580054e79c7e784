#include "journal.h"

static void put(uint8_t **at, uint64_t value, unsigned size) {
    for (unsigned i = 0; i < size; i++) *(*at)++ = (uint8_t)(value >> (8 * i));
}

static uint64_t get(const uint8_t **at, unsigned size) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) value |= (uint64_t)(*(*at)++) << (8 * i);
    return value;
}

void journal_append(struct buffer *journal, const struct journal_entry *entry) {
    uint8_t *at = buffer_extend(journal, JOURNAL_ENTRY_BYTES);
    put(&at, entry->room_id, 8);
    put(&at, entry->game_id, 8);
    put(&at, entry->ply, 2);
    put(&at, entry->move, 2);
    put(&at, entry->mover, 1);
    put(&at, entry->turn, 1);
    put(&at, entry->clocks_ms[0], 4);
    put(&at, entry->clocks_ms[1], 4);
}

struct journal_entry journal_read(const uint8_t *bytes) {
    struct journal_entry entry;
    entry.room_id = get(&bytes, 8);
    entry.game_id = get(&bytes, 8);
    entry.ply = (uint16_t)get(&bytes, 2);
    entry.move = (uint16_t)get(&bytes, 2);
    entry.mover = (uint8_t)get(&bytes, 1);
    entry.turn = (uint8_t)get(&bytes, 1);
    entry.clocks_ms[0] = (uint32_t)get(&bytes, 4);
    entry.clocks_ms[1] = (uint32_t)get(&bytes, 4);
    return entry;
}
