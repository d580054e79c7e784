/* Waits for the server, and takes what it sends into the session. */
#include "buffer.h"
#include "session_line.h"

#include <stdio.h>
#include <string.h>

/* A lasting copy of `code`, or NULL if another name would not help. */
static const char *name_code(const char *code) {
    static const char *const codes[] = {"name_taken",    "bad_name",           "wrong_name",
                                        "bad_link_code", "signup_code_needed", "bad_signup_code"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strcmp(code, codes[i]) == 0) return codes[i];
    return NULL;
}

/* Someone who did not ask for this name, or is in the lobby, can simply choose another. */
static bool can_choose_name(const struct session *session, const char *code) {
    bool insisted = meadow_config_get(session->config, MEADOW_SETTING_NAME) && session->opening &&
                    !session->opened && !session->name_trouble.text[0];
    return name_code(code) && !session->was_online && !insisted &&
           (session->attended || !session->opening);
}

static void on_connected(struct session *session) {
    const char *name = meadow_client_name(session->client);
    const char *server = meadow_client_server(session->client);
    bool again = session->was_online;
    session->was_online = true;
    /* The last server used may change, but signing in afresh must come back to this one. */
    if (!meadow_config_get(session->config, MEADOW_SETTING_SERVER))
        meadow_config_set(session->config, MEADOW_SETTING_SERVER, server);
    session->name_trouble = phrase_of("%s", "");
    json_t *fields = session_online_json(session);
    if (again)
        session_tell(session, TONE_NEWS, fields, "Reconnected to %s.", server);
    else if (!session->opening || session->stage == LINE_AWAITS_SIGN_IN)
        session_tell(session, TONE_NEWS, fields,
                     "You are %s on %s. Type play %s for a game, or help for more.", name, server,
                     meadow_game_name(meadow_game_at(0)));
    else
        json_decref(fields);
    if (session->stage != LINE_AWAITS_SIGN_IN) return;
    session_answer(session, NULL, "");
    if (session->opening && !session->opened) session_run_opening(session);
}

static void on_stopped(struct session *session, const meadow_event *event) {
    struct phrase code = phrase_of("%s", meadow_event_code(event));
    struct phrase text = phrase_of("%s", meadow_event_text(event));
    bool recoverable = can_choose_name(session, code.text);
    if (strcmp(code.text, "unreachable") == 0)
        phrase_add(&text, "; ", "start one with meadowd, or name another with --server");
    if (recoverable && strcmp(code.text, "bad_name") == 0 &&
        !meadow_config_get(session->config, MEADOW_SETTING_NAME))
        text = phrase_of("Your login name cannot be a name on Meadow.");
    if (session->stage != LINE_NONE && !session->line_is_opening)
        session_answer(session, code.text, text.text);
    session->stage = LINE_NONE;
    session_disconnect(session);
    if (!recoverable) {
        session_fail(session, code.text, text.text);
        return;
    }
    session->name_trouble = text;
    session->name_trouble_code = name_code(code.text);
    session_tell(session, TONE_QUIET,
                 json_pack("{ss ss}", "type", "choose_name", "code", code.text),
                 "%s\nChoose a name: type name NAME.", text.text);
}

static void on_reply(struct session *session, const meadow_event *event) {
    if (session->stage != LINE_AWAITS_REPLY || meadow_event_request(event) != session->request) {
        series_take_reply(session, event);
        if (session->front->reply) session->front->reply(session, event);
        return;
    }
    const char *code = meadow_event_code(event);
    if (!code) {
        session->stage = LINE_RUNNING;
        if (session->on_reply) session->on_reply(session, event);
        session_settle(session);
    } else if (session->repeats_if_busy && meadow_event_is_temporary(event)) {
        session->stage = LINE_AWAITS_RETRY;
        session->retry_at_ms = session_now_ms() + SESSION_RETRY_MS;
    } else if (meadow_client_status(session->client) != MEADOW_STATUS_STOPPED) {
        session_refuse(session, code, "%s", meadow_event_text(event));
    }
}

static void on_room(struct session *session, const meadow_room *room) {
    bool entered = room != session->room;
    bool expected = strcmp(meadow_room_name(room), session->expected_room) == 0;
    /* News may still come from a room that the session is stepping out of. */
    if (entered && !expected) return;
    if (entered) {
        if (session->room) session_step_out(session);
        session_forget_room(session);
        replay_close(&session->replay);
        session->room = room;
    }
    room_news_report(session, entered);
    if (expected) session->expected_room[0] = '\0';
    if (expected && session->stage == LINE_AWAITS_ROOM) session_answer(session, NULL, "");
    if (!entered || meadow_room_phase(room) != MEADOW_PHASE_OVER) return;
    if (session->ends_with_game) session->closing = true;
    series_ask_again(session);
}

static void on_result(struct session *session) {
    if (session->stage == LINE_AWAITS_TURN)
        session_refuse(session, "game_over", "the game ended before your turn came");
    if (session->ends_with_game) session->closing = true;
    series_count_result(session);
}

static void on_left(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event), *text = meadow_event_text(event);
    const char *moved_to = meadow_data_text(meadow_event_data(event), "moved_to");
    session_tell(session, *moved_to ? TONE_NEWS : TONE_URGENT,
                 json_pack("{ss ss ss ss?}", "type", "left", "room",
                           meadow_room_name(meadow_event_room(event)), "code", code, "moved_to",
                           *moved_to ? moved_to : NULL),
                 "%s", text);
    session_forget_room(session);
    if (*moved_to) {
        snprintf(session->expected_room, sizeof session->expected_room, "%s", moved_to);
        return;
    }
    /* A script that was started for this room has nothing left to do. */
    if (session->attended || !session->opening) return;
    if (session->stage != LINE_NONE) session_answer(session, code, text);
    session_fail(session, code, text);
}

/* Put out before the room's first state, as when the library cannot follow it. */
static void on_turned_away(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event), *text = meadow_event_text(event);
    if (strcmp(meadow_room_name(meadow_event_room(event)), session->expected_room) != 0) return;
    snprintf(session->expected_room, sizeof session->expected_room, "%s",
             meadow_data_text(meadow_event_data(event), "moved_to"));
    if (session->expected_room[0]) return;
    if (session->stage == LINE_AWAITS_ROOM)
        session_answer(session, code, text);
    else
        on_left(session, event);
}

static void on_room_event(struct session *session, const meadow_event *event) {
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_YOUR_TURN:
        session->front->your_turn(session);
        break;
    case MEADOW_EVENT_RESULT:
        on_result(session);
        break;
    case MEADOW_EVENT_AUDIENCE:
        room_news_report(session, false);
        break;
    case MEADOW_EVENT_CHAT:
        room_news_chat(session, event);
        break;
    case MEADOW_EVENT_LEFT:
        on_left(session, event);
        break;
    default:
        break;
    }
}

static void on_event(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event), *text = meadow_event_text(event);
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_CONNECTED:
        on_connected(session);
        break;
    case MEADOW_EVENT_DISCONNECTED:
        session_tell(
            session, TONE_NEWS,
            json_pack("{ss ss ss?}", "type", "connection", "status", "reconnecting", "code", code),
            "Reconnecting: %s", text);
        break;
    case MEADOW_EVENT_STOPPED:
        on_stopped(session, event);
        break;
    case MEADOW_EVENT_REPLY:
        on_reply(session, event);
        break;
    case MEADOW_EVENT_STATE:
    case MEADOW_EVENT_MOVED:
        on_room(session, meadow_event_room(event));
        break;
    case MEADOW_EVENT_CHALLENGE:
        challenges_take(session, event);
        break;
    case MEADOW_EVENT_NOTICE:
        session_tell(session, TONE_URGENT, json_pack("{ss ss?}", "type", "notice", "code", code),
                     "Server: %s", text);
        break;
    default:
        if (session->room && meadow_event_room(event) == session->room)
            on_room_event(session, event);
        else if (meadow_event_type(event) == MEADOW_EVENT_LEFT)
            on_turned_away(session, event);
    }
}

static int sooner(int timeout_ms, int64_t other_ms) {
    return other_ms >= 0 && (timeout_ms < 0 || other_ms < timeout_ms) ? (int)other_ms : timeout_ms;
}

static int until(int timeout_ms, int64_t deadline_ms) {
    int64_t left_ms = deadline_ms - session_now_ms();
    return deadline_ms ? sooner(timeout_ms, left_ms > 0 ? left_ms : 0) : timeout_ms;
}

static bool take_events(struct session *session) {
    bool any = trip_advance(session);
    const meadow_event *event = NULL;
    while (session->client && !session_is_done(session) && (event = meadow_next(session->client))) {
        on_event(session, event);
        any = true;
    }
    if (session->stage == LINE_AWAITS_TURN && any && !session->status) session_run_line(session);
    return any;
}

void session_wait(struct session *session, struct pollfd *others, size_t count, int timeout_ms) {
    enum { CLIENTS = 2 };
    struct pollfd all[CLIENTS + SESSION_MAX_POLLED] = {{.fd = -1}, {.fd = -1}};
    if (take_events(session)) timeout_ms = 0;
    const meadow_client *clients[CLIENTS] = {session->client, session->trip.client};
    for (size_t i = 0; i < CLIENTS; i++) {
        if (!clients[i]) continue;
        all[i].fd = meadow_fd(clients[i]);
        all[i].events = meadow_poll_events(clients[i]);
        timeout_ms = sooner(timeout_ms, meadow_timeout_ms(clients[i]));
    }
    timeout_ms = until(timeout_ms, session->news.offer_bot_at_ms);
    timeout_ms = until(timeout_ms, session->series.retry_at_ms);
    if (session->stage == LINE_AWAITS_RETRY) timeout_ms = until(timeout_ms, session->retry_at_ms);
    memcpy(all + CLIENTS, others, count * sizeof *others);
    poll(all, (nfds_t)count + CLIENTS, timeout_ms);
    memcpy(others, all + CLIENTS, count * sizeof *others);

    if (session->client) meadow_process(session->client);
    take_events(session);
    room_news_offer_bot(session);
    series_retry(session);
    if (session->stage == LINE_AWAITS_RETRY && session_now_ms() >= session->retry_at_ms)
        session_list(session);
}
