/* The real core and the real SQL, with the clock, the store's timing, the bots' threads and chance
 * in the test's hands. The simulator, the core's stories and two fuzz targets stand on it. */
#ifndef MEADOW_RIG_H
#define MEADOW_RIG_H

#include "settings.h"
#include "store.h"

enum { RIG_MAX_CLIENTS = 128, RIG_MAX_THOUGHTS = 16 };

struct client;

/* Each may be NULL. */
struct rig_watcher {
    void *context;
    void (*written)(void *context, const struct batch *batch);
    void (*requested)(void *context, struct client *client, const Meadow__Request *request);
    /* As it leaves the core. */
    void (*sent)(void *context, const Meadow__Event *event);
    /* After the client has taken it in. `request` is what a Reply answers, or else NULL. */
    void (*read)(void *context, struct client *client, const Meadow__Event *event,
                 const Meadow__Request *request);
};

/* Must not move. */
struct rig {
    struct settings settings; /* The server's defaults, until the test changes them. */
    struct store *store;
    struct rulebook *rulebook, *readers_rulebook; /* The first can be replaced while it is down. */
    struct core *core;                            /* NULL while the server is down. */
    uint64_t now_ms, wake_ms, chance;
    struct batch *batch;   /* The one being committed, or NULL. */
    bool written;          /* The batch is on disk, and the core has yet to hear. */
    struct batch *look_up; /* The one being read, or NULL. */
    bool read;
    size_t thought_count, client_count;
    struct thought thoughts[RIG_MAX_THOUGHTS];
    struct client *clients[RIG_MAX_CLIENTS];
    struct rig_watcher watcher;
};

/* Starts a server on an empty database. */
void rig_open(struct rig *rig, uint64_t seed);
/* Frees the clients too. */
void rig_close(struct rig *rig);
int64_t rig_unix_s(const struct rig *rig);

/* A commit has three steps, between which anything may happen. Each does nothing out of turn. */
void rig_flush(struct rig *rig);
void rig_write(struct rig *rig);
void rig_report(struct rig *rig);
/* A look-up has two: it is read, and then reported. */
void rig_advance_look_up(struct rig *rig);
/* Takes the room from under the core, as another server would, so that its next save is refused. */
void rig_fence(struct rig *rig, const char *key);
void rig_finish_thought(struct rig *rig, size_t index);

/* Moves the clock in one go, as a stall would if it passes `wake_ms`. */
void rig_jump(struct rig *rig, uint64_t ms);
/* Commits, sends and reads until nothing is left to do. The bots stand still, and so does the clock
 * unless a request is being paced. */
void rig_settle(struct rig *rig);
/* Lets time pass on a healthy server, which wakes when it asked to and settles each time. */
void rig_wait(struct rig *rig, uint64_t ms);

/* Loses whatever was not written, and every link. */
void rig_crash(struct rig *rig);
/* Stops as on SIGTERM. */
void rig_stop(struct rig *rig);
void rig_start(struct rig *rig);

/* Called after a broken invariant is printed. It must not return. The default aborts. */
extern void (*rig_on_failure)(void);
_Noreturn void rig_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define REQUIRE(condition, ...) ((condition) ? (void)0 : rig_fail(__VA_ARGS__))

#endif
