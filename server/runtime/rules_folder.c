#include "rules_folder.h"

#include "data_directory.h"
#include "log.h"
#include "text.h"

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>
#include <uv.h>

/* The count of a step's instructions ends it far sooner, unless each of them is slow. */
enum { MAX_STEP_NS = 1000 * 1000 * 1000, ASKS_PER_LOOK = 256 };

static bool give_up(void *context, uint64_t step) {
    struct rules_folder *folder = context;
    if (step != folder->step) folder->asked = 0;
    folder->step = step;
    if (++folder->asked % ASKS_PER_LOOK) return false;
    if (folder->asked == ASKS_PER_LOOK) folder->deadline_ns = uv_hrtime() + MAX_STEP_NS;
    return uv_hrtime() > folder->deadline_ns;
}

static void report(void *context, const char *mistake) {
    (void)context;
    log_line(LOG_LEVEL_WARNING, "rules failed: %s", mistake);
}

void rules_folder_open(struct rules_folder *folder, const char *data_directory) {
    last_good_rules_open(&folder->copies, data_directory);
    folder->rulebook = rulebook_new((struct rules_host){folder, give_up, report});
}

/* Not the hidden files that editors and macOS leave beside one. */
static int is_rules_file(const struct dirent *entry) {
    const char *suffix = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && suffix && strcasecmp(suffix, ".lua") == 0;
}

/* As scandir does. On failure it also logs, and fills in `problem`. */
static int list_files(const char *path, struct dirent ***entries, char problem[TEXT_PROBLEM_SIZE]) {
    int found = *path ? scandir(path, entries, is_rules_file, alphasort) : 0;
    if (found < 0) {
        struct text_problem cause;
        text_problem_set(&cause, 0, strerror(errno));
        text_describe_problem(&cause, path, problem);
        log_line(LOG_LEVEL_ERROR,
                 "cannot read the folder of rules %s; check --rules or server.rules", problem);
    }
    return found;
}

bool rules_folder_check(const char *path) {
    struct dirent **entries = NULL;
    char problem[TEXT_PROBLEM_SIZE];
    int found = list_files(path, &entries, problem);
    for (int i = 0; i < found; i++) free(entries[i]);
    free(entries);
    return found >= 0;
}

static bool put_text(const struct rules_folder *folder, const char *name, char *text,
                     struct text_problem *problem) {
    return rulebook_put(folder->rulebook, name, (struct bytes){(uint8_t *)text, strlen(text)},
                        problem);
}

static bool put_file(const struct rules_folder *folder, const char *path, const char *name,
                     struct text_problem *problem) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return text_problem_set(problem, 0, "is not a file");
    struct text_file file = {0};
    if (!text_file_open(&file, path, problem)) return false;
    bool put = put_text(folder, name, file.text, problem);
    if (put) last_good_rules_keep(&folder->copies, name, file.text);
    text_file_close(&file);
    return put;
}

static void put_last_good(const struct rules_folder *folder, const char *name) {
    struct text_file copy = {0};
    struct text_problem problem;
    if (last_good_rules_read(&folder->copies, name, &copy))
        put_text(folder, name, copy.text, &problem);
    text_file_close(&copy);
}

bool rules_folder_read(struct rules_folder *folder, const char *path,
                       char problem[TEXT_PROBLEM_SIZE]) {
    struct dirent **entries = NULL;
    struct text_problem cause;
    int found = list_files(path, &entries, problem);
    if (found < 0) return false;
    size_t count = (size_t)found, failures = 0;
    char **names = allocate((count + 1) * sizeof *names);
    for (size_t i = 0; i < count; i++) names[i] = entries[i]->d_name;
    rulebook_keep_only(folder->rulebook, names, count);
    if (*path) last_good_rules_prune(&folder->copies, path);
    for (size_t i = 0; i < count; i++) {
        char file[PATH_MAX], described[TEXT_PROBLEM_SIZE];
        if (put_file(folder, data_directory_join(file, path, names[i]), names[i], &cause)) continue;
        text_describe_problem(&cause, file, described);
        log_action("skipped %s", described);
        if (!failures++) memcpy(problem, described, sizeof described);
        put_last_good(folder, names[i]);
    }
    if (*path) log_line(LOG_LEVEL_INFO, "read %zu rules files from %s", count - failures, path);
    for (size_t i = 0; i < count; i++) free(entries[i]);
    free(entries);
    free(names);
    return true;
}
