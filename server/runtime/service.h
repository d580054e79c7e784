/* Life under systemd, or any manager that speaks its protocols: inherited sockets and
 * notifications. Without a manager, nothing is inherited and no one is notified. */
#ifndef MEADOW_SERVICE_H
#define MEADOW_SERVICE_H

#include <stdbool.h>
#include <stdint.h>

enum service_port { SERVICE_PLAYERS, SERVICE_HTTP, SERVICE_PORT_COUNT };

/* Call once, before any thread starts. Sockets named "players" and "http" take those ports, and
 * others take what is left, in that order. On failure logs one line. */
bool service_inherit_sockets(void);
bool service_has_socket(enum service_port port);
/* The port's inherited socket, or else as listen_on. End it with close(2), never shutdown(2), so
 * that connections in its queue wait for the next process. */
int service_listen(enum service_port port, const char *address, const char *flag);

void service_notify_ready(void);
/* Follow with service_notify_ready. */
void service_notify_reloading(void);
void service_notify_stopping(void);
/* How often the watchdog needs service_notify_alive, or `at_most_ms`. */
uint64_t service_alive_every_ms(uint64_t at_most_ms);
void service_notify_alive(void);

#endif
