/* The tournaments that a client follows: following them again after an outage, and taking the seat
 * in each game as it starts. */
#ifndef MEADOW_LIB_TOURNAMENTS_H
#define MEADOW_LIB_TOURNAMENTS_H

#include "invite.h"
#include "meadow.pb-c.h"

struct followed {
    struct followed *next;
    char name[TEXT_ROOM_SIZE], secret[SECRET_SIZE];
    bool plays; /* It was entered through this client. */
    /* The latest game's. Its seat is taken only once, or two devices would fight over it. */
    char room[TEXT_ROOM_SIZE];
    bool lapsed;        /* The connection is new, and the server does not yet know. */
    uint32_t repair_id; /* The library's own request that tells it, once that is sent. */
};

/* Takes the successful reply to a request of the program's. Returns whether that began to follow.
 */
bool tournaments_take_reply(meadow_client *client, Meadow__Request__KindCase kind,
                            const Meadow__Tournament *tournament);
/* False if it is not followed. */
bool tournaments_take_news(meadow_client *client, const Meadow__Tournament *tournament);
void tournaments_forget(meadow_client *client, struct followed *followed);

#endif
