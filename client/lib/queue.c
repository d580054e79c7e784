#include "client.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PROTOCOL_VERSION = 1 };

static uint32_t next_id(meadow_client *client) {
    if (++client->last_id == 0) client->last_id = 1;
    return client->last_id;
}

struct request *queue_add(meadow_client *client, Meadow__Request *message) {
    if (client->stop_told || client->request_count >= MAX_REQUESTS) return NULL;
    message->id = next_id(client);
    size_t size = meadow__request__get_packed_size(message);
    bool fits = size <= CONNECTION_MAX_PLAINTEXT_BYTES;
    struct request *request = allocate(sizeof *request + (fits ? size : 0));
    request->id = message->id;
    request->kind = message->kind_case;
    request->has_move_time = request->kind == MEADOW__REQUEST__KIND_PLAY && message->play->clock &&
                             message->play->clock->move_ms;
    request->has_players = request->kind == MEADOW__REQUEST__KIND_PLAY && message->play->players;
    if (request->kind == MEADOW__REQUEST__KIND_JOIN && message->join->room.len < TEXT_ROOM_SIZE)
        text_clean(request->joins, sizeof request->joins, (const char *)message->join->room.data,
                   message->join->room.len);
    if (fits)
        request->size = meadow__request__pack(message, request->bytes);
    else if (request->kind == MEADOW__REQUEST__KIND_MOVE)
        queue_refuse(request, "bad_move", "that is far too long to be a move");
    else
        queue_refuse(request, "too_long", "that is too long to send");

    struct request **end = &client->requests;
    while (*end) end = &(*end)->next;
    *end = request;
    client->request_count++;
    return request;
}

void queue_refuse(struct request *request, const char *code, const char *text) {
    request->code = code;
    lib_set_text(&request->text, text);
}

/* Sends a request of the library's own, and returns its id. */
static uint32_t send_own(meadow_client *client, Meadow__Request *message) {
    message->id = next_id(client);
    struct bytes packed = arena_encode(&client->arena, &message->base);
    connection_send(&client->connection, packed.data, packed.size);
    client->in_flight++;
    return message->id;
}

void queue_send_hello(meadow_client *client) {
    const struct identity *identity = &client->identity;
    Meadow__Hello hello = {BASE(hello),
                           .version = PROTOCOL_VERSION,
                           .name = queue_bytes(identity->name),
                           .bot = identity->bot,
                           .link_code = queue_bytes(identity->link_code),
                           .signup_code = queue_bytes(identity->signup_code)};
    client->hello_id = send_own(client, REQUEST(HELLO, .hello = &hello));
    connection_flush(&client->connection);
}

void queue_send_detach(meadow_client *client, const char *room) {
    Meadow__RoomRef detach = {BASE(room_ref), .room = queue_bytes(room)};
    send_own(client, REQUEST(DETACH, .detach = &detach));
}

static void send_repair(meadow_client *client, meadow_room *room) {
    Meadow__Join join = MEADOW__JOIN__INIT;
    Meadow__Watch watch = MEADOW__WATCH__INIT;
    join.room = watch.room = queue_bytes(room->name);
    join.secret = watch.secret = queue_bytes(room->secret);
    join.resume = true;
    room->repair_id = room->seated && room->need == ROOM_NEEDS_ENTRY
                          ? send_own(client, REQUEST(JOIN, .join = &join))
                          : send_own(client, REQUEST(WATCH, .watch = &watch));
}

static void send_doubt(meadow_client *client, meadow_room *room) {
    Meadow__GetGame get = {BASE(get_game), .game_id = queue_bytes(room->doubted.game_id),
                           .secret = queue_bytes(room->secret)};
    room->doubt_id = send_own(client, REQUEST(GET_GAME, .get_game = &get));
}

/* Returns whether the client is back in all its rooms. */
static bool repair_rooms(meadow_client *client) {
    if (client->repair_ms && lib_now_ms() >= client->repair_ms) client->repair_ms = 0;
    bool entered = true;
    for (meadow_room *room = client->rooms; room; room = room->next) {
        if (room->need == ROOM_NEEDS_ENTRY) entered = false;
        if (client->repair_ms || client->in_flight >= MAX_IN_FLIGHT) continue;
        if (room->need != ROOM_NEEDS_NOTHING && !room->repair_id)
            send_repair(client, room);
        else if (room->doubted.game_id[0] && !room->doubt_id)
            send_doubt(client, room);
    }
    return entered;
}

static void follow_again(meadow_client *client) {
    for (struct followed *followed = client->followed; followed; followed = followed->next) {
        if (client->repair_ms || client->in_flight >= MAX_IN_FLIGHT) return;
        if (!followed->lapsed || followed->repair_id) continue;
        Meadow__TournamentRef ref = {BASE(tournament_ref), .name = queue_bytes(followed->name),
                                     .secret = queue_bytes(followed->secret)};
        followed->repair_id =
            send_own(client, REQUEST(FOLLOW_TOURNAMENT, .follow_tournament = &ref));
    }
}

/* A repeated Play says so, and then gets back the seat that the first one may have taken. A
 * repeated GetGame may be for a later page. */
static struct bytes bytes_to_send(meadow_client *client, struct request *request) {
    bool replays = request->kind == MEADOW__REQUEST__KIND_PLAY && request->resent;
    if (!replays && !request->pages.plies) return (struct bytes){request->bytes, request->size};
    Meadow__Request *message =
        arena_decode(&client->arena, &meadow__request__descriptor, request->bytes, request->size);
    if (replays)
        message->play->resent = true;
    else
        message->get_game->first_ply = request->pages.plies;
    return arena_encode(&client->arena, &message->base);
}

/* Returns whether it did. */
static bool refuse_for_this_server(const meadow_client *client, struct request *request) {
    /* An invite's secret must not reach any other server. */
    if (request->key[0] && strcmp(request->key, client->identity.server_key) != 0)
        queue_refuse(request, "wrong_key", "the invite is for another server than this one");
    else if (request->has_move_time && !client->has_move_times)
        queue_refuse(request, "old_server",
                     "this server is too old to limit each move, and would start the game "
                     "without that; ask for a game with no move time");
    else if (request->has_players && !client->has_views)
        queue_refuse(request, "old_server",
                     "this server is too old for Lua games, or to be told how many play");
    else if (request->kind >= MEADOW__REQUEST__KIND_CREATE_TOURNAMENT &&
             request->kind <= MEADOW__REQUEST__KIND_LIST_TOURNAMENTS && !client->has_tournaments)
        queue_refuse(request, "old_server", "this server is too old for tournaments");
    return request->code;
}

static void send_requests(meadow_client *client) {
    for (struct request *request = client->requests; request && client->in_flight < MAX_IN_FLIGHT;
         request = request->next) {
        if (!request->in_flight && !request->code && !refuse_for_this_server(client, request)) {
            struct bytes packed = bytes_to_send(client, request);
            connection_send(&client->connection, packed.data, packed.size);
            request->in_flight = true;
            client->in_flight++;
        }
        /* A record may take more pages, and later requests must not be answered before it. */
        if (request->kind == MEADOW__REQUEST__KIND_GET_GAME && client->has_views) return;
    }
}

void queue_send(meadow_client *client) {
    if (client->status != MEADOW_STATUS_ONLINE) return;
    /* A move that overtook the retaking of its seat would be refused. */
    bool entered = repair_rooms(client);
    follow_again(client);
    if (entered) send_requests(client);
    connection_flush(&client->connection);
}

static bool is_safe_to_repeat(Meadow__Request__KindCase kind) {
    return kind != MEADOW__REQUEST__KIND_SAY && kind != MEADOW__REQUEST__KIND_MAKE_LINK_CODE &&
           kind != MEADOW__REQUEST__KIND_REVOKE_KEY;
}

void queue_connection_lost(meadow_client *client) {
    for (struct request *request = client->requests; request; request = request->next) {
        if (!request->in_flight) continue;
        request->in_flight = false;
        request->resent = true;
        if (!is_safe_to_repeat(request->kind))
            queue_refuse(
                request, "disconnected",
                "the connection broke before the answer came, so this may not have been done");
    }
    for (meadow_room *room = client->rooms; room; room = room->next) {
        room->need = ROOM_NEEDS_ENTRY;
        room->returning = true;
        room->repair_id = room->doubt_id = 0;
    }
    for (struct followed *followed = client->followed; followed; followed = followed->next) {
        followed->lapsed = true;
        followed->repair_id = 0;
    }
    client->in_flight = 0;
    client->hello_id = 0;
    client->repair_ms = 0;
}

struct request *queue_find(const meadow_client *client, uint32_t id) {
    struct request *request = client->requests;
    while (request && request->id != id) request = request->next;
    return request;
}

void queue_drop(meadow_client *client, struct request *request) {
    struct request **slot = &client->requests;
    while (*slot != request) slot = &(*slot)->next;
    *slot = request->next;
    client->request_count--;
    buffer_free(&request->pages.history);
    free(request->text);
    free(request);
}

bool queue_holds(const meadow_client *client, Meadow__Request__KindCase kind, const char *room) {
    for (const struct request *request = client->requests; request; request = request->next)
        if (request->kind == kind && strcasecmp(request->room, room) == 0) return true;
    return false;
}

ProtobufCBinaryData queue_bytes(const char *text) {
    return (ProtobufCBinaryData){text ? strlen(text) : 0, (uint8_t *)text};
}
