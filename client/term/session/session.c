#include "session.h"

void session_fail(struct session *session, const char *code, const char *text) {
    if (session->status) return;
    session->closing = true;
    session->status = 1;
    session->failure = text_of("%s (%s)", text, code);
    news_answer(&session->news, NULL, code, text);
}

void session_answer(struct session *session, const char *code, const char *text) {
    session->stage = LINE_NONE;
    session->request = 0;
    session->turns.awaited = false;
    session->asked_time = (struct cli_time_limits){0};
    if (!session->line_is_startup) {
        news_answer(&session->news, session->line, code, text);
    } else if (code) {
        session_fail(session, code, text);
    } else {
        session->startup = STARTUP_DONE;
        if (session->ends_with_startup) session->closing = true;
    }
}

void session_refuse(struct session *session, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct short_text text = text_of_list(format, arguments);
    va_end(arguments);
    session_answer(session, code, text.text);
}

void session_await(struct session *session, uint32_t request) {
    session->stage = LINE_AWAITS_REPLY;
    session->request = request;
    session->if_busy = NULL;
    /* A client that has stopped is about to say why, and that answers the line. */
    if (!request && meadow_client_status(session->client) != MEADOW_STATUS_STOPPED)
        session_refuse(session, "rate_limited", "too many requests are waiting; try again");
}

void session_forget_room(struct session *session) {
    session->room = NULL;
    session->series = (struct series){0};
    session->confirmation.move.text[0] = '\0';
    json_decref(session->told.state);
    session->told = (struct room_told){0};
}

void session_forget_tournament(struct session *session) {
    struct following *following = &session->following;
    meadow_data_free(following->facts);
    json_decref(following->told);
    report_free(&following->report);
    report_free(&following->next_report);
    *following = (struct following){0};
}

void session_disconnect(struct session *session) {
    session_forget_room(session);
    if (session->client) meadow_close(session->client);
    session->client = NULL;
    session->was_online = false;
    session->challenges = (struct challenges){0};
    session->expected_room[0] = session->turns.room.text[0] = '\0';
    session_forget_tournament(session);
}

bool session_is_keyless_visitor(void) {
    return visitor_here() && !visitor_here()->key_seed;
}

meadow_client *session_open(const struct session *session, meadow_config *config,
                            bool needs_account, bool *is_guest) {
    *is_guest = !needs_account && session->guest_if_keyless && !meadow_has_key(session->config);
    meadow_config_set_flag(config, MEADOW_FLAG_GUEST, *is_guest);
    meadow_config_set_flag(config, MEADOW_FLAG_BOT, session->as_bot);
    meadow_config_set_flag(config, MEADOW_FLAG_NO_SAVE_LAST, session->as_bot);
    /* Last, so that nothing a visitor typed can choose the server or the key. */
    if (visitor_here()) {
        visitor_configure(visitor_here(), config);
        *is_guest = session_is_keyless_visitor();
    }
    return meadow_open(config);
}

json_t *session_online_json(const struct session *session) {
    const char *name = meadow_client_name(session->client);
    return json_pack("{ss ss ss ss?}", "type", "connection", "status", "online", "server",
                     meadow_client_server(session->client), "name", *name ? name : NULL);
}

void session_connect(struct session *session, bool needs_account) {
    if (session->client && !(needs_account && session->is_guest && !visitor_here())) return;
    session_disconnect(session);
    session->client = session_open(session, session->config, needs_account, &session->is_guest);
}

uint32_t session_step_out(struct session *session) {
    const meadow_room *room = session->room;
    bool finished = meadow_room_phase(room) == MEADOW_PHASE_OVER &&
                    meadow_game_is_contest(meadow_room_game(room));
    bool keep =
        meadow_room_my_seat(room) == MEADOW_NOBODY || !(finished || meadow_room_is_seeking(room));
    return keep ? meadow_detach(session->client, room) : meadow_leave(session->client, room);
}

void session_take_page(struct session *session, const meadow_event *reply) {
    struct listing *listing = &session->listing;
    listing_fill(listing, meadow_event_data(reply), meadow_client_name(session->client));
    news_add(&session->news, (struct news){.kind = NEWS_LISTING});
    if (listing->query.all && !session->closing && listing_turn_page(listing))
        session_list(session);
}

void session_list(struct session *session) {
    session_await(session, listing_ask(&session->listing, session->client));
    if (session->listing.query.all) session->if_busy = session_list;
}

void session_seek(struct session *session, long ply) {
    struct replay *replay = &session->replay;
    if (replay_seek(replay, ply))
        news_add(&session->news, (struct news){NEWS_REPLAY, .fields = replay_json(replay)});
    else
        session_refuse(session, "no_more", "this game runs from move 0 to move %u",
                       replay_length(replay));
}

bool session_is_starting(const struct session *session) {
    return session->startup == STARTUP_DUE || session->startup == STARTUP_UNDER_WAY;
}

bool session_is_busy(const struct session *session) {
    bool arriving = session->client && (!session->was_online || session->expected_room[0]);
    return session->stage != LINE_NONE || arriving;
}

bool session_is_done(const struct session *session) {
    return session->closing && (session->status || session->stage == LINE_NONE);
}

void session_free(struct session *session) {
    session_disconnect(session);
    listing_clear(&session->listing);
    replay_close(&session->replay);
    replay_close(&session->fetching.replay);
    rulebook_free(&session->rulebook);
    report_free(&session->report);
    news_free(&session->news);
    meadow_config_free(session->config);
}
