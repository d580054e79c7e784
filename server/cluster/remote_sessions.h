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

void remote_sessions_take(struct node *node, const Meadow__Item *item);
/* Makes the calls into the core that its own callbacks could not. */
void remote_sessions_settle(struct cluster *cluster);
void remote_sessions_lose(struct node *node);

#endif
