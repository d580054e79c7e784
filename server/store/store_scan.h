/* Reads every finished game, room and tournament, as of one moment. A room's tail includes its
 * moves that are still in the journal. */
#ifndef MEADOW_STORE_SCAN_H
#define MEADOW_STORE_SCAN_H

#include "store.h"

/* What each call gets is valid only during it. */
struct store_visitor {
    void (*count)(void *context, uint64_t games_and_rooms);
    void (*script)(void *context, struct bytes hash, struct bytes source); /* Before any game. */
    void (*game)(void *context, uint64_t id, struct bytes record);
    void (*room)(void *context, const struct room_row *row);
    void (*tournament)(void *context, const struct op_tournament *tournament);
    /* Each pairing that its game decided. The record is empty if the archive lacks it. */
    void (*pairing)(void *context, const char *tournament, size_t index, Meadow__Outcome outcome,
                    struct bytes record);
    void *context;
};

/* On failure see store_problem. */
bool store_scan(struct store *store, struct store_visitor visitor);

#endif
