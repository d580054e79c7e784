#include "exchange.h"

#include "request.h"
#include "text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 512,
    /* Streams leave one place in this many for pages, probes and metrics. */
    SHARE_KEPT_FROM_STREAMS = 8,
};

static const char *header(const struct visit *visit, const char *name) {
    const char *value = MHD_lookup_connection_value(visit->connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

const char *visit_argument(const struct visit *visit, const char *name) {
    const char *value = MHD_lookup_connection_value(visit->connection, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

bool visit_flag(const struct visit *visit, const char *name) {
    return MHD_lookup_connection_value_n(visit->connection, MHD_GET_ARGUMENT_KIND, name,
                                         strlen(name), NULL, NULL) == MHD_YES &&
           request_is_on(visit_argument(visit, name));
}

bool visit_accepts(const struct visit *visit, const char *type) {
    return request_accepts(header(visit, "Accept"), type);
}

bool visit_is_head(const struct visit *visit) {
    return visit->head;
}

static void settle(struct visit *visit, enum visit_stage stage, unsigned status) {
    if (visit->stage == VISIT_SUSPENDED) MHD_resume_connection(visit->connection);
    visit->port->due = true;
    visit->port->responses[status / 100]++;
    visit->stage = stage;
    visit->status = status;
    visit_restart_clock(visit);
}

void visit_answer(struct visit *visit, unsigned status, const char *type, const void *body,
                  size_t size) {
    visit->response = response_make(status, type, body, size);
    settle(visit, VISIT_ANSWERED, status);
}

void visit_answer_json(struct visit *visit, unsigned status, json_t *body) {
    char *text = json_dumps(body, JSON_COMPACT);
    json_decref(body);
    if (!text) {
        visit_answer(visit, MHD_HTTP_INTERNAL_SERVER_ERROR, RESPONSE_TEXT, "", 0);
        return;
    }
    size_t length = strlen(text);
    text[length] = '\n';
    visit_answer(visit, status, RESPONSE_JSON, text, length + 1);
    free(text);
}

void visit_fail(struct visit *visit, const struct failure *failure) {
    char message[MESSAGE_SIZE];
    size_t length =
        strlen(text_clean(message, sizeof message, failure->message, strlen(failure->message)));
    if (strncmp(visit->path, "/api/", strlen("/api/")) == 0) {
        visit_answer_json(visit, failure->status,
                          failure_json(&(struct failure){failure->status, failure->code, message}));
        return;
    }
    message[length] = '\n';
    visit_answer(visit, failure->status, RESPONSE_TEXT, message, length + 1);
}

static void refuse(struct visit *visit, enum refusal refusal) {
    visit_fail(visit, port_refusal(visit->port, refusal));
}

bool visit_take_socket(struct visit *visit, size_t streams, struct taken_socket *taken) {
    struct port *port = visit->port;
    size_t kept = (port->max_connections + SHARE_KEPT_FROM_STREAMS - 1) / SHARE_KEPT_FROM_STREAMS;
    int socket =
        streams + kept < port->max_connections ? fcntl(visit->socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (socket < 0) {
        refuse(visit, REFUSAL_FULL);
        return false;
    }
    *taken = (struct taken_socket){socket, visit->chunked, visit->place};
    visit->place = (struct place){0};
    settle(visit, VISIT_TAKEN, MHD_HTTP_OK);
    return true;
}

static void check_headers(struct visit *visit, const char *method, const char *version) {
    const char *length = header(visit, "Content-Length");
    visit->stage = VISIT_HEADERS_READ;
    visit->head = strcmp(method, "HEAD") == 0;
    visit->chunked = strcmp(version, "HTTP/1.0") != 0;
    if (visit_is_banned(visit))
        refuse(visit, REFUSAL_BANNED);
    else if (!visit_pay_for_request(visit))
        refuse(visit, REFUSAL_TOO_FAST);
    else if (!visit->head && strcmp(method, "GET") != 0)
        refuse(visit, REFUSAL_READ_ONLY);
    else if (length[strspn(length, "0")] || *header(visit, "Transfer-Encoding"))
        refuse(visit, REFUSAL_HAS_BODY);
}

enum MHD_Result visit_handle(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *upload,
                             size_t *upload_size, void **request) {
    (void)context, (void)upload, (void)upload_size, (void)request;
    struct visit *visit = visit_of(connection);
    visit->path = request_path(path);
    if (visit->stage == VISIT_READING) {
        /* Only a refusal goes out now: an answer this early would end the connection. */
        check_headers(visit, method, version);
        if (visit->stage == VISIT_HEADERS_READ) return MHD_YES;
    } else if (visit->stage == VISIT_HEADERS_READ) {
        visit->stage = VISIT_ROUTING;
        visit->port->router(visit->port->http, visit, visit->path);
    }
    if (visit->stage == VISIT_ROUTING) {
        visit->stage = VISIT_SUSPENDED;
        MHD_suspend_connection(connection);
        return MHD_YES;
    }
    if (!visit->response) return MHD_NO;
    enum MHD_Result queued = MHD_queue_response(connection, visit->status, visit->response);
    MHD_destroy_response(visit->response);
    visit->response = NULL;
    return queued;
}
