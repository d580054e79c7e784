/* The events of a connection: it opens, sends requests, drains and closes. */
#include "audience.h"
#include "bans.h"
#include "core.h"
#include "events.h"
#include "requests.h"

bool core_bans_address(const struct core *core, const uint8_t address[16]) {
    return bans_hold_address(core, address);
}

struct session *core_connect(struct core *core, const struct transport *transport, void *connection,
                             const struct peer *peer) {
    return session_open(core, SESSION_CLIENT, transport, connection, peer);
}

void core_identify(struct session *session, const uint8_t key[BATCH_KEY_BYTES]) {
    memcpy(session->key, key, BATCH_KEY_BYTES);
    session->identified = true;
}

bool core_is_greeted(const struct session *session) {
    return session->greeted;
}

void core_receive(struct core *core, struct session *session, const uint8_t *request, size_t size) {
    struct outlet *outlet = &session->outlet;
    struct bytes encoded = {(uint8_t *)request, size};
    if (session->closed || !outlet->connection) return;
    if (size == 0) {
        /* Not held for a commit: a heartbeat must get through even while the store is stuck. */
        if (session_take_allowance(core, session, 1) && !outlet->blocked)
            outlet->blocked = !outlet->transport->send(outlet->connection, request, 0);
    } else {
        if (!session->waiting)
            call_run(&(struct call){.core = core, .session = session}, encoded, request_admit);
        if (session->waiting) session_park(core, session, encoded);
    }
    events_pass_on_news(core);
}

void core_drained(struct core *core, struct session *session) {
    arena_reset(&core->scratch);
    session->outlet.blocked = false;
    session_note(core, session, SESSION_DRAINED);
    for (struct member *member = session->members; member; member = member->next_of_session)
        if (member->reader.skipped) member_show(core, member);
}

void core_disconnect(struct core *core, struct session *session) {
    arena_reset(&core->scratch);
    session->outlet.connection = NULL;
    session_close(core, session);
    events_pass_on_news(core);
    session_free(core, session);
}
