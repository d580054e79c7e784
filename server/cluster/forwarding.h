/* This node's clients, elsewhere. A tunnel joins one of them to the remote session that stands in
 * for it on one other node. */
#ifndef MEADOW_FORWARDING_H
#define MEADOW_FORWARDING_H

#include "nodes.h"

/* For `struct neighbours`. */
void forwarding_send(struct cluster *cluster, struct session *session, uint32_t node_id,
                     struct bytes request);
uint32_t forwarding_locate(void *context, const struct session *session, const uint8_t *name,
                           size_t length);
const char *forwarding_room(const struct session *session, size_t index);
void forwarding_note(void *context, struct session *session, enum session_news news);

/* The client at this end of a tunnel, or NULL. */
struct session *forwarding_session(const struct node *node, uint64_t tunnel_id);
/* Sends an item that names a room down the client's tunnel to a node, and from now on its requests
 * for that room. False if the node cannot be reached. */
bool forwarding_follow_room(struct cluster *cluster, struct session *session, uint32_t node_id,
                            Meadow__Item *item);

void forwarding_take(struct node *node, const Meadow__Item *item);
/* Sends again what could not be sent, and has the lobby hear of everyone. */
void forwarding_retry(struct cluster *cluster);
void forwarding_lose(struct node *node);

#endif
