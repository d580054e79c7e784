#include "throwaway_server.h"

#include "durable_file.h"
#include "support.h"
#include "text_file.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_POLL_US = 10 * 1000, START_TIMEOUT_MS = 60 * 1000, MAX_OPEN_FOLDERS = 8 };
enum { MAX_WORDS = 20 };

char *throwaway_path(const struct throwaway_server *server, const char *name, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s/%s", server->folder, name) >= PATH_MAX) *path = '\0';
    return path;
}

bool throwaway_is_running(struct throwaway_server *server) {
    if (server->process && waitpid(server->process, NULL, WNOHANG) != 0) server->process = 0;
    return server->process;
}

/* Leaves a line that is only half written for the next call. */
static bool next_line(FILE *log, char line[THROWAWAY_LINE_SIZE]) {
    clearerr(log);
    if (!fgets(line, THROWAWAY_LINE_SIZE, log)) return false;
    if (feof(log)) {
        fseek(log, -(long)strlen(line), SEEK_CUR);
        return false;
    }
    line[strcspn(line, "\n")] = '\0';
    return true;
}

static void keep_if_after(const char *start, const char *line, const char *scheme,
                          char kept[THROWAWAY_ADDRESS_SIZE]) {
    if (strncmp(line, start, strlen(start)) == 0)
        snprintf(kept, THROWAWAY_ADDRESS_SIZE, "%s%s", scheme, line + strlen(start));
}

bool throwaway_next_warning(struct throwaway_server *server, char warning[THROWAWAY_LINE_SIZE]) {
    for (bool found = false; next_line(server->log, warning);) {
        keep_if_after("listening on ", warning, "", server->address);
        keep_if_after("play at ", warning, "", server->web_url);
        if (!server->web_play) keep_if_after("http on ", warning, "http://", server->web_url);
        json_t *entry = json_loads(warning, 0, NULL);
        const char *level, *message;
        if (json_unpack(entry, "{ss ss}", "level", &level, "message", &message) == 0) {
            found = strcmp(level, "warning") == 0 || strcmp(level, "error") == 0;
            snprintf(warning, THROWAWAY_LINE_SIZE, "%s", message);
        }
        /* Before it has a log, it tells of a bad setting in plain words. */
        found |= strncmp(warning, "meadowd: ", strlen("meadowd: ")) == 0;
        json_decref(entry);
        if (found) return true;
    }
    return false;
}

static bool wait_for_addresses(struct throwaway_server *server, bool with_http,
                               char error[MEADOW_ERROR_SIZE]) {
    char line[THROWAWAY_LINE_SIZE];
    lib_fail(error, "the server did not start");
    for (int64_t deadline = lib_now_ms() + START_TIMEOUT_MS; lib_now_ms() < deadline;) {
        bool running = throwaway_is_running(server);
        while (throwaway_next_warning(server, line))
            lib_fail(error, "the server did not start: %s", line);
        if (!running) return false;
        if (*server->address && (*server->web_url || !with_http)) return true;
        usleep(START_POLL_US);
    }
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

/* A process of its own deletes the folder once a pipe closes, as it does even if we are killed. */
static bool start_sweeper(struct throwaway_server *server) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
    pid_t sweeper = fork();
    if (sweeper == 0) {
        setsid();
        dup2(ends[0], STDIN_FILENO);
        closefrom(STDOUT_FILENO);
        while (read(STDIN_FILENO, &(char){0}, 1) < 0 && errno == EINTR) continue;
        _exit(nftw(server->folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0);
    }
    close(ends[0]);
    server->sweeper = sweeper > 0 ? sweeper : 0;
    server->sweeper_pipe = ends[1];
    return server->sweeper;
}

static bool make_folder(struct throwaway_server *server, const char *usual_parent,
                        char error[MEADOW_ERROR_SIZE]) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = usual_parent;
    char rules[PATH_MAX];
    snprintf(server->folder, sizeof server->folder, "%s/meadow-XXXXXX", parent);
    return (mkdtemp(server->folder) && start_sweeper(server) &&
            durable_make_directory(throwaway_path(server, "rules", rules))) ||
           lib_fail(error, "cannot make a folder in %s: %s", parent, strerror(errno));
}

bool throwaway_open_with(struct throwaway_server *server, const struct throwaway_wishes *wishes,
                         char error[MEADOW_ERROR_SIZE]) {
    if (!make_folder(server, wishes->in_memory ? "/dev/shm" : P_tmpdir, error)) return false;
    char data[PATH_MAX], rules[PATH_MAX], log[PATH_MAX];
    throwaway_path(server, "data", data);
    throwaway_path(server, "rules", rules);
    const char *words[MAX_WORDS] = {
        "meadowd", "--data",    data,    "--rules",        rules, "--listen", "127.0.0.1:0",
        "--trust", "127.0.0.1", "--set", "log.format=json"};
    const char **next = words;
    while (*next) next++;
    if (wishes->http) {
        *next++ = "--http";
        *next++ = wishes->http;
    }
    if (wishes->setting) {
        *next++ = "--set";
        *next++ = wishes->setting;
    }
    if (wishes->web_play) *next = "--web-play";
    server->process = child_start(words, throwaway_path(server, "log", log), error);
    if (!server->process) return false;
    server->log = fopen(log, "re");
    if (!server->log) return lib_fail(error, "cannot read %s: %s", log, strerror(errno));
    server->web_play = wishes->web_play;
    return wait_for_addresses(server, wishes->http, error);
}

bool throwaway_open(struct throwaway_server *server, const char *http,
                    char error[MEADOW_ERROR_SIZE]) {
    return throwaway_open_with(server, &(struct throwaway_wishes){http, .web_play = true}, error);
}

void throwaway_close(struct throwaway_server *server) {
    child_stop(&server->process);
    if (server->log) fclose(server->log);
    if (server->sweeper) {
        close(server->sweeper_pipe);
        child_wait(server->sweeper);
    }
    *server = (struct throwaway_server){0};
}

bool throwaway_command(const struct throwaway_server *server, const char *command,
                       const char *argument, char answer[MEADOW_ERROR_SIZE]) {
    char data[PATH_MAX], output[PATH_MAX];
    throwaway_path(server, "data", data);
    const char *words[] = {"meadowctl", "--data", data, "--json", command, argument, NULL};
    pid_t child = child_start(words, throwaway_path(server, "answer", output), answer);
    if (!child) return false;
    bool succeeded = child_wait(child) == 0;
    struct text_file file = {0};
    struct text_problem problem;
    const char *line = text_file_open(&file, output, &problem) ? text_file_next(&file) : NULL;
    snprintf(answer, MEADOW_ERROR_SIZE, "%s", line ? line : "");
    text_file_close(&file);
    return succeeded;
}

bool throwaway_host_rules(struct throwaway_server *server, const char *name, const char *text,
                          char error[MEADOW_ERROR_SIZE]) {
    char relative[PATH_MAX], path[PATH_MAX];
    snprintf(relative, sizeof relative, "rules/%s", name);
    if (!durable_write(throwaway_path(server, relative, path), text, strlen(text), true))
        return lib_fail(error, "cannot write %s: %s", path, strerror(errno));
    if (!throwaway_command(server, "reload", NULL, error)) return false;
    json_t *answer = json_loads(error, 0, NULL);
    const char *skipped = json_string_value(json_object_get(answer, "skipped"));
    const char *from_name = skipped ? strstr(skipped, relative) : NULL;
    if (from_name) skipped = from_name + strlen("rules/");
    /* An answer too long to be whole can only be a refusal. */
    bool hosted = answer && (!skipped || lib_fail(error, "%s", skipped));
    json_decref(answer);
    return hosted;
}
