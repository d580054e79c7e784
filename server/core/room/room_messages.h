/* A room as the protocol describes it. All but the record point into the room. A NULL
 * `reader` is a spectator. */
#ifndef MEADOW_ROOM_MESSAGES_H
#define MEADOW_ROOM_MESSAGES_H

#include "room.h"

Meadow__State *describe_state(const struct core *core, const struct room *room,
                              const struct seat *reader, struct arena *arena);
Meadow__Moved *describe_last_move(const struct core *core, const struct room *room,
                                  const struct seat *reader, struct arena *arena);
enum summary_detail { SUMMARY_BARE, SUMMARY_WITH_STATE, SUMMARY_WITH_VIEW };
/* Only `turn` depends on the reader. */
Meadow__RoomSummary *describe_summary(const struct core *core, const struct room *room,
                                      const struct seat *reader, enum summary_detail detail,
                                      struct arena *arena);
Meadow__Challenge *describe_challenge(const struct room *room, struct arena *arena);
Meadow__GameRecord *describe_record(const struct core *core, const struct room *room,
                                    struct arena *arena);
/* NULL if untimed. */
Meadow__Clock *describe_clock(const struct terms *terms, struct arena *arena);
/* NULL until the game is over. */
Meadow__Result *describe_result(const struct room *room, struct arena *arena);

#endif
