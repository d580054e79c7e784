/* A subscription is a session that needs no Hello and has no limits, so it finds rooms, waits for
 * commits and crosses nodes as any other does. */
#include "subscriptions.h"

#include "neighbours.h"
#include "session.h"

#include <stdlib.h>
#include <utlist.h>

struct subscription {
    struct core *core;
    struct session *session;
    core_listener *listener; /* NULL once it has ended. */
    void *context;
    struct subscription *next_ended;
};

static void hand_over(struct subscription *subscription, const Meadow__Event *event) {
    if (!subscription->listener || (subscription->listener(subscription->context, event) && event))
        return;
    subscription->listener = NULL;
    LL_PREPEND2(subscription->core->ended_subscriptions, subscription, next_ended);
}

static bool take_events(void *subscription, const uint8_t *events, size_t size) {
    Meadow__Envelope *envelope = meadow__envelope__unpack(NULL, size, events);
    if (!envelope) hand_over(subscription, NULL);
    for (size_t i = 0; envelope && i < envelope->n_events; i++)
        hand_over(subscription, envelope->events[i]);
    meadow__envelope__free_unpacked(envelope, NULL);
    return true;
}

static void take_end(void *subscription) {
    hand_over(subscription, NULL);
}

struct subscription *core_look_up(struct core *core, const Meadow__Request *request,
                                  core_listener *listener, void *context) {
    static const struct transport transport = {take_events, take_end};
    /* From the prefix that is reserved for discarding, so that no ban of a host takes it in. */
    static const struct peer nowhere = {.address = {0x01}, .trusted = true};
    struct subscription *subscription = allocate(sizeof *subscription);
    *subscription = (struct subscription){
        core, session_open(core, SESSION_SUBSCRIPTION, &transport, subscription, &nowhere),
        listener, context, NULL};

    /* A request that waits, or goes to another node, is kept encoded. */
    uint8_t *encoded = allocate(meadow__request__get_packed_size(request));
    core_receive(core, subscription->session, encoded, meadow__request__pack(request, encoded));
    free(encoded);
    return subscription;
}

struct subscription *core_subscribe(struct core *core, const char *room, const char *secret,
                                    core_listener *listener, void *context) {
    Meadow__Watch watch = MEADOW__WATCH__INIT;
    watch.room = (ProtobufCBinaryData){strlen(room), (uint8_t *)room};
    watch.secret = (ProtobufCBinaryData){strlen(secret), (uint8_t *)secret};
    Meadow__Request request = MEADOW__REQUEST__INIT;
    request.kind_case = MEADOW__REQUEST__KIND_WATCH;
    request.watch = &watch;
    return core_look_up(core, &request, listener, context);
}

void core_count_spectators(struct subscription *subscription, uint32_t spectators) {
    core_set_spectators(subscription->core, subscription->session, spectators);
}

void core_unsubscribe(struct subscription *subscription) {
    core_disconnect(subscription->core, subscription->session);
    free(subscription);
}

void subscriptions_free_ended(struct core *core) {
    for (struct subscription *ended; (ended = core->ended_subscriptions);) {
        core->ended_subscriptions = ended->next_ended;
        core_unsubscribe(ended);
    }
}
