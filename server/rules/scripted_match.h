/* All that a position holds of a Lua game. It has no interpreter, and answers every question from
 * what its last step left here. */
#ifndef MEADOW_SCRIPTED_MATCH_H
#define MEADOW_SCRIPTED_MATCH_H

#include "editions.h"
#include "rules.h"

struct scripted {
    struct edition *edition;
    struct live_match live;
    bool dealt;
    struct buffer move_texts; /* Each with a NUL. */
    uint32_t *move_starts;    /* In those, by ply. */
    struct buffer log;        /* See game_log.h. */
    /* Spectators' first, then in a hidden game each seat's. */
    struct buffer views[1 + SCRIPT_MAX_PLAYERS];
    int32_t scores[SCRIPT_MAX_PLAYERS];
};

/* These are as in rules_kind.h. */
bool scripted_start(struct position *position, const struct rules *rules, const uint8_t *seed,
                    bool replaying, struct game_error *error);
bool scripted_play(struct position *position, int player, game_move move, bool replaying,
                   struct game_error *error);
bool scripted_draw(struct position *position);
void scripted_store(const struct position *position, Meadow__StoredRoom *stored,
                    struct arena *arena);
bool scripted_load(struct position *position, const struct rules *rules,
                   const Meadow__StoredRoom *stored);
void scripted_free(struct position *position);

#endif
