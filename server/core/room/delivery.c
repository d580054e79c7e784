#include "delivery.h"

#include "look_ups.h"
#include "summons.h"

#include <assert.h>
#include <stdlib.h>

static void cut_off(struct outlet *outlet) {
    if (outlet->connection) outlet->transport->close(outlet->connection);
    outlet->connection = NULL;
}

/* Where a remote session watches, its own node does the fan-out. */
static void subscribe(struct core *core, struct member *member) {
    const struct neighbours *neighbours = core->neighbours;
    struct reader *reader = &member->reader;
    bool relayed = member->session->kind == SESSION_REMOTE && reader->spectator;
    if (member->session->kind == SESSION_REMOTE)
        neighbours->follow(neighbours->context, member->session, member->room->id,
                           member->room->name, reader->spectator);
    if (!relayed) fanout_subscribe(&core->fanout, reader);
    member->room->relayed += relayed && !member->shown;
    member->shown = true;
}

static void unsubscribe(struct core *core, struct member *member) {
    const struct neighbours *neighbours = core->neighbours;
    fanout_unsubscribe(&core->fanout, &member->reader);
    if (member->session->kind != SESSION_REMOTE || !member->shown) return;
    member->room->relayed -= member->reader.spectator;
    neighbours->unfollow(neighbours->context, member->session, member->room->id,
                         member->reader.spectator);
}

static void publish(struct core *core, struct room *room, struct bytes event, bool to_players) {
    fanout_publish(&core->fanout, &room->stream, event, to_players);
    if (room->relayed) core->neighbours->broadcast(core->neighbours->context, room->id, event);
}

static void hand_over(struct core *core, struct session *session, struct bytes bytes) {
    struct handover handover;
    memcpy(&handover, bytes.data, sizeof handover);
    if (!session->closed)
        core->neighbours->hand_over(core->neighbours->context, session, &handover);
    /* A remote session's home may have sent requests before it hears. */
    if (session->kind != SESSION_REMOTE) session->handed_to = 0;
}

static void perform(struct core *core, struct outbox_entry *entry) {
    struct bytes bytes = {entry->bytes, entry->size};
    struct fanout *fanout = &core->fanout;
    struct session *session = entry->target;
    struct member *member = entry->target;
    bool voided = entry->room && entry->room->refused;
    switch (entry->action) {
    case OUTBOX_TELL:
        if (voided) cut_off(&session->outlet);
        fanout_tell(fanout, &session->outlet, bytes);
        break;
    case OUTBOX_PUBLISH:
    case OUTBOX_PUBLISH_TO_SPECTATORS:
        if (entry->room && !voided)
            publish(core, entry->room, bytes, entry->action == OUTBOX_PUBLISH);
        break;
    case OUTBOX_SUMMON:
        if (!voided) summons_deliver(core, entry);
        break;
    case OUTBOX_WELCOMED:
        session->welcomed = true;
        break;
    case OUTBOX_HAND_OVER:
        if (voided)
            cut_off(&session->outlet);
        else
            hand_over(core, session, bytes);
        break;
    case OUTBOX_SUBSCRIBE:
        subscribe(core, member);
        break;
    case OUTBOX_FORWARD:
        if (!session->closed)
            core->neighbours->forward(core->neighbours->context, session, session->forward_to,
                                      bytes);
        break;
    case OUTBOX_LOOK_UP:
        look_ups_add(core, session);
        break;
    case OUTBOX_DEPEND:
        break;
    case OUTBOX_CUT_OFF:
        cut_off(&session->outlet);
        break;
    case OUTBOX_HANG_UP:
        fanout_hang_up(fanout, &session->outlet);
        break;
    case OUTBOX_FREE_MEMBER:
        unsubscribe(core, member);
        free(member);
        break;
    case OUTBOX_FREE_SESSION:
        /* It stops being owed anything when its connection goes, which is always in an earlier
         * pass. */
        free(session);
        break;
    case OUTBOX_FREE_ROOM:
        assert(entry->room);
        room_empty(entry->room);
        free(entry->room->party);
        free(entry->room);
        break;
    }
}

void deliver(struct core *core, struct buffer *outbox) {
    size_t at = 0;
    for (struct outbox_entry *entry; (entry = outbox_next(outbox, &at));) perform(core, entry);
    buffer_clear(outbox);
    fanout_send_owed(&core->fanout);
}

void delivery_void_refused(struct core *core, const struct buffer *outbox) {
    size_t at = 0;
    for (struct outbox_entry *entry; (entry = outbox_next(outbox, &at));) {
        if (entry->room && commit_refused(core, entry->room->id)) entry->room->refused = true;
        if (entry->action != OUTBOX_DEPEND) continue;
        uint64_t id;
        memcpy(&id, entry->bytes, sizeof id);
        if (commit_refused(core, id)) entry->action = OUTBOX_CUT_OFF;
    }
}
