/* The rooms in memory: their table, queues and deadlines, and their news for the layers above. */
#ifndef MEADOW_ROOMS_H
#define MEADOW_ROOMS_H

#include "room.h"

/* What became of a room that was being loaded or stored. */
enum arrival {
    ARRIVAL_LOADED,
    ARRIVAL_CREATED,
    ARRIVAL_MISSING,
    ARRIVAL_OVER_QUOTA,
    ARRIVAL_OVER_CHALLENGED,
    ARRIVAL_DAMAGED,
    ARRIVAL_ELSEWHERE
};

struct room_news {
    enum { ROOM_ARRIVED, ROOM_SEEKER_CHANGED, ROOM_TIMED_GAME_BEGAN, ROOM_FIXTURE_DECIDED } kind;
    struct room *room; /* It may be gone, but is not freed before the news is taken. */
    enum arrival arrival;
    uint32_t owner;                       /* The node that has it, if it is elsewhere. */
    const struct finished_game *finished; /* What decided it, now on disk. */
};

struct rooms {
    struct room *by_key, *queues[ROOM_QUEUE_COUNT];
    struct fair_queue bots; /* The rooms whose bots wait to think, or are thinking. */
    struct buffer deadlines;
    struct buffer news; /* Of struct room_news. Emptied after each event. */
    size_t news_taken;
    uint64_t journal_end, journal_trimmed;
    uint64_t sweep_due_ms;
};

struct room *rooms_find(struct core *core, const char *name);
/* Adds a room that is ROOM_LOADING. */
struct room *rooms_add(struct core *core, const char *name);
/* Takes a room that has no members out of memory. */
void rooms_forget(struct core *core, struct room *room);

bool room_is_queued(const struct room *room, enum room_queue queue);
/* Adding a room that is in the queue keeps its place. */
void room_set_queued(struct core *core, struct room *room, enum room_queue queue, bool queued);
uint64_t room_eviction_due_ms(const struct core *core, const struct room *room);
/* Call after any change: brings its deadline, and its places in the queues, up to date. */
void room_settle(struct core *core, struct room *room);

void room_report(struct core *core, struct room_news news);
/* Oldest first. False if there is none. */
bool rooms_next_news(struct core *core, struct room_news *news);

#endif
