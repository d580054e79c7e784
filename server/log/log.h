/* The server's log: one cleaned line for each event, on stderr. Safe from any thread. Never pass it
 * a key, a code, a room's secret or chat. */
#ifndef MEADOW_LOG_H
#define MEADOW_LOG_H

#include <stdbool.h>
#include <stdint.h>

enum log_level { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR };
enum log_format { LOG_FORMAT_TEXT, LOG_FORMAT_JSON };

struct log_settings {
    uint32_t level, format;
    uint32_t repeats_per_minute; /* Of lines that share a format string. */
};

/* Call before opening any file. Points closed standard streams at /dev/null, or a file would take
 * the place of one, and get the log's lines. */
void log_claim_streams(void);
/* Until the first call, lines are plain messages of the form "PROGRAM: LEVEL: TEXT". */
void log_configure(const struct log_settings *settings);
void log_name_program(const char *program);

/* `format` is static. Lines over the rate limit are counted, and the count is logged later. */
void log_line(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Records what an operator did, whatever the level and the rate limit. */
void log_action(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Logs the counts of lines that were left out. Call now and then, and before exiting. */
void log_flush(void);
/* Flushes stdout. Logs, and returns false, if any of what was printed there was lost. */
bool log_output_was_written(void);

#endif
