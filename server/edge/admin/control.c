#include "control.h"

#include "control_socket.h"
#include "ctl_commands.h"
#include "port.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

enum { MAX_CALLERS = 16, CALLER_PATIENCE_MS = 10000, DESCRIPTION_SIZE = 1024 };

struct caller {
    struct socket *socket;
    uv_timer_t timeout; /* Runs while the caller is the one to act. */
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
    struct port port;
    struct caller *callers;
    size_t drainer_count;
    int drainers[MAX_CALLERS];
};

static void free_caller(uv_handle_t *timeout) {
    struct caller *caller = timeout->data;
    arena_free(&caller->arena);
    free(caller);
}

static void on_closed(void *owner) {
    struct caller *caller = owner;
    DL_DELETE(caller->control->callers, caller);
    uv_close((uv_handle_t *)&caller->timeout, free_caller);
}

static void on_timeout(uv_timer_t *timeout) {
    struct caller *caller = timeout->data;
    socket_close(caller->socket);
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
    uv_timer_start(&caller->timeout, on_timeout, CALLER_PATIENCE_MS, 0);
    socket_write(caller->socket, encoded.data, encoded.size);
    socket_finish(caller->socket);
}

static void reload(struct caller *caller, Meadow__AdminCommand *command) {
    const struct control_host *host = &caller->control->host;
    char problem[SETTING_PROBLEM_SIZE];
    Meadow__AdminReply reply = MEADOW__ADMIN_REPLY__INIT;
    if (host->reload(host->context, problem)) {
        command->text = problem;
        reply.effect = command;
    } else {
        reply.error = problem;
    }
    answer(caller, &reply);
}

/* The answer comes after the loop has ended, so it needs a descriptor of its own. */
static void drain(struct caller *caller) {
    struct control *control = caller->control;
    int descriptor = caller->socket->descriptor;
    if (control->drainer_count < MAX_CALLERS)
        control->drainers[control->drainer_count++] = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    log_action("user %u ran drain", (unsigned)caller->user);
    socket_close(caller->socket);
    control->host.drain(control->host.context);
}

static void run(struct caller *caller) {
    Meadow__AdminCommand *command = arena_decode(&caller->arena, &meadow__admin_command__descriptor,
                                                 caller->command, caller->size);
    if (!command) {
        socket_close(caller->socket);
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

/* A command ends where its caller stops writing. */
static void on_readable(void *owner) {
    struct caller *caller = owner;
    size_t room = sizeof caller->command - caller->size;
    ssize_t size = socket_read(caller->socket, caller->command + caller->size, room);
    if (size >= 0) {
        caller->size += (size_t)size;
    } else if (size == SOCKET_ENDED && caller->size && room) {
        socket_set_reading(caller->socket, false);
        run(caller);
    } else {
        socket_close(caller->socket);
    }
}

static void on_accepted(void *context, struct socket *socket) {
    static const struct socket_handler handler = {.readable = on_readable, .closed = on_closed};
    struct control *control = context;
    struct caller *caller = allocate(sizeof *caller);
    caller->control = control;
    caller->socket = socket;
    socket_set_owner(socket, &handler, caller);
    uv_timer_init(socket->group->loop, &caller->timeout);
    caller->timeout.data = caller;
    uv_timer_start(&caller->timeout, on_timeout, CALLER_PATIENCE_MS, 0);
    DL_APPEND(control->callers, caller);
    bool is_owner = control_socket_peer(socket->descriptor, &caller->user) &&
                    (caller->user == geteuid() || caller->user == 0);
    if (is_owner && socket->group->count <= MAX_CALLERS)
        socket_set_reading(socket, true);
    else
        socket_close(socket);
}

struct control *control_start(struct engine *engine, int listener, const char *directory,
                              struct control_host host) {
    struct control *control = allocate(sizeof *control);
    *control = (struct control){.engine = engine, .host = host, .directory = directory};
    control->port = (struct port){
        .sockets.loop = engine_loop(engine), .accepted = on_accepted, .sockets.context = control};
    port_open(&control->port, listener);
    return control;
}

void control_stop(struct control *control) {
    control_socket_remove(control->directory);
    port_close(&control->port);
    for (struct caller *caller = control->callers; caller; caller = caller->next)
        if (!caller->with_core) socket_close(caller->socket);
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
