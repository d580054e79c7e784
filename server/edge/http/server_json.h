/* The server and the games that it hosts, as JSON. Each function returns a new reference. */
#ifndef MEADOW_HTTP_SERVER_JSON_H
#define MEADOW_HTTP_SERVER_JSON_H

#include "site.h"

json_t *json_of_server(const struct site *site);
json_t *json_of_rules(const struct rulebook *rulebook, size_t index);
/* A list of every game's. */
json_t *json_of_rulebook(const struct rulebook *rulebook);

#endif
