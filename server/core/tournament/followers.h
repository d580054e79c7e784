/* The sessions that hear of a tournament's changes. */
#ifndef MEADOW_FOLLOWERS_H
#define MEADOW_FOLLOWERS_H

#include "tournament.h"

enum { MAX_FOLLOWED = 16 };

struct follower *follower_of(const struct session *session, const struct tournament *tournament);
bool session_can_follow(const struct session *session, const struct tournament *tournament);
/* Does nothing for one that follows it already. */
void follower_add(struct core *core, struct session *session, struct tournament *tournament);
void follower_remove(struct core *core, struct follower *follower);
/* Call when an account first enters. */
void followers_note_entrant(struct tournament *tournament, uint16_t entrant);
bool entrant_is_following(const struct tournament *tournament, uint16_t entrant);

/* What the session is told next is not sent if the tournament turns out to be another server's. */
void session_depend_on(struct core *core, struct session *session,
                       const struct tournament *tournament);
/* They are told in the next pass. Unless it is urgent, a crowd waits for more changes. */
void followers_owe_news(struct core *core, struct tournament *tournament, bool urgent);
void followers_tell_due(struct core *core);

#endif
