/* The server and the games that it hosts, as JSON. Returns a new reference. */
#ifndef MEADOW_HTTP_SERVER_JSON_H
#define MEADOW_HTTP_SERVER_JSON_H

#include "site.h"

json_t *json_of_server(const struct site *site);

#endif
