/* A typed command whose invite is to another server. It runs on a second connection, and the
 * session moves there only once it is admitted, so an invite that fails costs nothing. */
#ifndef MEADOW_TRIP_H
#define MEADOW_TRIP_H

#include "invocation.h"

/* Zeroed unless the line in hand is on a trip. */
struct trip {
    meadow_config *config;
    meadow_client *client;
    bool is_guest;
    bool moves; /* The command enters a room. */
};

bool trip_is_needed(const struct session *session, const struct call *call);
/* Runs the command on the invite's server. */
void trip_start(struct session *session, const struct call *call);
/* Handles what that server has sent. Returns whether the trip has ended. */
bool trip_advance(struct session *session);
void trip_end(struct trip *trip);

#endif
