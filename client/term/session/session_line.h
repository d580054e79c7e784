/* The steps in the life of the line in hand, which session.c lends to session_events.c and
 * trip.c. */
#ifndef MEADOW_SESSION_LINE_H
#define MEADOW_SESSION_LINE_H

#include "session.h"

/* Each runs the command from its start, and may do so again once what it waited for has come. */
void session_run_line(struct session *session);
void session_run_opening(struct session *session);
/* Answers with success, unless the command has refused or awaits something. */
void session_settle(struct session *session);
/* `code` is NULL for success. */
void session_answer(struct session *session, const char *code, const char *text);

/* Whether a command is to connect as a guest. */
bool session_is_keyless(const struct session *session, bool needs_account);
meadow_client *session_open(const struct session *session, meadow_config *config, bool as_guest);
/* The `connection` line of a client that has signed in. */
json_t *session_online_json(const struct session *session);

#endif
