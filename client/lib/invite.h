/* Servers' addresses, and the two forms of an invite:
 *   meadow://HOST:PORT/ROOM?key=FINGERPRINT[&secret=SECRET]
 *   WEB_URL/play/ROOM#server=HOST:PORT&key=FINGERPRINT[&secret=SECRET], which is called a link */
#ifndef MEADOW_LIB_INVITE_H
#define MEADOW_LIB_INVITE_H

#include "host_port.h"
#include "meadow.h"
#include "noise.h"
#include "text.h"

enum { SECRET_SIZE = 33 };

/* An address to dial, whose port may be left out for 7337. The host comes in lower case, so that a
 * server's key is pinned under one spelling. */
bool address_parse(const char *text, struct host_port *address, char error[MEADOW_ERROR_SIZE]);
bool address_is_loopback(const struct host_port *address);

struct invite {
    struct host_port address;
    char room[TEXT_ROOM_SIZE], key[NOISE_FINGERPRINT_SIZE];
    char secret[SECRET_SIZE]; /* Empty for a public room. */
    bool is_tournament;
};

/* Takes a room's or a tournament's. The next two each refuse the other kind. */
bool invite_parse(const char *text, struct invite *invite, char error[MEADOW_ERROR_SIZE]);
bool invite_parse_room(const char *text, struct invite *invite, char error[MEADOW_ERROR_SIZE]);
/* Also takes what names no server: WEB_URL/tournaments/NAME[#secret=SECRET], or its last part. */
bool invite_parse_tournament(const char *text, struct invite *invite,
                             char error[MEADOW_ERROR_SIZE]);
/* Release with free. */
char *invite_format(const char *address, const char *room, const char *key, const char *secret);
char *invite_format_tournament(const char *address, const char *name, const char *key,
                               const char *secret);
char *invite_format_link(const char *web_url, const char *address, const char *room,
                         const char *key, const char *secret);
char *invite_format_tournament_link(const char *web_url, const char *name, const char *secret);
/* Whether it starts with http:// or https://, as a link does. */
bool invite_is_web_address(const char *text);
/* Only for such a text. */
bool link_is_loopback(const char *link);

/* Copies `text` in lower case if it is exactly 32 hex digits, as a fingerprint or a secret is. */
bool invite_read_hex(const char *text, char digits[SECRET_SIZE]);

#endif
