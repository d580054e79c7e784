/* The client, shared by the files that make it up:
 *   client.c        its life: connecting, and the event loop
 *   outages.c       losing a connection: stopping, or choosing when to dial again
 *   client_state.c  what it knows: its name, its rooms and whom it ignores
 *   requests.c      building each kind of request
 *   queue.c         sending requests, again if need be, and keeping them until they are answered
 *   replies.c       taking the answers to the program's requests, and to its own
 *   events.c        turning all else that the server sends into events
 *   telling.c       filling in an event, for those two
 *   event_fields.c  reading an event, for the program
 *   tournaments.c   the tournaments that it follows */
#ifndef MEADOW_LIB_CLIENT_H
#define MEADOW_LIB_CLIENT_H

#include "connection.h"
#include "identity.h"
#include "record_pages.h"
#include "room.h"
#include "tournaments.h"

enum { MAX_REQUESTS = 1024, MAX_IN_FLIGHT = 64, MAX_ROOMS = 1024, MAX_MUTED = 256 };

/* A request of the program's that has not been answered. */
struct request {
    struct request *next;
    uint32_t id;
    Meadow__Request__KindCase kind;
    bool in_flight;
    bool resent; /* An earlier connection carried it, so it may already have taken effect. */
    bool has_move_time, has_players;
    const char *code; /* Static. Set, with `text`, when the library itself refuses it. */
    char *text;
    char room[TEXT_ROOM_SIZE];        /* The room that it acts on, if the client is in it. */
    char joins[TEXT_ROOM_SIZE];       /* The room that a Join names. */
    char key[NOISE_FINGERPRINT_SIZE]; /* The only server that may see it, if it has an invite. */
    struct record_pages pages;        /* Of the record that a GetGame is fetching. */
    size_t size;
    uint8_t bytes[];
};

struct meadow_event {
    enum meadow_event_type type;
    uint32_t request;
    bool temporary;
    const char *code, *text, *from;
    const meadow_room *room;
    const ProtobufCMessage *data;
};

struct meadow_client {
    enum meadow_status status;
    bool reconnects, stop_told, refusal_told;
    bool has_move_times, has_views, has_tournaments, has_web_play; /* By its last welcome. */
    char *web_url;                                                 /* Likewise, or NULL. */
    char *stop_code, *stop_text;
    struct identity identity;
    struct route route;
    struct connection connection;
    uint32_t failures; /* Connections in a row that did not reach a welcome. */
    int64_t redial_ms; /* While the connection is down. */
    int64_t repair_ms; /* When to repair rooms again after a refusal that will pass, or 0. */
    char *advertise;   /* The server's own address for invites, or NULL. */
    char *ssh;         /* That of its ssh gateway, or NULL. */
    struct buffer blocked, muted; /* Of char[TEXT_NAME_SIZE]. */

    uint32_t last_id, hello_id;
    struct request *requests; /* Oldest first. */
    size_t request_count, in_flight;
    meadow_room *rooms;
    struct followed *followed;

    /* What the current event borrows from. */
    struct arena arena;
    Meadow__Envelope *envelope;
    size_t events_taken;
    meadow_room *departed;
    meadow_room *changed; /* It may have a loss, a result or a turn to tell next. */
    const Meadow__Tournament *newly_followed; /* To tell next. */
    meadow_event event;
};

/* outages.c. Those that return bool have filled in `client->event` if they return true. */
void client_stop(meadow_client *client, const char *code, const char *text);
/* Reconnects if it may, and otherwise stops. */
bool client_lose_connection(meadow_client *client, const char *code, const char *text);

/* client_state.c */
const char *client_invite_address(const meadow_client *client);
meadow_room *client_find_room(const meadow_client *client, const char *name);
/* NULL until its first State. */
meadow_room *client_shown_room(const meadow_client *client, const char *name);
/* Finds the room or adds it. NULL if the client is in MAX_ROOMS. */
meadow_room *client_enter_room(meadow_client *client, const char *name);
/* The room stays readable until the next event. */
void client_exit_room(meadow_client *client, meadow_room *room);
bool client_ignores(const meadow_client *client, const char *name);

/* queue.c */
/* Starts the initialiser of a request or a part of one, none of whose fields has a default. */
#define BASE(name) .base = PROTOBUF_C_MESSAGE_INIT(&meadow__##name##__descriptor)
#define REQUEST(KIND, ...)                                                                         \
    (&(Meadow__Request){BASE(request), .kind_case = MEADOW__REQUEST__KIND_##KIND, __VA_ARGS__})
/* Borrows `text`, which may be NULL, as a field of a request. */
ProtobufCBinaryData queue_bytes(const char *text);
/* Encodes and queues a request, without sending it. NULL if the client takes no more. */
struct request *queue_add(meadow_client *client, Meadow__Request *message);
void queue_refuse(struct request *request, const char *code, const char *text);
void queue_send_hello(meadow_client *client);
/* Stops following a room, unknown to the program. */
void queue_send_detach(meadow_client *client, const char *room);
/* Sends whatever is due: first what rooms need, then the program's requests. */
void queue_send(meadow_client *client);
void queue_connection_lost(meadow_client *client);
/* NULL if there is none with that id. */
struct request *queue_find(const meadow_client *client, uint32_t id);
/* Unlinks a request, and frees it. */
void queue_drop(meadow_client *client, struct request *request);
bool queue_holds(const meadow_client *client, Meadow__Request__KindCase kind, const char *room);

/* events.c */
bool events_translate(meadow_client *client, Meadow__Event *event);
/* Tells of a loss, a result or a turn in the room that changed last, or of a new tournament. */
bool events_follow_up(meadow_client *client);

/* replies.c */
bool replies_take(meadow_client *client, const Meadow__Reply *reply);
/* Answers the oldest request, if the library itself has refused it. */
bool replies_answer_refused(meadow_client *client);

#endif
