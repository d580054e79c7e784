/* A client of the rig. Its link is two queues, which move only when told to. It mirrors its rooms,
 * and fails the run if the server breaks the protocol. */
#ifndef MEADOW_SIM_CLIENT_H
#define MEADOW_SIM_CLIENT_H

#include "mirror.h"
#include "rig.h"

#include <string.h>

enum { CLIENT_MAX_VIEWS = 16, CLIENT_WORD_SIZE = 40 };

struct view {
    char room[TEXT_ROOM_SIZE]; /* Empty for a free slot. */
    char secret[CLIENT_WORD_SIZE];
    bool seated;
    bool live; /* False once the link that entered the room has gone. */
    struct mirror mirror;
};

struct client {
    struct rig *rig;
    char name[TEXT_NAME_SIZE]; /* Empty for a guest. */
    uint8_t key[BATCH_KEY_BYTES];
    size_t window_bytes; /* Unread bytes past which the link is backed up. */
    bool deaf;           /* rig_settle does not make it read. */

    struct session *session; /* NULL without a link. */
    bool greeted, backed_up, closing;
    char signed_in_as[TEXT_NAME_SIZE];
    uint32_t last_id;
    /* Queues of messages. `orphans` were unanswered when the last link went. */
    struct buffer to_server, from_server, unanswered, orphans;
    struct view views[CLIENT_MAX_VIEWS];

    /* The latest of each. `answer` is "ok", or the code of the error. */
    char answer[CLIENT_WORD_SIZE], left[CLIENT_WORD_SIZE], notice[CLIENT_WORD_SIZE];
    char chat[TEXT_CHAT_SIZE];
    struct view *entered;
    const Meadow__Reply *reply; /* Valid until the next read. */
    struct arena arena;
};

/* The key is 32 bytes of that value. The rig owns the client. */
struct client *client_add(struct rig *rig, const char *name, uint8_t key);
void client_free(struct client *client);
void client_connect(struct client *client);
/* Cuts the link, with whatever was on its way. */
void client_drop(struct client *client);

/* Queues a request. `message` is the field of Request that `kind` names. */
void client_send(struct client *client, Meadow__Request__KindCase kind, const void *message);
void client_send_bytes(struct client *client, struct bytes request);
/* Queues again the moves, draws and Plays that the last link left unanswered. Returns how many. */
size_t client_resend(struct client *client);
/* Each moves one message, or the end of the link, and returns false if there is none. */
bool client_deliver(struct client *client);
bool client_read(struct client *client);

struct view *client_view(struct client *client, const char *room);
void view_forget(struct view *view);

static inline ProtobufCBinaryData wire_text(const char *text) {
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

/* Cleans text from a request into a string. */
#define FROM_WIRE(string, text) text_clean(string, sizeof(string), (char *)(text).data, (text).len)

/* The message of a type, with the given fields, as in MESSAGE(Join, join, .resume = true). Strings
 * that are left out are NULL, which encodes as empty. */
#define MESSAGE(Type, type, ...)                                                                   \
    (&(Meadow__##Type){.base = PROTOBUF_C_MESSAGE_INIT(&meadow__##type##__descriptor), __VA_ARGS__})
#define SEND(client, KIND, ...)                                                                    \
    client_send(client, MEADOW__REQUEST__KIND_##KIND, MESSAGE(__VA_ARGS__))

/* Common requests. The last two name the game that the view shows. */
void send_hello(struct client *client, const char *link_code);
void send_join(struct client *client, const char *room, const char *secret, bool resume);
void send_watch(struct client *client, const char *room, const char *secret);
void send_say(struct client *client, const char *room, const char *text);
void send_move(struct client *client, const struct view *view, const char *move);
void send_about_game(struct client *client, const struct view *view,
                     Meadow__Request__KindCase kind);

#endif
