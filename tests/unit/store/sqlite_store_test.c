#include "store_suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char directory[] = "/tmp/meadow-store-XXXXXX", path[64];

static struct store *open_file(bool empty, char problem[STORE_PROBLEM_SIZE]) {
    if (empty) unlink(path);
    return store_open_sqlite(path, problem);
}

int main(void) {
    if (!mkdtemp(directory)) return 1;
    snprintf(path, sizeof path, "%s/" STORE_SQLITE_FILE, directory);
    int failed = store_suite_run(open_file);
    unlink(path);
    rmdir(directory);
    return failed;
}
