/* A typed command whose invite is to another server. It runs on a second connection, and the
 * session moves there only once it is admitted, so an invite that fails costs nothing. */
#ifndef MEADOW_OTHER_SERVER_H
#define MEADOW_OTHER_SERVER_H

#include "commands.h"

/* Zeroed unless the line in hand awaits it. */
struct other_server {
    meadow_config *config;
    meadow_client *client;
    bool is_guest;
    bool moves; /* The command enters a room. */
};

bool other_server_is_needed(const struct session *session, const struct invocation *given);
/* Runs the command on the invite's server. */
void other_server_start(struct other_server *other, struct session *session,
                        const struct invocation *given);
/* The reply, or the loss of the connection. NULL until one comes. */
const meadow_event *other_server_next(struct other_server *other);
/* Takes that. True if the session has moved there, and otherwise the line is answered. */
bool other_server_admits(struct other_server *other, struct session *session,
                         const meadow_event *reply);
void other_server_close(struct other_server *other);

#endif
