#include "handovers.h"

#include "forwarding.h"
#include "remote_sessions.h"

bool handovers_find_home(void *context, const struct session *session, uint32_t *node) {
    (void)context;
    *node = 0;
    if (core_describe(session).kind != SESSION_REMOTE) return true;
    const struct node *home = remote_session_home(session);
    if (!home) return false;
    *node = home->id;
    return home->takes_handovers && home->saving && !home->leaving;
}

static void send_on(struct cluster *cluster, struct session *session, Meadow__Item *item) {
    item->kind = MEADOW__ITEM__KIND__ARRIVE;
    if (!forwarding_follow_room(cluster, session, item->handover->node, item))
        fanout_hang_up(core_fanout(cluster->core), core_outlet(session));
}

void handovers_send(void *context, struct session *session, const struct handover *handover) {
    Meadow__Handover encoded = MEADOW__HANDOVER__INIT;
    encoded.node = handover->node;
    encoded.epoch = handover->epoch;
    encoded.sequence = handover->sequence;
    encoded.players = handover->players;
    Meadow__Item *item = ITEM(HANDED_OVER, .room_id = handover->room_id,
                              .name = (char *)handover->room, .handover = &encoded);
    if (core_describe(session).kind == SESSION_REMOTE)
        remote_session_tell_home(session, item);
    else
        send_on(context, session, item);
}

void handovers_take(struct node *node, const Meadow__Item *item) {
    struct cluster *cluster = node->cluster;
    bool is_ours = item->kind == MEADOW__ITEM__KIND__HANDED_OVER;
    struct session *session =
        is_ours ? forwarding_session(node, item->stay) : remote_session_find(node, item->stay);
    if (!session || !item->handover || text_check_room(item->name, strlen(item->name))) return;
    if (is_ours && item->handover->node != cluster->self) {
        Meadow__Item onward = *item;
        send_on(cluster, session, &onward);
        return;
    }
    struct handover handover = {.room_id = item->room_id,
                                .epoch = item->handover->epoch,
                                .sequence = item->handover->sequence,
                                .players = item->handover->players};
    memcpy(handover.room, item->name, strlen(item->name));
    core_take_handover(cluster->core, session, &handover);
}
