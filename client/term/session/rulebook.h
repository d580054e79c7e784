/* The rules as a page: the built-in games' from here, and the Lua games' from the server. */
#ifndef MEADOW_RULEBOOK_H
#define MEADOW_RULEBOOK_H

#include "listing.h"

struct session;

/* A look-up under way. Starts zeroed. */
struct rulebook {
    struct short_text game; /* Empty for all of them. */
    char cursor[LISTING_CURSOR_SIZE];
    json_t *games; /* The Lua games that have come so far. */
};

/* Each deals with the line in hand. With no `game`, it is the one in view, or else all of them. */
void rulebook_open(struct session *session, const char *game);
void rulebook_take_page(struct session *session, const meadow_event *reply);
/* Takes a refusal, and returns whether there was a page to show in spite of it. */
bool rulebook_do_without(struct session *session, const meadow_event *reply);
void rulebook_free(struct rulebook *rulebook);

#endif
