/* Servers' addresses, and invites: meadow://HOST:PORT/ROOM?key=FINGERPRINT[&secret=SECRET]. */
#ifndef MEADOW_LIB_INVITE_H
#define MEADOW_LIB_INVITE_H

#include "meadow.h"
#include "noise.h"
#include "text.h"

enum { HOST_SIZE = 256, ADDRESS_SIZE = HOST_SIZE + 8, SECRET_SIZE = 33 };

struct address {
    char host[HOST_SIZE]; /* In lower case, without brackets. */
    uint16_t port;
};

/* Reads HOST:PORT or [IPV6]:PORT. The port may be left out for 7337. */
bool address_parse(const char *text, struct address *address, char error[MEADOW_ERROR_SIZE]);
/* The one spelling under which a server's key is pinned. */
char *address_format(const struct address *address, char text[ADDRESS_SIZE]);
bool address_is_loopback(const struct address *address);

struct invite {
    struct address address;
    char room[TEXT_ROOM_SIZE], key[NOISE_FINGERPRINT_SIZE];
    char secret[SECRET_SIZE]; /* Empty for a public room. */
};

bool invite_parse(const char *text, struct invite *invite, char error[MEADOW_ERROR_SIZE]);
/* Release with free. */
char *invite_format(const char *address, const char *room, const char *key, const char *secret);

/* Copies `text` in lower case if it is exactly 32 hex digits, as a fingerprint or a secret is. */
bool invite_read_hex(const char *text, char digits[SECRET_SIZE]);

#endif
