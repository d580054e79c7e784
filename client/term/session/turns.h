/* The user's turns in rooms other than the session's: a sign of each, and `wait`. */
#ifndef MEADOW_TURNS_H
#define MEADOW_TURNS_H

#include "meadow.h"
#include "short_text.h"

struct session;

struct turns {
    struct short_text room; /* Of the latest sign, until the user goes there or to the lobby. */
    bool awaited;           /* The line in hand is `wait`. */
    bool changed;           /* Since it last asked for the list. */
};

void turns_take_sign(struct session *session, const meadow_data *room);
/* For anything after which it may be the user's move. */
void turns_look_again(struct session *session);
/* Holds the line in hand until the list of the user's games, which the listing's query describes,
 * has one that awaits them. Give each reply to turns_take_list. */
void turns_await(struct session *session);
void turns_take_list(struct session *session, const meadow_event *reply);

#endif
