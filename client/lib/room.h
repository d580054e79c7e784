/* A room that the client is in: its mirror, and what the program has been told about it. */
#ifndef MEADOW_LIB_ROOM_H
#define MEADOW_LIB_ROOM_H

#include "board.h"
#include "invite.h"

#include <jansson.h>

enum room_need {
    ROOM_NEEDS_NOTHING,
    ROOM_NEEDS_STATE, /* It missed an event. */
    ROOM_NEEDS_ENTRY, /* The connection is new, and the server does not yet know that we are here.
                       */
};

/* How far a game had got when the program last saw it. Zeroed for none. */
struct seen_game {
    char game_id[MIRROR_WORD_SIZE];
    uint32_t ply, digest; /* Of its moves. */
    bool over;
};

struct meadow_room {
    struct meadow_room *next;
    char name[TEXT_ROOM_SIZE], secret[SECRET_SIZE], tournament[TEXT_ROOM_SIZE];
    char *invite, *link;
    char *seed_hash, *seed; /* In hex, or NULL. */
    bool seated;
    int my_seat;
    enum room_need need;
    uint32_t repair_id;       /* The library's own request that meets the need, once it is sent. */
    bool shown;               /* It has had a State, and so is known to the program. */
    bool behind;              /* A move has been made that it does not show. */
    bool returning;           /* It has had no State since the connection broke. */
    struct seen_game doubted; /* An earlier game, whose record is to be looked up. */
    uint32_t doubt_id;        /* That request, once it is sent. */
    char *loss;               /* What the server has lost, until the program is told. */
    bool turn_told, result_told;
    uint32_t legal_digest; /* In a Lua game, of the moves that were last open to the program. */
    int64_t updated_ms;
    meadow_board board;
    struct mirror mirror;
};

/* Until its first State, a room is empty but can be read. */
meadow_room *lib_room_new(const char *name);
void lib_room_free(meadow_room *room);

/* `me` is the client's name. */
enum mirror_outcome room_take_state(meadow_room *room, const Meadow__State *state, const char *me,
                                    struct game_error *error);
enum mirror_outcome room_take_move(meadow_room *room, const Meadow__Moved *moved,
                                   struct game_error *error);

/* The `state` line of `meadow --json` in two parts. A Lua game's has only the first. */
json_t *room_json_without_grid(const meadow_room *room);
json_t *room_grid_json(const meadow_room *room);
/* Its `your_turn` line. */
json_t *room_your_turn_json(const meadow_room *room);

#endif
