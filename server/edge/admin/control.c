#include "control.h"

#include "control_socket.h"
#include "ctl_commands.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

enum { MAX_CALLERS = 16, CALLER_PATIENCE_MS = 10000, DESCRIPTION_SIZE = 1024 };

struct caller {
    uv_pipe_t pipe;
    uv_timer_t timeout; /* Runs while the caller is the one to act. */
    uv_write_t write;
    struct control *control;
    uid_t user;
    bool with_core, changes;
    char description[DESCRIPTION_SIZE];
    size_t size;
    uint8_t command[CONTROL_MAX_COMMAND_BYTES];
    struct arena arena;
    struct caller *prev, *next;
};

struct control {
    struct engine *engine;
    struct control_host host;
    const char *directory;
    uv_pipe_t listener;
    struct caller *callers;
    size_t caller_count, drainer_count;
    int drainers[MAX_CALLERS];
};

static void free_caller(uv_handle_t *timeout) {
    struct caller *caller = timeout->data;
    arena_free(&caller->arena);
    free(caller);
}

static void close_timeout(uv_handle_t *pipe) {
    uv_close((uv_handle_t *)&((struct caller *)pipe)->timeout, free_caller);
}

static void hang_up(struct caller *caller) {
    if (uv_is_closing((uv_handle_t *)&caller->pipe)) return;
    DL_DELETE(caller->control->callers, caller);
    caller->control->caller_count--;
    uv_close((uv_handle_t *)&caller->pipe, close_timeout);
}

static void on_timeout(uv_timer_t *timeout) {
    hang_up(timeout->data);
}

static void on_written(uv_write_t *write, int status) {
    (void)status;
    hang_up((struct caller *)write->handle);
}

static void answer(void *context, const Meadow__AdminReply *reply) {
    struct caller *caller = context;
    caller->with_core = false;
    if (caller->changes)
        log_action("user %u ran %s: %s", (unsigned)caller->user, caller->description,
                   *reply->error ? reply->error : "done");
    else
        log_line(LOG_LEVEL_DEBUG, "user %u ran %s", (unsigned)caller->user, caller->description);
    struct bytes encoded = arena_encode(&caller->arena, &reply->base);
    uv_buf_t buffer = uv_buf_init((char *)encoded.data, (unsigned)encoded.size);
    uv_timer_start(&caller->timeout, on_timeout, CALLER_PATIENCE_MS, 0);
    if (uv_write(&caller->write, (uv_stream_t *)&caller->pipe, &buffer, 1, on_written) != 0)
        hang_up(caller);
}

static void reload(struct caller *caller, Meadow__AdminCommand *command) {
    const struct control_host *host = &caller->control->host;
    char problem[SETTING_PROBLEM_SIZE];
    Meadow__AdminReply reply = MEADOW__ADMIN_REPLY__INIT;
    if (host->reload(host->context, problem))
        reply.effect = command;
    else
        reply.error = problem;
    answer(caller, &reply);
}

/* The answer comes after the loop has ended, so it needs a descriptor of its own. */
static void drain(struct caller *caller) {
    struct control *control = caller->control;
    uv_os_fd_t descriptor = -1;
    uv_fileno((uv_handle_t *)&caller->pipe, &descriptor);
    if (control->drainer_count < MAX_CALLERS)
        control->drainers[control->drainer_count++] = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    log_action("user %u ran drain", (unsigned)caller->user);
    hang_up(caller);
    control->host.drain(control->host.context);
}

static void run(struct caller *caller) {
    Meadow__AdminCommand *command = arena_decode(&caller->arena, &meadow__admin_command__descriptor,
                                                 caller->command, caller->size);
    if (!command) {
        hang_up(caller);
        return;
    }
    caller->changes = ctl_describe(command, caller->description, sizeof caller->description);
    uv_timer_stop(&caller->timeout);
    if (command->action == MEADOW__ACTION__ACTION_DRAIN) {
        drain(caller);
    } else if (command->action == MEADOW__ACTION__ACTION_RELOAD) {
        reload(caller, command);
    } else if (command->action == MEADOW__ACTION__ACTION_WHO) {
        const struct control_host *host = &caller->control->host;
        caller->with_core = true;
        host->list_sessions(host->context, command, (struct admin_caller){answer, caller});
    } else {
        caller->with_core = true;
        core_admin(engine_core(caller->control->engine), command,
                   (struct admin_caller){answer, caller});
    }
}

static void lend_buffer(uv_handle_t *pipe, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    struct caller *caller = (struct caller *)pipe;
    *buffer = uv_buf_init((char *)caller->command + caller->size,
                          (unsigned)(sizeof caller->command - caller->size));
}

static void on_read(uv_stream_t *pipe, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    struct caller *caller = (struct caller *)pipe;
    if (size >= 0)
        caller->size += (size_t)size;
    else if (size == UV_EOF && caller->size && uv_read_stop(pipe) == 0)
        run(caller);
    else
        hang_up(caller);
}

static bool is_owner(struct caller *caller) {
    uv_os_fd_t descriptor = -1;
    return uv_fileno((uv_handle_t *)&caller->pipe, &descriptor) == 0 &&
           control_socket_peer(descriptor, &caller->user) &&
           (caller->user == geteuid() || caller->user == 0);
}

static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0) return;
    struct control *control = listener->data;
    struct caller *caller = allocate(sizeof *caller);
    caller->control = control;
    uv_pipe_init(listener->loop, &caller->pipe, 0);
    uv_timer_init(listener->loop, &caller->timeout);
    caller->timeout.data = caller;
    uv_timer_start(&caller->timeout, on_timeout, CALLER_PATIENCE_MS, 0);
    DL_APPEND(control->callers, caller);
    control->caller_count++;
    uv_stream_t *pipe = (uv_stream_t *)&caller->pipe;
    if (uv_accept(listener, pipe) != 0 || control->caller_count > MAX_CALLERS ||
        !is_owner(caller) || uv_read_start(pipe, lend_buffer, on_read) != 0)
        hang_up(caller);
}

struct control *control_start(struct engine *engine, int listener, const char *directory,
                              struct control_host host) {
    struct control *control = allocate(sizeof *control);
    *control = (struct control){.engine = engine, .host = host, .directory = directory};
    uv_pipe_init(engine_loop(engine), &control->listener, 0);
    control->listener.data = control;
    int status = uv_pipe_open(&control->listener, listener);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&control->listener, SOMAXCONN, on_connection);
    if (status != 0) log_line(LOG_LEVEL_ERROR, "cannot take commands: %s", uv_strerror(status));
    return control;
}

void control_stop(struct control *control) {
    control_socket_remove(control->directory);
    uv_close((uv_handle_t *)&control->listener, NULL);
    for (struct caller *caller = control->callers, *next; caller; caller = next) {
        next = caller->next;
        if (!caller->with_core) hang_up(caller);
    }
}

void control_free(struct control *control) {
    Meadow__AdminCommand command = MEADOW__ADMIN_COMMAND__INIT;
    Meadow__AdminReply reply = MEADOW__ADMIN_REPLY__INIT;
    command.action = MEADOW__ACTION__ACTION_DRAIN;
    reply.effect = &command;
    uint8_t bytes[16];
    size_t size = meadow__admin_reply__pack(&reply, bytes);
    for (size_t i = 0; i < control->drainer_count; i++) {
        send(control->drainers[i], bytes, size, MSG_NOSIGNAL);
        close(control->drainers[i]);
    }
    free(control);
}
