/* What the tests of the client share. */
#ifndef MEADOW_CLIENT_FIXTURE_H
#define MEADOW_CLIENT_FIXTURE_H

#include "meadow.h"

#include <setjmp.h>
#include <stdarg.h>

#include <arpa/inet.h>
#include <cmocka.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000, SCRATCH_SIZE = 64 };

static inline void make_scratch(char path[SCRATCH_SIZE]) {
    snprintf(path, SCRATCH_SIZE, "/tmp/meadow-test-XXXXXX");
    assert_non_null(mkdtemp(path));
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static inline int remove_scratch(const char *path) {
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static inline bool is_readable(int fd) {
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0;
}

/* Listens on a free loopback port, and gives its HOST:PORT. */
static inline int listen_anywhere(char text[SCRATCH_SIZE]) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(fd, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(fd, 8), 0);
    assert_int_equal(getsockname(fd, (struct sockaddr *)&address, &size), 0);
    snprintf(text, SCRATCH_SIZE, "127.0.0.1:%u", ntohs(address.sin_port));
    return fd;
}

/* With no `home`, the client is a throwaway whose key follows from its name. */
static inline meadow_client *open_client(const char *server, const char *home, const char *name) {
    meadow_config *config = meadow_config_new();
    meadow_config_set(config, MEADOW_SETTING_SERVER, server);
    meadow_config_set(config, MEADOW_SETTING_HOME, home);
    meadow_config_set(config, MEADOW_SETTING_NAME, name);
    meadow_config_set(config, MEADOW_SETTING_KEY_SEED, home ? NULL : "test");
    meadow_config_set_flag(config, MEADOW_FLAG_THROWAWAY, !home);
    meadow_client *client = meadow_open(config);
    meadow_config_free(config);
    return client;
}

static inline void assert_contains(const char *text, const char *part) {
    if (!text || !strstr(text, part)) fail_msg("no '%s' in '%s'", part, text ? text : "(null)");
}

#endif
