#include "neighbours.h"

#include "outbox.h"
#include "call.h"

void core_set_neighbours(struct core *core, const struct neighbours *neighbours) {
    core->neighbours = neighbours;
}

struct fanout *core_fanout(struct core *core) {
    return &core->fanout;
}

struct session *core_next_session(struct core *core, const struct session *session) {
    return session ? session->next : core->sessions;
}

struct session_facts core_describe(const struct session *session) {
    return (struct session_facts){session->account ? session->account->person.name : NULL,
                                  session->key,
                                  &session->peer,
                                  session->kind,
                                  session->crowd,
                                  session->waiting};
}

struct outlet *core_outlet(const struct session *session) {
    return (struct outlet *)&session->outlet;
}

void **core_forwarding(const struct session *session) {
    return (void **)&session->travel;
}

void core_dismiss(struct core *core, struct session *session, const char *code, const char *message,
                  bool come_back) {
    session_dismiss(core, session, code, message, come_back);
}

static void refresh_blocks(struct core *core, struct op *op) {
    struct account *account = op->outcome == OUTCOME_OK ? account_find(core, op->login.name) : NULL;
    if (account) account_set_blocked(account, &op->login.blocked);
}

void core_reload_blocks(struct core *core) {
    for (struct session *session = core->sessions; session; session = session->next) {
        if (!session->account) continue;
        struct op *op = batch_add(core_batch(core), OP_SIGN_IN);
        memcpy(op->login.key, session->key, sizeof session->key);
        op->done = refresh_blocks;
    }
}

struct op *core_ask_store(struct core *core, enum op_kind kind,
                          void (*answered)(void *context, struct op *op), void *context) {
    struct op *op = batch_add(core_batch(core), kind);
    op->answered = answered;
    op->context = context;
    return op;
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
