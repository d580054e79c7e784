/* A process that stands between us and a program. It holds the program to its limits, saves its
 * stderr, and ends it with all its descendants, even if we are killed. */
#ifndef MEADOW_KEEPER_H
#define MEADOW_KEEPER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { KEEPER_MAX_PROCESSES = 64, KEEPER_MAX_STDERR_BYTES = 256 * 1024, KEEPER_CAUSE_SIZE = 400 };

struct keeper_orders {
    const char *command;     /* As for launch.h. */
    const char *stderr_path; /* Made if there is anything to put there. */
    bool shares_stderr;      /* With us, in place of that file. */
    uint32_t memory_mib;
};

/* In memory that the keeper shares with us. */
struct keeper_report {
    _Atomic pid_t group; /* The program's, or 0 once it may no longer be signalled. */
    _Atomic int64_t running_us, queued_us; /* So far, as in descendants.h. */
    char cause[KEEPER_CAUSE_SIZE];         /* How it ended, once `output` has. Not clean. */
};

struct keeper {
    pid_t process;
    int input, output; /* The program's. Neither blocks. */
    int lifeline;      /* The keeper watches for this to close. */
    struct keeper_report *report;
};

/* Sets errno if it fails. A program that cannot start is no failure: it just ends. */
bool keeper_start(struct keeper *keeper, const struct keeper_orders *orders);
void keeper_signal(const struct keeper *keeper, int number);
/* Ends the program's input and gives it a moment to exit. Returns once nothing of it is left. */
void keeper_stop(struct keeper *keeper);

#endif
