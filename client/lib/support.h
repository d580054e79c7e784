/* Small helpers for the whole library. */
#ifndef MEADOW_LIB_SUPPORT_H
#define MEADOW_LIB_SUPPORT_H

#include "meadow.h"

#include <jansson.h>
#include <sys/socket.h>

#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0 /* Where it is missing, lib_own_socket does the job a moment later. */
#endif

/* Fills `error`, which may be NULL, with one clean line. Always returns false. */
bool lib_fail(char error[MEADOW_ERROR_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Likewise. The line and the cause come last in `problem`, so a long path loses its start. */
bool lib_fail_on_file(char error[MEADOW_ERROR_SIZE], const char *problem);
/* Frees what `field` held and gives it a copy of `text`, which may be NULL. */
void lib_set_text(char **field, const char *text);
/* Consumes `value`. Release with free, whichever allocator the program gave Jansson. */
char *lib_json_line(json_t *value);
/* Adds a text to a digest, which starts at 0. It notices a change, but not a forgery. */
uint32_t lib_digest(uint32_t digest, const char *text);
/* Makes a socket non-blocking and keeps it from the programs that this one runs. Returns it. */
int lib_own_socket(int fd);
/* On a monotonic clock that all processes share. */
int64_t lib_now_us(void);
int64_t lib_now_ms(void);

#endif
