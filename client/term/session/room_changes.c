#include "room_changes.h"

#include "mirror_output.h"
#include "session.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OFFER_BOT_AFTER_MS = 8000 };

static void report_state(struct session *session, bool entered) {
    char *text = meadow_room_json(session->room);
    json_t *state = json_loads(text, 0, NULL);
    free(text);
    json_t *lasting = mirror_lasting_json(state);
    if (!json_equal(lasting, session->told.state))
        news_add(&session->news,
                 (struct news){entered ? NEWS_ENTERED : NEWS_STATE, .fields = state});
    else
        json_decref(state);
    json_decref(session->told.state);
    session->told.state = lasting;
}

static const struct seat_told *find_seat(const struct room_told *told, const char *name) {
    for (int seat = 0; seat < told->seat_count; seat++)
        if (strcmp(told->seats[seat].name, name) == 0) return &told->seats[seat];
    return NULL;
}

static void tell_presence(struct session *session, const char *name, const char *status,
                          const char *predicate) {
    if (strcmp(name, meadow_client_name(session->client)) == 0) return;
    news_tell(&session->news, TONE_NEWS,
              json_pack("{ss ss ss}", "type", "presence", "name", name, "status", status), "%s %s.",
              name, predicate);
}

static void tell_offer(struct session *session, int seat, const char *offer,
                       const char *predicate) {
    const char *name = meadow_seat_name(session->room, seat);
    int mine = meadow_room_my_seat(session->room);
    json_t *fields = json_pack("{ss ss ss}", "type", "offer", "from", name, "offer", offer);
    if (mine == MEADOW_NOBODY || mine == seat) {
        news_tell(&session->news, TONE_NEWS, fields, "%s %s.", name, predicate);
        return;
    }
    session->challenges.withdrawn_by[0] = '\0';
    /* The bare words would answer a waiting challenge. */
    struct short_text which = session->challenges.count ? text_of(" %s", offer) : text_of("%s", "");
    news_tell(&session->news, TONE_URGENT, fields, "%s %s. Type accept%s or decline%s.", name,
              predicate, which.text, which.text);
}

static void report_seat(struct session *session, int seat, const struct seat_told *before,
                        bool entered) {
    const struct seat_told *now = &session->told.seats[seat];
    struct seat_told newcomer = {.connected = now->connected};
    if (!before && !entered) tell_presence(session, now->name, "joined", "sits down");
    if (!before) before = &newcomer;
    if (now->connected && !before->connected)
        tell_presence(session, now->name, "connected",
                      *meadow_room_tournament(session->room) ? "is here" : "is back");
    if (!now->connected && before->connected)
        tell_presence(session, now->name, "disconnected", "is away; their seat is kept");
    if (now->offers_draw && !before->offers_draw)
        tell_offer(session, seat, "draw", "offers a draw");
    if (now->wants_again && !before->wants_again)
        tell_offer(session, seat, "again", "wants to play again");
    if (!now->rating_change || now->rating_change == before->rating_change) return;
    uint32_t rating = meadow_seat_rating(session->room, seat);
    news_tell(&session->news, TONE_NEWS,
              json_pack("{ss ss si si}", "type", "rating", "name", now->name, "rating", rating,
                        "rating_change", now->rating_change),
              "%s is now rated %u (%+d).", now->name, rating, now->rating_change);
}

static void report_seats(struct session *session, bool entered) {
    const meadow_room *room = session->room;
    struct room_told *told = &session->told, before = *told;
    told->seat_count = meadow_room_seat_count(room);
    if (told->seat_count > TOLD_MAX_SEATS) told->seat_count = TOLD_MAX_SEATS;
    for (int seat = 0; seat < told->seat_count; seat++) {
        struct seat_told *now = &told->seats[seat];
        *now = (struct seat_told){.connected = meadow_seat_is_connected(room, seat),
                                  .offers_draw = meadow_seat_offers_draw(room, seat),
                                  .wants_again = meadow_seat_wants_again(room, seat),
                                  .rating_change = meadow_seat_rating_change(room, seat)};
        snprintf(now->name, sizeof now->name, "%s", meadow_seat_name(room, seat));
        report_seat(session, seat, find_seat(&before, now->name), entered);
    }
    for (int seat = 0; seat < before.seat_count; seat++)
        if (!find_seat(told, before.seats[seat].name))
            tell_presence(session, before.seats[seat].name, "left", "has left");
}

static void report_tally(struct session *session) {
    const meadow_data *tally = meadow_room_tally(session->room);
    if (meadow_data_number(tally, "seasons") == session->told.seasons) return;
    session->told.seasons = meadow_data_number(tally, "seasons");
    news_tell(&session->news, TONE_QUIET, describe_as_json("tally", tally), "%s.",
              describe_tally(session->room).text);
}

static void report_random_bots(struct session *session) {
    const meadow_room *room = session->room;
    const meadow_data *script = meadow_room_script(room);
    bool any_bot = false;
    for (int seat = 0; seat < meadow_room_seat_count(room); seat++)
        any_bot |= meadow_seat_is_bot(room, seat);
    bool are_random = any_bot && script && !meadow_data_number(script, "bots_guess");
    if (are_random && !session->told.bots_are_random)
        news_tell(&session->news, TONE_NEWS,
                  json_pack("{ss ss}", "type", "notice", "code", "random_bots"),
                  DESCRIBE_RANDOM_BOTS);
    session->told.bots_are_random = are_random;
}

void room_changes_report_log(struct session *session) {
    const meadow_board *board = meadow_room_board(session->room);
    size_t count = meadow_board_log_count(board);
    for (size_t i = count - meadow_room_new_log_count(session->room); i < count; i++) {
        const meadow_data *line = meadow_board_log(board, i);
        news_tell(&session->news, TONE_GAME, describe_log_json(line), "%s",
                  meadow_data_text(line, "text"));
    }
}

void room_changes_report(struct session *session, bool entered) {
    struct room_told *told = &session->told;
    const meadow_room *room = session->room;
    report_state(session, entered);
    report_seats(session, entered);
    report_tally(session);
    report_random_bots(session);
    uint32_t spectators = meadow_room_spectator_count(room);
    bool seated = meadow_room_my_seat(room) != MEADOW_NOBODY;
    if (spectators != told->spectators && seated)
        news_tell(&session->news, TONE_QUIET,
                  json_pack("{ss si}", "type", "audience", "spectators", spectators),
                  "%u watching.", spectators);
    told->spectators = spectators;
    bool seeking =
        seated && meadow_room_is_seeking(room) && meadow_room_phase(room) == MEADOW_PHASE_WAITING;
    if (seeking != told->seeking)
        told->offer_bot_at_ms = seeking ? lib_now_ms() + OFFER_BOT_AFTER_MS : 0;
    told->seeking = seeking;
}
