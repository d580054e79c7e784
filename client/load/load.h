/* meadow-load, shared by the files that make it up:
 *   main.c    the command line
 *   run.c     the stages of a run, and the loop that drives every client
 *   member.c  what one client does about its events
 *   report.c  progress, errors and the summary */
#ifndef MEADOW_LOAD_H
#define MEADOW_LOAD_H

#include "cli.h"
#include "latency.h"
#include "referee.h"
#include "stopwatch.h"
#include "support.h"

enum { LOAD_MAX_CLIENTS = 1000000, LOAD_SEED_SIZE = 65, US_PER_S = 1000000 };

struct plan {
    const struct cli *cli;
    const char *seed;
    meadow_setup *setups[GAME_MAX_GAMES]; /* Rooms take these in turn. */
    size_t setup_count;
    uint32_t players; /* In each room, or 0 for a number that suits its built-in game. */
    uint32_t rooms, spectators, idle;
    bool has_players, has_spectators, json, hold, stagger;
    double seconds;
    uint32_t moves; /* Ends the measuring before `seconds` does, unless 0. */
    double moves_per_s, logins_per_s, reconnects_per_s; /* 0 for flat out, at once and never. */
    const char *timings;
};

enum role { ROLE_PLAYER, ROLE_SPECTATOR, ROLE_IDLE };

/* One client. */
struct member {
    meadow_client *client;
    const meadow_room *room;
    enum role role;
    uint32_t account, table, sender;
    uint32_t entry, move;    /* The requests that await an answer. */
    uint64_t asked_again;    /* The last game after which it asked for another. */
    int64_t retry_us;        /* When to open the client, or enter the room, once more. Or 0. */
    bool seated, was_seated; /* For an idle client, signed in. */
    bool waiting;            /* It is among those who could move. */
    bool churned, stranded;  /* Its connection was dropped on purpose, or not. */
    uint32_t fd_serial;      /* As epoll knows them. */
    short poll_events;
    uint16_t moves_by[REFEREE_SEATS]; /* How many it has seen each player make in this Lua game. */
    struct witness witness;
    struct member *next_waiting;
};

enum stage { STAGE_SEATING, STAGE_MEASURING, STAGE_SETTLING, STAGE_DONE };

struct figures {
    uint64_t moves, games, timeouts, deliveries, untimed, resyncs, reconnects, refusals, outages,
        errors;
    int64_t seat_us, measured_us;
    int64_t behind_us; /* How overdue the next move was when measuring ended. */
    int64_t outage_us,
        reseat_us; /* Of the last outage: all of it, and since the server returned. */
    struct latency players, spectators;
};

struct load {
    const struct plan *plan;
    enum stage stage;
    struct member *members; /* Players, then spectators, then idle clients. */
    struct referee *referees;
    struct stopwatch stopwatch;
    size_t member_count, player_count, launched;
    size_t arrived, seated, stranded; /* Members seated at some time, seated now, and cut off. */
    struct member *first_waiting, *last_waiting;
    uint64_t random;
    bool reached_server;
    int64_t staggered_us;         /* When the last move of a head start was made. */
    int64_t began_us, stage_us;   /* When the run and its stage began. */
    int64_t lost_us, returned_us; /* When this outage began, and the server first accepted again. */
    char trouble[MEADOW_ERROR_SIZE]; /* The last thing that kept a client out. */
    struct figures figures;
};

/* run.c. Returns the exit status. */
int load_run(const struct plan *plan);
bool load_has_measured_enough(const struct load *load);
/* Gaps are exponential, as between the moves of many people who act independently. */
int64_t load_random_gap_us(struct load *load, double per_s);

/* member.c */
void member_open(struct load *load, struct member *member);
void member_retry(struct load *load, struct member *member);
void member_take_event(struct load *load, struct member *member, const meadow_event *event);
/* False if the turn has meanwhile passed on. */
bool member_move(struct load *load, struct member *member, int64_t due_us);

/* report.c */
void report_error(struct load *load, const char *format, ...) __attribute__((format(printf, 2, 3)));
void report_progress(const struct load *load, int64_t now_us, double recent_moves_per_s);
void report_summary(const struct load *load);

#endif
