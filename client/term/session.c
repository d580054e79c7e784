#include "session.h"

#include "commands.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { RETRY_MS = 250 };

int64_t session_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void session_tell(struct session *session, enum tone tone, json_t *fields, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    struct phrase text = phrase_of_list(format, arguments);
    va_end(arguments);
    session->front->note(session, tone, fields, text.text);
    json_decref(fields);
}

void session_show(struct session *session, json_t *fields, const char *title, const char *text) {
    json_object_set_new(fields, "text", json_string(text));
    session->front->page(session, fields, title, text);
    json_decref(fields);
}

void session_fail(struct session *session, const char *code, const char *text) {
    if (session->status) return;
    session->closing = true;
    session->status = 1;
    session->failure = phrase_of("%s", text);
    if (session->front->failure) session->front->failure(session, code, text);
}

/* Someone who did not ask for this name, or is in the lobby, can simply choose another. */
static bool can_choose_name(const struct session *session, const char *code) {
    bool about_the_name = strcmp(code, "name_taken") == 0 || strcmp(code, "bad_name") == 0 ||
                          strstr(code, "signup") || strstr(code, "link");
    bool insisted = meadow_config_get(session->config, MEADOW_SETTING_NAME) && session->opening &&
                    !session->opened && !session->name_trouble.text[0];
    return about_the_name && !session->was_online && !insisted &&
           (session->attended || !session->opening);
}

static void answer(struct session *session, const char *code, const char *text) {
    session->stage = LINE_NONE;
    session->request = 0;
    if (!session->line_is_opening) {
        session->front->answer(session, session->line, code, text);
    } else if (code) {
        session_fail(session, code, text);
    } else {
        session->opened = true;
        if (!session->opening->command->stays) session->closing = true;
    }
}

static void settle(struct session *session) {
    if (session->stage == LINE_RUNNING) answer(session, NULL, "");
}

void session_refuse(struct session *session, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct phrase text = phrase_of_list(format, arguments);
    va_end(arguments);
    answer(session, code, text.text);
}

void session_await(struct session *session, uint32_t request, reply_handler *on_reply) {
    session->stage = LINE_AWAITS_REPLY;
    session->request = request;
    session->on_reply = on_reply;
    /* A client that has stopped is about to say why, and that answers the line. */
    if (!request && meadow_client_status(session->client) != MEADOW_STATUS_STOPPED)
        session_refuse(session, "rate_limited", "too many requests are waiting; try again");
}

void session_forget_room(struct session *session) {
    session->room = NULL;
    room_news_clear(&session->news);
}

void session_disconnect(struct session *session) {
    session_forget_room(session);
    if (session->client) meadow_close(session->client);
    session->client = NULL;
    session->was_online = false;
    session->challenge_count = 0;
    session->expected_room[0] = '\0';
}

void session_connect(struct session *session, bool needs_account) {
    if (session->client && !(needs_account && session->is_guest)) return;
    session_disconnect(session);
    session->is_guest =
        !needs_account && session->guest_if_keyless && !meadow_has_key(session->config);
    meadow_config_set_flag(session->config, MEADOW_FLAG_GUEST, session->is_guest);
    session->client = meadow_open(session->config);
}

uint32_t session_step_out(struct session *session) {
    const meadow_room *room = session->room;
    bool finished = meadow_room_phase(room) == MEADOW_PHASE_OVER &&
                    meadow_game_is_contest(meadow_room_game(room));
    bool keep =
        meadow_room_my_seat(room) == MEADOW_NOBODY || !(finished || meadow_room_is_seeking(room));
    return keep ? meadow_detach(session->client, room) : meadow_leave(session->client, room);
}

static void show_page(struct session *session, const meadow_event *reply) {
    struct listing *listing = &session->listing;
    listing_fill(listing, meadow_event_data(reply), meadow_client_name(session->client));
    session->front->listing(session);
    if (listing->query.all && !session->closing && listing_turn_page(listing))
        session_list(session);
}

void session_list(struct session *session) {
    session_await(session, listing_ask(&session->listing, session->client), show_page);
}

static void run_opening(struct session *session) {
    session->stage = LINE_RUNNING;
    session->line_is_opening = true;
    commands_run(session, session->opening);
    settle(session);
}

void session_start(struct session *session) {
    if (session->opening)
        run_opening(session);
    else
        session_connect(session, true);
}

bool session_is_busy(const struct session *session) {
    bool arriving = session->client && (!session->was_online || session->expected_room[0]);
    return session->stage != LINE_NONE || arriving;
}

bool session_is_done(const struct session *session) {
    return session->closing && (session->status || session->stage == LINE_NONE);
}

static void run_line(struct session *session) {
    session->stage = LINE_RUNNING;
    commands_run_line(session, session->line);
    settle(session);
}

void session_submit(struct session *session, const char *line) {
    snprintf(session->line, sizeof session->line, "%s", line);
    session->line_is_opening = false;
    run_line(session);
}

static void on_connected(struct session *session) {
    const char *name = meadow_client_name(session->client);
    const char *server = meadow_client_server(session->client);
    bool again = session->was_online;
    session->was_online = true;
    session->name_trouble = phrase_of("%s", "");
    json_t *fields = json_pack("{ss ss ss ss?}", "type", "connection", "status", "online", "server",
                               server, "name", *name ? name : NULL);
    if (again)
        session_tell(session, TONE_NEWS, fields, "Reconnected to %s.", server);
    else if (!session->opening || session->stage == LINE_AWAITS_SIGN_IN)
        session_tell(session, TONE_NEWS, fields,
                     "You are %s on %s. Type play %s for a game, or help for more.", name, server,
                     meadow_game_name(meadow_game_at(0)));
    else
        json_decref(fields);
    if (session->stage != LINE_AWAITS_SIGN_IN) return;
    answer(session, NULL, "");
    if (session->opening && !session->opened) run_opening(session);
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
        answer(session, code.text, text.text);
    session->stage = LINE_NONE;
    session_disconnect(session);
    if (!recoverable) {
        session_fail(session, code.text, text.text);
        return;
    }
    session->name_trouble = text;
    session_tell(session, TONE_QUIET,
                 json_pack("{ss ss}", "type", "choose_name", "code", code.text),
                 "%s\nChoose a name: type name NAME.", text.text);
}

static void on_reply(struct session *session, const meadow_event *event) {
    if (session->stage != LINE_AWAITS_REPLY || meadow_event_request(event) != session->request) {
        if (session->front->reply) session->front->reply(session, event);
        return;
    }
    const char *code = meadow_event_code(event);
    if (!code) {
        session->stage = LINE_RUNNING;
        if (session->on_reply) session->on_reply(session, event);
        settle(session);
    } else if (session->on_reply == show_page && session->listing.query.all &&
               meadow_event_is_temporary(event)) {
        session->stage = LINE_AWAITS_RETRY;
        session->retry_at_ms = session_now_ms() + RETRY_MS;
    } else if (meadow_client_status(session->client) != MEADOW_STATUS_STOPPED) {
        answer(session, code, meadow_event_text(event));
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
    if (expected && session->stage == LINE_AWAITS_ROOM) answer(session, NULL, "");
    if (!entered || meadow_room_phase(room) != MEADOW_PHASE_OVER) return;
    if (session->ends_with_game) session->closing = true;
    if (session->results_left && meadow_room_my_seat(room) != MEADOW_NOBODY)
        meadow_again(session->client, room);
}

static void on_result(struct session *session) {
    if (session->stage == LINE_AWAITS_TURN)
        session_refuse(session, "game_over", "the game ended before your turn came");
    if (session->ends_with_game) session->closing = true;
    if (!session->results_left) return;
    if (--session->results_left == 0)
        session->closing = true;
    else if (meadow_room_my_seat(session->room) != MEADOW_NOBODY)
        meadow_again(session->client, session->room);
}

static void on_left(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event), *text = meadow_event_text(event);
    bool paired = strcmp(code, "paired") == 0;
    session_tell(session, paired ? TONE_NEWS : TONE_URGENT,
                 json_pack("{ss ss ss}", "type", "left", "room", meadow_room_name(session->room),
                           "code", code),
                 "%s", text);
    session_forget_room(session);
    if (paired) {
        snprintf(session->expected_room, sizeof session->expected_room, "%s",
                 meadow_data_text(meadow_event_data(event), "moved_to"));
        return;
    }
    /* A script that was started for this room has nothing left to do. */
    if (session->attended || !session->opening) return;
    if (session->stage != LINE_NONE) answer(session, code, text);
    session_fail(session, code, text);
}

static void on_challenge(struct session *session, const meadow_event *event) {
    const meadow_data *data = meadow_event_data(event);
    if (session->challenge_count == SESSION_MAX_CHALLENGES)
        memmove(session->challenges, session->challenges + 1,
                --session->challenge_count * sizeof *session->challenges);
    struct challenge *challenge = &session->challenges[session->challenge_count++];
    struct phrase clock = phrase_clock_of(data);
    const char *game = meadow_data_text(data, "game");
    bool rated = meadow_data_number(data, "rated");
    snprintf(challenge->from, sizeof challenge->from, "%s", meadow_event_from(event));
    snprintf(challenge->room, sizeof challenge->room, "%s", meadow_data_text(data, "room"));
    snprintf(challenge->terms, sizeof challenge->terms, "%.20s, %.20s, %s", game, clock.text,
             rated ? "rated" : "casual");
    session_tell(session, TONE_URGENT,
                 json_pack("{ss ss ss ss ss? sb}", "type", "challenge", "from", challenge->from,
                           "room", challenge->room, "game", game, "clock",
                           meadow_data_part(data, "clock") ? clock.text : NULL, "rated", rated),
                 "%s challenges you: %s. Type accept or decline.", challenge->from,
                 challenge->terms);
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
        on_challenge(session, event);
        break;
    case MEADOW_EVENT_NOTICE:
        session_tell(session, TONE_URGENT, json_pack("{ss ss?}", "type", "notice", "code", code),
                     "Server: %s", text);
        break;
    default:
        if (session->room && meadow_event_room(event) == session->room)
            on_room_event(session, event);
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
    bool any = false;
    const meadow_event *event = NULL;
    while (session->client && !session_is_done(session) && (event = meadow_next(session->client))) {
        on_event(session, event);
        any = true;
    }
    if (session->stage == LINE_AWAITS_TURN && any && !session->status) run_line(session);
    return any;
}

void session_wait(struct session *session, struct pollfd *others, size_t count, int timeout_ms) {
    struct pollfd all[SESSION_MAX_POLLED + 1] = {{.fd = -1}};
    if (take_events(session)) timeout_ms = 0;
    if (session->client) {
        all[0].fd = meadow_fd(session->client);
        all[0].events = meadow_poll_events(session->client);
        timeout_ms = sooner(timeout_ms, meadow_timeout_ms(session->client));
    }
    timeout_ms = until(timeout_ms, session->news.offer_bot_at_ms);
    if (session->stage == LINE_AWAITS_RETRY) timeout_ms = until(timeout_ms, session->retry_at_ms);
    memcpy(all + 1, others, count * sizeof *others);
    poll(all, (nfds_t)count + 1, timeout_ms);
    memcpy(others, all + 1, count * sizeof *others);

    if (session->client) meadow_process(session->client);
    take_events(session);
    room_news_offer_bot(session);
    if (session->stage == LINE_AWAITS_RETRY && session_now_ms() >= session->retry_at_ms)
        session_list(session);
}

void session_free(struct session *session) {
    session_disconnect(session);
    listing_clear(&session->listing);
    replay_close(&session->replay);
    meadow_config_free(session->config);
}
