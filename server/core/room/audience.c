#include "audience.h"

#include "room_messages.h"

enum { AUDIENCE_NOTICE_MS = 1000 };

void room_publish(struct core *core, struct room *room) {
    room->sequence++;
    if (room->members)
        outbox_add_event(core, OUTBOX_PUBLISH, room, NULL, MEADOW__EVENT__KIND_STATE,
                         describe_state(core, room, &core->scratch));
    room_settle(core, room);
}

void room_changed(struct core *core, struct room *room) {
    room->active_s = core->unix_s;
    room_set_queued(core, room, ROOMS_UNSAVED, true);
    room_publish(core, room);
}

void room_publish_move(struct core *core, struct room *room) {
    room->sequence++;
    outbox_add_event(core, OUTBOX_PUBLISH, room, NULL, MEADOW__EVENT__KIND_MOVED,
                     describe_last_move(core, room, &core->scratch));
}

void member_show(struct core *core, struct member *member) {
    outbox_add(core, OUTBOX_SUBSCRIBE, member->room, member, 0);
    session_tell(core, member->session, member->room, MEADOW__EVENT__KIND_STATE,
                 describe_state(core, member->room, &core->scratch));
}

void audience_count(struct core *core, struct room *room, int64_t more_spectators) {
    room->spectators = (uint32_t)(room->spectators + more_spectators);
    if (!room->audience_due_ms) room->audience_due_ms = core->play_ms + AUDIENCE_NOTICE_MS;
    room_settle(core, room);
}

void audience_tell_count(struct core *core, struct room *room) {
    if (!room->audience_due_ms || room->audience_due_ms > core->play_ms) return;
    room->audience_due_ms = 0;
    Meadow__Audience audience = MEADOW__AUDIENCE__INIT;
    audience.room = room->name;
    audience.spectators = room->spectators;
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].member)
            session_tell(core, room->seats[i].member->session, room, MEADOW__EVENT__KIND_AUDIENCE,
                         &audience);
}

void audience_tell_challenged(struct core *core, struct room *room, Meadow__Event__KindCase kind) {
    const struct account *account =
        *room_challenged(room) ? account_find(core, room_challenged(room)) : NULL;
    for (struct session *to = account ? account->sessions : NULL; to; to = to->next_of_account)
        session_tell(core, to, room, kind, describe_challenge(room, &core->scratch));
}
