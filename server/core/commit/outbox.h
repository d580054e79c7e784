/* Holds everything that the core wants to send, in order, until its batch is committed. Sessions,
 * members and rooms are freed through it too, so they outlive every entry that points to them. */
#ifndef MEADOW_OUTBOX_H
#define MEADOW_OUTBOX_H

#include "core.h"

struct member;
struct room;

/* `kind` says which field of Event the message is. `room` is the one that it depends on, or NULL.
 */
void outbox_tell(struct core *core, struct session *session, struct room *room,
                 Meadow__Event__KindCase kind, const void *message);
void outbox_publish(struct core *core, struct room *room, Meadow__Event__KindCase kind,
                    const void *message);
void outbox_publish_to_spectators(struct core *core, struct room *room,
                                  Meadow__Event__KindCase kind, const void *message);
/* What the session is told next depends on this room as well. */
void outbox_depend(struct core *core, struct session *session, struct room *room);
void outbox_subscribe(struct core *core, struct member *member);
/* Waits its turn so that the Reply cannot overtake earlier ones. */
void outbox_forward(struct core *core, struct session *session, uint32_t node,
                    struct bytes request);
void outbox_hang_up(struct core *core, struct session *session);
void outbox_free_member(struct core *core, struct member *member);
void outbox_free_session(struct core *core, struct session *session);
void outbox_free_room(struct core *core, struct room *room);

/* Goes round the outbox, for news that depends on nothing stored. NULL is every session. */
void outbox_tell_now(struct core *core, struct session *only, const Meadow__Notice *notice);

/* Sends and empties an outbox. */
void outbox_release(struct core *core, struct buffer *outbox);
/* Marks the rooms in it that `batch` refuses. Their messages are dropped at release, and whoever
 * would have had one is hung up on, to come back and find what was really committed. */
void outbox_void_refused(struct buffer *outbox, const struct batch *batch);

#endif
