/* Someone for whom meadow-ssh runs the client. The gateway chooses their server, name and key, and
 * they can use only the commands, typed words and options whose rows say `over_ssh`.
 *
 * The gateway gives VISITOR_SWITCH as the first argument, before any of the visitor's, and nothing
 * undoes it. A client that is too old to confine a visitor refuses it. The rest is in the
 * environment, which other users cannot read and the visitor cannot set. */
#ifndef MEADOW_VISITOR_H
#define MEADOW_VISITOR_H

#include "buffer.h"
#include "meadow.h"

#define VISITOR_SWITCH "--ssh-visitor"
#define VISITOR_WITHOUT_KEY "With no ssh key you can only watch. To play, make one with ssh-keygen."

/* Each is a meadow_setting. Those that are NULL keep their default. */
struct visitor {
    const char *server, *home, *proxy_header, *source;
    const char *name, *key_seed; /* NULL for a guest. */
};

/* Sets everything that the gateway chooses, whatever `config` held. */
void visitor_configure(const struct visitor *visitor, meadow_config *config);
/* Appends NAME=VALUE for each setting, with a NUL after each. */
void visitor_write_environment(const struct visitor *visitor, struct buffer *variables);

/* Confines this process to the visitor in its environment. False if there is none. */
bool visitor_admit(void);
/* NULL unless this process is confined. */
const struct visitor *visitor_here(void);
/* Whether whoever runs this process may use a row of a table. */
bool visitor_may_use(bool over_ssh);

#endif
