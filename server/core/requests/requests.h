/* The table of requests: what each needs, and who handles it. */
#ifndef MEADOW_REQUESTS_H
#define MEADOW_REQUESTS_H

#include "call.h"

/* The first step of a request: counts it against the session's limit, then dispatches it. */
void request_admit(struct call *call);
void request_dispatch(struct call *call);

#endif
