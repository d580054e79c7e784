/* Takes what the server sends, and the passing of time, into the session. */
#include "room.h"
#include "session.h"
#include "support.h"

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
    bool insisted = meadow_config_get(session->config, MEADOW_SETTING_NAME) &&
                    session_is_starting(session) && !session->name_trouble.text[0];
    return name_code(code) && !session->was_online && !insisted && !visitor_here() &&
           (session->attended || session->startup == STARTUP_NONE);
}

static void on_connected(struct session *session) {
    const char *name = meadow_client_name(session->client);
    const char *server = meadow_client_server(session->client);
    bool again = session->was_online;
    session->was_online = true;
    /* The last server used may change, but signing in afresh must come back to this one. */
    if (!meadow_config_get(session->config, MEADOW_SETTING_SERVER))
        meadow_config_set(session->config, MEADOW_SETTING_SERVER, server);
    session->name_trouble = (struct short_text){""};
    json_t *fields = session_online_json(session);
    if (again)
        news_tell(&session->news, TONE_NEWS, fields, "Reconnected to %s.", server);
    else if (session->attended && session_is_keyless_visitor())
        news_tell(&session->news, TONE_NEWS, fields, VISITOR_WITHOUT_KEY);
    else if (session->startup == STARTUP_NONE && session->is_guest)
        news_tell(&session->news, TONE_NEWS, fields, "You are a guest. Type rooms, or help.");
    else if (session->startup == STARTUP_NONE || session->stage == LINE_AWAITS_SIGN_IN)
        news_tell(&session->news, TONE_NEWS, fields,
                  "You are %s on %s. Type play %s for a game, or help for more.", name, server,
                  meadow_game_name(meadow_game_at(0)));
    else
        json_decref(fields);
    if (again) turns_look_again(session);
    if (session->stage != LINE_AWAITS_SIGN_IN) return;
    session_answer(session, NULL, "");
    if (session_is_starting(session)) session->startup = STARTUP_DUE;
}

static void on_stopped(struct session *session, const meadow_event *event) {
    struct short_text code = text_of("%s", meadow_event_code(event));
    struct short_text text = text_of("%s", meadow_event_text(event));
    bool recoverable = can_choose_name(session, code.text);
    if (visitor_here() && name_code(code.text))
        text_add(&text, strcmp(code.text, "bad_name") == 0 ? ". " : " ",
                 "Your name is the NAME in ssh NAME@HOST, and options follow it after --.");
    if (!visitor_here() && strcmp(code.text, "unreachable") == 0)
        text_add(&text, "; ", "start one with meadowd, or name another with --server");
    if (recoverable && strcmp(code.text, "bad_name") == 0 &&
        !meadow_config_get(session->config, MEADOW_SETTING_NAME))
        text = text_of("Your login name cannot be a name on Meadow.");
    if (session->stage != LINE_NONE && !session->line_is_startup)
        session_answer(session, code.text, text.text);
    session->stage = LINE_NONE;
    session_disconnect(session);
    if (!recoverable) {
        session_fail(session, code.text, text.text);
        return;
    }
    session->name_trouble = text;
    session->name_trouble_code = name_code(code.text);
    news_tell(&session->news, TONE_QUIET,
              json_pack("{ss ss}", "type", "choose_name", "code", code.text),
              "%s\nChoose a name: type name NAME.", text.text);
}

static bool on_reply(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event);
    if (session->stage != LINE_AWAITS_REPLY || meadow_event_request(event) != session->request) {
        series_take_reply(session, event);
        following_take_reply(session, event);
        news_add(&session->news, (struct news){NEWS_REPLY, .reply = event});
    } else if (!code) {
        return true;
    } else if (session->if_busy && meadow_event_is_temporary(event)) {
        session->stage = LINE_AWAITS_RETRY;
        session->retry_at_ms = lib_now_ms() + SESSION_RETRY_MS;
    } else if (meadow_client_status(session->client) != MEADOW_STATUS_STOPPED) {
        session_answer(session, code, meadow_event_text(event));
    }
    return false;
}

static void check_time_limits(struct session *session) {
    if (!cli_time_was_ignored(session->asked_time, session->room)) return;
    news_tell(&session->news, TONE_WARNING, json_pack("{ss}", "type", "warning"),
              "Warning: the room was there already, and keeps its own time limits: %s.",
              describe_room(session->room).text);
}

static void on_room(struct session *session, const meadow_room *room) {
    bool entered = room != session->room;
    bool expected = strcmp(meadow_room_name(room), session->expected_room) == 0;
    /* News may still come from a room that the session is stepping out of. */
    if (!following_claims(&session->following, room) && entered && !expected) return;
    if (entered) {
        if (session->room) session_step_out(session);
        session_forget_room(session);
        replay_close(&session->replay);
        session->room = room;
        if (strcmp(meadow_room_name(room), session->turns.room.text) == 0)
            session->turns.room.text[0] = '\0';
    }
    if (!entered) room_changes_report_log(session);
    room_changes_report(session, entered);
    if (entered) room_changes_report_log(session);
    if (entered) following_note_room(session);
    if (expected && session->stage == LINE_AWAITS_ROOM) check_time_limits(session);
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
    following_note_room(session);
    series_count_result(session);
}

static void on_left(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event), *text = meadow_event_text(event);
    const char *moved_to = meadow_data_text(meadow_event_data(event), "moved_to");
    news_tell(&session->news, *moved_to ? TONE_NEWS : TONE_URGENT,
              json_pack("{ss ss ss ss?}", "type", "left", "room",
                        meadow_room_name(meadow_event_room(event)), "code", code, "moved_to",
                        *moved_to ? moved_to : NULL),
              "%s", text);
    session_forget_room(session);
    if (*moved_to) {
        snprintf(session->expected_room, sizeof session->expected_room, "%s", moved_to);
        return;
    }
    if (session->following.plays && strcmp(code, "seat_taken") != 0) return;
    /* A script that was started for this room has nothing left to do. */
    if (session->attended || session->startup == STARTUP_NONE) return;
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

static void on_chat(struct session *session, const meadow_event *event) {
    const char *from = meadow_event_from(event), *text = meadow_event_text(event);
    bool spectator = meadow_data_number(meadow_event_data(event), "spectator");
    json_t *fields = json_pack("{ss ss ss}", "type", "chat", "from", from, "text", text);
    if (spectator) json_object_set_new(fields, "spectator", json_true());
    /* The brackets keep chat from passing for the client's own words. */
    news_tell(&session->news, TONE_CHAT, fields, "<%s%s> %s", from, spectator ? ", watching" : "",
              text);
}

static void on_your_turn(struct session *session) {
    moves_drop_unconfirmed(session);
    turns_look_again(session);
    news_add(&session->news,
             (struct news){NEWS_YOUR_TURN, .fields = room_your_turn_json(session->room)});
}

static void on_notice(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event);
    const meadow_room *room = meadow_event_room(event);
    json_t *fields = json_pack("{ss ss? ss*}", "type", "notice", "code", code, "room",
                               room ? meadow_room_name(room) : NULL);
    bool speaks_for_itself = strcmp(code, "moves_lost") == 0 || strcmp(code, "offer_declined") == 0;
    news_tell(&session->news, TONE_URGENT, fields, "%s%s",
              speaks_for_itself ? "" : "Server: ", meadow_event_text(event));
}

static void on_room_event(struct session *session, const meadow_event *event) {
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_YOUR_TURN:
        on_your_turn(session);
        break;
    case MEADOW_EVENT_RESULT:
        on_result(session);
        break;
    case MEADOW_EVENT_AUDIENCE:
        room_changes_report(session, false);
        break;
    case MEADOW_EVENT_CHAT:
        on_chat(session, event);
        break;
    case MEADOW_EVENT_LEFT:
        on_left(session, event);
        break;
    default:
        break;
    }
}

bool session_take_event(struct session *session, const meadow_event *event) {
    const char *code = meadow_event_code(event), *text = meadow_event_text(event);
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_CONNECTED:
        on_connected(session);
        break;
    case MEADOW_EVENT_DISCONNECTED:
        news_tell(
            &session->news, TONE_NEWS,
            json_pack("{ss ss ss?}", "type", "connection", "status", "reconnecting", "code", code),
            "Reconnecting: %s", text);
        break;
    case MEADOW_EVENT_STOPPED:
        on_stopped(session, event);
        break;
    case MEADOW_EVENT_REPLY:
        return on_reply(session, event);
    case MEADOW_EVENT_STATE:
    case MEADOW_EVENT_MOVED:
        on_room(session, meadow_event_room(event));
        break;
    case MEADOW_EVENT_CHALLENGE:
        challenges_take(session, event);
        break;
    case MEADOW_EVENT_WITHDRAWN:
        challenges_withdraw(session, event);
        break;
    case MEADOW_EVENT_TOURNAMENT:
        following_take_event(session, event);
        break;
    case MEADOW_EVENT_TURN_ELSEWHERE:
        turns_take_sign(session, meadow_event_data(event));
        break;
    case MEADOW_EVENT_NOTICE:
        on_notice(session, event);
        break;
    default:
        if (session->room && meadow_event_room(event) == session->room)
            on_room_event(session, event);
        else if (meadow_event_type(event) == MEADOW_EVENT_LEFT)
            on_turned_away(session, event);
    }
    return false;
}

int64_t session_next_timer_ms(const struct session *session) {
    const int64_t timers_ms[] = {session->told.offer_bot_at_ms, session->series.retry_at_ms,
                                 session->retry_at_ms, following_timer_ms(session)};
    int64_t next_ms = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(timers_ms); i++)
        if (timers_ms[i] && timers_ms[i] < next_ms) next_ms = timers_ms[i];
    return next_ms;
}

static bool goes_off(int64_t *timer_ms) {
    bool due = *timer_ms && lib_now_ms() >= *timer_ms;
    if (due) *timer_ms = 0;
    return due;
}

bool session_run_timer(struct session *session) {
    int64_t refresh_at_ms = following_timer_ms(session);
    if (goes_off(&session->told.offer_bot_at_ms))
        news_tell(&session->news, TONE_URGENT, json_pack("{ss}", "type", "bot_offer"),
                  "No one has come yet. Keep waiting, or type bot to play a bot.");
    else if (goes_off(&session->series.retry_at_ms))
        series_ask_again(session);
    else if (goes_off(&refresh_at_ms))
        following_refresh(session);
    else if (goes_off(&session->retry_at_ms) && session->stage == LINE_AWAITS_RETRY)
        session->if_busy(session);
    else
        return false;
    return true;
}
