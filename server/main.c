/* meadowd: reads its settings and wires the parts together. */
#include "cluster.h"
#include "command_line.h"
#include "control.h"
#include "control_socket.h"
#include "data_directory.h"
#include "game_check.h"
#include "http.h"
#include "listen.h"
#include "log.h"
#include "players.h"
#include "rules_folder.h"
#include "service.h"

#include <errno.h>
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
    /* A client that has signed in comes back by itself, and one that is cut off earlier may not. */
    SIGN_IN_GRACE_MS = 250,
    SIGN_IN_POLL_MS = 5,
    LOG_FLUSH_MS = 60000,
};

struct server {
    struct setting_sources sources;
    struct settings settings;
    struct data_directory data;
    struct rules_folder rules;
    uv_loop_t loop;
    struct engine *engine;
    struct players *players;
    struct cluster *cluster; /* NULL for a server on its own. */
    struct control *control;
    uint64_t grace_ends_ms; /* 0 until the server is told to stop. */
    struct http_listeners http_listeners;
    struct site *site;
    uv_signal_t signals[3];
    uv_timer_t stop_deadline, grace, heartbeat;
};

static size_t raise_descriptor_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    return limit.rlim_cur > RESERVED_DESCRIPTORS ? limit.rlim_cur - RESERVED_DESCRIPTORS : 1;
}

/* A node always has a renewal of its lease to commit, so for it this is no sign of lost work. */
static void give_up(uv_timer_t *timer) {
    const struct server *server = timer->data;
    if (server->cluster) {
        log_line(
            LOG_LEVEL_WARNING,
            "PostgreSQL did not answer in time; the other nodes will recover this one's rooms");
        _Exit(EXIT_SUCCESS);
    }
    log_line(LOG_LEVEL_ERROR, "the last commit did not finish in time; no one had seen its moves");
    _Exit(EXIT_FAILURE);
}

static void stop_when_signed_in(uv_timer_t *timer) {
    struct server *server = timer->data;
    if (players_stats(server->players).signing_in &&
        uv_now(&server->loop) < server->grace_ends_ms) {
        uv_timer_start(timer, stop_when_signed_in, SIGN_IN_POLL_MS, 0);
        return;
    }
    players_stop(server->players);
    if (server->cluster) cluster_stop(server->cluster);
    engine_stop(server->engine);
}

static void stop(struct server *server) {
    if (server->grace_ends_ms) return;
    server->grace_ends_ms = uv_now(&server->loop) + SIGN_IN_GRACE_MS;
    log_line(LOG_LEVEL_INFO, "stopping");
    service_notify_stopping();
    engine_report_trouble(server->engine, ENGINE_STOPPING);
    control_stop(server->control);
    players_stop_accepting(server->players);
    uv_timer_start(&server->stop_deadline, give_up, STOP_WITHIN_MS, 0);
    uv_timer_init(&server->loop, &server->grace);
    server->grace.data = server;
    stop_when_signed_in(&server->grace);
}

static void drain(void *server) {
    stop(server);
}

static bool reload(void *context, char problem[SETTING_PROBLEM_SIZE]) {
    struct server *server = context;
    service_notify_reloading();
    bool reloaded = settings_reload(&server->sources, &server->settings, problem);
    char skipped[TEXT_PROBLEM_SIZE] = "";
    bool has_rules = rules_folder_read(&server->rules, server->settings.rules, skipped);
    if (reloaded) snprintf(problem, SETTING_PROBLEM_SIZE, "%s", skipped);
    reloaded &= has_rules;
    service_notify_ready();
    return reloaded;
}

static void list_sessions(void *context, const Meadow__AdminCommand *command,
                          struct admin_caller caller) {
    struct server *server = context;
    if (server->cluster)
        cluster_list_sessions(server->cluster, command, caller);
    else
        core_admin(engine_core(server->engine), command, caller);
}

static void on_signal(uv_signal_t *handle, int number) {
    struct server *server = handle->data;
    char problem[SETTING_PROBLEM_SIZE];
    if (number != SIGHUP)
        stop(server);
    else if (!server->grace_ends_ms)
        reload(server, problem);
}

static void handle_signals(struct server *server) {
    static const int numbers[] = {SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_t *handle = &server->signals[i];
        uv_signal_init(&server->loop, handle);
        handle->data = server;
        uv_signal_start(handle, on_signal, numbers[i]);
        uv_unref((uv_handle_t *)handle);
    }
    uv_timer_init(&server->loop, &server->stop_deadline);
    server->stop_deadline.data = server;
    uv_unref((uv_handle_t *)&server->stop_deadline);
}

static void beat(uv_timer_t *timer) {
    (void)timer;
    service_notify_alive();
    log_flush();
}

static void start_heartbeat(struct server *server) {
    uint64_t every_ms = service_alive_every_ms(LOG_FLUSH_MS);
    uv_timer_init(&server->loop, &server->heartbeat);
    uv_timer_start(&server->heartbeat, beat, every_ms, every_ms);
    uv_unref((uv_handle_t *)&server->heartbeat);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

/* libuv gives a signal its default action back, whatever it had before. For SIGHUP that would end
 * the process before it has closed its store. */
static void close_handles(uv_loop_t *loop) {
    sigset_t hangup;
    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &hangup, NULL);
    uv_walk(loop, close_handle, NULL);
    signal(SIGHUP, SIG_IGN);
    uv_run(loop, UV_RUN_DEFAULT);
}

static int listen_for_commands(const char *directory) {
    int listener = control_socket_listen(directory);
    if (listener < 0)
        log_line(LOG_LEVEL_ERROR, "cannot make the control socket in %s: %s; choose another --data",
                 directory, strerror(errno));
    return listener;
}

static void open_ports(struct server *server, int listener) {
    size_t descriptors = raise_descriptor_limit();
    size_t for_http = http_descriptors(&server->settings, server->http_listeners, descriptors);
    server->players = players_start(server->engine, listener, &server->settings.net,
                                    &server->data.key, descriptors - for_http);
    server->site = http_start(&(struct http_setup){.engine = server->engine,
                                                   .players = server->players,
                                                   .settings = &server->settings,
                                                   .rulebook = server->rules.rulebook,
                                                   .key = &server->data.key,
                                                   .players_listener = listener,
                                                   .listeners = server->http_listeners,
                                                   .descriptors = for_http});
}

static void serve(struct server *server, int listener, int commands) {
    server->engine = engine_start(&server->loop, &server->settings.core, server->rules.rulebook,
                                  server->data.store, server->data.reader, server->data.boot);
    if (*server->settings.cluster.nats) {
        server->cluster =
            cluster_start(server->engine, &server->settings.cluster, &server->data.key);
        if (!server->cluster) {
            data_directory_close(&server->data);
            _Exit(EXIT_FAILURE);
        }
    }
    open_ports(server, listener);
    server->control = control_start(server->engine, commands, server->settings.data,
                                    (struct control_host){server, reload, drain, list_sessions});
    handle_signals(server);
    start_heartbeat(server);
    char address[ADDRESS_TEXT_SIZE];
    listen_address(listener, address);
    printf("listening on %s\n", address);
    http_print_addresses(&server->settings, server->http_listeners);
    fflush(stdout);
    log_line(LOG_LEVEL_INFO, "version " MEADOW_VERSION " is ready on %s, with data in %s", address,
             server->settings.data);
    service_notify_ready();
    uv_run(&server->loop, UV_RUN_DEFAULT);

    http_stop(server->site);
    close_handles(&server->loop);
    engine_free(server->engine);
    if (server->cluster) cluster_free(server->cluster);
    http_free(server->site);
    players_free(server->players);
    uv_loop_close(&server->loop);
    log_flush();
}

static bool read_rules(struct server *server) {
    char problem[TEXT_PROBLEM_SIZE];
    rules_folder_open(&server->rules, server->settings.data);
    return rules_folder_read(&server->rules, server->settings.rules, problem);
}

int main(int argc, char **argv) {
    static struct server server;
    log_claim_streams();
    int status = command_line_read(argc, argv, &server.sources, &server.settings);
    if (status != COMMAND_LINE_RUN) return log_output_was_written() ? status : EXIT_FAILURE;
    log_configure(&server.settings.log);
    struct game_error fault;
    if (!game_check_list(&fault)) {
        log_line(LOG_LEVEL_ERROR, "%s", fault.message);
        return EXIT_FAILURE;
    }
    umask(S_IRWXG | S_IRWXO);
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (sodium_init() < 0 || uv_loop_init(&server.loop) != 0) {
        log_line(LOG_LEVEL_ERROR, "cannot start libsodium and libuv");
        return EXIT_FAILURE;
    }
    if (!service_inherit_sockets() || !rules_folder_check(server.settings.rules) ||
        !data_directory_open(&server.data, server.settings.data, &server.settings.cluster))
        return EXIT_FAILURE;
    int listener = read_rules(&server)
                       ? service_listen(SERVICE_PLAYERS, server.settings.listen, "--listen")
                       : -1;
    bool listening = listener >= 0 && http_listen(&server.settings, &server.http_listeners);
    int commands = listening ? listen_for_commands(server.settings.data) : -1;
    if (commands >= 0) serve(&server, listener, commands);
    data_directory_close(&server.data);
    if (commands < 0) return EXIT_FAILURE;
    control_free(server.control);
    rulebook_free(server.rules.rulebook);
    return EXIT_SUCCESS;
}
