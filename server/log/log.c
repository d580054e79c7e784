#include "log.h"

#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>

/* Formats past MAX_KINDS share the last kind's limit. */
enum { MAX_LINE_BYTES = 2048, MAX_KINDS = 128, MINUTE_S = 60 };

struct kind {
    const char *format;
    enum log_level level;
    time_t minute_ends_s;
    uint32_t written;
    unsigned long long left_out;
};

static const struct {
    const char *name;
    int priority;
} levels[] = {
    {"debug", LOG_DEBUG}, {"info", LOG_INFO}, {"warning", LOG_WARNING}, {"error", LOG_ERR}};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct log_settings current = {LOG_LEVEL_INFO, LOG_FORMAT_TEXT, UINT32_MAX};
static const char *program_name = "meadowd";
static bool configured, to_journal;
static struct kind kinds[MAX_KINDS];

static bool stderr_is_the_journal(void) {
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat status;
    char ours[64];
    if (!stream || fstat(STDERR_FILENO, &status) != 0) return false;
    snprintf(ours, sizeof ours, "%llu:%llu", (unsigned long long)status.st_dev,
             (unsigned long long)status.st_ino);
    return strcmp(stream, ours) == 0;
}

void log_claim_streams(void) {
    int spare;
    do spare = open("/dev/null", O_RDWR);
    while (spare >= 0 && spare <= STDERR_FILENO);
    if (spare >= 0) close(spare);
}

void log_configure(const struct log_settings *settings) {
    pthread_mutex_lock(&lock);
    current = *settings;
    configured = true;
    to_journal = stderr_is_the_journal();
    pthread_mutex_unlock(&lock);
}

void log_name_program(const char *program) {
    program_name = program;
}

static void format_time(char *text, size_t size) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(text, size, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + length, size - length, ".%03ldZ", now.tv_nsec / 1000000);
}

static void write_line(enum log_level level, const char *raw) {
    char message[MAX_LINE_BYTES], when[48], prefix[8] = "";
    const char *name = levels[level].name;
    text_clean(message, sizeof message, raw, strlen(raw));
    format_time(when, sizeof when);
    if (to_journal) snprintf(prefix, sizeof prefix, "<%d>", levels[level].priority);
    if (current.format == LOG_FORMAT_JSON) {
        json_t *object = json_pack("{ssssss}", "time", when, "level", name, "message", message);
        char *line = json_dumps(object, JSON_COMPACT);
        if (line) fprintf(stderr, "%s%s\n", prefix, line);
        free(line);
        json_decref(object);
    } else if (to_journal) {
        fprintf(stderr, "%s%s: %s\n", prefix, name, message);
    } else if (configured) {
        fprintf(stderr, "%s %s: %s: %s\n", when, program_name, name, message);
    } else {
        fprintf(stderr, "%s: %s: %s\n", program_name, name, message);
    }
}

static void report_left_out(struct kind *kind) {
    if (!kind->format || !kind->left_out) return;
    char message[MAX_LINE_BYTES];
    snprintf(message, sizeof message, "left out %llu more lines like \"%.*s...\"", kind->left_out,
             (int)strcspn(kind->format, "%"), kind->format);
    kind->left_out = 0;
    write_line(kind->level, message);
}

static bool is_within_rate(enum log_level level, const char *format) {
    struct kind *kind = kinds;
    while (kind < kinds + MAX_KINDS - 1 && kind->format && kind->format != format) kind++;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (now.tv_sec >= kind->minute_ends_s) {
        report_left_out(kind);
        *kind = (struct kind){format, level, now.tv_sec + MINUTE_S, 0, 0};
    }
    bool within = kind->written < current.repeats_per_minute;
    if (within)
        kind->written++;
    else
        kind->left_out++;
    return within;
}

static void write_formatted(enum log_level level, const char *format, va_list arguments) {
    char raw[MAX_LINE_BYTES];
    vsnprintf(raw, sizeof raw, format, arguments);
    write_line(level, raw);
}

void log_line(enum log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    if (level >= current.level && is_within_rate(level, format))
        write_formatted(level, format, arguments);
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

void log_action(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    write_formatted(LOG_LEVEL_INFO, format, arguments);
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

void log_flush(void) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_KINDS; i++) report_left_out(&kinds[i]);
    pthread_mutex_unlock(&lock);
}

bool log_output_was_written(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return true;
    log_line(LOG_LEVEL_ERROR, "cannot write to standard output: %s", strerror(errno));
    return false;
}
