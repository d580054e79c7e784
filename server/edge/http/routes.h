/* Which path gives what. */
#ifndef MEADOW_HTTP_ROUTES_H
#define MEADOW_HTTP_ROUTES_H

#include "port.h"

/* Everything, but /metrics only while that has no port of its own. */
port_router routes_serve_site;
/* /metrics and the probes. */
port_router routes_serve_metrics;

#endif
