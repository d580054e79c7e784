/* The server's figures as Prometheus text. Every label is the server's own word. */
#ifndef MEADOW_HTTP_METRICS_H
#define MEADOW_HTTP_METRICS_H

#include "exchange.h"

http_router metrics_serve;

#endif
