/* The incidents of one game, within a bound. Each player's latest are kept, so no one can crowd out
 * another's. */
#ifndef MEADOW_INCIDENT_LIST_H
#define MEADOW_INCIDENT_LIST_H

#include "arena.h"
#include "meadow.pb-c.h"

enum { INCIDENTS_PER_PLAYER = 16, INCIDENT_DETAIL_SIZE = 201 };

/* Starts zeroed. */
struct incident_list {
    struct buffer entries;
    uint32_t left_out;
};

/* Keeps a clean copy. */
void incident_list_add(struct incident_list *list, const Meadow__Incident *incident);
/* Copies the list into the arena. NULL if it is empty. */
Meadow__Incidents *incident_list_describe(const struct incident_list *list, struct arena *arena);
/* Skips any of a player whom the game does not have. */
void incident_list_load(struct incident_list *list, const Meadow__Incidents *stored,
                        size_t players);
/* `player` counts from 1, as in an Incident. */
void incident_list_erase_details(struct incident_list *list, uint32_t player);
/* Leaves it empty and usable. */
void incident_list_free(struct incident_list *list);

#endif
