#include "following.h"

#include "session.h"
#include "support.h"
#include "tournament_text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A large tournament has many followers, so each asks less often. */
enum { REFRESH_MS = 300, REFRESH_MS_PER_ENTRANT = 20, PLACES_BETWEEN_GAMES = 12 };

static const char *name_of(const struct following *following) {
    return meadow_data_text(following->facts, "name");
}

bool following_plays_on(const struct following *following) {
    return following->plays && !tournament_is_in(following->facts, MEADOW_PHASE_OVER) &&
           meadow_data_number(following->facts, "entry") == MEADOW_ENTRY_ENTERED;
}

bool following_is(const struct following *following, const char *name) {
    return following->facts && strcasecmp(name_of(following), name) == 0;
}

void following_begin(struct session *session, const meadow_data *facts, bool plays) {
    struct following *following = &session->following;
    if (!following_is(following, meadow_data_text(facts, "name"))) {
        if (following->facts) meadow_unfollow_tournament(session->client, name_of(following));
        session_forget_tournament(session);
    }
    following->plays |= plays;
    following->ends_session |= plays && session->line_is_startup && !session->full_screen;
    if (plays) following->room.text[0] = '\0';
    news_add(&session->news, (struct news){.kind = NEWS_TOURNAMENT});
    following_take_facts(session, facts);
}

/* Scripts hear of every change, and people only when there is something new to say. */
static void tell_change(struct session *session) {
    struct following *following = &session->following;
    json_t *line = tournament_json(session->client, following->facts);
    if (json_equal(line, following->told)) {
        json_decref(line);
        return;
    }
    json_decref(following->told);
    following->told = line;
    struct short_text text = tournament_sentence(following->facts);
    bool is_new = strcmp(text.text, following->said.text) != 0;
    following->said = text;
    news_add(&session->news, (struct news){is_new ? NEWS_NOTE : NEWS_FOR_SCRIPTS, TONE_QUIET,
                                           json_copy(line), .text = text});
}

static void end_if_done(struct session *session) {
    const struct following *following = &session->following;
    if (following_plays_on(following) || !following->plays) return;
    if (session->stage == LINE_AWAITS_TURN)
        session_refuse(session, "game_over", "you have no more games in %s", name_of(following));
    if (!following->ends_session) return;
    session->closing = true;
    if (meadow_data_number(following->facts, "entry") == MEADOW_ENTRY_REMOVED)
        session_fail(session, "removed", "The organiser has removed you from the tournament.");
}

static void lose(struct session *session, const char *code, const char *text) {
    if (session->following.ends_session)
        session_fail(session, code, text);
    else
        news_tell(&session->news, TONE_URGENT, json_pack("{ss ss}", "type", "notice", "code", code),
                  "%s", text);
    session_forget_tournament(session);
}

void following_take_event(struct session *session, const meadow_event *event) {
    const struct following *following = &session->following;
    const meadow_data *facts = meadow_event_data(event);
    if (!following_is(following,
                      facts ? meadow_data_text(facts, "name") : meadow_event_from(event)))
        return;
    if (facts)
        following_take_facts(session, facts);
    else
        lose(session, meadow_event_code(event), meadow_event_text(event));
}

void following_take_facts(struct session *session, const meadow_data *facts) {
    struct following *following = &session->following;
    meadow_data_free(following->facts);
    following->facts = meadow_data_copy(facts);
    const char *room = meadow_data_text(facts, "room");
    if (following->plays && *room && strcmp(room, following->room.text) != 0) {
        following->room = text_of("%s", room);
        following->room_is_coming = true;
    }
    bool is_last = following->plays && !following_plays_on(following);
    following->refresh_at_ms =
        is_last ? lib_now_ms()
                : following->refreshed_ms + REFRESH_MS +
                      REFRESH_MS_PER_ENTRANT * meadow_data_number(facts, "entrants");
    /* The last line waits for the final standings, and for what the organiser did. */
    if (!is_last) tell_change(session);
}

static bool is_in_play(const meadow_room *room) {
    return room && meadow_room_phase(room) == MEADOW_PHASE_PLAYING &&
           meadow_room_my_seat(room) != MEADOW_NOBODY && *meadow_room_tournament(room);
}

int64_t following_timer_ms(const struct session *session) {
    const struct following *following = &session->following;
    bool is_unseen = following_plays_on(following) && is_in_play(session->room) &&
                     !session->standings_cover_room;
    return following->request || is_unseen ? 0 : following->refresh_at_ms;
}

void following_refresh(struct session *session) {
    struct following *following = &session->following;
    following->refresh_at_ms = 0;
    report_begin(&following->next_report, name_of(following),
                 session->full_screen ? REPORT_LATEST_GAMES
                 : session->json      ? REPORT_ACTS
                                      : REPORT_STANDINGS);
    following->request = report_ask(&following->next_report, session->client);
}

static void take_report(struct session *session) {
    struct following *following = &session->following;
    const struct tournament_report *report = &following->report;
    size_t acts_told = report_count(report, MEADOW_TOURNAMENT_ACTS);
    report_free(&following->report);
    following->report = following->next_report;
    following->next_report = (struct tournament_report){0};
    const meadow_data *act = NULL;
    for (size_t i = acts_told; (act = report_item(report, MEADOW_TOURNAMENT_ACTS, i)); i++)
        news_tell(&session->news, TONE_NEWS, tournament_act_json(act), "%s",
                  meadow_data_text(act, "message"));
    bool is_final = tournament_is_in(report->facts, MEADOW_PHASE_OVER) && !following->refresh_at_ms;
    if (report->scope == REPORT_STANDINGS &&
        (is_final || (following->standings_are_due && !is_in_play(session->room))))
        tournament_tell_leaders(&session->news, session->client, report,
                                is_final ? SIZE_MAX : PLACES_BETWEEN_GAMES);
    following->standings_are_due = false;
}

void following_take_reply(struct session *session, const meadow_event *reply) {
    struct following *following = &session->following;
    if (meadow_event_request(reply) != following->request) return;
    following->request = 0;
    following->refreshed_ms = lib_now_ms();
    if (meadow_event_is_temporary(reply)) {
        following->refresh_at_ms = lib_now_ms() + SESSION_RETRY_MS;
    } else if (meadow_event_data(reply)) {
        if (report_take(&following->next_report, meadow_event_data(reply)))
            take_report(session);
        else
            following->request = report_ask(&following->next_report, session->client);
    }
    if (following->request || following->refresh_at_ms) return;
    tell_change(session);
    end_if_done(session);
}

bool following_claims(struct following *following, const meadow_room *room) {
    if (!following->room_is_coming || strcmp(meadow_room_name(room), following->room.text) != 0)
        return false;
    following->room_is_coming = false;
    return true;
}

void following_note_room(struct session *session) {
    struct following *following = &session->following;
    const meadow_room *room = session->room;
    int seat = meadow_room_my_seat(room);
    if (seat == MEADOW_NOBODY || !following_is(following, meadow_room_tournament(room))) return;
    if (meadow_room_phase(room) == MEADOW_PHASE_OVER) {
        char *status = meadow_room_status_text(room);
        const char *result = strchr(status, ':');
        following->last_result = text_of("Your last game%s", result ? result : " is over.");
        following->standings_are_due = true;
        free(status);
    } else if (session->full_screen) {
        /* The next game can take the place of the last at once. */
        const char *opponent = meadow_seat_name(room, !seat);
        news_tell(&session->news, TONE_URGENT, json_object(), "%s, %s: you play %s. %s",
                  name_of(following), tournament_stage(following->facts).text,
                  opponent ? opponent : "alone", following->last_result.text);
    }
}
