/* The core's whole state. Private to this folder. */
#ifndef MEADOW_WORLD_H
#define MEADOW_WORLD_H

#include "neighbours.h"
#include "room.h"
#include "session.h"

/* A batch and the messages that wait for it. */
struct stage {
    struct batch batch;
    struct buffer outbox;
};

struct core {
    const struct core_settings *settings;
    struct core_host host;
    const struct neighbours *neighbours; /* NULL for a server on its own. */
    struct core_stats stats;
    struct arena scratch; /* For one request, deadline or store result. */
    uint64_t next_id;
    bool stopping;

    uint64_t real_ms;
    /* Real time without the server's own stalls. Rooms know no other, so no one is charged. */
    uint64_t play_ms;
    uint64_t started_play_ms, started_real_ms;
    uint64_t excused_ms; /* No absence counts from before this. */
    int64_t unix_s;

    struct stage stages[2], *gathering, *committing;
    uint64_t commit_started_ms, next_commit_ms;
    bool paused;
    struct fanout fanout;

    struct session *sessions;
    struct account *accounts; /* Those online, by skeleton. */
    struct subscription *ended_subscriptions;
    struct buffer address_bans;          /* Of struct address_ban. */
    uint64_t applied[64], applied_count; /* The ids of the latest operators' commands. */

    struct room *rooms; /* Those in memory, by key. */
    struct buffer deadlines;
    struct room *lists[ROOM_LIST_COUNT];
    uint64_t journal_end, journal_trimmed;
    uint64_t sweep_due_ms, pairing_due_ms;
};

void session_note(struct core *core, struct session *session, enum session_news news);

static inline uint64_t later(uint64_t a_ms, uint64_t b_ms) {
    return a_ms > b_ms ? a_ms : b_ms;
}

static inline uint64_t earlier(uint64_t a_ms, uint64_t b_ms) {
    return a_ms < b_ms ? a_ms : b_ms;
}

#endif
