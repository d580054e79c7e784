/* A room that is watched from here gets a stream of its own, fed by its owner's broadcasts, so
 * local spectators are served and skipped just as they would be by the room itself. */
#include "nodes.h"

#include <stdlib.h>

struct relay {
    uint64_t room_id;
    struct stream stream;
    UT_hash_handle hh;
};

static struct fanout *fanout_of(const struct node *node) {
    return core_fanout(node->cluster->core);
}

static struct relay *find_relay(const struct node *node, uint64_t room_id) {
    struct relay *relay;
    HASH_FIND(hh, node->relays, &room_id, sizeof room_id, relay);
    return relay;
}

struct place **place_find(struct place **places, uint64_t room_id, bool spectator) {
    while (*places && ((*places)->room_id != room_id || ((*places)->relay != NULL) != spectator))
        places = &(*places)->next;
    return places;
}

void place_enter(struct node *node, struct place **places, struct session *session,
                 const Meadow__Item *follow) {
    struct place **slot = place_find(places, follow->room_id, follow->flag);
    if (!*slot) *slot = allocate(sizeof **slot);
    struct place *place = *slot;
    place->room_id = follow->room_id;
    text_clean(place->name, sizeof place->name, follow->name, strlen(follow->name));
    if (!follow->flag) return;
    if (!place->relay) place->relay = find_relay(node, place->room_id);
    if (!place->relay) {
        place->relay = allocate(sizeof *place->relay);
        place->relay->room_id = place->room_id;
        HASH_ADD(hh, node->relays, room_id, sizeof place->room_id, place->relay);
    }
    place->reader.outlet = core_outlet(session);
    place->reader.stream = &place->relay->stream;
    place->reader.spectator = true;
    fanout_subscribe(fanout_of(node), &place->reader);
}

void place_exit(struct node *node, struct place **slot) {
    struct place *place = *slot;
    struct relay *relay = place->relay;
    *slot = place->next;
    fanout_unsubscribe(fanout_of(node), &place->reader);
    free(place);
    if (!relay || relay->stream.spectators.readers) return;
    HASH_DEL(node->relays, relay);
    free(relay);
}

void places_broadcast(struct node *node, const Meadow__Item *broadcast) {
    struct relay *relay = find_relay(node, broadcast->room_id);
    if (relay)
        fanout_publish(fanout_of(node), &relay->stream,
                       (struct bytes){broadcast->data.data, broadcast->data.len}, false);
}
