#include "descendants.h"

#include "support.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { PATH_SIZE = 64, TEXT_SIZE = 4096, END_WITHIN_MS = 10000, END_POLL_US = 500 };

struct processes {
    size_t count;
    pid_t ids[DESCENDANTS_MOST_COUNTED];
};

void descendants_adopt(void) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

/* The text is empty if the thread has gone. */
static char *read_about(pid_t process, pid_t thread, const char *name, char text[TEXT_SIZE]) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", (int)process, (int)thread, name);
    FILE *file = fopen(path, "r");
    if (!file || !fgets(text, TEXT_SIZE, file)) *text = '\0';
    if (file) fclose(file);
    return text;
}

static void add_children(struct processes *found, pid_t process, pid_t thread) {
    char text[TEXT_SIZE], *at = read_about(process, thread, "children", text);
    for (long id; found->count < DESCENDANTS_MOST_COUNTED && (id = strtol(at, &at, 10)) > 0;)
        found->ids[found->count++] = (pid_t)id;
}

static void measure_one(pid_t process, struct processes *found, struct usage *usage) {
    char path[PATH_SIZE], text[TEXT_SIZE], *at = read_about(process, process, "statm", text);
    (void)strtoull(at, &at, 10);
    uint64_t pages = strtoull(at, NULL, 10), page_size = (unsigned)getpagesize();
    usage->resident_bytes += pages * page_size;
    snprintf(path, sizeof path, "/proc/%d/task", (int)process);
    DIR *threads = opendir(path);
    if (!threads) return;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (!thread) continue;
        usage->running_ns += strtoull(read_about(process, thread, "schedstat", text), &at, 10);
        usage->queued_ns += strtoull(at, NULL, 10);
        add_children(found, process, thread);
    }
    closedir(threads);
}

struct usage descendants_measure(void) {
    struct usage usage = {0};
    struct processes found = {0};
    add_children(&found, getpid(), getpid());
    for (; usage.processes < found.count; usage.processes++)
        measure_one(found.ids[usage.processes], &found, &usage);
    return usage;
}

/* Only children are killed, because until they are reaped their ids cannot pass to strangers. Their
 * own children then become ours. */
void descendants_end(void) {
    for (int64_t deadline_ms = lib_now_ms() + END_WITHIN_MS; lib_now_ms() < deadline_ms;) {
        pid_t reaped;
        while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0) continue;
        if (reaped < 0) return;
        struct processes children = {0};
        add_children(&children, getpid(), getpid());
        for (size_t i = 0; i < children.count; i++) {
            kill(-children.ids[i], SIGKILL);
            kill(children.ids[i], SIGKILL);
        }
        usleep(END_POLL_US);
    }
}
