#include "invite.h"

#include "support.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>

enum { DEFAULT_PORT = 7337, INVITE_SIZE = 1024 };

static const char scheme[] = "meadow://";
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

bool meadow_is_invite(const char *text) {
    return strncasecmp(text + strspn(text, blanks), scheme, sizeof scheme - 1) == 0;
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

/* Returns NULL, or what is wrong. Unknown parameters are left for later versions. */
static const char *read_query(char *query, struct invite *invite) {
    while (*query) {
        char *name = query;
        query = cut(query, '&');
        char *value = cut(name, '=');
        if (strcasecmp(name, "key") == 0 && !invite_read_hex(value, invite->key))
            return "its key is not 32 hex digits";
        if (strcasecmp(name, "secret") == 0 && !invite_read_hex(value, invite->secret))
            return "its secret is not 32 hex digits";
    }
    return invite->key[0] ? NULL : "it has no ?key=";
}

static const char *read_invite(const char *text, struct invite *invite) {
    if (!meadow_is_invite(text)) return "it does not start with meadow://";
    text += strspn(text, blanks) + sizeof scheme - 1;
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
    char *query = cut(address, '?');
    char *room = cut(address, '/');
    if (!address_parse(address, &invite->address, NULL)) return "its address is not HOST:PORT";
    if (text_check_room(room, strlen(room))) return "it does not name a room";
    snprintf(invite->room, sizeof invite->room, "%s", room);
    return read_query(query, invite);
}

bool invite_parse(const char *text, struct invite *invite, char error[MEADOW_ERROR_SIZE]) {
    *invite = (struct invite){0};
    const char *fault = read_invite(text, invite);
    return !fault ||
           lib_fail(error, "the invite is damaged: %s; copy all of it, and put it in quotes",
                    fault);
}

char *invite_format(const char *address, const char *room, const char *key, const char *secret) {
    struct buffer invite = {0};
    buffer_print(&invite, "%s%s/%s?key=%s%s%s", scheme, address, room, key,
                 secret[0] ? "&secret=" : "", secret);
    return (char *)invite.data;
}
