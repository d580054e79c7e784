#include "jobs.h"

#include "descendants.h"
#include "progress.h"
#include "referee.h"
#include "support.h"
#include "throwaway_server.h"

#include <signal.h>
#include <sodium.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* In memory that is shared with the job's process. */
struct job {
    pid_t process; /* 0 for a free slot. */
    struct fixture fixture;
    char error[MEADOW_ERROR_SIZE];
};

struct run {
    const struct league *league;
    const struct jobs_orders *orders;
    struct outcome *outcomes;
    struct throwaway_server server;
    struct venue venue;
    struct job *jobs;
    size_t next; /* No game before this one remains to be started. */
    struct progress progress;
    char *error;
};

static void make_key(char key[VENUE_KEY_SIZE]) {
    uint8_t bytes[VENUE_KEY_SIZE / 2];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(key, VENUE_KEY_SIZE, bytes, sizeof bytes);
}

static bool open_venue(struct run *run) {
    const struct script_rules *rules = run->league->rules;
    struct venue *venue = &run->venue;
    char setting[sizeof "rooms.dice_key=" + VENUE_KEY_SIZE], file[NAME_MAX];
    make_key(venue->key);
    make_key(venue->dice_key);
    if (rules && run->orders->folder &&
        !results_keep_dice_key(run->orders->folder, venue->dice_key, run->error))
        return false;
    snprintf(setting, sizeof setting, "rooms.dice_key=%s", venue->dice_key);
    struct throwaway_wishes wishes = {run->orders->http, rules ? setting : NULL, .in_memory = true};
    if (!throwaway_open_with(&run->server, &wishes, run->error)) return false;
    venue->server = run->server.address;
    venue->folder = run->orders->folder ? run->orders->folder : run->server.folder;
    if (wishes.http) fprintf(stderr, "watch at %s\n", run->server.web_url);
    if (!rules) return true;
    snprintf(file, sizeof file, "%s.lua", rules->name);
    return throwaway_host_rules(&run->server, file, rules->source.text, run->error);
}

/* When this process dies, its keepers end the programs. */
static _Noreturn void become_referee(const struct run *run, struct job *job, pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(EXIT_FAILURE);
    bool played = referee_game(run->league, &run->venue, &job->fixture, job->error);
    _exit(played ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool start_job(struct run *run, struct job *job) {
    while (run->next < run->progress.total && run->outcomes[run->next].is_known) run->next++;
    if (run->next == run->progress.total) return true;
    *job = (struct job){.fixture = league_fixture(run->league, run->next++)};
    pid_t parent = getpid(), process = fork();
    if (process == 0) become_referee(run, job, parent);
    if (process < 0) return lib_fail(run->error, "cannot start a process: %s", strerror(errno));
    job->process = process;
    return true;
}

static bool finish_job(struct run *run, struct job *job, int status) {
    const struct fixture *fixture = &job->fixture;
    struct outcome *outcome = &run->outcomes[fixture->number];
    job->process = 0;
    if (status != 0)
        return lib_fail(run->error, "game %s could not be played: %s", fixture->id,
                        *job->error ? job->error : "its referee was killed");
    if (!results_read_outcome(run->venue.folder, fixture, outcome, run->error)) return false;
    if (!outcome->is_known) return lib_fail(run->error, "the record of %s has gone", fixture->id);
    if (!run->orders->folder) results_discard(run->venue.folder, fixture);
    progress_add(&run->progress, fixture, outcome);
    return true;
}

static bool tend_jobs(struct run *run) {
    for (struct job *job = run->jobs; job < run->jobs + run->orders->at_once; job++) {
        int status;
        if (job->process && waitpid(job->process, &status, WNOHANG) > 0 &&
            !finish_job(run, job, status))
            return false;
        if (!job->process && !start_job(run, job)) return false;
    }
    return throwaway_is_running(&run->server) || lib_fail(run->error, "the server stopped");
}

/* Such as a mistake in the rules, or a full disk. */
static void pass_on_warnings(struct run *run) {
    char warning[THROWAWAY_LINE_SIZE];
    while (throwaway_next_warning(&run->server, warning)) {
        progress_clear(&run->progress);
        cli_complain(run->league->cli, "the server says: %s", warning);
    }
}

static int play_all(struct run *run, const sigset_t *signals) {
    for (;;) {
        bool going = tend_jobs(run);
        pass_on_warnings(run);
        if (!going) return JOBS_FAILED;
        if (run->progress.played == run->progress.total) return 0;
        int number = sigtimedwait(signals, NULL, &(struct timespec){.tv_sec = 1});
        if (number > 0 && number != SIGCHLD) return number;
    }
}

static void end_all(struct run *run) {
    for (struct job *job = run->jobs; job < run->jobs + run->orders->at_once; job++)
        if (job->process) kill(job->process, SIGKILL);
    throwaway_close(&run->server);
    /* The keepers of the killed are now ours, and each ends after its program. */
    while (wait(NULL) > 0) continue;
}

int jobs_run(const struct league *league, const struct jobs_orders *orders,
             struct outcome *outcomes, char error[MEADOW_ERROR_SIZE]) {
    size_t total = league_game_count(league), played = 0,
           size = orders->at_once * sizeof(struct job);
    for (size_t i = 0; i < total; i++) played += outcomes[i].is_known;
    struct run run = {league, orders, outcomes, .error = error};
    run.jobs = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run.jobs == MAP_FAILED) {
        lib_fail(error, "out of memory");
        return JOBS_FAILED;
    }
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        /* As under nohup. */
        struct sigaction action;
        sigaction(numbers[i], NULL, &action);
        if (numbers[i] != SIGHUP || action.sa_handler != SIG_IGN) sigaddset(&signals, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, &signals, &before);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    descendants_adopt();
    int ending = JOBS_FAILED;
    if (open_venue(&run)) {
        run.progress = progress_begin(league, played, orders->folder);
        ending = play_all(&run, &signals);
        progress_clear(&run.progress);
    }
    end_all(&run);
    munmap(run.jobs, size);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ending;
}
