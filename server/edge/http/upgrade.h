/* Checks a request for a WebSocket, and writes the answer that opens one. No I/O. */
#ifndef MEADOW_HTTP_UPGRADE_H
#define MEADOW_HTTP_UPGRADE_H

#include "request.h"
#include "response.h"

/* Returns NULL, and adds the whole answer to `out`, or else returns why not. A page may connect
 * only from the host that the request names, or from that of `site_url`. */
const struct failure *upgrade_answer(const struct request *request, const char *site_url,
                                     struct buffer *out);

#endif
