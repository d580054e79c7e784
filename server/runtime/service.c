#include "service.h"

#include "listen.h"
#include "log.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <uv.h>

static const char *const port_names[SERVICE_PORT_COUNT] = {"players", "http"};
static int inherited[SERVICE_PORT_COUNT]; /* 0 for none. */

static size_t port_named(const char *name) {
    size_t port = 0;
    while (port < SERVICE_PORT_COUNT && strcmp(name, port_names[port]) != 0) port++;
    return port;
}

static bool inherit(int descriptor, const char *name) {
    size_t port = port_named(name);
    if (port == SERVICE_PORT_COUNT)
        port = inherited[SERVICE_PLAYERS] ? SERVICE_HTTP : SERVICE_PLAYERS;
    if (sd_is_socket_inet(descriptor, AF_UNSPEC, SOCK_STREAM, 1, 0) <= 0) {
        log_line(LOG_LEVEL_ERROR,
                 "inherited socket \"%s\" is not listening on TCP; use ListenStream and Accept=no",
                 name);
        return false;
    }
    if (inherited[port]) {
        log_line(LOG_LEVEL_ERROR,
                 "inherited socket \"%s\" is one too many; pass one for players and one for http "
                 "([::] takes IPv4 and IPv6 alike)",
                 name);
        return false;
    }
    inherited[port] = descriptor;
    fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK);
    return true;
}

bool service_inherit_sockets(void) {
    char **names = NULL;
    int count = sd_listen_fds_with_names(1, &names);
    bool good = count >= 0;
    if (!good) log_line(LOG_LEVEL_ERROR, "cannot take inherited sockets: %s", strerror(-count));
    for (int i = 0; good && i < count; i++)
        if (port_named(names[i]) < SERVICE_PORT_COUNT)
            good = inherit(SD_LISTEN_FDS_START + i, names[i]);
    for (int i = 0; i < count; i++) {
        if (good && port_named(names[i]) == SERVICE_PORT_COUNT)
            good = inherit(SD_LISTEN_FDS_START + i, names[i]);
        free(names[i]);
    }
    free((void *)names);
    return good;
}

bool service_has_socket(enum service_port port) {
    return inherited[port] != 0;
}

int service_listen(enum service_port port, const char *address, const char *flag) {
    return inherited[port] ? inherited[port] : listen_on(address, flag);
}

void service_notify_ready(void) {
    sd_notify(0, "READY=1");
}

void service_notify_reloading(void) {
    sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%llu", (unsigned long long)(uv_hrtime() / 1000));
}

void service_notify_stopping(void) {
    sd_notify(0, "STOPPING=1");
}

uint64_t service_alive_every_ms(uint64_t at_most_ms) {
    uint64_t limit_us;
    if (sd_watchdog_enabled(0, &limit_us) <= 0) return at_most_ms;
    uint64_t every_ms = limit_us / 3000 + 1;
    return every_ms < at_most_ms ? every_ms : at_most_ms;
}

void service_notify_alive(void) {
    if (sd_watchdog_enabled(0, NULL) > 0) sd_notify(0, "WATCHDOG=1");
}
