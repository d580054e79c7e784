#include "summons.h"

#include "room_messages.h"
#include "rooms.h"

/* The newest, so that a move's cost does not grow with the connections that its player opens. */
enum { MAX_CONNECTIONS_TOLD = 32 };

uint8_t summons_due(const struct room *room) {
    uint32_t seats = room_is_contest_in_play(room) ? room_acting(room) : 0;
    for (size_t i = 0; i < room->seat_count; i++)
        if (seat_is_played_by_bot(room, &room->seats[i])) seats &= ~(1U << i);
    return (uint8_t)seats;
}

static bool may_be_elsewhere(struct core *core, const struct seat *seat) {
    const struct neighbours *neighbours = core->neighbours;
    if (!seat->member) return neighbours || account_find(core, seat->person.name);
    const struct account *account = seat->member->session->account;
    if (account->sessions->next_of_account) return true;
    return neighbours && !account->alone && neighbours->lobby(neighbours->context);
}

static void summon(struct core *core, struct room *room, const struct seat *seat) {
    Meadow__Event event = MEADOW__EVENT__INIT, *events = &event;
    event.kind_case = MEADOW__EVENT__KIND_TURN_ELSEWHERE;
    event.turn_elsewhere = describe_summary(core, room, seat, SUMMARY_BARE, &core->scratch);
    Meadow__Envelope envelope = MEADOW__ENVELOPE__INIT;
    envelope.n_events = 1;
    envelope.events = &events;
    size_t size = TEXT_NAME_SIZE + meadow__envelope__get_packed_size(&envelope);
    uint8_t *bytes = outbox_add(core, OUTBOX_SUMMON, room, NULL, size)->bytes;
    memcpy(bytes, seat->person.name, TEXT_NAME_SIZE);
    meadow__envelope__pack(&envelope, bytes + TEXT_NAME_SIZE);
    /* They may come back through another node, which lists the room as it was last saved. */
    if (core->neighbours && !seat->member) room_set_queued(core, room, ROOMS_UNSAVED, true);
}

void summons_issue(struct core *core, struct room *room) {
    uint8_t due = summons_due(room);
    for (size_t i = 0; i < room->seat_count; i++)
        if ((due & ~room->summoned) >> i & 1 && may_be_elsewhere(core, &room->seats[i]))
            summon(core, room, &room->seats[i]);
    room->summoned = due;
}

void summons_deliver(struct core *core, const struct outbox_entry *entry) {
    const char *name = (const char *)entry->bytes;
    struct bytes event = {(uint8_t *)entry->bytes + TEXT_NAME_SIZE, entry->size - TEXT_NAME_SIZE};
    const struct account *account = account_find(core, name);
    if (account) summons_tell_clients(core, account, entry->room->name, event);
    if (core->neighbours) core->neighbours->summon(core->neighbours->context, name, event);
}

static bool is_in_room(const struct core *core, const struct session *session, const char *room) {
    for (const struct member *member = session->members; member; member = member->next_of_session)
        if (strcmp(member->room->name, room) == 0) return true;
    if (session->handed_to) return true; /* It was, when the summons was issued. */
    return core->neighbours && core->neighbours->locate(core->neighbours->context, session,
                                                        (const uint8_t *)room, strlen(room));
}

void summons_tell_clients(struct core *core, const struct account *account, const char *room,
                          struct bytes event) {
    struct session *session = account->sessions;
    for (int i = 0; session && i < MAX_CONNECTIONS_TOLD; i++, session = session->next_of_account)
        if (session->kind == SESSION_CLIENT && session->welcomed && !session->closed &&
            !is_in_room(core, session, room))
            fanout_tell(&core->fanout, &session->outlet, event);
}
