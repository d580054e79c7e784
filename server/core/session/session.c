#include "goodbye.h"
#include "outbox.h"
#include "context.h"

#include <utlist.h>

struct member *session_member(const struct session *session, const struct room *room) {
    struct member *member = session->members;
    while (member && member->room != room) member = member->next_of_session;
    return member;
}

struct session *core_connect(struct core *core, const struct transport *transport, void *connection,
                             const struct peer *peer) {
    struct session *session = allocate(sizeof *session);
    *session = (struct session){
        .outlet = {.transport = transport, .connection = connection}, .crowd = 1, .peer = *peer};
    DL_APPEND(core->sessions, session);
    core->stats.sessions++;
    return session;
}

struct session *core_connect_remote(struct core *core, const struct transport *transport,
                                    void *connection, const struct peer *peer,
                                    const uint8_t key[BATCH_KEY_BYTES]) {
    struct session *session = core_connect(core, transport, connection, peer);
    session->kind = SESSION_REMOTE;
    session->outlet.unbuffered = true;
    core_identify(session, key);
    return session;
}

void core_identify(struct session *session, const uint8_t key[BATCH_KEY_BYTES]) {
    memcpy(session->key, key, BATCH_KEY_BYTES);
    session->identified = true;
}

bool core_is_greeted(const struct session *session) {
    return session->greeted;
}

static void withdraw(struct core *core, struct session *session) {
    if (session->closed) return;
    session->closed = true;
    session_note(core, session, SESSION_ENDED);
    if (session->awaited) DL_DELETE2(session->awaited->waiters, session, prev_waiter, next_waiter);
    while (session->members) member_exit(core, session->members);
    account_detach(core, session);
    buffer_free(&session->parked);
    session->parked_count = 0;
}

void session_dismiss(struct core *core, struct session *session, const char *code,
                     const char *message, bool come_back) {
    if (session->closed) return;
    if (code && session->identified) {
        struct goodbye goodbye;
        outbox_tell(core, session, NULL, MEADOW__EVENT__KIND_GOODBYE,
                    goodbye_fill(&goodbye, code, message, come_back));
    }
    withdraw(core, session);
    outbox_hang_up(core, session);
}

void core_disconnect(struct core *core, struct session *session) {
    arena_reset(&core->scratch);
    session->outlet.connection = NULL;
    withdraw(core, session);
    DL_DELETE(core->sessions, session);
    core->stats.sessions -= session->kind != SESSION_SUBSCRIPTION;
    outbox_free_session(core, session);
}

void core_drained(struct core *core, struct session *session) {
    arena_reset(&core->scratch);
    session->outlet.blocked = false;
    session_note(core, session, SESSION_DRAINED);
    for (struct member *member = session->members; member; member = member->next_of_session)
        if (member->reader.skipped) member_show(core, member);
}

void core_set_spectators(struct core *core, struct session *session, uint32_t crowd) {
    for (struct member *member = session->members; member; member = member->next_of_session)
        if (member->reader.spectator)
            room_count_spectators(core, member->room, (int64_t)crowd - session->crowd);
    session->crowd = crowd;
    session_note(core, session, SESSION_SPECTATORS_CHANGED);
}
