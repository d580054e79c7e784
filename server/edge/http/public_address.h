/* Where others can reach this server, as links and invites give it. */
#ifndef MEADOW_HTTP_PUBLIC_ADDRESS_H
#define MEADOW_HTTP_PUBLIC_ADDRESS_H

#include "settings.h"

/* http.url, or else the best guess for the site's listener. It ends in no slash. */
void public_web_address(const struct settings *settings, int listener, char text[WEB_ADDRESS_SIZE]);
/* server.advertise, or else the best guess for the players' listener, as HOST:PORT. */
void public_players_address(const struct settings *settings, int listener,
                            char text[HOST_PORT_SIZE]);

#endif
