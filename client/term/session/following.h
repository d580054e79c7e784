/* The one tournament that a session follows: its changes, its standings between games, and going
 * to each of the user's games as it starts. */
#ifndef MEADOW_FOLLOWING_H
#define MEADOW_FOLLOWING_H

#include "tournament_report.h"

#include <jansson.h>

struct session;

/* Zeroed for none. */
struct following {
    meadow_data *facts;
    bool plays;             /* It was entered in this session, so the library takes each seat. */
    bool ends_session;      /* Once it is over, or the user is out of it. */
    json_t *told;           /* The last `tournament` line. */
    struct short_text said; /* The last sentence. */
    struct short_text room; /* The user's latest game. */
    bool room_is_coming;
    struct short_text last_result;

    struct tournament_report report, next_report;
    uint32_t request;      /* For a page of the next report, or 0. */
    int64_t refresh_at_ms; /* 0 unless the report is out of date. */
    int64_t refreshed_ms;
    bool standings_are_due; /* To be printed, since a game of the user's has ended. */
};

/* Whether more games may come to the user. */
bool following_plays_on(const struct following *following);
bool following_is(const struct following *following, const char *name);
/* Takes the data of a reply that began to follow a tournament. */
void following_begin(struct session *session, const meadow_data *facts, bool plays);

void following_take_event(struct session *session, const meadow_event *event);
/* Takes the latest data of the tournament that is followed. */
void following_take_facts(struct session *session, const meadow_data *facts);
/* Takes any reply. */
void following_take_reply(struct session *session, const meadow_event *reply);
/* Whether `room` is the game that the user is to be taken to. True only once. */
bool following_claims(struct following *following, const meadow_room *room);
/* For when the session's room is new to it, or its game has ended. */
void following_note_room(struct session *session);
/* When to call following_refresh, or 0. */
int64_t following_timer_ms(const struct session *session);
void following_refresh(struct session *session);

#endif
