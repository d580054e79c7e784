#include "nats_files.h"

#include "log.h"
#include "text_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINE_BYTES = 4096 };

static bool check_readable(const char *path) {
    if (!*path || access(path, R_OK) == 0) return true;
    log_line(LOG_LEVEL_ERROR, "cannot read %s, for NATS: %s", path, strerror(errno));
    return false;
}

static const char *find_flaw(const char *line) {
    if (strncmp(line, TEXT_BYTE_ORDER_MARK, 3) == 0) return "starts with a byte order mark";
    if (strchr(line, '\r')) return "ends in a carriage return";
    return strstr(line, " \n") || strstr(line, "\t\n") ? "ends in a space or tab" : NULL;
}

/* It is not mended in memory, because libnats reads it again at each connection, which is what lets
 * it be replaced without a restart. */
static bool check_credentials(const char *path) {
    FILE *file = *path ? fopen(path, "re") : NULL;
    if (!file) return check_readable(path);
    const char *flaw = NULL;
    unsigned number = 1;
    for (char line[MAX_LINE_BYTES]; fgets(line, sizeof line, file) && !(flaw = find_flaw(line));)
        number += strchr(line, '\n') != NULL;
    fclose(file);
    if (flaw)
        log_line(LOG_LEVEL_ERROR, "cannot use %s, for NATS: line %u %s; save it as it was issued",
                 path, number, flaw);
    return !flaw;
}

bool nats_files_check(const struct cluster_settings *settings) {
    return check_credentials(settings->nats_credentials) && check_readable(settings->nats_ca) &&
           check_readable(settings->nats_certificate) && check_readable(settings->nats_key);
}
