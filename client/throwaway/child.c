#include "child.h"

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED_STATUS = 128 };

static bool is_for_a_real_server(const char *variable) {
    return strncmp(variable, "MEADOWD_", strlen("MEADOWD_")) == 0 ||
           strncmp(variable, "NOTIFY_SOCKET=", strlen("NOTIFY_SOCKET=")) == 0;
}

static bool set_apart(const char *output) {
    char **kept = environ;
    for (char **variable = environ; *variable; variable++)
        if (!is_for_a_real_server(*variable)) *kept++ = *variable;
    *kept = NULL;
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC),
        file = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return setsid() >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && dup2(file, STDOUT_FILENO) >= 0 &&
           dup2(file, STDERR_FILENO) >= 0;
}

/* Returns only if it fails. */
static void become(const char *const words[], const char *output, pid_t parent) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) return;
    if (output && !set_apart(output)) return;
    char own[PATH_MAX], beside[PATH_MAX];
    if (realpath("/proc/self/exe", own)) {
        snprintf(beside, sizeof beside, "%s/%s", dirname(own), words[0]);
        execv(beside, (char *const *)words);
    }
    execvp(words[0], (char *const *)words);
}

pid_t child_start(const char *const words[], const char *output, char error[MEADOW_ERROR_SIZE]) {
    int report[2], cause = 0; /* The pipe closes with nothing in it once the program runs. */
    if (pipe2(report, O_CLOEXEC) != 0)
        return lib_fail(error, "cannot run %s: %s", words[0], strerror(errno));
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        become(words, output, parent);
        cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0);
    }
    if (child < 0) cause = errno;
    close(report[1]);
    if (read(report[0], &cause, sizeof cause) > 0) child_wait(child);
    close(report[0]);
    if (!cause) return child;
    lib_fail(error, "cannot run %s, from beside this program or the PATH: %s", words[0],
             strerror(cause));
    return 0;
}

int child_wait(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED_STATUS + WTERMSIG(status);
}

void child_stop(pid_t *child) {
    if (!*child) return;
    /* In this order: a late SIGCONT hangs the leak check of a sanitized child that is exiting. */
    kill(*child, SIGCONT);
    kill(*child, SIGTERM);
    child_wait(*child);
    *child = 0;
}
