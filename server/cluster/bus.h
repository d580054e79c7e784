/* Carries packets between nodes over NATS, at most once and in order. libnats works on threads of
 * its own, so the loop never waits for it. Packets are dropped while NATS is away or a queue is
 * full. */
#ifndef MEADOW_BUS_H
#define MEADOW_BUS_H

#include "settings.h"

#include <uv.h>

enum { BUS_MAX_PACKET_BYTES = 128 * 1024 };

struct bus;

/* Runs on the loop. */
typedef void bus_receiver(void *context, const uint8_t *packet, size_t size);

/* `world` keeps clusters that share a NATS server apart. A process has one bus. On failure logs
 * one line. */
struct bus *bus_open(uv_loop_t *loop, const struct cluster_settings *settings, const char *world,
                     bus_receiver *receive, void *context);
/* Receives what is sent to this node, and no longer what was sent to the one before. */
void bus_listen_as(struct bus *bus, uint32_t node);
/* The packet is `head` followed by `body`. It may wait for bus_flush. */
void bus_send(struct bus *bus, uint32_t node, struct bytes head, struct bytes body);
void bus_flush(struct bus *bus);
bool bus_is_connected(const struct bus *bus);
/* Closes its handle on the loop. Sending still works. */
void bus_stop_receiving(struct bus *bus);
/* Sends what is queued, or soon gives up. Call once the loop has ended, just before exiting. */
void bus_close(struct bus *bus);

#endif
