/* The server's log: one cleaned line for each event, on stderr. Safe from any thread. */
#ifndef MEADOW_LOG_H
#define MEADOW_LOG_H

enum log_level { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR };

void log_line(enum log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
