#include "support.h"

#include "buffer.h"
#include "text.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const char *meadow_version(void) {
    return MEADOW_VERSION;
}

bool lib_fail(char error[MEADOW_ERROR_SIZE], const char *format, ...) {
    if (!error) return false;
    char line[2 * MEADOW_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_clean(error, MEADOW_ERROR_SIZE, line, strlen(line));
    return false;
}

bool lib_fail_on_file(char error[MEADOW_ERROR_SIZE], const char *problem) {
    size_t size = strlen(problem) + 1;
    return lib_fail(error, "%s",
                    problem + (size > MEADOW_ERROR_SIZE ? size - MEADOW_ERROR_SIZE : 0));
}

void lib_set_text(char **field, const char *text) {
    char *copy = text ? memcpy(allocate(strlen(text) + 1), text, strlen(text) + 1) : NULL;
    free(*field);
    *field = copy;
}

static int append_json(const char *text, size_t size, void *line) {
    buffer_append(line, text, size);
    return 0;
}

char *lib_json_line(json_t *value) {
    struct buffer line = {0};
    json_dump_callback(value, append_json, &line, JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
    buffer_append(&line, "", 1);
    return (char *)line.data;
}

uint32_t lib_digest(uint32_t digest, const char *text) {
    enum { PRIME = 16777619 };
    do digest = (digest ^ (uint8_t)*text) * PRIME;
    while (*text++);
    return digest;
}

int lib_own_socket(int fd) {
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    fcntl(fd, F_SETFL, O_NONBLOCK);
    return fd;
}

int64_t lib_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t lib_now_ms(void) {
    return lib_now_us() / 1000;
}
