#include "guest.h"

#include "neighbours.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum {
    GUESTS_PER_PASS = 8,
    /* Past this the core skips the guest, and sends a State once it has caught up. */
    MAX_INBOX_BYTES = 64 * 1024,
    HELLO_ID = 1,
    REQUEST_ID = 2,
};

struct guest {
    struct guests *guests;
    struct session *session; /* NULL once closed. */
    guest_listener *listener;
    void *owner;
    struct buffer inbox; /* Envelopes, each after its size. */
    bool ready, dispatching, dismissed;
    struct guest *prev, *next;
};

static void make_ready(struct guest *guest) {
    if (!guest->ready) DL_APPEND(guest->guests->ready, guest);
    guest->ready = true;
}

static bool keep_envelope(void *link, const uint8_t *envelope, size_t size) {
    struct guest *guest = link;
    buffer_append(&guest->inbox, &size, sizeof size);
    buffer_append(&guest->inbox, envelope, size);
    make_ready(guest);
    return guest->inbox.size < MAX_INBOX_BYTES;
}

static void note_dismissal(void *link) {
    struct guest *guest = link;
    guest->dismissed = true;
    make_ready(guest);
}

static void send_request(struct guest *guest, uint32_t id, Meadow__Request__KindCase kind,
                         void *body) {
    Meadow__Request request = MEADOW__REQUEST__INIT;
    request.id = id;
    request.kind_case = kind;
    request.hello = body; /* Every member of the union is a pointer to a message. */
    uint8_t *bytes = allocate(meadow__request__get_packed_size(&request));
    core_receive(engine_core(guest->guests->engine), guest->session, bytes,
                 meadow__request__pack(&request, bytes));
    free(bytes);
}

struct guest *guest_open(struct guests *guests, guest_listener *listener, void *owner) {
    static const struct transport link = {.send = keep_envelope, .close = note_dismissal};
    /* From the prefix that is reserved for discarding, so that no ban of a real host takes it in.
     */
    static const struct peer nowhere = {.address = {0x01}, .trusted = true};
    struct guest *guest = allocate(sizeof *guest);
    *guest = (struct guest){.guests = guests, .listener = listener, .owner = owner};
    guest->session = core_connect(engine_core(guests->engine), &link, guest, &nowhere);
    Meadow__Hello hello = MEADOW__HELLO__INIT;
    hello.version = CORE_PROTOCOL_VERSION;
    send_request(guest, HELLO_ID, MEADOW__REQUEST__KIND_HELLO, &hello);
    return guest;
}

void guest_hand_over(struct guest *guest, guest_listener *listener, void *owner) {
    guest->listener = listener;
    guest->owner = owner;
}

void guest_ask(struct guest *guest, Meadow__Request__KindCase kind, void *body) {
    send_request(guest, REQUEST_ID, kind, body);
}

void guest_set_crowd(struct guest *guest, size_t crowd) {
    core_set_spectators(engine_core(guest->guests->engine), guest->session, (uint32_t)crowd);
}

void guest_close(struct guest *guest) {
    struct guests *guests = guest->guests;
    core_disconnect(engine_core(guests->engine), guest->session);
    guest->session = NULL;
    if (guest->ready) DL_DELETE(guests->ready, guest);
    buffer_free(&guest->inbox);
    if (!guest->dispatching) free(guest);
}

static bool is_welcome(const Meadow__Event *event) {
    return event->kind_case == MEADOW__EVENT__KIND_REPLY &&
           event->reply->kind_case == MEADOW__REPLY__KIND_WELCOME;
}

static void pass_on(struct guest *guest, const uint8_t *bytes, size_t size) {
    struct arena *arena = &guest->guests->arena;
    const Meadow__Envelope *envelope =
        arena_decode(arena, &meadow__envelope__descriptor, bytes, size);
    if (!envelope) guest->dismissed = true;
    for (size_t i = 0; envelope && i < envelope->n_events && guest->session; i++)
        if (!is_welcome(envelope->events[i])) guest->listener(guest->owner, envelope->events[i]);
    arena_reset(arena);
}

static void dispatch(struct guest *guest) {
    struct buffer inbox = guest->inbox;
    guest->inbox = (struct buffer){0};
    guest->dispatching = true;
    for (size_t at = 0, size; at < inbox.size; at += sizeof size + size) {
        memcpy(&size, inbox.data + at, sizeof size);
        pass_on(guest, inbox.data + at + sizeof size, size);
    }
    if (guest->session && guest->dismissed) guest->listener(guest->owner, NULL);
    if (guest->session && inbox.size >= MAX_INBOX_BYTES)
        core_drained(engine_core(guest->guests->engine), guest->session);
    buffer_free(&inbox);
    guest->dispatching = false;
    if (!guest->session) free(guest);
}

bool guests_dispatch(struct guests *guests) {
    int served = 0;
    for (; guests->ready && served < GUESTS_PER_PASS; served++) {
        struct guest *guest = guests->ready;
        DL_DELETE(guests->ready, guest);
        guest->ready = false;
        dispatch(guest);
    }
    return served > 0;
}

void guests_free(struct guests *guests) {
    arena_free(&guests->arena);
}
