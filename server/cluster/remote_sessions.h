/* Other nodes' clients, here. Each is an ordinary session whose transport leads back to its home.
 */
#ifndef MEADOW_REMOTE_SESSIONS_H
#define MEADOW_REMOTE_SESSIONS_H

#include "nodes.h"

/* For `struct neighbours`. */
void remote_session_send_back(struct session *session);
void remote_sessions_follow(void *context, struct session *session, uint64_t room_id,
                            const char *room, bool spectator);
void remote_sessions_unfollow(void *context, struct session *session, uint64_t room_id,
                              bool spectator);
void remote_sessions_broadcast(void *context, uint64_t room_id, struct bytes event);
uint64_t remote_sessions_overdue_ms(const struct session *session);

/* Each gives NULL if there is none, or it has ended. */
struct session *remote_session_find(const struct node *node, uint64_t tunnel);
const struct node *remote_session_home(const struct session *session);
/* Sends the item down the session's tunnel. */
void remote_session_tell_home(struct session *session, Meadow__Item *item);

void remote_sessions_take(struct node *node, const Meadow__Item *item);
/* Makes the calls into the core that its own callbacks could not. */
void remote_sessions_settle(struct cluster *cluster);
void remote_sessions_lose(struct node *node);

#endif
