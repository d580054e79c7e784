#include "audience.h"

#include "room_messages.h"
#include "sights.h"
#include "summons.h"

enum { AUDIENCE_NOTICE_MS = 1000 };

static const void *describe(struct core *core, const struct room *room,
                            Meadow__Event__KindCase kind, const struct seat *reader) {
    if (kind == MEADOW__EVENT__KIND_MOVED)
        return describe_last_move(core, room, reader, &core->scratch);
    return describe_state(core, room, reader, &core->scratch);
}

static bool has_spectators(const struct room *room) {
    const struct member *member = room->members;
    while (member && !member->reader.spectator) member = member->next;
    return member != NULL;
}

/* Unless it is shared, each player is told their own, and spectators still share one. */
static void publish(struct core *core, struct room *room, Meadow__Event__KindCase kind,
                    bool shared) {
    room->sequence++;
    for (const struct seat *seat = room->seats; !shared && seat < room->seats + room->seat_count;
         seat++)
        if (seat->member && seat->member->introduced)
            session_tell(core, seat->member->session, room, kind, describe(core, room, kind, seat));
    if (shared ? room->members != NULL : has_spectators(room))
        outbox_add_event(core, shared ? OUTBOX_PUBLISH : OUTBOX_PUBLISH_TO_SPECTATORS, room, NULL,
                         kind, describe(core, room, kind, NULL));
    summons_issue(core, room);
}

void room_publish(struct core *core, struct room *room) {
    publish(core, room, MEADOW__EVENT__KIND_STATE, !room->terms.rules.scripted);
    room_settle(core, room);
}

void room_changed(struct core *core, struct room *room) {
    room->active_s = core->unix_s;
    room_set_queued(core, room, ROOMS_UNSAVED, true);
    room_publish(core, room);
}

void room_publish_move(struct core *core, struct room *room) {
    int8_t mover = position_history(&room->position, room_ply(room) - 1U).player;
    if (mover != GAME_NO_PLAYER) room->summoned &= (uint8_t) ~(1U << mover);
    publish(core, room, MEADOW__EVENT__KIND_MOVED, sight_of_move_is_shared(room, &core->scratch));
}

void member_show(struct core *core, struct member *member) {
    member->introduced = true;
    outbox_add(core, OUTBOX_SUBSCRIBE, member->room, member, 0);
    session_tell(core, member->session, member->room, MEADOW__EVENT__KIND_STATE,
                 describe_state(core, member->room, member_seat(member), &core->scratch));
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
    if (room->spectators)
        outbox_add_event(core, OUTBOX_PUBLISH_TO_SPECTATORS, room, NULL,
                         MEADOW__EVENT__KIND_AUDIENCE, &audience);
}

void audience_tell_challenged(struct core *core, struct room *room, Meadow__Event__KindCase kind) {
    const struct account *account =
        *room_challenged(room) ? account_find(core, room_challenged(room)) : NULL;
    if (!account || account_blocks(account, room->host.account)) return;
    for (struct session *to = account->sessions; to; to = to->next_of_account)
        session_tell(core, to, room, kind, describe_challenge(room, &core->scratch));
}
