/* What a Play request asks for. */
#ifndef MEADOW_PLAY_PLAN_H
#define MEADOW_PLAY_PLAN_H

#include "call.h"
#include "loading.h"

struct play_plan {
    enum {
        PLAY_IN_NAMED_ROOM, /* Whether or not it exists. */
        PLAY_IN_NEW_ROOM,   /* Which the server names, or adds a suffix to. */
        PLAY_ANYONE,
        PLAY_IN_COMMONS,
    } way;
    struct new_room room; /* If one must be made. */
};

/* Refuses or forwards the request when it returns false. */
bool play_plan_read(struct call *call, struct play_plan *plan);
/* Refuses the request when it returns false. `terms` must be zeroed. */
bool play_read_terms(struct call *call, const Meadow__Play *play, struct terms *terms);
/* 0 for a Play that leads back to its room by itself. */
uint64_t play_ticket(const Meadow__Play *play);

#endif
