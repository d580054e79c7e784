/* --games: asks for each next game by itself, and ends the session after the last result. */
#ifndef MEADOW_SERIES_H
#define MEADOW_SERIES_H

#include "meadow.h"

struct session;

struct series {
    uint32_t request;    /* The `again` under way, or 0. */
    int64_t retry_at_ms; /* When to ask again, or 0. */
};

void series_count_result(struct session *session);
/* Does nothing unless another game is wanted, and the room is waiting to hear so. */
void series_ask_again(struct session *session);
/* Takes any reply. A refusal that will pass is retried, and any other fails the session. */
void series_take_reply(struct session *session, const meadow_event *reply);

#endif
