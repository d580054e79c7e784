#include "remote_rooms.h"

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

struct remote_room **remote_room_find(struct remote_room **rooms, uint64_t room_id,
                                      bool spectator) {
    while (*rooms && ((*rooms)->room_id != room_id || ((*rooms)->relay != NULL) != spectator))
        rooms = &(*rooms)->next;
    return rooms;
}

void remote_room_enter(struct node *node, struct remote_room **rooms, struct session *session,
                       const Meadow__Item *follow) {
    struct remote_room **slot = remote_room_find(rooms, follow->room_id, follow->flag);
    if (!*slot) *slot = allocate(sizeof **slot);
    struct remote_room *room = *slot;
    room->room_id = follow->room_id;
    text_clean(room->name, sizeof room->name, follow->name, strlen(follow->name));
    if (!follow->flag) return;
    if (!room->relay) room->relay = find_relay(node, room->room_id);
    if (!room->relay) {
        room->relay = allocate(sizeof *room->relay);
        room->relay->room_id = room->room_id;
        HASH_ADD(hh, node->relays, room_id, sizeof room->room_id, room->relay);
    }
    room->reader.outlet = core_outlet(session);
    room->reader.stream = &room->relay->stream;
    room->reader.spectator = true;
    fanout_subscribe(fanout_of(node), &room->reader);
}

void remote_room_exit(struct node *node, struct remote_room **slot) {
    struct remote_room *room = *slot;
    struct relay *relay = room->relay;
    *slot = room->next;
    fanout_unsubscribe(fanout_of(node), &room->reader);
    free(room);
    if (!relay || relay->stream.spectators.readers) return;
    HASH_DEL(node->relays, relay);
    free(relay);
}

void remote_rooms_broadcast(struct node *node, uint64_t room_id, struct bytes event) {
    struct relay *relay = find_relay(node, room_id);
    if (relay) fanout_publish(fanout_of(node), &relay->stream, event, false);
}
