#include "neighbours.h"

#include "outbox.h"
#include "requests.h"

void core_set_neighbours(struct core *core, const struct neighbours *neighbours) {
    core->neighbours = neighbours;
}

struct audience *core_audience(struct core *core) {
    return &core->audience;
}

struct session *core_sessions(struct core *core) {
    return core->sessions;
}

struct batch *core_batch(struct core *core) {
    return &core->gathering->batch;
}

void session_note(struct core *core, struct session *session, enum session_news news) {
    if (core->neighbours) core->neighbours->note(core->neighbours->context, session, news);
}

bool call_forward(struct call *call, uint32_t node) {
    if (!node) return false;
    call->session->waiting = true;
    outbox_forward(call->core, call->session, node, call->encoded);
    return true;
}

bool call_forward_to_lobby(struct call *call) {
    const struct neighbours *neighbours = call->core->neighbours;
    return neighbours && call_forward(call, neighbours->lobby(neighbours->context));
}

bool call_forward_to_room(struct call *call, ProtobufCBinaryData room) {
    const struct neighbours *neighbours = call->core->neighbours;
    return neighbours && call_forward(call, neighbours->locate(neighbours->context, call->session,
                                                               room.data, room.len));
}

void core_forward_again(struct core *core, struct session *session) {
    requests_retry(core, session, NULL, ARRIVAL_NONE);
}

void core_show_again(struct core *core, struct session *visitor, uint64_t room_id) {
    arena_reset(&core->scratch);
    for (struct member *member = visitor->members; member; member = member->next_of_session)
        if (member->room->id == room_id) member_show(core, member);
}

void core_set_rating(struct core *core, const char *name, const struct game *game,
                     uint16_t rating) {
    struct account *account = account_find(core, name);
    if (account) account->ratings[game_index(game)] = rating;
}

void core_excuse(struct core *core, struct session *session) {
    for (struct member *member = session->members; member; member = member->next_of_session)
        if (!member->reader.spectator) clocks_hold(core, member->room);
}

void core_excuse_absences(struct core *core) {
    core->excused_ms = core->play_ms;
}
