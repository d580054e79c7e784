#include "room_changes.h"

#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OFFER_BOT_AFTER_MS = 8000, TALLY_NAMES_SHOWN = 5 };

void room_news_clear(struct room_news *news) {
    json_decref(news->state);
    *news = (struct room_news){0};
}

static void report_state(struct session *session, bool entered) {
    char *text = meadow_room_json(session->room);
    json_t *state = json_loads(text, 0, NULL);
    free(text);
    json_t *lasting = json_copy(state);
    /* These run by themselves, or have lines of their own. */
    static const char *const passing[] = {"clocks_ms",  "clock_running", "seats",
                                          "spectators", "host",          "tally"};
    for (size_t i = 0; i < sizeof passing / sizeof *passing; i++)
        json_object_del(lasting, passing[i]);
    if (!json_equal(lasting, session->news.state)) session->front->room(session, state, entered);
    json_decref(state);
    json_decref(session->news.state);
    session->news.state = lasting;
}

static const struct seat_news *find_seat(const struct room_news *news, const char *name) {
    for (int seat = 0; seat < news->seat_count; seat++)
        if (strcmp(news->seats[seat].name, name) == 0) return &news->seats[seat];
    return NULL;
}

static void tell_presence(struct session *session, const char *name, const char *status,
                          const char *words) {
    if (strcmp(name, meadow_client_name(session->client)) == 0) return;
    session_tell(session, TONE_NEWS,
                 json_pack("{ss ss ss}", "type", "presence", "name", name, "status", status),
                 "%s %s.", name, words);
}

static void tell_offer(struct session *session, int seat, const char *word, const char *words) {
    const char *name = meadow_seat_name(session->room, seat);
    int mine = meadow_room_my_seat(session->room);
    json_t *fields = json_pack("{ss ss ss}", "type", "offer", "from", name, "offer", word);
    if (mine == MEADOW_NOBODY || mine == seat)
        session_tell(session, TONE_NEWS, fields, "%s %s.", name, words);
    else
        session_tell(session, TONE_URGENT, fields, "%s %s. Type %s to accept.", name, words, word);
}

static void report_seat(struct session *session, int seat, const struct seat_news *before,
                        bool entered) {
    const struct seat_news *now = &session->news.seats[seat];
    struct seat_news newcomer = {.connected = now->connected};
    if (!before && !entered) tell_presence(session, now->name, "joined", "sits down");
    if (!before) before = &newcomer;
    if (now->connected && !before->connected)
        tell_presence(session, now->name, "connected", "is back");
    if (!now->connected && before->connected)
        tell_presence(session, now->name, "disconnected", "is away; their seat is kept");
    if (now->offers_draw && !before->offers_draw)
        tell_offer(session, seat, "draw", "offers a draw");
    if (now->wants_again && !before->wants_again)
        tell_offer(session, seat, "again", "wants to play again");
    if (!now->rating_change || now->rating_change == before->rating_change) return;
    uint32_t rating = meadow_seat_rating(session->room, seat);
    session_tell(session, TONE_NEWS,
                 json_pack("{ss ss si si}", "type", "rating", "name", now->name, "rating", rating,
                           "rating_change", now->rating_change),
                 "%s is now rated %u (%+d).", now->name, rating, now->rating_change);
}

static void report_seats(struct session *session, bool entered) {
    const meadow_room *room = session->room;
    struct room_news *news = &session->news, before = *news;
    news->seat_count = meadow_room_seat_count(room);
    if (news->seat_count > NEWS_MAX_SEATS) news->seat_count = NEWS_MAX_SEATS;
    for (int seat = 0; seat < news->seat_count; seat++) {
        struct seat_news *now = &news->seats[seat];
        *now = (struct seat_news){.connected = meadow_seat_is_connected(room, seat),
                                  .offers_draw = meadow_seat_offers_draw(room, seat),
                                  .wants_again = meadow_seat_wants_again(room, seat),
                                  .rating_change = meadow_seat_rating_change(room, seat)};
        snprintf(now->name, sizeof now->name, "%s", meadow_seat_name(room, seat));
        report_seat(session, seat, find_seat(&before, now->name), entered);
    }
    for (int seat = 0; seat < before.seat_count; seat++)
        if (!find_seat(news, before.seats[seat].name))
            tell_presence(session, before.seats[seat].name, "left", "has left");
}

struct phrase room_news_tally(const meadow_room *room) {
    const meadow_data *tally = meadow_room_tally(room);
    long long seasons = meadow_data_number(tally, "seasons");
    if (!seasons) return phrase_of("%s", "");
    struct phrase text = phrase_of("Tally of %lld season%s", seasons, seasons == 1 ? "" : "s");
    static const char *const lists[] = {"kinds", "players"};
    for (size_t list = 0; list < 2; list++) {
        for (size_t i = 0; i < meadow_data_count(tally, lists[list]) && i < TALLY_NAMES_SHOWN;
             i++) {
            const meadow_data *count = meadow_data_part_at(tally, lists[list], i);
            phrase_add(&text,
                       i      ? ", "
                       : list ? "; "
                              : ": ",
                       "%s %lld", meadow_data_text(count, "name"),
                       (long long)meadow_data_number(count, "count"));
        }
    }
    return text;
}

static void report_tally(struct session *session) {
    const meadow_data *tally = meadow_room_tally(session->room);
    if (meadow_data_number(tally, "seasons") == session->news.seasons) return;
    session->news.seasons = meadow_data_number(tally, "seasons");
    session_tell(session, TONE_QUIET, listing_json("tally", tally), "%s.",
                 room_news_tally(session->room).text);
}

void room_news_report(struct session *session, bool entered) {
    struct room_news *news = &session->news;
    const meadow_room *room = session->room;
    report_state(session, entered);
    report_seats(session, entered);
    report_tally(session);
    uint32_t spectators = meadow_room_spectator_count(room);
    bool seated = meadow_room_my_seat(room) != MEADOW_NOBODY;
    if (spectators != news->spectators && seated)
        session_tell(session, TONE_QUIET,
                     json_pack("{ss si}", "type", "audience", "spectators", spectators),
                     "%u watching.", spectators);
    news->spectators = spectators;
    bool seeking =
        seated && meadow_room_is_seeking(room) && meadow_room_phase(room) == MEADOW_PHASE_WAITING;
    if (seeking != news->seeking)
        news->offer_bot_at_ms = seeking ? session_now_ms() + OFFER_BOT_AFTER_MS : 0;
    news->seeking = seeking;
}

void room_news_chat(struct session *session, const meadow_event *event) {
    const char *from = meadow_event_from(event), *text = meadow_event_text(event);
    bool spectator = meadow_data_number(meadow_event_data(event), "spectator");
    json_t *fields = json_pack("{ss ss ss}", "type", "chat", "from", from, "text", text);
    if (spectator) json_object_set_new(fields, "spectator", json_true());
    /* The brackets keep chat from passing for the client's own words. */
    session_tell(session, TONE_CHAT, fields, "<%s%s> %s", from, spectator ? ", watching" : "",
                 text);
}

void room_news_offer_bot(struct session *session) {
    if (!session->news.offer_bot_at_ms || session_now_ms() < session->news.offer_bot_at_ms) return;
    session->news.offer_bot_at_ms = 0;
    session_tell(session, TONE_URGENT, json_pack("{ss}", "type", "bot_offer"),
                 "No one has come yet. Keep waiting, or type bot to play a bot.");
}

struct phrase room_news_invitation(const struct session *session) {
    struct phrase text =
        phrase_of("A friend joins with: meadow join '%s'\n", meadow_room_invite(session->room));
    if (meadow_client_invites_are_local(session->client))
        phrase_add(
            &text, "",
            "That address is loopback, so it works only on this machine or through a tunnel.\n");
    return text;
}
