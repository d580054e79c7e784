/* Drives the bare relay as meadow-load drives Meadow: one epoll loop, a move as soon as the last
 * arrives or at random times, and the same options, signals and summary. */
#include "buffer.h"
#include "load.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <utlist.h>

enum { EVENTS_AT_ONCE = 256, FRAMES_AT_ONCE = 128, WAKE_US = 20 * 1000 };

static const struct cli_program program = {
    .name = "bench-relay-load",
    .usage = "Usage: bench-relay-load --server 127.0.0.1:PORT --rooms N [OPTION]...\n\n"
             "The options are meadow-load's. --spectators takes one room.\n",
    .options = (const struct cli_option[]){{"rooms", "N", .help = "Rooms of two players"},
                                           {"spectators", "N", .help = "With --role spectators"},
                                           {"role", "ROLE", .help = "players or spectators"},
                                           {"rate", "N", .help = "Moves a second"},
                                           {"seconds", "S", .help = "How long to measure"},
                                           {"moves", "N", .help = "End after this many moves"},
                                           {"hold", NULL, .help = "Wait for SIGUSR2"},
                                           {"json", NULL, .help = "Print JSON"},
                                           {0}},
};

/* As long as a sealed move. */
struct frame {
    int64_t due_us, mover, padding[2];
};

struct link {
    int fd;
    size_t partial_size;
    struct frame partial;
    struct link *prev, *next; /* Among those that wait. */
};

struct driver {
    struct load load;
    struct link *links;
    struct link *waiting; /* With --rate, the players whose turn it is, longest first. */
    int epoll, timer;
    int64_t due_us;
};

static volatile sig_atomic_t interrupted, released;

static void note_signal(int number) {
    *(number == SIGUSR2 ? &released : &interrupted) = 1;
}

static void require(bool good, const char *what) {
    if (good) return;
    fprintf(stderr, "%s: cannot %s: %s\n", program.name, what, strerror(errno));
    exit(EXIT_FAILURE);
}

/* One at a time, because the relay fills its rooms in the order of arrival. */
static void connect_all(struct driver *driver, uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    for (size_t i = 0; i < driver->load.member_count; i++, driver->load.arrived++) {
        int fd = driver->links[i].fd = socket(AF_INET, SOCK_STREAM, 0);
        struct epoll_event event = {.events = EPOLLIN, .data.ptr = &driver->links[i]};
        require(fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
                    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
                    epoll_ctl(driver->epoll, EPOLL_CTL_ADD, fd, &event) == 0,
                "connect");
    }
}

static void move(const struct driver *driver, const struct link *link, int64_t due_us) {
    struct frame frame = {.due_us = due_us, .mover = link - driver->links};
    require(send(link->fd, &frame, sizeof frame, MSG_NOSIGNAL) == sizeof frame, "send a move");
}

static void take_turn(struct driver *driver, struct link *link) {
    if (driver->load.plan->moves_per_s > 0)
        DL_APPEND(driver->waiting, link);
    else
        move(driver, link, lib_now_us());
}

static void take_frame(struct driver *driver, struct link *link, const struct frame *frame) {
    struct figures *figures = &driver->load.figures;
    uint64_t took_us = (uint64_t)(lib_now_us() - frame->due_us);
    if (!driver->load.plan->has_players) {
        figures->deliveries++;
        latency_add(&figures->spectators, took_us);
    } else if (frame->mover != link - driver->links) {
        figures->moves++;
        latency_add(&figures->players, took_us);
        take_turn(driver, link);
    }
}

static void serve(struct driver *driver, struct link *link) {
    struct frame frames[FRAMES_AT_ONCE];
    frames[0] = link->partial;
    ssize_t got =
        read(link->fd, (char *)frames + link->partial_size, sizeof frames - link->partial_size);
    if (got == 0) errno = ECONNRESET;
    require(got > 0, "read from the relay");
    size_t size = link->partial_size + (size_t)got, whole = size / sizeof *frames;
    link->partial_size = size % sizeof *frames;
    if (link->partial_size) link->partial = frames[whole];
    for (size_t i = 0; i < whole; i++) take_frame(driver, link, &frames[i]);
}

/* Returns once a socket has been served, or at `wake_us`. */
static void wait_and_serve(struct driver *driver, int64_t wake_us) {
    static int64_t armed_us;
    struct itimerspec alarm = {.it_value = {wake_us / US_PER_S, wake_us % US_PER_S * 1000}};
    if (wake_us != armed_us) timerfd_settime(driver->timer, TFD_TIMER_ABSTIME, &alarm, NULL);
    armed_us = wake_us;
    struct epoll_event events[EVENTS_AT_ONCE];
    int count = epoll_wait(driver->epoll, events, EVENTS_AT_ONCE, -1);
    for (int i = 0; i < count; i++)
        if (events[i].data.ptr) serve(driver, events[i].data.ptr);
}

static void measure(struct driver *driver) {
    struct load *load = &driver->load;
    const struct plan *plan = load->plan;
    fputs("running\n", stderr);
    int64_t began_us = driver->due_us = lib_now_us();
    for (size_t i = 0; plan->has_players && i < load->member_count; i += 2)
        take_turn(driver, &driver->links[i]);
    for (int64_t now_us = began_us; !interrupted; now_us = lib_now_us()) {
        load->figures.measured_us = now_us - began_us;
        if (load_has_measured_enough(load)) break;
        while (driver->waiting && driver->due_us <= now_us) {
            struct link *link = driver->waiting;
            DL_DELETE(driver->waiting, link);
            move(driver, link, driver->due_us);
            driver->due_us += load_random_gap_us(load, plan->moves_per_s);
        }
        wait_and_serve(driver, driver->waiting ? driver->due_us : (now_us / WAKE_US + 1) * WAKE_US);
    }
}

int main(int argc, char **argv) {
    struct cli cli;
    cli_parse(&cli, &program, argc, argv);
    const char *role = cli_value(&cli, "role"), *server = cli_value(&cli, "server");
    const char *port = server ? strchr(server, ':') : NULL;
    struct plan plan = {.cli = &cli,
                        .rooms = cli_number(&cli, "rooms", 1, LOAD_MAX_CLIENTS, 1),
                        .spectators = cli_number(&cli, "spectators", 0, LOAD_MAX_CLIENTS, 0),
                        .moves = cli_number(&cli, "moves", 1, UINT32_MAX, 0),
                        .has_players = !role || strcmp(role, "spectators") != 0,
                        .json = cli_value(&cli, "json"),
                        .seconds = cli_decimal(&cli, "seconds", 0.01, 1e8, 10),
                        .moves_per_s = cli_decimal(&cli, "rate", 0.001, 1e6, 0)};
    if (!port) cli_usage_error(&cli, "give --server 127.0.0.1:PORT");
    if (plan.rooms > 1 && plan.spectators) cli_usage_error(&cli, "--spectators takes one room");

    static struct driver driver;
    driver.load.plan = &plan;
    driver.load.random = (uint64_t)lib_now_us();
    driver.load.member_count = plan.has_players ? 2 * plan.rooms : plan.spectators;
    driver.links = allocate(driver.load.member_count * sizeof *driver.links);
    driver.epoll = epoll_create1(0);
    driver.timer = timerfd_create(CLOCK_MONOTONIC, 0);
    require(epoll_ctl(driver.epoll, EPOLL_CTL_ADD, driver.timer,
                      &(struct epoll_event){.events = EPOLLIN}) == 0,
            "make an event loop");
    signal(SIGINT, note_signal);
    signal(SIGUSR2, note_signal);
    connect_all(&driver, (uint16_t)strtoul(port + 1, NULL, 10));
    if (cli_value(&cli, "hold")) {
        fputs("holding\n", stderr);
        while (!released && !interrupted) usleep(WAKE_US);
    }
    measure(&driver);
    report_summary(&driver.load);
    driver.load.plan = NULL;
    return EXIT_SUCCESS;
}
