#include "lookup.h"

#include "buffer.h"
#include "support.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct lookup {
    atomic_int holders; /* The thread and the caller. The last to let go frees it. */
    atomic_bool answered;
    int bell; /* The thread's end of the socket pair. */
    struct host_port address;
    struct lookup_answer answer;
};

static struct lookup_answer resolve(const struct host_port *address, int flags) {
    char port[8];
    snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo *found,
        hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV | flags};
    int status = getaddrinfo(address->host, port, &hints, &found);
    if (status == 0) return (struct lookup_answer){.addresses = found};
    int cause = status == EAI_SYSTEM ? errno : 0;
    return (struct lookup_answer){.cause = cause, .reason = gai_strerror(status)};
}

struct addrinfo *lookup_numeric(const struct host_port *address) {
    return resolve(address, AI_NUMERICHOST).addresses;
}

static void *run(void *argument) {
    struct lookup *lookup = argument;
    lookup->answer = resolve(&lookup->address, 0);
    lookup->answered = true;
    /* Unlike close, this is heard even if a child of the program has inherited the socket. */
    shutdown(lookup->bell, SHUT_WR);
    close(lookup->bell);
    lookup_release(lookup);
    return NULL;
}

/* A thread inherits its signal mask. Returns 0 or an errno. */
static int start_thread(struct lookup *lookup) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&thread, NULL, run, lookup);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause == 0) pthread_detach(thread);
    return cause;
}

struct lookup *lookup_start(const struct host_port *address, int *fd) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return NULL;
    struct lookup *lookup = allocate(sizeof *lookup);
    lookup->holders = 2;
    lookup->bell = lib_own_socket(ends[1]);
    lookup->address = *address;
    int cause = start_thread(lookup);
    if (cause == 0) {
        *fd = lib_own_socket(ends[0]);
        return lookup;
    }
    close(ends[0]);
    close(ends[1]);
    free(lookup);
    errno = cause;
    return NULL;
}

bool lookup_take(struct lookup *lookup, struct lookup_answer *answer) {
    if (!lookup->answered) return false;
    *answer = lookup->answer;
    lookup->answer.addresses = NULL;
    return true;
}

void lookup_release(struct lookup *lookup) {
    if (!lookup || --lookup->holders > 0) return;
    if (lookup->answer.addresses) freeaddrinfo(lookup->answer.addresses);
    free(lookup);
}
