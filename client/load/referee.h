/* Holds the true course of one room, which is every move that any client has seen or had
 * acknowledged, and checks each client's sighting against it. No I/O. */
#ifndef MEADOW_LOAD_REFEREE_H
#define MEADOW_LOAD_REFEREE_H

#include "game.h"
#include "meadow.h"
#include "view.h"

enum { REFEREE_SEATS = VIEW_MAX_SEATS };

/* A point in a room's course. Games are numbered as they are first seen. */
struct course_point {
    uint64_t game;
    uint32_t ply;
    bool over;
};

struct sent_move {
    uint64_t game;
    uint32_t ply;
    uint64_t move;
    /* Only in a Lua game, where others' moves can come between. Until some sighting has this player
     * move at that ply or later, the move is awaited. */
    bool scripted, awaited;
    bool maybe_seen; /* A sighting since then did not say who had moved. */
    int player;
};

/* Starts zeroed. A game is kept only while some witness has yet to move past it. */
struct referee {
    struct true_game *oldest, *newest;
    /* Set once this process makes all the room's moves: then each must be one that was sent, and a
     * game may begin only after the last one ended. */
    bool strict;
    struct sent_move sent[REFEREE_SEATS];
    uint64_t moves; /* Those that players made, leaving out rounds that the server played. */
};

/* What one client has seen. */
struct witness {
    struct true_game *game;
    struct course_point seen;
    struct course_point owed; /* The least that its next sighting must show. */
};

/* A room as one client's event shows it. */
struct sighting {
    const char *game_id;
    const meadow_board *board;
    bool over;
    bool snapshot; /* Otherwise only the last move is new. */
    bool scripted;
    uint32_t forfeits; /* A bit for each player whose moves a bot now makes. */
};

void referee_admit(struct referee *referee, struct witness *witness);
void referee_free(struct referee *referee);

/* The witness is about to ask for the room afresh, so it must get all that has been seen so far. */
void referee_expect_all(const struct referee *referee, struct witness *witness);
/* `sender` tells the room's players apart, and is below REFEREE_SEATS. */
void referee_note_sent(struct referee *referee, const struct witness *witness, size_t sender,
                       const char *move);
/* Likewise in a Lua game, where the sender is that `player`. */
void referee_note_sent_as(struct referee *referee, const struct witness *witness, size_t sender,
                          int player, const char *move);
/* These three return NULL, or a static sentence on what is wrong. */
const char *referee_note_acknowledged(struct referee *referee, size_t sender);
const char *referee_note_refused(struct referee *referee, size_t sender);
const char *referee_check(struct referee *referee, struct witness *witness,
                          struct sighting sighting);
bool referee_is_caught_up(const struct referee *referee, const struct witness *witness);

uint64_t referee_hash(const char *text);

#endif
