/* bench-neighbour: one account, at one address, that does its worst within the default limits.
 *   main.c      the command line, the loop and the summary
 *   dial.c      its sockets
 *   channels.c  its connections to the players' port
 *   habits.c    what it asks for on each of them
 *   visits.c    its streams and look-ups over HTTP
 * It shares a machine with the server, so it must cost little: it never decodes a list. */
#ifndef MEADOW_BENCH_NEIGHBOUR_H
#define MEADOW_BENCH_NEIGHBOUR_H

#include "arena.h"
#include "meadow.pb-c.h"
#include "noise.h"
#include "text.h"

/* The server's default limits. The rates stay a little under, since going over is refused. */
enum {
    CHANNELS = 1000,
    REQUESTS_PER_S = 195,
    HTTP_CONNECTIONS = 200,
    HTTP_REQUESTS_PER_S = 48,
    /* Of the account's 100 rooms. The rest are for its gardens and challenges. */
    BOT_ROOMS = 90,
    /* The first visits stream its games. Each of the others makes a look-up, and closes. */
    STREAMS = 2 * BOT_ROOMS,
};

enum habit { PLAYS_HARD_BOT, MAKES_GARDENS, PESTERS, RECONNECTS, LOOKS_UP };

struct channel {
    enum habit habit;
    unsigned number;
    int fd; /* -1 while it is closed. */
    enum { SHAKING_HANDS, GREETING, SIGNED_IN } stage;
    struct noise_handshake handshake;
    struct noise_channel noise;
    struct framer framer;
    struct buffer unsent;
    uint32_t last_id, unanswered;
    double allowance; /* Requests that it may send now. */
    bool in_room;
    uint32_t chat_id, challenge_id;
    struct buffer cursor;
};

struct visit {
    int fd; /* -1 while it is closed. */
    bool answered, streaming;
};

/* What the server has done for it. */
struct deeds {
    uint64_t lookups, bot_moves, gardens, chats, challenges, logins, refusals;
    uint64_t http_lookups;
};

struct neighbour {
    uint16_t port, http_port;
    const char *name, *victim;
    uint32_t stored_accounts; /* They are called player-1 and so on. */
    struct noise_keypair key;
    int epoll;
    bool running; /* Until then it only signs in, takes its seats and opens its streams. */
    uint64_t random;
    struct arena scratch;
    struct channel channels[CHANNELS];
    struct visit visits[HTTP_CONNECTIONS];
    double http_allowance;
    struct deeds deeds;
};

/* dial.c. A socket from the neighbour's address, whose input epoll reports as `token`: a channel's
 * number, or CHANNELS plus a visit's. */
int neighbour_dial(const struct neighbour *self, uint16_t port, uint32_t token);

/* channels.c */
void channel_open(struct neighbour *self, struct channel *channel);
void channel_close(struct channel *channel);
/* Returns the request's id. It waits for channel_flush, so that several share a write. */
uint32_t channel_send(struct channel *channel, Meadow__Request request);
void channel_flush(struct channel *channel);
typedef void channel_listener(struct neighbour *self, struct channel *channel,
                              struct bytes envelope);
void channel_read(struct neighbour *self, struct channel *channel, channel_listener *listener);

/* habits.c */
enum habit habit_of(unsigned number);
void habit_act(struct neighbour *self, struct channel *channel);
channel_listener habit_hear;

/* visits.c */
void visits_act(struct neighbour *self);
unsigned visits_count_streams(const struct neighbour *self);
void visit_read(struct neighbour *self, size_t number);

#define REQUEST(KIND, field, body)                                                                 \
    ((Meadow__Request){PROTOBUF_C_MESSAGE_INIT(&meadow__request__descriptor),                      \
                       .kind_case = MEADOW__REQUEST__KIND_##KIND, .field = (body)})
#define BOT_ROOM_FORMAT "%s-bot-%u"

#endif
