/* meadowd's end of the control socket: takes meadowctl's commands, logs them and answers. */
#ifndef MEADOW_CONTROL_H
#define MEADOW_CONTROL_H

#include "engine.h"
#include "settings.h"

struct control;

/* The commands that concern the process. */
struct control_host {
    void *context;
    /* After a success, `problem` is empty or names a rules file that was skipped. */
    bool (*reload)(void *context, char problem[SETTING_PROBLEM_SIZE]);
    /* Starts to stop the server. Whoever asked is answered by control_free. */
    void (*drain)(void *context);
    void (*list_sessions)(void *context, const Meadow__AdminCommand *command,
                          struct admin_caller caller);
};

/* Takes over the socket from control_socket_listen. `directory` must outlive the result. */
struct control *control_start(struct engine *engine, int listener, const char *directory,
                              struct control_host host);
/* Takes no more commands. Those that the core has are still answered. */
void control_stop(struct control *control);
/* Call once the loop has ended and the data directory is free for another server. */
void control_free(struct control *control);

#endif
