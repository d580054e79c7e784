#include "invite.h"

#include "support.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>

enum { DEFAULT_PORT = 7337, INVITE_SIZE = 1024 };

static const char scheme[] = "meadow://";
static const char tournaments_path[] = "/tournaments/";
static const char blanks[] = " \t\r\n";

bool address_parse(const char *text, struct host_port *address, char error[MEADOW_ERROR_SIZE]) {
    bool parsed = host_port_parse(text, DEFAULT_PORT, address) && address->port != 0;
    text_lower_all(address->host);
    if (parsed &&
        !address->host[strspn(address->host, "abcdefghijklmnopqrstuvwxyz0123456789.-_:%")])
        return true;
    return lib_fail(error, "'%.100s' is not an address: write HOST:PORT, or [IPV6]:PORT", text);
}

bool address_is_loopback(const struct host_port *address) {
    uint8_t v4[4];
    struct in6_addr v6;
    if (inet_pton(AF_INET, address->host, v4) == 1) return v4[0] == 127 || v4[0] == 0;
    if (inet_pton(AF_INET6, address->host, &v6) == 1)
        return IN6_IS_ADDR_LOOPBACK(&v6) || IN6_IS_ADDR_UNSPECIFIED(&v6);
    const char *last_dot = strrchr(address->host, '.');
    return strcmp(last_dot ? last_dot + 1 : address->host, "localhost") == 0;
}

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text + strspn(text, blanks), start, strlen(start)) == 0;
}

bool invite_is_web_address(const char *text) {
    return starts_with(text, "http://") || starts_with(text, "https://");
}

bool link_is_loopback(const char *link) {
    const char *site = strchr(link, '/') + 2;
    char text[HOST_PORT_SIZE];
    snprintf(text, sizeof text, "%.*s", (int)strcspn(site, "/"), site);
    struct host_port address;
    return address_parse(text, &address, NULL) && address_is_loopback(&address);
}

bool meadow_is_invite(const char *text) {
    return starts_with(text, scheme) ||
           (invite_is_web_address(text) && strchr(text, '#') &&
            (!strstr(text, tournaments_path) || strstr(text, "server=")));
}

bool invite_read_hex(const char *text, char digits[SECRET_SIZE]) {
    if (strspn(text, "0123456789abcdefABCDEF") != SECRET_SIZE - 1 || text[SECRET_SIZE - 1])
        return false;
    text_lower_all(memcpy(digits, text, SECRET_SIZE));
    return true;
}

/* Ends `text` at its first `separator`, and returns what follows, which may be nothing. */
static char *cut(char *text, char separator) {
    char *found = strchr(text, separator);
    if (!found) return text + strlen(text);
    *found = '\0';
    return found + 1;
}

/* A browser may have escaped the colons and brackets of an address. */
static char *unescape(char *text) {
    char *out = text;
    for (const char *in = text; *in; out++) {
        uint8_t byte = 0;
        bool escaped = *in == '%' && strnlen(in, 3) == 3 &&
                       sodium_hex2bin(&byte, 1, in + 1, 2, NULL, NULL, NULL) == 0 && byte;
        *out = (char)(escaped ? byte : *in);
        in += escaped ? 3 : 1;
    }
    *out = '\0';
    return text;
}

/* Returns NULL, or what is wrong. Unknown parameters are left for later versions. */
static const char *read_query(char *query, struct invite *invite, char **server) {
    while (*query) {
        char *name = query;
        query = cut(query, '&');
        char *value = cut(name, '=');
        if (!*server && strcasecmp(name, "server") == 0) *server = unescape(value);
        if (strcasecmp(name, "key") == 0 && !invite_read_hex(value, invite->key))
            return "its key is not 32 hex digits";
        if (strcasecmp(name, "secret") == 0 && !invite_read_hex(value, invite->secret))
            return "its secret is not 32 hex digits";
    }
    return NULL;
}

/* The last part of a web address's path. */
static char *room_in_link(char *link) {
    cut(link, '?');
    size_t length = strlen(link);
    if (link[length - 1] == '/') link[length - 1] = '\0';
    return strrchr(link, '/') + 1;
}

static const char *read_invite(const char *text, struct invite *invite) {
    if (!meadow_is_invite(text)) return "it does not start with meadow://";
    bool is_link = invite_is_web_address(text);
    text += strspn(text, blanks) + (is_link ? 0 : sizeof scheme - 1);
    char address[INVITE_SIZE] = "";
    /* An invite copied from a screen or a mail may be broken across lines. */
    for (size_t used = 0; *text;) {
        size_t length = strcspn(text, blanks), gap = strspn(text + length, blanks);
        if (used + length >= INVITE_SIZE) return "it is too long";
        memcpy(address + used, text, length);
        used += length;
        if (text[length + gap] && !memchr(text + length, '\n', gap)) return "it has a space in it";
        text += length + gap;
    }
    char *query = cut(address, is_link ? '#' : '?'), *server = is_link ? NULL : address;
    invite->is_tournament = strstr(address, tournaments_path) && !strstr(address, "/play/");
    char *room = is_link ? room_in_link(address) : cut(address, '/');
    if (invite->is_tournament && !is_link) room = cut(room, '/');
    const char *fault = read_query(query, invite, &server);
    if (!server) return "it has no server=";
    if (!address_parse(server, &invite->address, NULL)) return "its address is not HOST:PORT";
    if (text_check_room(room, strlen(room))) return "it does not name a room";
    snprintf(invite->room, sizeof invite->room, "%s", room);
    if (fault || invite->key[0]) return fault;
    return is_link ? "it has no key=" : "it has no ?key=";
}

bool invite_parse(const char *text, struct invite *invite, char error[MEADOW_ERROR_SIZE]) {
    *invite = (struct invite){0};
    const char *fault = read_invite(text, invite);
    return !fault ||
           lib_fail(error, "the invite is damaged: %s; copy all of it, and put it in quotes",
                    fault);
}

bool invite_parse_room(const char *text, struct invite *invite, char error[MEADOW_ERROR_SIZE]) {
    return invite_parse(text, invite, error) &&
           (!invite->is_tournament ||
            lib_fail(error, "that invite is to a tournament; use it with: tournament join"));
}

bool invite_parse_tournament(const char *text, struct invite *invite,
                             char error[MEADOW_ERROR_SIZE]) {
    if (meadow_is_invite(text))
        return invite_parse(text, invite, error) &&
               (invite->is_tournament ||
                lib_fail(error, "that invite is to a room; use it with: join"));
    *invite = (struct invite){0};
    char address[INVITE_SIZE], *server = NULL;
    snprintf(address, sizeof address, "/%s", text);
    const char *fault = read_query(cut(address, '#'), invite, &server);
    const char *name = address[1] && address[1] != '?' ? room_in_link(address) : "";
    if (text_check_room(name, strlen(name))) fault = "it does not name a tournament";
    snprintf(invite->room, sizeof invite->room, "%s", name);
    return !fault || lib_fail(error, "the link is damaged: %s; copy all of it", fault);
}

char *invite_format_tournament_link(const char *web_url, const char *name, const char *secret) {
    struct buffer link = {0};
    buffer_print(&link, "%s%s%s%s%s", web_url, tournaments_path, name, secret[0] ? "#secret=" : "",
                 secret);
    return (char *)link.data;
}

char *invite_format(const char *address, const char *room, const char *key, const char *secret) {
    struct buffer invite = {0};
    buffer_print(&invite, "%s%s/%s?key=%s%s%s", scheme, address, room, key,
                 secret[0] ? "&secret=" : "", secret);
    return (char *)invite.data;
}

char *invite_format_tournament(const char *address, const char *name, const char *key,
                               const char *secret) {
    char path[sizeof tournaments_path + TEXT_ROOM_SIZE];
    snprintf(path, sizeof path, "%s%s", tournaments_path + 1, name);
    return invite_format(address, path, key, secret);
}

char *invite_format_link(const char *web_url, const char *address, const char *room,
                         const char *key, const char *secret) {
    struct buffer link = {0};
    buffer_print(&link, "%s/play/%s#server=%s&key=%s%s%s", web_url, room, address, key,
                 secret[0] ? "&secret=" : "", secret);
    return (char *)link.data;
}
