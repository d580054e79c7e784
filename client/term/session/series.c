#include "series.h"

#include "session.h"
#include "support.h"

static bool must_ask(const struct session *session) {
    const meadow_room *room = session->room;
    if (!session->results_left || !room || meadow_room_phase(room) != MEADOW_PHASE_OVER)
        return false;
    int seat = meadow_room_my_seat(room);
    return seat != MEADOW_NOBODY && !meadow_seat_wants_again(room, seat);
}

void series_ask_again(struct session *session) {
    session->series = (struct series){0};
    if (must_ask(session)) session->series.request = meadow_again(session->client, session->room);
}

void series_count_result(struct session *session) {
    if (session->results_left && --session->results_left == 0) session->closing = true;
    series_ask_again(session);
}

void series_take_reply(struct session *session, const meadow_event *reply) {
    const char *code = meadow_event_code(reply);
    if (meadow_event_request(reply) != session->series.request) return;
    session->series = (struct series){0};
    /* A client that has stopped is about to say why. */
    if (!code || !must_ask(session) ||
        meadow_client_status(session->client) == MEADOW_STATUS_STOPPED)
        return;
    if (meadow_event_is_temporary(reply))
        session->series.retry_at_ms = lib_now_ms() + SESSION_RETRY_MS;
    else
        session_fail(session, code, meadow_event_text(reply));
}
