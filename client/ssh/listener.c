#include "listener.h"

#include "support.h"
#include "visit.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum { LINGERING_REFUSALS = 32, REFUSAL_LOG_MS = 10000 };

struct place {
    pid_t pid;
    struct origin origin;
};

struct listener {
    const struct gateway *gateway;
    int fd, signals;
    struct place *places; /* Up to gateway->sessions. */
    size_t count;
    /* Closing at once would reset the connection before the reason is read. */
    int refused[LINGERING_REFUSALS];
    size_t refusals;
    int64_t quiet_until_ms;
};

int listener_open(const struct host_port *address, char error[MEADOW_ERROR_SIZE]) {
    if (sd_listen_fds(true) > 0) return lib_own_socket(SD_LISTEN_FDS_START);
    char port[8], text[HOST_PORT_SIZE];
    snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo *found = NULL;
    int status =
        getaddrinfo(address->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    int fd = status == 0 ? socket(found->ai_family, SOCK_STREAM, 0) : -1;
    if (fd >= 0) {
        setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    }
    bool listening =
        fd >= 0 && bind(fd, found->ai_addr, found->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0;
    if (!listening)
        lib_fail(error, "cannot listen on %s: %s", host_port_format(address, text),
                 status ? gai_strerror(status) : strerror(errno));
    if (found) freeaddrinfo(found);
    if (!listening && fd >= 0) close(fd);
    return listening ? lib_own_socket(fd) : -1;
}

/* A version line and an SSH_MSG_DISCONNECT, which needs no keys (RFC 4253, 6 and 11.1). */
static void send_disconnect(int fd, const char *reason) {
    enum { DISCONNECT = 1, TOO_MANY_CONNECTIONS = 12, PACKET_BYTES = 128, TEXT_AT = 14 };
    static const char version[] = "SSH-2.0-meadow\r\n";
    size_t length = strlen(reason), padding = PACKET_BYTES - TEXT_AT - length - sizeof(uint32_t);
    uint8_t packet[PACKET_BYTES] = {[3] = PACKET_BYTES - sizeof(uint32_t),
                                    [4] = (uint8_t)padding,
                                    [5] = DISCONNECT,
                                    [9] = TOO_MANY_CONNECTIONS,
                                    [TEXT_AT - 1] = (uint8_t)length};
    memcpy(packet + TEXT_AT, reason, length + 1);
    send(fd, version, strlen(version), MSG_DONTWAIT | MSG_MORE);
    send(fd, packet, sizeof packet, MSG_DONTWAIT);
    shutdown(fd, SHUT_WR);
}

static void refuse(struct listener *listener, int fd, const struct origin *origin,
                   const char *reason) {
    send_disconnect(fd, reason);
    int *slot = &listener->refused[listener->refusals % LINGERING_REFUSALS];
    if (listener->refusals++ >= LINGERING_REFUSALS) close(*slot);
    *slot = fd;
    if (lib_now_ms() < listener->quiet_until_ms) return;
    listener->quiet_until_ms = lib_now_ms() + REFUSAL_LOG_MS;
    cli_complain(listener->gateway->cli, "refused %s (%zu so far): %s", origin->host,
                 listener->refusals, reason);
}

static size_t sessions_from(const struct listener *listener, const struct origin *origin) {
    size_t count = 0;
    for (size_t i = 0; i < listener->count; i++)
        count += strcmp(listener->places[i].origin.network, origin->network) == 0;
    return count;
}

static void release(struct listener *listener) {
    close(listener->fd);
    close(listener->signals);
    for (size_t i = 0; i < listener->refusals && i < LINGERING_REFUSALS; i++)
        close(listener->refused[i]);
}

static bool start_visit(struct listener *listener, int fd, const struct origin *origin) {
    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        release(listener);
        if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent)
            visit_serve(listener->gateway, origin, fd);
        _exit(EXIT_SUCCESS);
    }
    if (pid > 0) listener->places[listener->count++] = (struct place){pid, *origin};
    return pid > 0;
}

static void admit(struct listener *listener) {
    const struct gateway *gateway = listener->gateway;
    struct origin origin;
    int fd = accept(listener->fd, NULL, NULL);
    if (fd < 0) return;
    bool is_open = origin_of(fd, &origin);
    if (is_open && sessions_from(listener, &origin) >= gateway->sessions_per_address)
        refuse(listener, fd, &origin, "Your address has too many sessions here. Close one first.");
    else if (is_open &&
             (listener->count == gateway->sessions || !start_visit(listener, fd, &origin)))
        refuse(listener, fd, &origin,
               "Meadow has all the ssh sessions it can take. Try again later.");
    else
        close(fd);
}

static void reap(struct listener *listener) {
    for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) > 0;)
        for (size_t i = 0; i < listener->count; i++)
            if (listener->places[i].pid == pid)
                listener->places[i] = listener->places[--listener->count];
}

/* False for a signal to stop. */
static bool take_signal(struct listener *listener) {
    struct signalfd_siginfo taken = {0};
    if (read(listener->signals, &taken, sizeof taken) < 0) return true;
    reap(listener);
    return taken.ssi_signo == SIGCHLD;
}

void listener_run(const struct gateway *gateway, int fd) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    /* A client that outlives its visit's process is then reaped here, with or without an init. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct listener listener = {.gateway = gateway,
                                .fd = fd,
                                .signals = signalfd(-1, &signals, 0),
                                .places = allocate(gateway->sessions * sizeof(struct place))};
    struct host_port address = origin_local_address(fd);
    char text[HOST_PORT_SIZE];
    printf("listening on %s\n", host_port_format(&address, text));
    fflush(stdout);

    for (bool running = true; running;) {
        struct pollfd all[] = {{listener.signals, POLLIN, 0}, {fd, POLLIN, 0}};
        poll(all, COUNT_OF(all), -1);
        if (all[0].revents) running = take_signal(&listener);
        if (all[1].revents && running) admit(&listener);
    }
    release(&listener);
    for (size_t i = 0; i < listener.count; i++) kill(listener.places[i].pid, SIGTERM);
    while (wait(NULL) > 0) continue;
    free(listener.places);
}
