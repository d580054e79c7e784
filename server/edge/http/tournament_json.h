/* A tournament and its parts as JSON. Each function returns a new reference. */
#ifndef MEADOW_HTTP_TOURNAMENT_JSON_H
#define MEADOW_HTTP_TOURNAMENT_JSON_H

#include "meadow.pb-c.h"

#include <jansson.h>

/* It leaves out the secret. */
json_t *json_of_tournament(const Meadow__Tournament *tournament);
json_t *json_of_place(const Meadow__Place *place);
json_t *json_of_pairing(const Meadow__Pairing *pairing);
json_t *json_of_act(const Meadow__Act *act);

#endif
