/* What every layer of the core shares: the settings, the time and the way out. */
#ifndef MEADOW_CONTEXT_H
#define MEADOW_CONTEXT_H

#include "host.h"

struct core {
    const struct core_settings *settings;
    struct core_host host;
    const struct neighbours *neighbours; /* NULL for a server on its own. */
    struct fanout fanout;
    struct core_stats stats;
    struct arena scratch; /* For one event. */
    uint64_t next_id;
    bool stopping;
    bool beside_first_release; /* A 0.1.0 node is live, and may claim any room. */

    uint64_t real_ms;
    /* Real time without the server's own stalls. Rooms know no other, so no one is charged. */
    uint64_t play_ms;
    uint64_t started_ms; /* In either. */
    uint64_t excused_ms; /* No absence counts from before this. */
    int64_t unix_s;

    /* Each layer defines its own state, so those below it cannot look inside. */
    struct commits *commits;
    struct share *shares;
    struct sessions *sessions;
    struct look_ups *look_ups;
    struct accounts *accounts;
    struct rooms *rooms;
    struct lobby *lobby;
    struct tournaments *tournaments;
    struct applied_commands *applied_commands;
    struct subscription *ended_subscriptions;
};

/* `code` is static. */
void count_refusal(struct core *core, const char *code);

static inline uint64_t later(uint64_t a_ms, uint64_t b_ms) {
    return a_ms > b_ms ? a_ms : b_ms;
}

static inline uint64_t earlier(uint64_t a_ms, uint64_t b_ms) {
    return a_ms < b_ms ? a_ms : b_ms;
}

#endif
