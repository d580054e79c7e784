#include "keeper.h"

#include "buffer.h"
#include "descendants.h"
#include "launch.h"
#include "support.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MEASURE_EVERY_MS = 20, GRACE_MS = 250, CANNOT_START = 127, LAST_LINE_SIZE = 160 };
enum { READ, WRITE };
enum { INPUT, OUTPUT, LIFELINE, PIPES };

struct watch {
    const struct keeper_orders *orders;
    struct keeper_report *report;
    pid_t program;
    int lifeline, errors; /* -1 once closed. */
    int64_t measured_ms, grace_ends_ms;
    struct usage usage;
    FILE *saved;
    size_t errors_size, line_size;
    char last_line[LAST_LINE_SIZE]; /* Of its stderr. */
};

/* ---------------------------------------------------------------- In the program's process */

static _Noreturn void become_program(const struct watch *watch, int errors) {
    setsid();
    if (errors >= 0) dup2(errors, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* If the machine runs short before the keeper looks, the kernel is to take this process. */
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }
    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    launch(watch->orders->command, watch->report->cause, KEEPER_CAUSE_SIZE);
    _exit(CANNOT_START);
}

/* ---------------------------------------------------------------- In the keeper's process */

static bool make_pipe(int ends[2]) {
    if (pipe(ends) != 0) return false;
    fcntl(ends[READ], F_SETFD, FD_CLOEXEC);
    fcntl(ends[WRITE], F_SETFD, FD_CLOEXEC);
    return true;
}

/* Our copies would keep other programs' pipes, and the owner's sockets, from closing. */
static void close_inherited(int except) {
    DIR *open_files = opendir("/dev/fd");
    if (!open_files) return;
    for (const struct dirent *entry; (entry = readdir(open_files));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fd != except && fd != dirfd(open_files)) close(fd);
    }
    closedir(open_files);
}

static void save_errors(struct watch *watch, const char *text, size_t size) {
    size_t before = watch->errors_size, most = KEEPER_MAX_STDERR_BYTES;
    watch->errors_size += size;
    if (!before && watch->orders->stderr_path)
        watch->saved = fopen(watch->orders->stderr_path, "w");
    if (!watch->saved || before > most) return;
    fwrite(text, 1, size < most - before ? size : most - before, watch->saved);
    if (watch->errors_size > most) fputs("\n[The rest was dropped.]\n", watch->saved);
    fflush(watch->saved);
}

static void note_last_line(struct watch *watch, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\n' || text[i] == '\r') {
            watch->line_size = 0;
        } else if (watch->line_size + 1 < LAST_LINE_SIZE) {
            watch->last_line[watch->line_size++] = text[i];
            watch->last_line[watch->line_size] = '\0';
        }
    }
}

/* Returns whether there was anything. */
static bool read_errors(struct watch *watch) {
    static char text[1 << 16];
    ssize_t size = watch->errors < 0 ? 0 : read(watch->errors, text, sizeof text);
    if (size == 0) watch->errors = -1;
    if (size <= 0) return false;
    save_errors(watch, text, (size_t)size);
    note_last_line(watch, text, (size_t)size);
    return true;
}

/* A total falls when a thread ends. */
static int64_t growth_us(uint64_t before_ns, uint64_t now_ns) {
    return now_ns > before_ns ? (int64_t)(now_ns - before_ns) / 1000 : 0;
}

static bool keeps_limits(struct watch *watch) {
    if (lib_now_ms() - watch->measured_ms < MEASURE_EVERY_MS) return true;
    struct keeper_report *report = watch->report;
    struct usage now = descendants_measure();
    report->running_us += growth_us(watch->usage.running_ns, now.running_ns);
    report->queued_us += growth_us(watch->usage.queued_ns, now.queued_ns);
    watch->usage = now;
    watch->measured_ms = lib_now_ms();
    if (now.processes > KEEPER_MAX_PROCESSES)
        snprintf(report->cause, KEEPER_CAUSE_SIZE, "ran more than %d processes",
                 KEEPER_MAX_PROCESSES);
    else if (now.resident_bytes >> 20 >= watch->orders->memory_mib)
        snprintf(report->cause, KEEPER_CAUSE_SIZE, "used more than %u MiB of memory",
                 watch->orders->memory_mib);
    else
        return true;
    return false;
}

/* Reaps orphans, but not the program, whose id must stay ours until its group is killed. */
static bool has_ended(const struct watch *watch, siginfo_t *end) {
    for (;;) {
        end->si_pid = 0;
        if (waitid(P_ALL, 0, end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end->si_pid) return false;
        if (end->si_pid == watch->program) return true;
        waitpid(end->si_pid, NULL, 0);
    }
}

static void wait_a_moment(struct watch *watch) {
    struct pollfd files[] = {{watch->lifeline, POLLIN, 0}, {watch->errors, POLLIN, 0}};
    if (poll(files, COUNT_OF(files), MEASURE_EVERY_MS) <= 0) return;
    if (files[1].revents) read_errors(watch);
    if (!files[0].revents) return;
    watch->lifeline = -1;
    watch->grace_ends_ms = lib_now_ms() + GRACE_MS;
    kill(-watch->program, SIGCONT);
}

static void describe_end(const struct watch *watch, const siginfo_t *end) {
    char *cause = watch->report->cause;
    const char *joint = *watch->last_line ? ": " : "";
    if (*cause) return;
    if (end->si_code == CLD_EXITED && !end->si_status)
        snprintf(cause, KEEPER_CAUSE_SIZE, "exited before the game was over%s%s", joint,
                 watch->last_line);
    else if (end->si_code == CLD_EXITED)
        snprintf(cause, KEEPER_CAUSE_SIZE, "exited with status %d%s%s", end->si_status, joint,
                 watch->last_line);
    else
        snprintf(cause, KEEPER_CAUSE_SIZE, "died of signal %d, %s%s%s", end->si_status,
                 strsignal(end->si_status), joint, watch->last_line);
}

static void only_wake(int number) {
    (void)number;
}

static void supervise(struct watch *watch) {
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    sigprocmask(SIG_UNBLOCK, &children, NULL);
    siginfo_t end = {0};
    while (!has_ended(watch, &end) && keeps_limits(watch) && lib_now_ms() < watch->grace_ends_ms)
        wait_a_moment(watch);
    watch->report->group = 0;
    kill(-watch->program, SIGKILL);
    descendants_end();
    while (read_errors(watch)) continue;
    if (end.si_pid) describe_end(watch, &end);
}

/* It keeps the program's stdout open, so that the owner sees that end only after the cause is in
 * the report. */
static _Noreturn void become_keeper(struct watch watch, int pipes[PIPES][2]) {
    setsid();
    descendants_adopt();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = only_wake, .sa_flags = SA_NOCLDSTOP},
              NULL);
    dup2(pipes[INPUT][READ], STDIN_FILENO);
    dup2(pipes[OUTPUT][WRITE], STDOUT_FILENO);
    close_inherited(watch.lifeline);
    int errors[2] = {-1, -1};
    watch.program = watch.orders->shares_stderr || make_pipe(errors) ? fork() : -1;
    if (watch.program == 0) become_program(&watch, errors[WRITE]);
    if (watch.program < 0) {
        snprintf(watch.report->cause, KEEPER_CAUSE_SIZE, "cannot start: %s", strerror(errno));
        _exit(EXIT_FAILURE);
    }
    watch.report->group = watch.program;
    if ((watch.errors = errors[READ]) >= 0) {
        close(errors[WRITE]);
        fcntl(watch.errors, F_SETFL, O_NONBLOCK);
    }
    supervise(&watch);
    _exit(EXIT_SUCCESS);
}

/* ---------------------------------------------------------------- In the owner's process */

static pid_t fork_keeper(const struct keeper_orders *orders, struct keeper_report *report,
                         int pipes[PIPES][2]) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t process = fork();
    if (process == 0)
        become_keeper((struct watch){.orders = orders,
                                     .report = report,
                                     .lifeline = pipes[LIFELINE][READ],
                                     .measured_ms = lib_now_ms(),
                                     .grace_ends_ms = INT64_MAX},
                      pipes);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return process;
}

bool keeper_start(struct keeper *keeper, const struct keeper_orders *orders) {
    int pipes[PIPES][2];
    size_t made = 0;
    while (made < PIPES && make_pipe(pipes[made])) made++;
    struct keeper_report *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t process = made == PIPES && report != MAP_FAILED ? fork_keeper(orders, report, pipes) : -1;
    if (process < 0) {
        int cause = errno;
        while (made--) {
            close(pipes[made][READ]);
            close(pipes[made][WRITE]);
        }
        if (report != MAP_FAILED) munmap(report, sizeof *report);
        errno = cause;
        return false;
    }
    *keeper = (struct keeper){process, pipes[INPUT][WRITE], pipes[OUTPUT][READ],
                              pipes[LIFELINE][WRITE], report};
    close(pipes[INPUT][READ]);
    close(pipes[OUTPUT][WRITE]);
    close(pipes[LIFELINE][READ]);
    fcntl(keeper->input, F_SETFL, O_NONBLOCK);
    fcntl(keeper->output, F_SETFL, O_NONBLOCK);
    return true;
}

void keeper_signal(const struct keeper *keeper, int number) {
    pid_t group = keeper->report->group;
    if (group) kill(-group, number);
}

void keeper_stop(struct keeper *keeper) {
    close(keeper->input);
    close(keeper->lifeline);
    while (waitpid(keeper->process, NULL, 0) < 0 && errno == EINTR) continue;
    close(keeper->output);
    munmap(keeper->report, sizeof *keeper->report);
}
