#include "signals.h"

#include "buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};
static struct sigaction found[COUNT_OF(handled)];
static int ends[2] = {-1, -1};

static void on_signal(int number) {
    int saved = errno;
    unsigned char byte = (unsigned char)number;
    ssize_t ignored = write(ends[1], &byte, 1);
    (void)ignored;
    errno = saved;
}

bool signals_open(void) {
    if (pipe(ends) != 0) return false;
    for (size_t i = 0; i < COUNT_OF(ends); i++) fcntl(ends[i], F_SETFL, O_NONBLOCK);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(handled); i++) sigaction(handled[i], &action, &found[i]);
    return true;
}

void signals_close(void) {
    for (size_t i = 0; i < COUNT_OF(handled); i++) sigaction(handled[i], &found[i], NULL);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        close(ends[i]);
        ends[i] = -1;
    }
}

int signals_fd(void) {
    return ends[0];
}

enum signal_kind signals_next(void) {
    unsigned char number = 0;
    if (ends[0] < 0 || read(ends[0], &number, 1) != 1) return SIGNAL_NONE;
    if (number == SIGTSTP) return SIGNAL_SUSPEND;
    return number == SIGCONT || number == SIGWINCH ? SIGNAL_REDRAW : SIGNAL_END;
}

void signals_suspend(void) {
    struct sigaction stop = {.sa_handler = SIG_DFL}, before;
    sigaction(SIGTSTP, &stop, &before);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &before, NULL);
}
