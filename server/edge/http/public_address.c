#include "public_address.h"

#include "listen.h"

#include <string.h>
#include <uv.h>

static struct host_port bound_address(int listener) {
    char text[ADDRESS_TEXT_SIZE];
    struct host_port address = {0};
    listen_address(listener, text);
    host_port_parse(text, 0, &address);
    return address;
}

static bool is_everywhere(const char *host) {
    return !strcmp(host, "0.0.0.0") || !strcmp(host, "::");
}

static bool is_loopback(const char *host) {
    return !strncmp(host, "127.", strlen("127.")) || !strcmp(host, "::1");
}

/* The first that is up, since the machine's own adapters come before bridges and tunnels. */
static void find_local_network_host(char host[HOST_SIZE]) {
    uv_interface_address_t *interfaces;
    int count;
    snprintf(host, HOST_SIZE, "127.0.0.1");
    if (uv_interface_addresses(&interfaces, &count) != 0) return;
    for (int i = 0; i < count; i++) {
        const struct sockaddr_in *address = &interfaces[i].address.address4;
        if (interfaces[i].is_internal || address->sin_family != AF_INET) continue;
        uv_ip4_name(address, host, HOST_SIZE);
        break;
    }
    uv_free_interface_addresses(interfaces, count);
}

void public_web_address(const struct settings *settings, int listener,
                        char text[WEB_ADDRESS_SIZE]) {
    struct host_port address = bound_address(listener), advertised;
    if (*settings->http.url) {
        size_t length = strlen(settings->http.url);
        snprintf(text, WEB_ADDRESS_SIZE, "%.*s",
                 (int)length - (settings->http.url[length - 1] == '/'), settings->http.url);
        text_lower_all(text);
        return;
    }
    if (!is_loopback(address.host) && host_port_parse(settings->advertise, 0, &advertised))
        memcpy(address.host, advertised.host, HOST_SIZE);
    else if (is_everywhere(address.host))
        find_local_network_host(address.host);
    snprintf(text, WEB_ADDRESS_SIZE, "http://%s",
             host_port_format(&address, (char[HOST_PORT_SIZE]){0}));
}

void public_players_address(const struct settings *settings, int listener,
                            char text[HOST_PORT_SIZE]) {
    struct host_port address = bound_address(listener), site;
    if (*settings->advertise)
        host_port_parse(settings->advertise, 0, &address);
    else if (!is_loopback(address.host) && web_address_parse(settings->http.url, &site))
        memcpy(address.host, site.host, HOST_SIZE);
    else if (is_everywhere(address.host))
        find_local_network_host(address.host);
    host_port_format(&address, text);
}
