/* The challenges that have come and are not yet answered. */
#ifndef MEADOW_CHALLENGES_H
#define MEADOW_CHALLENGES_H

#include "meadow.h"
#include "text.h"

enum { CHALLENGES_MAX = 8, ROOM_NAME_SIZE = 64 };

struct session;

struct challenge {
    char from[TEXT_NAME_SIZE], room[ROOM_NAME_SIZE], terms[96];
};

/* Starts zeroed. */
struct challenges {
    struct challenge list[CHALLENGES_MAX]; /* Oldest first, and the oldest makes way. */
    size_t count;
    /* Whose challenge was withdrawn since the user was last asked anything, or empty. An `accept`
     * that was meant for it must not fall on an offer instead. */
    char withdrawn_by[TEXT_NAME_SIZE];
};

/* Keeps the challenge, and tells the user. */
void challenges_take(struct session *session, const meadow_event *event);
/* Drops it, and tells the user unless they have answered it. */
void challenges_withdraw(struct session *session, const meadow_event *event);
/* The newest from that player, or from anyone if `from` is NULL. NULL if there is none. */
const struct challenge *challenges_find(const struct challenges *challenges, const char *from);
void challenges_drop(struct challenges *challenges, const char *room);

#endif
