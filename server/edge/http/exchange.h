/* What http_port.c, which keeps connections, shares with http_visit.c, which answers requests. */
#ifndef MEADOW_HTTP_VISIT_H
#define MEADOW_HTTP_VISIT_H

#include "port.h"

enum visit_stage {
    VISIT_READING,
    VISIT_HEADERS_READ,
    VISIT_ROUTING,
    VISIT_SUSPENDED,
    VISIT_ANSWERED,
    VISIT_TAKEN,
};

struct visit {
    struct port *port;
    struct MHD_Connection *connection;
    struct place place;
    uint8_t address[16];
    int socket;
    enum visit_stage stage;
    bool head, chunked, reused;
    const char *path;
    unsigned status;
    struct MHD_Response *response;
    uint64_t started_ms;
    struct visit *prev, *next;
};

/* libmicrohttpd's handler. It is called for the headers, for the end of the request, and again
 * after a suspension. */
enum MHD_Result visit_handle(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *upload,
                             size_t *upload_size, void **request);
struct visit *visit_of(struct MHD_Connection *connection);
/* Gives the visit its full time again. */
void visit_restart_clock(struct visit *visit);
bool visit_is_banned(const struct visit *visit);
/* What every request costs. False if its address has sent too many. */
bool visit_pay_for_request(struct visit *visit);

#endif
