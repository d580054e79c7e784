/* The last message on a connection that the server ends. */
#ifndef MEADOW_GOODBYE_H
#define MEADOW_GOODBYE_H

#include "meadow.pb-c.h"

#include <stdbool.h>

struct goodbye {
    Meadow__Goodbye message;
    Meadow__Error reason;
};

/* The result lives in `space`, and borrows the text. */
static inline Meadow__Goodbye *goodbye_fill(struct goodbye *space, const char *code,
                                            const char *message, bool come_back) {
    *space = (struct goodbye){MEADOW__GOODBYE__INIT, MEADOW__ERROR__INIT};
    space->reason.code = (char *)code;
    space->reason.message = (char *)message;
    space->message.reason = &space->reason;
    space->message.come_back = come_back;
    return &space->message;
}

#endif
