/* The ledger's own playing of a Lua game, from nothing but its stored rules, seed and moves. It
 * remembers what each seat may know at each ply. */
#ifndef MEADOW_SHADOW_H
#define MEADOW_SHADOW_H

#include "arena.h"
#include "live_match.h"
#include "stored.pb-c.h"

enum { SHADOW_MAX_PLIES = 32 };

/* Starts zeroed. */
struct shadows {
    struct script_engine *engine;
    struct match_news news;
    struct buffer rules; /* Of pointers: every text that has been stored. */
};

struct shadow {
    struct live_match live;
    struct shadow_position {
        uint32_t acting;
        uint64_t views[1 + SCRIPT_MAX_PLAYERS], moves[SCRIPT_MAX_PLAYERS]; /* Digests. */
        /* The move that answered it, and the first ply that its request could name. */
        const char *move;
        uint32_t able_since;
        int mover;
    } positions[SHADOW_MAX_PLIES + 1];
};

void shadows_note_rules(struct shadows *shadows, struct bytes source);
void shadows_free(struct shadows *shadows);

/* Both are in the arena, but for `live`. */
struct shadow *shadow_start(struct shadows *shadows, const Meadow__StoredRoom *stored,
                            struct arena *arena);
void shadow_play(struct shadows *shadows, struct shadow *shadow, int seat, size_t move,
                 struct arena *arena);
/* Whether a checkpoint of the same ply has the same rules, dice and state. */
bool shadow_agrees(const struct shadow *shadow, const Meadow__StoredRoom *stored);

uint64_t shadow_digest(const void *bytes, size_t size);
uint64_t shadow_digest_moves(char *const *moves, size_t count);

#endif
