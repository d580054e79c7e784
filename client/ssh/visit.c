#include "visit.h"

#include "key_choice.h"
#include "relay.h"
#include "support.h"

#include <libssh/callbacks.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    MAX_COMMAND_BYTES = 4096,
    MAX_MEMORY_BYTES = 64 * 1024 * 1024,
    TICK_MS = 1000,
    KEEPALIVES_PER_SILENCE = 6,
    STOP_S = 3,
};

struct visit {
    const struct gateway *gateway;
    ssh_session session;
    struct key_choice keys;
    struct ssh_channel_callbacks_struct channel_callbacks;

    struct relay relay;
    struct terminal terminal;
    char *command;       /* Asked for on this channel, or NULL. */
    bool channel_closed; /* By the visitor. */
    unsigned commands_run;

    struct ssh_counter_struct traffic;
    uint64_t packets_heard;
    int64_t heard_ms, asked_ms;
    bool stopping;
};

static int on_key(ssh_session session, const char *user, ssh_key key, char signature,
                  void *context) {
    (void)session;
    return key_choice_offer(&((struct visit *)context)->keys, user, key, signature);
}

/* Takes what has no callback of its own. Returning 1 refuses it. */
static int on_other_message(ssh_session session, ssh_message message, void *context) {
    (void)session;
    if (ssh_message_type(message) != SSH_REQUEST_AUTH ||
        ssh_message_subtype(message) != SSH_AUTH_METHOD_INTERACTIVE)
        return 1;
    key_choice_settle(&((struct visit *)context)->keys);
    ssh_message_auth_reply_success(message, false);
    return 0;
}

static int on_resize(ssh_session session, ssh_channel channel, int columns, int rows, int width,
                     int height, void *context) {
    (void)session, (void)channel, (void)width, (void)height;
    struct visit *visit = context;
    terminal_set_size(&visit->terminal, columns, rows);
    if (visit->relay.program.pid)
        ioctl(visit->relay.program.streams[STDOUT_FILENO], TIOCSWINSZ, &visit->terminal.size);
    return SSH_OK;
}

static int on_terminal(ssh_session session, ssh_channel channel, const char *type, int columns,
                       int rows, int width, int height, void *context) {
    struct visit *visit = context;
    if (visit->command) return SSH_ERROR;
    terminal_set_type(&visit->terminal, type);
    return on_resize(session, channel, columns, rows, width, height, context);
}

static int on_command(ssh_session session, ssh_channel channel, const char *command,
                      void *context) {
    (void)session, (void)channel;
    struct visit *visit = context;
    if (visit->command || strlen(command) > MAX_COMMAND_BYTES) return SSH_ERROR;
    lib_set_text(&visit->command, command);
    return SSH_OK;
}

/* What ssh calls a shell is the lobby. */
static int on_shell(ssh_session session, ssh_channel channel, void *context) {
    return on_command(session, channel, "", context);
}

static void on_close(ssh_session session, ssh_channel channel, void *context) {
    (void)session, (void)channel;
    ((struct visit *)context)->channel_closed = true;
}

static ssh_channel on_channel(ssh_session session, void *context) {
    struct visit *visit = context;
    if (!visit->keys.chosen || visit->relay.channel || visit->stopping) return NULL;
    visit->channel_callbacks = (struct ssh_channel_callbacks_struct){
        .size = sizeof visit->channel_callbacks,
        .userdata = visit,
        .channel_pty_request_function = on_terminal,
        .channel_pty_window_change_function = on_resize,
        .channel_shell_request_function = on_shell,
        .channel_exec_request_function = on_command,
        .channel_close_function = on_close,
    };
    visit->relay.channel = ssh_channel_new(session);
    ssh_set_channel_callbacks(visit->relay.channel, &visit->channel_callbacks);
    return visit->relay.channel;
}

/* Ends the program too, if it still runs. */
static void end_channel(struct visit *visit) {
    struct relay *relay = &visit->relay;
    alarm(visit->stopping ? STOP_S : visit->gateway->sign_in_s);
    if (relay->program.pid && !relay_is_drained(relay)) kill(relay->program.pid, SIGHUP);
    int status = relay->program.pid ? program_finish(&relay->program) : EXIT_FAILURE;
    if (!visit->channel_closed) ssh_channel_request_send_exit_status(relay->channel, status);
    ssh_remove_channel_callbacks(relay->channel, &visit->channel_callbacks);
    struct relay ended = *relay;
    *relay = (struct relay){0};
    lib_set_text(&visit->command, NULL);
    visit->terminal = (struct terminal){0};
    visit->channel_closed = false;
    /* Closing reads the socket too, where the next channel may already be asked for. */
    relay_free(&ended);
}

static void refuse_command(struct visit *visit, const char *reason) {
    struct buffer line = {0};
    buffer_print(&line, "meadow-ssh: %s%s", reason, visit->terminal.type[0] ? "\r\n" : "\n");
    ssh_channel_write_stderr(visit->relay.channel, line.data, (uint32_t)line.size);
    buffer_free(&line);
    end_channel(visit);
}

static void start_command(struct visit *visit) {
    struct account *account = &visit->keys.account;
    /* The command before may have claimed the name. */
    if (visit->commands_run++ && account->key_seed[0] && !account->is_owner)
        account_is_anothers(account);
    if (!account_may_sign_in(account))
        refuse_command(visit, "Your address has made too many new accounts. Try again in an hour.");
    else if (!program_start(&visit->relay.program, account, &visit->terminal, visit->command))
        refuse_command(visit, "The gateway is too busy. Try again later.");
    else
        alarm(0);
}

static void tend_channel(struct visit *visit, struct pollfd streams[3]) {
    struct relay *relay = &visit->relay;
    if (visit->command && !relay->program.pid) start_command(visit);
    bool over = relay->program.pid && (!relay_advance(relay, streams) || relay_is_drained(relay));
    if (over || visit->channel_closed) end_channel(visit);
}

/* A link that drops may say nothing, so the visitor's ssh is asked for signs of life. */
static bool is_there(struct visit *visit) {
    int64_t now_ms = lib_now_ms(), silence_ms = visit->gateway->silence_s * 1000LL;
    if (visit->traffic.in_packets != visit->packets_heard || !visit->relay.program.pid)
        visit->heard_ms = visit->asked_ms = now_ms;
    visit->packets_heard = visit->traffic.in_packets;
    if (now_ms - visit->asked_ms >= silence_ms / KEEPALIVES_PER_SILENCE) {
        ssh_send_keepalive(visit->session);
        visit->asked_ms = now_ms;
    }
    return now_ms - visit->heard_ms < silence_ms &&
           !(ssh_get_status(visit->session) & (SSH_CLOSED | SSH_CLOSED_ERROR));
}

/* The client gets a moment to put the visitor's terminal back. */
static void stop(struct visit *visit) {
    visit->stopping = true;
    alarm(STOP_S);
    if (visit->relay.program.pid) kill(visit->relay.program.pid, SIGTERM);
}

static void converse(struct visit *visit, ssh_event event, int stop_fd) {
    while (ssh_event_dopoll(event, 0) != SSH_ERROR && is_there(visit)) {
        struct pollfd all[] = {{.fd = -1},
                               {.fd = -1},
                               {.fd = -1},
                               {visit->stopping ? -1 : stop_fd, POLLIN, 0},
                               {ssh_get_fd(visit->session), POLLIN, 0}};
        struct pollfd *stop_asked = &all[3], *link = &all[4];
        uint64_t packets = visit->traffic.in_packets;
        tend_channel(visit, all);
        if (visit->stopping && !visit->relay.program.pid) return;
        if (ssh_get_poll_flags(visit->session) & SSH_WRITE_PENDING) link->events |= POLLOUT;
        /* Most of libssh's calls read the socket, and what they found may be more work. */
        poll(all, COUNT_OF(all), packets == visit->traffic.in_packets ? TICK_MS : 0);
        if (stop_asked->revents) stop(visit);
    }
}

/* The client inherits these. A core file would hold keys. */
static void limit_process(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* They reserve terabytes. */
    setrlimit(RLIMIT_DATA, &(struct rlimit){MAX_MEMORY_BYTES, MAX_MEMORY_BYTES});
#endif
}

void visit_serve(const struct gateway *gateway, const struct origin *origin, int fd) {
    limit_process();
    alarm(gateway->sign_in_s);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    ssh_session session = ssh_new();
    struct visit visit = {.gateway = gateway,
                          .session = session,
                          .keys.account = {.gateway = gateway, .origin = origin}};
    struct ssh_server_callbacks_struct callbacks = {
        .size = sizeof callbacks,
        .userdata = &visit,
        .auth_pubkey_function = on_key,
        .channel_open_request_session_function = on_channel,
    };
    ssh_set_server_callbacks(session, &callbacks);
    ssh_set_message_callback(session, on_other_message, &visit);
    ssh_set_counters(session, NULL, &visit.traffic);
    ssh_set_auth_methods(session, SSH_AUTH_METHOD_PUBLICKEY | SSH_AUTH_METHOD_INTERACTIVE);
    ssh_options_set(session, SSH_OPTIONS_TIMEOUT, &(long){gateway->sign_in_s});

    /* Until there is a client to tell, a stop needs no courtesy. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_UNBLOCK, &stops, NULL);
    if (ssh_bind_accept_fd(gateway->host, session, lib_own_socket(fd)) == SSH_OK &&
        ssh_handle_key_exchange(session) == SSH_OK) {
        sigprocmask(SIG_BLOCK, &stops, NULL);
        ssh_set_blocking(session, false);
        ssh_event event = ssh_event_new();
        ssh_event_add_session(event, session);
        converse(&visit, event, signalfd(-1, &stops, 0));
        if (visit.relay.channel) end_channel(&visit);
        ssh_blocking_flush(session, TICK_MS);
        ssh_event_remove_session(event, session);
        ssh_event_free(event);
    }
    ssh_free(session);
}
