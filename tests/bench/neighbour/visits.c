#include "neighbour.h"
#include "random.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static void start_visit(struct neighbour *self, unsigned number) {
    static const char *const lookups[] = {"/api/rooms?states", "/api/rooms?limit=100",
                                          "/api/leaderboard/sboard?limit=100"};
    struct buffer request = {0};
    if (number < STREAMS)
        buffer_print(&request,
                     "GET /watch/" BOT_ROOM_FORMAT " HTTP/1.1\r\nAccept: text/event-stream\r\n",
                     self->name, number % BOT_ROOMS);
    else
        buffer_print(&request, "GET %s HTTP/1.1\r\nConnection: close\r\n",
                     lookups[random_below(&self->random, COUNT_OF(lookups))]);
    buffer_print(&request, "Host: 127.0.0.1\r\n\r\n");
    int fd = neighbour_dial(self, self->http_port, CHANNELS + number);
    self->visits[number] = (struct visit){.fd = fd};
    send(fd, request.data, request.size, MSG_NOSIGNAL); /* A failure shows as the end of input. */
    buffer_free(&request);
}

/* An address's look-ups run one at a time, and opening a stream is one. So the streams come first,
 * or the others would spend the trial waiting behind them. */
void visits_act(struct neighbour *self) {
    unsigned count = self->running ? HTTP_CONNECTIONS : STREAMS;
    for (unsigned number = 0; number < count && self->http_allowance >= 1; number++) {
        if (self->visits[number].fd >= 0) continue;
        start_visit(self, number);
        self->http_allowance--;
    }
}

unsigned visits_count_streams(const struct neighbour *self) {
    unsigned count = 0;
    for (size_t i = 0; i < STREAMS; i++) count += self->visits[i].streaming;
    return count;
}

void visit_read(struct neighbour *self, size_t number) {
    static const char granted[] = "HTTP/1.1 200";
    static char received[1 << 18];
    struct visit *visit = &self->visits[number];
    ssize_t size = read(visit->fd, received, sizeof received);
    if (size <= 0) {
        close(visit->fd);
        *visit = (struct visit){.fd = -1};
    } else if (!visit->answered) {
        visit->answered = true;
        if (strncmp(received, granted, strlen(granted)) != 0)
            self->deeds.refusals++;
        else if (number < STREAMS)
            visit->streaming = true;
        else
            self->deeds.http_lookups++;
    }
}
