#include "last_good_rules.h"

#include "data_directory.h"
#include "durable_file.h"
#include "log.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void last_good_rules_open(struct last_good_rules *copies, const char *data_directory) {
    data_directory_join(copies->folder, data_directory, "last-good-rules");
}

bool last_good_rules_read(const struct last_good_rules *copies, const char *name,
                          struct text_file *copy) {
    char path[PATH_MAX];
    struct text_problem absent;
    return text_file_open(copy, data_directory_join(path, copies->folder, name), &absent);
}

void last_good_rules_keep(const struct last_good_rules *copies, const char *name,
                          const char *text) {
    struct text_file copy = {0};
    bool kept = last_good_rules_read(copies, name, &copy) && strcmp(copy.text, text) == 0;
    text_file_close(&copy);
    if (kept) return;
    char path[PATH_MAX];
    data_directory_join(path, copies->folder, name);
    if (!durable_make_directory(copies->folder) || !durable_write(path, text, strlen(text), true))
        log_line(LOG_LEVEL_WARNING, "cannot write %s: %s", path, strerror(errno));
}

void last_good_rules_prune(const struct last_good_rules *copies, const char *rules_path) {
    struct dirent **entries = NULL;
    char path[PATH_MAX];
    for (int i = scandir(copies->folder, &entries, NULL, NULL); i-- > 0; free(entries[i]))
        if (access(data_directory_join(path, rules_path, entries[i]->d_name), F_OK) != 0)
            unlink(data_directory_join(path, copies->folder, entries[i]->d_name));
    free(entries);
}
