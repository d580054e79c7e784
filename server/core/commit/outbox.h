/* Holds everything that the core wants to send, in order, until its batch is committed. Sessions,
 * members and rooms are freed through it too, so they outlive every entry that points to them. */
#ifndef MEADOW_OUTBOX_H
#define MEADOW_OUTBOX_H

#include "commit.h"

enum outbox_action {
    /* For a session. */
    OUTBOX_TELL,
    OUTBOX_FORWARD, /* Waits its turn, so that the Reply cannot overtake earlier ones. */
    OUTBOX_LOOK_UP, /* Waits its turn, so that it sees what earlier requests did. */
    OUTBOX_WELCOMED,
    OUTBOX_HAND_OVER, /* Its bytes are a struct handover. */
    OUTBOX_DEPEND,    /* Its bytes are an id. Becomes OUTBOX_CUT_OFF if a commit refuses that. */
    OUTBOX_CUT_OFF,
    OUTBOX_HANG_UP,
    OUTBOX_FREE_SESSION,
    /* For a member. */
    OUTBOX_SUBSCRIBE,
    OUTBOX_FREE_MEMBER,
    /* For the room. */
    OUTBOX_PUBLISH,
    OUTBOX_PUBLISH_TO_SPECTATORS,
    OUTBOX_SUMMON, /* A player's name comes before the Envelope. */
    OUTBOX_FREE_ROOM,
};

struct outbox_entry {
    enum outbox_action action;
    uint32_t size;
    struct room *room; /* The one that it depends on, or NULL. */
    void *target;
    uint8_t bytes[]; /* An Envelope, or a Request to forward. */
};

/* The caller fills in the entry's `size` bytes. */
struct outbox_entry *outbox_add(struct core *core, enum outbox_action action, struct room *room,
                                void *target, size_t size);
/* `kind` says which field of Event the message is. */
void outbox_add_event(struct core *core, enum outbox_action action, struct room *room, void *target,
                      Meadow__Event__KindCase kind, const void *message);
/* Takes the entry at `*at`, which starts at 0. NULL after the last. */
struct outbox_entry *outbox_next(const struct buffer *outbox, size_t *at);

#endif
