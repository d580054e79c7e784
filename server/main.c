/* meadowd: reads its settings and wires the parts together. */
#include "command_line.h"
#include "data_directory.h"
#include "listen.h"
#include "log.h"
#include "net.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Kept from players, so that the store can always open its files. */
    RESERVED_DESCRIPTORS = 32,
    STOP_WITHIN_MS = 1800,
};

struct server {
    struct settings settings;
    struct data_directory data;
    uv_loop_t loop;
    struct engine *engine;
    struct net *net;
    uv_signal_t stop_signals[2];
    uv_timer_t stop_deadline;
};

static size_t raise_descriptor_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    return limit.rlim_cur > RESERVED_DESCRIPTORS ? limit.rlim_cur - RESERVED_DESCRIPTORS : 1;
}

static void give_up(uv_timer_t *timer) {
    (void)timer;
    log_line(LOG_LEVEL_ERROR, "the last commit did not finish in time; no one had seen its moves");
    _Exit(EXIT_FAILURE);
}

static void stop(uv_signal_t *handle, int signal_number) {
    (void)signal_number;
    struct server *server = handle->data;
    if (engine_is_stopping(server->engine)) return;
    net_stop(server->net);
    engine_stop(server->engine);
    uv_timer_start(&server->stop_deadline, give_up, STOP_WITHIN_MS, 0);
}

static void handle_signals(struct server *server) {
    static const int numbers[] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_t *handle = &server->stop_signals[i];
        uv_signal_init(&server->loop, handle);
        handle->data = server;
        uv_signal_start(handle, stop, numbers[i]);
        uv_unref((uv_handle_t *)handle);
    }
    uv_timer_init(&server->loop, &server->stop_deadline);
    uv_unref((uv_handle_t *)&server->stop_deadline);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

static void serve(struct server *server, int listener) {
    server->engine =
        engine_start(&server->loop, &server->settings.core, server->data.store, server->data.boot);
    server->net = net_start(server->engine, listener, &server->settings.net, &server->data.key,
                            raise_descriptor_limit());
    handle_signals(server);
    char address[ADDRESS_TEXT_SIZE];
    listen_address(listener, address);
    printf("listening on %s\n", address);
    fflush(stdout);
    uv_run(&server->loop, UV_RUN_DEFAULT);

    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    engine_free(server->engine);
    net_free(server->net);
    uv_loop_close(&server->loop);
}

int main(int argc, char **argv) {
    static struct server server;
    int status = command_line_read(argc, argv, &server.settings);
    if (status != COMMAND_LINE_RUN) return status;
    umask(S_IRWXG | S_IRWXO);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (sodium_init() < 0 || uv_loop_init(&server.loop) != 0) {
        log_line(LOG_LEVEL_ERROR, "cannot start libsodium and libuv");
        return EXIT_FAILURE;
    }
    if (!data_directory_open(&server.data, server.settings.data)) return EXIT_FAILURE;
    int listener = listen_on(server.settings.listen, "--listen");
    if (listener >= 0) serve(&server, listener);
    data_directory_close(&server.data);
    return listener >= 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
