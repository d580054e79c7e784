/* What one reader may know of a game in play: the only code that fills in the parts of a message
 * that differ between readers, or that may be secret. A NULL `reader` is a spectator. */
#ifndef MEADOW_SIGHTS_H
#define MEADOW_SIGHTS_H

#include "room.h"

struct sight {
    const struct seat *turn; /* The reader if they may move, else the first who may. Or NULL. */
    uint32_t turn_number;    /* As in State. */
    size_t legal_count, acting_count, log_count;
    char **legal;
    uint32_t *acting;
    Meadow__LogLine **log;
    ProtobufCBinaryData view;
};

/* Fills in only the turn. */
struct sight sight_of_turn(const struct room *room, const struct seat *reader);
void sight_add_legal(struct sight *sight, const struct room *room, const struct seat *reader,
                     struct arena *arena);
void sight_add_acting(struct sight *sight, const struct room *room, struct arena *arena);
/* With the log from `first_ply` on. */
void sight_add_view(struct sight *sight, const struct room *room, const struct seat *reader,
                    uint32_t first_ply, struct arena *arena);
char *sight_board(const struct room *room, const struct seat *reader, struct arena *arena);
char *sight_move(const struct room *room, const struct seat *reader, size_t ply,
                 struct arena *arena);
/* Whether the last move's Moved is the same for every reader. */
bool sight_of_move_is_shared(const struct room *room, struct arena *arena);

#endif
