/* Guest sessions of the core, inside this process. What the core sends is kept until
 * guests_dispatch, so that those who listen are free to call the core. */
#ifndef MEADOW_HTTP_GUEST_H
#define MEADOW_HTTP_GUEST_H

#include "engine.h"

struct guest;

/* Starts zeroed but for `engine`. */
struct guests {
    struct engine *engine;
    struct guest *ready;
    struct arena arena;
};

/* `event` is NULL once the core has ended the session, and the listener must then close it. */
typedef void guest_listener(void *owner, const Meadow__Event *event);

/* Returns NULL if the core refuses the session. */
struct guest *guest_open(struct guests *guests, guest_listener *listener, void *owner);
/* The next event goes to the new listener, even if it came in the same Envelope as the last. */
void guest_hand_over(struct guest *guest, guest_listener *listener, void *owner);
/* `body` is the message that goes with `kind`. */
void guest_ask(struct guest *guest, Meadow__Request__KindCase kind, void *body);
void guest_set_crowd(struct guest *guest, size_t crowd);
/* May be called by the guest's own listener, which then hears no more. */
void guest_close(struct guest *guest);

/* Passes on the events of a few guests. Returns whether it did anything. */
bool guests_dispatch(struct guests *guests);
void guests_free(struct guests *guests);

#endif
