/* Runs a server and the real client, and starts a new game each time that the file is saved. The
 * client has the terminal, so whatever there is to say goes to it, and to browsers, as the server's
 * announcement. */
#include "authoring.h"
#include "saves.h"
#include "text.h"
#include "throwaway_server.h"
#include "workbench.h"

#include <signal.h>
#include <strings.h>
#include <sys/wait.h>

#define ROOM "try"

enum { POLL_NS = 100 * 1000 * 1000, STILL_RUNNING = -1 };

struct trial {
    struct workbench bench; /* Its rules are the file's latest, which may have been refused. */
    struct throwaway_server server;
    struct saves saves;
    char hosted_name[NAME_MAX + 1];
    pid_t client;
    const char *greeting; /* Waits until the client is in its room. */
};

/* So that a file that cannot even begin does not cost the game in play. */
static bool can_begin(struct workbench *bench, struct text_problem *problem) {
    struct live_match live = {.match = script_match_preset(bench->rules)};
    struct match_news news = {0};
    bool begun = workbench_apply_terms(bench, &live.match, &news.problem) &&
                 live_match_start(bench->engine, &live, &news);
    *problem = news.problem;
    live_match_free(&live);
    match_news_free(&news);
    return begun;
}

static bool load(struct workbench *bench, const char *called, char error[TEXT_PROBLEM_SIZE]) {
    struct text_problem problem;
    if (workbench_load(bench, &problem) && can_begin(bench, &problem)) return true;
    text_describe_problem(&problem, called, error);
    return false;
}

/* The server's messages then name the author's file. It takes only *.lua, and no hidden file. */
static void name_hosted_file(struct trial *trial) {
    const char *path = trial->bench.cli->words[1], *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path, *suffix = strrchr(name, '.');
    bool usable = *name != '.' && suffix && strcasecmp(suffix, ".lua") == 0;
    snprintf(trial->hosted_name, sizeof trial->hosted_name, "%s", usable ? name : "rules.lua");
}

static bool start_client(struct trial *trial, char error[MEADOW_ERROR_SIZE]) {
    const struct cli *cli = trial->bench.cli;
    char home[PATH_MAX];
    const char *words[2 * CLI_MAX_GIVEN + 16] = {
        "meadow",
        "play",
        trial->bench.rules->name,
        "--room",
        ROOM,
        "--bot",
        "normal",
        "--no-exit-note", /* There will be no seat to come back to. */
        "--name",
        "author",
        "--server",
        trial->server.address,
        "--home",
        throwaway_path(&trial->server, "home", home)};
    size_t count = 0;
    while (words[count]) count++;
    char flags[CLI_MAX_GIVEN][sizeof "--players"];
    for (size_t i = 0; i < cli->given_count; i++) {
        if (strcmp(cli->given[i].name, "http") == 0) continue;
        snprintf(flags[i], sizeof flags[i], "--%s", cli->given[i].name);
        words[count++] = flags[i];
        if (*cli->given[i].value) words[count++] = cli->given[i].value;
    }
    trial->client = child_start(words, NULL, error);
    return trial->client;
}

static void announce(struct trial *trial, const char *first, const char *second) {
    char raw[2 * THROWAWAY_LINE_SIZE], line[TEXT_CHAT_SIZE], answer[MEADOW_ERROR_SIZE];
    snprintf(raw, sizeof raw, "%s%s", first, second);
    text_clean(line, sizeof line, raw, strlen(raw));
    if (!throwaway_command(&trial->server, "announce", line, answer))
        cli_complain(trial->bench.cli, "%s", line);
}

static void greet_if_seated(struct trial *trial) {
    char room[MEADOW_ERROR_SIZE];
    if (!throwaway_command(&trial->server, "rooms", NULL, room) || !*room) return;
    announce(trial, trial->greeting, trial->server.web_url);
    trial->greeting = NULL;
}

/* Returns false only if the trial cannot go on. */
static bool take_save(struct trial *trial) {
    char error[TEXT_PROBLEM_SIZE];
    /* A path would crowd the cause out of the side of the screen. */
    const char *path = trial->bench.cli->words[1], *slash = strrchr(path, '/');
    if (!load(&trial->bench, slash ? slash + 1 : path, error) ||
        !throwaway_host_rules(&trial->server, trial->hosted_name, trial->bench.rules->source.text,
                              error)) {
        announce(trial, "Not loaded: ", error);
        return true;
    }
    child_stop(&trial->client);
    throwaway_command(&trial->server, "close", ROOM, error);
    trial->greeting = "These are the new rules. In a browser: ";
    if (start_client(trial, error)) return true;
    cli_complain(trial->bench.cli, "%s", error);
    return false;
}

static int client_status(struct trial *trial) {
    int status;
    if (waitpid(trial->client, &status, WNOHANG | WUNTRACED) <= 0) return STILL_RUNNING;
    if (WIFSTOPPED(status)) {
        /* Only now, when the client has put the terminal back, may the shell have it. */
        raise(SIGSTOP);
        kill(trial->client, SIGCONT);
        return STILL_RUNNING;
    }
    trial->client = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

static int supervise(struct trial *trial, const sigset_t *signals) {
    for (;;) {
        int number = sigtimedwait(signals, NULL, &(struct timespec){.tv_nsec = POLL_NS});
        if (number > 0 && number != SIGTSTP) return EXIT_SUCCESS;
        int status = client_status(trial);
        if (status != STILL_RUNNING) return status;
        if (!throwaway_is_running(&trial->server)) return EXIT_FAILURE;
        if (trial->greeting) greet_if_seated(trial);
        char warning[THROWAWAY_LINE_SIZE];
        if (throwaway_next_warning(&trial->server, warning)) announce(trial, "", warning);
        if (saves_happened(&trial->saves) && !take_save(trial)) return EXIT_FAILURE;
    }
}

static bool begin(struct trial *trial, char error[TEXT_PROBLEM_SIZE]) {
    const struct cli *cli = trial->bench.cli;
    const char *http = cli_value(cli, "http");
    name_hosted_file(trial);
    trial->saves = saves_watch(cli->words[1]);
    if (!load(&trial->bench, cli->words[1], error) ||
        !throwaway_open(&trial->server, http ? http : "127.0.0.1:0", error) ||
        !throwaway_host_rules(&trial->server, trial->hosted_name, trial->bench.rules->source.text,
                              error))
        return false;
    fprintf(cli_value(cli, "json") ? stderr : stdout, "play at %s\n", trial->server.web_url);
    fflush(stdout);
    trial->greeting = "Save the file to play its new rules. In a browser: ";
    return start_client(trial, error);
}

/* What the client was not there to show. */
static void print_last_warnings(struct trial *trial) {
    char warning[THROWAWAY_LINE_SIZE];
    while (throwaway_next_warning(&trial->server, warning))
        cli_complain(trial->bench.cli, "%s", warning);
    if (!throwaway_is_running(&trial->server)) cli_complain(trial->bench.cli, "the server stopped");
}

int try_game(const struct cli *cli) {
    cli_level(cli, "bot", NULL);
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGTSTP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaddset(&signals, numbers[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);

    struct trial trial = {.bench = workbench_new(cli)};
    char error[TEXT_PROBLEM_SIZE];
    int status = EXIT_FAILURE;
    if (begin(&trial, error)) {
        status = supervise(&trial, &signals);
        child_stop(&trial.client);
        print_last_warnings(&trial);
    } else {
        cli_complain(cli, "%s", error);
    }
    throwaway_close(&trial.server);
    workbench_close(&trial.bench);
    return status;
}
