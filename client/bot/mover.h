/* Makes a bot's moves, by a level or by a program. The room's own clock is the only limit on time.
 */
#ifndef MEADOW_MOVER_H
#define MEADOW_MOVER_H

#include "cli.h"

struct mover {
    const struct cli *cli;
    meadow_client *client;
    const char *level, *command; /* A command takes the place of the level. */
    uint32_t memory_mib;
    uint64_t random;
    uint32_t request; /* Its latest move or forfeit. */

    const meadow_room *room; /* Of the game in play, or NULL. */
    char game_id[64];
    struct program *program;
    bool is_due, is_asked, has_forfeited;
};

/* Takes each event first. A program lasts for one game. */
void mover_take_event(struct mover *mover, const meadow_event *event);
/* Tries again after a refusal that may pass. */
void mover_retry(struct mover *mover);
/* As meadow_wait, but it also runs the program. Exits if it can start no process. */
const meadow_event *mover_wait(struct mover *mover, int timeout_ms);
void mover_close(struct mover *mover);

#endif
