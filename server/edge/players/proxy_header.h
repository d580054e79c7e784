/* The header with which a load balancer says whose connection it relays: the PROXY protocol,
 * versions 1 and 2. Does no I/O. */
#ifndef MEADOW_PROXY_HEADER_H
#define MEADOW_PROXY_HEADER_H

#include "buffer.h"

enum { PROXY_MAX_HEADER_BYTES = 4096 };
enum proxy_status { PROXY_NEED_MORE, PROXY_READY, PROXY_BAD };

/* `input` is all that has arrived. On PROXY_READY the header is taken off it, and `address` is the
 * client's, or is left as it was if the balancer speaks for itself. */
enum proxy_status proxy_header_take(struct bytes *input, uint8_t address[16]);

#endif
