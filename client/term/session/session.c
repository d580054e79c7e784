#include "session.h"

#include "commands.h"
#include "session_line.h"

#include <stdio.h>
#include <time.h>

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
    session->failure = phrase_of("%s (%s)", text, code);
    if (session->front->failure) session->front->failure(session, code, text);
}

void session_answer(struct session *session, const char *code, const char *text) {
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
    trip_end(&session->trip); /* Last, since it may have lent the code and the text. */
}

void session_settle(struct session *session) {
    if (session->stage == LINE_RUNNING) session_answer(session, NULL, "");
}

void session_refuse(struct session *session, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct phrase text = phrase_of_list(format, arguments);
    va_end(arguments);
    session_answer(session, code, text.text);
}

void session_await(struct session *session, uint32_t request, reply_handler *on_reply) {
    session->stage = LINE_AWAITS_REPLY;
    session->request = request;
    session->on_reply = on_reply;
    session->repeats_if_busy = false;
    /* A client that has stopped is about to say why, and that answers the line. */
    if (!request && meadow_client_status(session->client) != MEADOW_STATUS_STOPPED)
        session_refuse(session, "rate_limited", "too many requests are waiting; try again");
}

void session_forget_room(struct session *session) {
    session->room = NULL;
    series_cancel(&session->series);
    room_news_clear(&session->news);
}

void session_disconnect(struct session *session) {
    session_forget_room(session);
    if (session->client) meadow_close(session->client);
    session->client = NULL;
    session->was_online = false;
    session->challenges.count = 0;
    session->expected_room[0] = '\0';
}

bool session_is_keyless(const struct session *session, bool needs_account) {
    return !needs_account && session->guest_if_keyless && !meadow_has_key(session->config);
}

meadow_client *session_open(const struct session *session, meadow_config *config, bool as_guest) {
    meadow_config_set_flag(config, MEADOW_FLAG_GUEST, as_guest);
    meadow_config_set_flag(config, MEADOW_FLAG_BOT, session->as_bot);
    meadow_config_set_flag(config, MEADOW_FLAG_NO_SAVE_LAST, session->as_bot);
    return meadow_open(config);
}

json_t *session_online_json(const struct session *session) {
    const char *name = meadow_client_name(session->client);
    return json_pack("{ss ss ss ss?}", "type", "connection", "status", "online", "server",
                     meadow_client_server(session->client), "name", *name ? name : NULL);
}

void session_connect(struct session *session, bool needs_account) {
    if (session->client && !(needs_account && session->is_guest)) return;
    session_disconnect(session);
    session->is_guest = session_is_keyless(session, needs_account);
    session->client = session_open(session, session->config, session->is_guest);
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
    session->repeats_if_busy = session->listing.query.all;
}

void session_run_opening(struct session *session) {
    session->stage = LINE_RUNNING;
    session->line_is_opening = true;
    commands_run(session, session->opening);
    session_settle(session);
}

void session_start(struct session *session) {
    if (session->opening)
        session_run_opening(session);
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

void session_run_line(struct session *session) {
    session->stage = LINE_RUNNING;
    commands_run_line(session, session->line);
    session_settle(session);
}

void session_submit(struct session *session, const char *line) {
    snprintf(session->line, sizeof session->line, "%s", line);
    session->line_is_opening = false;
    session_run_line(session);
}

void session_free(struct session *session) {
    trip_end(&session->trip);
    session_disconnect(session);
    listing_clear(&session->listing);
    replay_close(&session->replay);
    meadow_config_free(session->config);
}
