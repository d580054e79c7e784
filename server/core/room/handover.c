#include "handover.h"

#include "audience.h"
#include "checkpoints.h"
#include "loading.h"
#include "seats.h"
#include "upkeep.h"

#include <stdlib.h>

enum { PATIENCE_MS = 1000 };

/* By lot, so that each node gets games in proportion to its players. 0 if the room must stay. */
static uint32_t choose_node(struct core *core, const struct room *room) {
    const struct neighbours *neighbours = core->neighbours;
    uint32_t homes[RULES_MAX_PLAYERS], count = 0, lot;
    for (const struct member *member = room->members; member; member = member->next)
        if (member->reader.spectator ||
            !neighbours->find_home(neighbours->context, member->session, &homes[count++]))
            return 0;
    if (!count || count != room->seat_count) return 0;
    core->host.random(core->host.context, &lot, sizeof lot);
    return homes[lot % count];
}

void handover_begin(struct core *core, struct room *room) {
    if (!core->neighbours || room->status != ROOM_READY || !room_is_contest_in_play(room)) return;
    struct handover handover = {.room_id = room->id,
                                .epoch = room->epoch,
                                .sequence = room->sequence,
                                .node = choose_node(core, room),
                                .players = room->seat_count};
    if (!handover.node) return;
    memcpy(handover.room, room->name, sizeof handover.room);
    struct op_room *saved = checkpoint_room(core, room, NULL);
    saved->released = true;
    saved->owner = handover.node;
    while (room->members) {
        struct session *session = room->members->session;
        session->handed_to = handover.node;
        memcpy(outbox_add(core, OUTBOX_HAND_OVER, room, session, sizeof handover)->bytes, &handover,
               sizeof handover);
        member_expel(core, room->members, NULL, NULL, NULL);
    }
    rooms_forget(core, room);
}

static void send_away(struct core *core, struct session *session) {
    session_dismiss(core, session, "room_moved", "The room has moved. Reconnect to carry on.",
                    true);
}

/* Tells no one. */
static bool take_seat(struct core *core, struct room *room, struct session *session,
                      const struct handover *handover) {
    bool is_here = room->status == ROOM_READY && room->id == handover->room_id;
    struct seat *seat =
        is_here && session->account ? room_seat_of(room, session->account->person.account) : NULL;
    if (!seat || seat->member) {
        send_away(core, session);
        return false;
    }
    struct member *member = member_enter(core, session, room, seat);
    member->introduced = true;
    outbox_add(core, OUTBOX_SUBSCRIBE, room, member, 0);
    return true;
}

static struct room *start_gathering(struct core *core, const struct handover *handover) {
    struct room *room = rooms_add(core, handover->room);
    room->party = allocate(sizeof *room->party);
    *room->party = (struct party){.handover = *handover, .gathering = true};
    deadline_set(&core->rooms->deadlines, &room->deadline, core->play_ms + PATIENCE_MS);
    return room;
}

void handover_expect(struct core *core, struct session *session, const struct handover *handover) {
    if (session->closed) return;
    struct room *room = rooms_find(core, handover->room);
    if (!room && rooms_make_space(core)) room = start_gathering(core, handover);
    struct party *party = room ? room->party : NULL;
    if (!party || !party->gathering || session->bound_for) {
        send_away(core, session);
        return;
    }
    session->bound_for = room;
    party->sessions[party->count++] = session;
    if (party->count >= earlier(handover->players, COUNT_OF(party->sessions)))
        rooms_load(core, room);
}

void handover_finish(struct core *core, struct room *room) {
    struct party *party = room->party;
    if (!party) return;
    room->party = NULL;
    size_t seated = 0;
    for (size_t i = 0; i < party->count; i++) {
        party->sessions[i]->bound_for = NULL;
        seated += take_seat(core, room, party->sessions[i], &party->handover);
    }
    if (seated == party->handover.players && room->sequence == party->handover.sequence)
        room_settle(core, room);
    else if (seated)
        room_publish(core, room);
    free(party);
}

void handover_forget(struct session *session) {
    struct party *party = session->bound_for ? session->bound_for->party : NULL;
    for (size_t i = 0; party && i < party->count; i++)
        if (party->sessions[i] == session) party->sessions[i] = party->sessions[--party->count];
    session->bound_for = NULL;
}
