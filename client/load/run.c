#include "buffer.h"
#include "load.h"
#include "random.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    LOGINS_AT_ONCE = 64,
    SWEEP_US = 20 * 1000,          /* One sweep serves the timers of all clients. */
    PATIENCE_US = 30 * US_PER_S,   /* For the next client to be seated, or for all to settle. */
    STAGGER_QUIET_US = 250 * 1000, /* With no move for this long, the head starts are over. */
    EVENTS_AT_ONCE = 256,
    SPARE_DESCRIPTORS = 16,
};

struct loop {
    struct load load;
    int epoll, timer;
    int64_t *deadlines_us; /* For each member. Kept apart so that a sweep reads little memory. */
    int64_t armed_us, sweep_us, progress_us, move_due_us, churn_due_us;
    int64_t arrival_us; /* When `load.arrived` last rose, to `arrived`. */
    size_t arrived;
    uint64_t moves_reported;
    bool holding;
};

static volatile sig_atomic_t interruptions, released;

static void release(int signal_number) {
    (void)signal_number;
    released = 1;
}

static void count_interruption(int signal_number) {
    (void)signal_number;
    interruptions = interruptions + 1;
}

/* Brings epoll and the sweep up to date with what the member's client now waits for. */
static void watch(struct loop *loop, struct member *member, int64_t now_us) {
    const meadow_client *client = member->client;
    int timeout_ms = meadow_timeout_ms(client);
    int64_t deadline_us = timeout_ms < 0 ? INT64_MAX : now_us + (int64_t)timeout_ms * 1000;
    if (member->retry_us && member->retry_us < deadline_us) deadline_us = member->retry_us;
    loop->deadlines_us[member - loop->load.members] = deadline_us;

    short wanted = meadow_poll_events(client);
    bool fresh = meadow_fd_serial(client) != member->fd_serial;
    if (meadow_fd(client) < 0 || (!fresh && wanted == member->poll_events)) return;
    /* A socket that waited only to write, and now waits to read, has got through. */
    if (member->stranded && !loop->load.returned_us && !fresh && member->poll_events == POLLOUT)
        loop->load.returned_us = lib_now_us();
    member->fd_serial = meadow_fd_serial(client);
    member->poll_events = wanted;
    struct epoll_event event = {
        .events = (wanted & POLLIN ? EPOLLIN : 0U) | (wanted & POLLOUT ? EPOLLOUT : 0U),
        .data.ptr = member,
    };
    if (epoll_ctl(loop->epoll, fresh ? EPOLL_CTL_ADD : EPOLL_CTL_MOD, meadow_fd(client), &event))
        report_error(&loop->load, "cannot watch a socket: %s", strerror(errno));
}

static void serve(struct loop *loop, struct member *member, int64_t now_us) {
    if (member->retry_us && member->retry_us <= now_us) member_retry(&loop->load, member);
    meadow_process(member->client);
    for (const meadow_event *event; (event = meadow_next(member->client));)
        member_take_event(&loop->load, member, event);
    watch(loop, member, now_us);
}

static void launch(struct loop *loop, int64_t now_us) {
    struct load *load = &loop->load;
    double rate = load->plan->logins_per_s;
    double allowed = rate * (double)(now_us - load->began_us) / US_PER_S;
    while (load->launched < load->member_count && load->launched - load->arrived < LOGINS_AT_ONCE &&
           (rate == 0 || (double)load->launched <= allowed)) {
        /* Spectators need their rooms to exist. */
        if (load->launched >= load->player_count && load->arrived < load->player_count) return;
        struct member *member = &load->members[load->launched++];
        member_open(load, member);
        watch(loop, member, now_us);
        loop->arrival_us = now_us;
    }
}

int64_t load_random_gap_us(struct load *load, double per_s) {
    double uniform = (double)((random_next(&load->random) >> 11) + 1) / 0x1p53;
    return llround(-log(uniform) / per_s * US_PER_S);
}

/* A move that falls due while no one can make it keeps its time, so that a stall shows. */
static void make_due_moves(struct loop *loop, int64_t now_us) {
    struct load *load = &loop->load;
    double rate = load->plan->moves_per_s;
    while (load->first_waiting && loop->move_due_us <= now_us) {
        struct member *member = load->first_waiting;
        load->first_waiting = member->next_waiting;
        member->waiting = false;
        if (member_move(load, member, rate > 0 ? loop->move_due_us : lib_now_us()) && rate > 0)
            loop->move_due_us += load_random_gap_us(load, rate);
        watch(loop, member, now_us);
    }
}

static void churn(struct loop *loop, int64_t now_us) {
    struct load *load = &loop->load;
    double rate = load->plan->reconnects_per_s;
    for (; rate > 0 && loop->churn_due_us <= now_us;
         loop->churn_due_us += load_random_gap_us(load, rate)) {
        struct member *member =
            &load->members[random_below(&load->random, (uint32_t)load->member_count)];
        if (!member->seated) continue;
        member->churned = true;
        meadow_reconnect(member->client);
        serve(loop, member, now_us);
    }
}

static void begin_measuring(struct loop *loop, int64_t now_us) {
    struct load *load = &loop->load;
    load->stage = STAGE_MEASURING;
    load->stage_us = loop->move_due_us = loop->churn_due_us = now_us;
    loop->progress_us = now_us + US_PER_S;
    for (size_t i = 0; i < load->plan->rooms; i++)
        load->referees[i].strict = load->plan->has_players;
    fputs("running\n", stderr);
}

static void seat_members(struct loop *loop, int64_t now_us) {
    struct load *load = &loop->load;
    if (load->arrived > loop->arrived) loop->arrival_us = now_us;
    loop->arrived = load->arrived;
    launch(loop, now_us);
    if (now_us - load->staggered_us < STAGGER_QUIET_US) return;
    if (load->seated == load->member_count) {
        if (!loop->holding) load->figures.seat_us = now_us - load->began_us;
        if (!loop->holding && load->plan->hold) fputs("holding\n", stderr);
        loop->holding = load->plan->hold && !released && !interruptions;
        loop->arrival_us = now_us;
        if (!loop->holding) begin_measuring(loop, now_us);
    } else if (interruptions ||
               (load->seated < load->launched && now_us - loop->arrival_us > PATIENCE_US)) {
        report_error(load, "only %zu of %zu clients were seated: %s", load->seated,
                     load->member_count, interruptions ? "interrupted" : load->trouble);
        load->stage = STAGE_DONE;
    }
}

bool load_has_measured_enough(const struct load *load) {
    const struct plan *plan = load->plan;
    return (double)load->figures.measured_us >= plan->seconds * US_PER_S ||
           (plan->moves && load->figures.moves >= plan->moves);
}

static void measure(struct loop *loop, int64_t now_us) {
    struct load *load = &loop->load;
    load->figures.measured_us = now_us - load->stage_us;
    if (!interruptions && !load_has_measured_enough(load)) {
        make_due_moves(loop, now_us);
        churn(loop, now_us);
        return;
    }
    if (load->plan->moves_per_s > 0 && load->plan->has_players && loop->move_due_us < now_us)
        load->figures.behind_us = now_us - loop->move_due_us;
    load->stage = STAGE_SETTLING;
    load->stage_us = now_us;
}

static bool is_settled(const struct load *load, const struct member *member) {
    if (!member->seated || meadow_client_unanswered_count(member->client) > 0) return false;
    return member->role == ROLE_IDLE || !load->plan->has_players ||
           referee_is_caught_up(&load->referees[member->table], &member->witness);
}

/* A run is only checked once every client has seen the last moves. */
static void settle(struct load *load, int64_t now_us) {
    size_t unsettled = 0;
    for (size_t i = 0; i < load->member_count; i++)
        unsettled += !is_settled(load, &load->members[i]);
    if (unsettled && interruptions < 2 && now_us - load->stage_us < PATIENCE_US) return;
    if (unsettled)
        report_error(load, "%zu of %zu clients never got the last moves: %s", unsettled,
                     load->member_count, load->stranded ? load->trouble : "the server is silent");
    load->stage = STAGE_DONE;
}

static void sweep(struct loop *loop, int64_t now_us) {
    struct load *load = &loop->load;
    loop->sweep_us = now_us + SWEEP_US;
    for (size_t i = 0; i < load->launched; i++)
        if (loop->deadlines_us[i] <= now_us) serve(loop, &load->members[i], now_us);
    if (load->stage == STAGE_SETTLING) settle(load, now_us);
    if (now_us < loop->progress_us) return;
    double seconds = (double)(now_us - loop->progress_us + US_PER_S) / US_PER_S;
    report_progress(load, now_us, (double)(load->figures.moves - loop->moves_reported) / seconds);
    loop->moves_reported = load->figures.moves;
    loop->progress_us = now_us + US_PER_S;
}

/* Waits on a timer of its own, because epoll counts in milliseconds, which would show as latency.
 */
static void wait_and_serve(struct loop *loop) {
    int64_t wake_us = loop->sweep_us;
    if (loop->load.stage == STAGE_MEASURING && loop->load.first_waiting &&
        loop->move_due_us < wake_us)
        wake_us = loop->move_due_us;
    struct itimerspec alarm = {.it_value = {wake_us / US_PER_S, wake_us % US_PER_S * 1000}};
    if (wake_us != loop->armed_us) timerfd_settime(loop->timer, TFD_TIMER_ABSTIME, &alarm, NULL);
    loop->armed_us = wake_us;

    struct epoll_event events[EVENTS_AT_ONCE];
    int count = epoll_wait(loop->epoll, events, EVENTS_AT_ONCE, -1);
    int64_t now_us = lib_now_us();
    for (int i = 0; i < count; i++)
        if (events[i].data.ptr) serve(loop, events[i].data.ptr, now_us);
}

static uint32_t players_in(const struct plan *plan, uint32_t table) {
    if (plan->players) return plan->players;
    const meadow_game *game = meadow_setup_game(plan->setups[table % plan->setup_count]);
    int least = meadow_game_min_players(game);
    /* Even a game for one gets two, if it can, so that each move has someone to reach. */
    return (uint32_t)(least < 2 && meadow_game_max_players(game) >= 2 ? 2 : least);
}

static void add_member(struct load *load, struct member member) {
    struct member *added = &load->members[load->member_count++];
    *added = member;
    if (member.role != ROLE_IDLE) referee_admit(&load->referees[member.table], &added->witness);
}

/* Accounts are numbered alike whichever roles this process takes. */
static void add_members(struct load *load) {
    const struct plan *plan = load->plan;
    uint32_t account = 0;
    for (uint32_t table = 0; table < plan->rooms; table++)
        for (uint32_t sender = 0; sender < players_in(plan, table); sender++, account++)
            if (plan->has_players)
                add_member(load, (struct member){.role = ROLE_PLAYER,
                                                 .account = account,
                                                 .table = table,
                                                 .sender = sender});
    load->player_count = load->member_count;
    for (uint32_t table = 0; table < plan->rooms; table++)
        for (uint32_t i = 0; i < plan->spectators; i++, account++)
            if (plan->has_spectators)
                add_member(load, (struct member){
                                     .role = ROLE_SPECTATOR, .account = account, .table = table});
    for (uint32_t i = 0; i < plan->idle; i++)
        add_member(load, (struct member){.role = ROLE_IDLE, .account = account++});
}

static bool reserve_descriptors(struct load *load) {
    struct rlimit limit = {0};
    rlim_t needed = load->member_count + SPARE_DESCRIPTORS;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    if (limit.rlim_max >= needed && setrlimit(RLIMIT_NOFILE, &limit) == 0) return true;
    report_error(load, "%zu clients need more open files than the limit of %ju: raise ulimit -n",
                 load->member_count, (uintmax_t)limit.rlim_max);
    return false;
}

static bool open_loop(struct loop *loop, const struct plan *plan) {
    struct load *load = &loop->load;
    size_t most = (size_t)plan->rooms * (REFEREE_SEATS + plan->spectators) + plan->idle;
    load->plan = plan;
    load->members = allocate(most * sizeof *load->members);
    load->referees = allocate(plan->rooms * sizeof *load->referees);
    load->began_us = loop->sweep_us = lib_now_us();
    load->random = referee_hash(plan->seed);
    loop->progress_us = load->began_us + US_PER_S;
    loop->deadlines_us = allocate(most * sizeof *loop->deadlines_us);
    loop->epoll = epoll_create1(EPOLL_CLOEXEC);
    loop->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    add_members(load);
    if (epoll_ctl(loop->epoll, EPOLL_CTL_ADD, loop->timer,
                  &(struct epoll_event){.events = EPOLLIN}))
        report_error(load, "cannot make an event loop: %s", strerror(errno));
    else if (!stopwatch_open(&load->stopwatch, plan->timings, plan->rooms, plan->spectators > 0))
        report_error(load, "cannot keep timings in %s: %s",
                     plan->timings ? plan->timings : "memory",
                     errno == EEXIST ? "it holds something else" : strerror(errno));
    return load->figures.errors == 0 && reserve_descriptors(load);
}

static void close_loop(struct loop *loop) {
    struct load *load = &loop->load;
    for (size_t i = 0; i < load->member_count; i++) meadow_close(load->members[i].client);
    for (size_t i = 0; i < load->plan->rooms; i++) referee_free(&load->referees[i]);
    stopwatch_close(&load->stopwatch);
    close(loop->timer);
    close(loop->epoll);
    free(loop->deadlines_us);
    free(load->referees);
    free(load->members);
}

int load_run(const struct plan *plan) {
    struct loop loop = {0};
    struct load *load = &loop.load;
    struct sigaction action = {.sa_handler = count_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    action.sa_handler = release;
    sigaction(SIGUSR2, &action, NULL);
    if (!open_loop(&loop, plan)) load->stage = STAGE_DONE;
    while (load->stage != STAGE_DONE) {
        int64_t now_us = lib_now_us();
        if (now_us >= loop.sweep_us) sweep(&loop, now_us);
        if (load->stage == STAGE_SEATING) seat_members(&loop, now_us);
        if (load->stage == STAGE_MEASURING) measure(&loop, now_us);
        if (load->stage != STAGE_DONE) wait_and_serve(&loop);
    }
    report_summary(load);
    close_loop(&loop);
    return load->figures.errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
