/* Brings rooms into memory, new or stored. Each is ROOM_LOADING until the store has answered, which
 * is reported as ROOM_ARRIVED. */
#ifndef MEADOW_LOADING_H
#define MEADOW_LOADING_H

#include "rooms.h"

struct new_room {
    char name[TEXT_ROOM_SIZE];
    struct terms terms;
    bool is_private, seeking, commons, with_bot;
    enum ai_level level;
    struct person opponent; /* For whom the other seat is kept, if it has a name. */
    bool opponent_is_away;
    uint64_t ticket;
};

/* Stores a room with its creator seated, or loads the one that has its name. NULL if its rules
 * fail. */
struct room *rooms_create(struct core *core, const struct new_room *wanted,
                          const struct session *creator, struct game_error *error);
struct new_fixture {
    char name[TEXT_ROOM_SIZE];
    const char *secret;
    struct terms terms;
    struct fixture fixture;
    struct person players[2];
};

/* Stores a tournament's room with its game begun. No clock runs until both players are there. */
struct room *rooms_create_fixture(struct core *core, const struct new_fixture *wanted);
/* Asks the store for a room that has just been added, or whose party is gathering. */
void rooms_load(struct core *core, struct room *room);
/* Loads a stored room, unless it is in memory or on its way. */
struct room *rooms_fetch(struct core *core, const char *name);
/* Loads the rooms that must be running and that no one holds. */
void rooms_wake(struct core *core);

#endif
