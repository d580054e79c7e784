#include "neighbour.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <time.h>

static const char USAGE[] =
    "usage: bench-neighbour PORT HTTP_PORT NAME VICTIM STORED_ACCOUNTS\n"
    "Dials a server on 127.0.0.1 from 127.0.0.2. Prints `running` once it has all its\n"
    "connections, and at SIGINT what it got done since.\n";

enum { TICK_MS = 10, OPENED_PER_TICK = 50, BURST_S = 4 };

static volatile sig_atomic_t interrupted;

static void interrupt(int number) {
    interrupted = number;
}

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void refill(double *allowance, double per_s, double elapsed_s) {
    *allowance += per_s * elapsed_s;
    if (*allowance > per_s * BURST_S) *allowance = per_s * BURST_S;
}

/* Returns whether every channel is signed in, with its seat if it needs one, and every stream is
 * open. */
static bool act(struct neighbour *self, double elapsed_s) {
    bool ready = true;
    /* The first makes the account, and the others must not race it. */
    size_t may_open = self->deeds.logins || self->running ? OPENED_PER_TICK : 0;
    for (struct channel *channel = self->channels; channel < self->channels + CHANNELS; channel++) {
        refill(&channel->allowance, REQUESTS_PER_S, elapsed_s);
        if (channel->fd < 0 && may_open) {
            channel_open(self, channel);
            may_open--;
        } else if (channel->stage == SIGNED_IN) {
            habit_act(self, channel);
            channel_flush(channel);
        }
        ready &= channel->habit == PLAYS_HARD_BOT ? channel->in_room : channel->stage == SIGNED_IN;
    }
    refill(&self->http_allowance, HTTP_REQUESTS_PER_S, elapsed_s);
    if (ready || self->running) visits_act(self);
    return ready && visits_count_streams(self) == STREAMS;
}

static void listen_until(struct neighbour *self, double deadline_s) {
    for (double left_s; (left_s = deadline_s - seconds(CLOCK_MONOTONIC)) > 0;) {
        struct epoll_event events[64];
        int count = epoll_wait(self->epoll, events, COUNT_OF(events), 1 + (int)(left_s * 1000));
        for (int i = 0; i < count; i++) {
            uint32_t token = events[i].data.u32;
            if (token < CHANNELS)
                channel_read(self, &self->channels[token], habit_hear);
            else
                visit_read(self, token - CHANNELS);
        }
    }
}

static void run_until(struct neighbour *self, bool ready) {
    for (double last_s = seconds(CLOCK_MONOTONIC); !interrupted;) {
        double now_s = seconds(CLOCK_MONOTONIC);
        if (act(self, now_s - last_s) && ready) return;
        listen_until(self, now_s + TICK_MS / 1e3);
        last_s = now_s;
    }
}

static void print_summary(const struct neighbour *self, double took_s, double cpu_s) {
    const struct deeds *deeds = &self->deeds;
    unsigned connections = 0;
    for (size_t i = 0; i < CHANNELS; i++) connections += self->channels[i].stage == SIGNED_IN;
    const struct {
        const char *name;
        double value;
    } figures[] = {
        {"held", connections},
        {"lookups_per_s", (double)deeds->lookups / took_s},
        {"bot_moves_per_s", (double)deeds->bot_moves / took_s},
        {"gardens", (double)deeds->gardens},
        {"chats", (double)deeds->chats},
        {"challenges", (double)deeds->challenges},
        {"logins_per_s", (double)deeds->logins / took_s},
        {"streams", visits_count_streams(self)},
        {"http_lookups_per_s", (double)deeds->http_lookups / took_s},
        {"refusals_per_s", (double)deeds->refusals / took_s},
        {"own_cpu_percent", 100 * cpu_s / took_s},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        printf("%c\"%s\":%g", i ? ',' : '{', figures[i].name, figures[i].value);
    puts("}");
}

int main(int argc, char **argv) {
    static struct neighbour self;
    uint32_t port, http_port;
    if (argc != 6 || !text_parse_number(argv[1], UINT16_MAX, &port) ||
        !text_parse_number(argv[2], UINT16_MAX, &http_port) ||
        !text_parse_number(argv[5], UINT32_MAX, &self.stored_accounts) || !self.stored_accounts)
        return fputs(USAGE, stderr), 2;
    self.port = (uint16_t)port;
    self.http_port = (uint16_t)http_port;
    self.name = argv[3];
    self.victim = argv[4];
    self.epoll = epoll_create1(0);
    if (self.epoll < 0 || sodium_init() < 0) return EXIT_FAILURE;
    noise_keypair_generate(&self.key);
    for (unsigned i = 0; i < CHANNELS; i++)
        self.channels[i] = (struct channel){.habit = habit_of(i), .number = i, .fd = -1};
    for (size_t i = 0; i < HTTP_CONNECTIONS; i++) self.visits[i].fd = -1;
    self.http_allowance = HTTP_REQUESTS_PER_S * BURST_S;
    signal(SIGINT, interrupt);

    channel_open(&self, &self.channels[0]);
    run_until(&self, true);
    self.running = true;
    self.deeds = (struct deeds){0};
    puts("running");
    fflush(stdout);
    double began_s = seconds(CLOCK_MONOTONIC), began_cpu_s = seconds(CLOCK_PROCESS_CPUTIME_ID);
    run_until(&self, false);
    print_summary(&self, seconds(CLOCK_MONOTONIC) - began_s,
                  seconds(CLOCK_PROCESS_CPUTIME_ID) - began_cpu_s);
    return EXIT_SUCCESS;
}
