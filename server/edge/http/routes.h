/* Which path gives what. */
#ifndef MEADOW_HTTP_ROUTES_H
#define MEADOW_HTTP_ROUTES_H

#include "exchange.h"

/* For both ports. /metrics is on the site's only while it has no port of its own. */
http_router routes_serve;

#endif
