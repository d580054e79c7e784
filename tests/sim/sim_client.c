#include "sim_client.h"

#include "scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define COPY(field, text) snprintf(field, sizeof(field), "%s", text)

static void enqueue(struct buffer *queue, const uint8_t *data, size_t size) {
    buffer_append(queue, &size, sizeof size);
    buffer_append(queue, data, size);
}

static struct bytes dequeue(struct buffer *queue, struct arena *arena) {
    struct bytes first;
    memcpy(&first.size, queue->data, sizeof first.size);
    first.data = memcpy(arena_take(arena, first.size), queue->data + sizeof first.size, first.size);
    buffer_consume(queue, sizeof first.size + first.size);
    return first;
}

static Meadow__Request *decode_request(struct arena *arena, struct bytes bytes) {
    return arena_decode(arena, &meadow__request__descriptor, bytes.data, bytes.size);
}

static const Meadow__Envelope *decode_envelope(struct arena *arena, const uint8_t *data,
                                               size_t size) {
    const Meadow__Envelope *envelope =
        arena_decode(arena, &meadow__envelope__descriptor, data, size);
    REQUIRE(envelope && size <= CORE_MAX_ENVELOPE_BYTES, "the core sent a bad envelope");
    return envelope;
}

static bool take_envelope(void *link, const uint8_t *data, size_t size) {
    struct client *client = link;
    const struct rig_watcher *watcher = &client->rig->watcher;
    REQUIRE(client->session && !client->closing, "the core wrote to a closed link");
    struct arena arena = scratch_borrow();
    const Meadow__Envelope *envelope = decode_envelope(&arena, data, size);
    for (size_t i = 0; watcher->sent && i < envelope->n_events; i++)
        watcher->sent(watcher->context, envelope->events[i]);
    scratch_return(&arena);
    enqueue(&client->from_server, data, size);
    client->backed_up |= client->from_server.size > client->window_bytes;
    return !client->backed_up;
}

static void close_link(void *link) {
    ((struct client *)link)->closing = true;
}

struct client *client_add(struct rig *rig, const char *name, uint8_t key) {
    struct client *client = allocate(sizeof *client);
    REQUIRE(rig->client_count < RIG_MAX_CLIENTS, "the test has too many clients");
    client->rig = rig;
    client->arena = scratch_borrow();
    client->window_bytes = SIZE_MAX;
    COPY(client->name, name);
    memset(client->key, key, sizeof client->key);
    return rig->clients[rig->client_count++] = client;
}

void client_free(struct client *client) {
    for (size_t i = 0; i < CLIENT_MAX_VIEWS; i++) mirror_free(&client->views[i].mirror);
    buffer_free(&client->orphans);
    scratch_return(&client->arena);
    free(client);
}

void client_connect(struct client *client) {
    static const struct transport kind = {.send = take_envelope, .close = close_link};
    struct peer peer = {.address = {0xfd, client->key[0]}};
    client->session = core_connect(client->rig->core, &kind, client, &peer);
    core_identify(client->session, client->key);
}

void client_drop(struct client *client) {
    if (!client->session) return;
    if (client->rig->core) core_disconnect(client->rig->core, client->session);
    client->session = NULL;
    client->greeted = client->backed_up = client->closing = false;
    buffer_append(&client->orphans, client->unanswered.data, client->unanswered.size);
    buffer_free(&client->unanswered);
    buffer_free(&client->to_server);
    buffer_free(&client->from_server);
    for (size_t i = 0; i < CLIENT_MAX_VIEWS; i++) client->views[i].live = false;
}

void client_send_bytes(struct client *client, struct bytes request) {
    REQUIRE(client->session, "the test sent without a link");
    enqueue(&client->to_server, request.data, request.size);
    if (request.size) enqueue(&client->unanswered, request.data, request.size);
}

void client_send(struct client *client, Meadow__Request__KindCase kind, const void *message) {
    struct arena arena = scratch_borrow();
    Meadow__Request *request = MESSAGE(Request, request, .id = ++client->last_id, .kind_case = kind,
                                       .hello = (void *)message);
    client_send_bytes(client, arena_encode(&arena, &request->base));
    scratch_return(&arena);
}

size_t client_resend(struct client *client) {
    struct arena arena = scratch_borrow();
    size_t count = 0;
    while (client->orphans.size) {
        Meadow__Request *request = decode_request(&arena, dequeue(&client->orphans, &arena));
        Meadow__Request__KindCase kind = request ? request->kind_case : 0;
        if (kind == MEADOW__REQUEST__KIND_PLAY)
            request->play->resent = true;
        else if (kind != MEADOW__REQUEST__KIND_MOVE && kind != MEADOW__REQUEST__KIND_DRAW)
            continue;
        client_send(client, kind, request->move);
        count++;
    }
    scratch_return(&arena);
    return count;
}

bool client_deliver(struct client *client) {
    if (!client->to_server.size) return false;
    const struct rig_watcher *watcher = &client->rig->watcher;
    struct arena arena = scratch_borrow();
    struct bytes bytes = dequeue(&client->to_server, &arena);
    const Meadow__Request *request = decode_request(&arena, bytes);
    if (request && watcher->requested) watcher->requested(watcher->context, client, request);
    core_receive(client->rig->core, client->session, bytes.data, bytes.size);
    scratch_return(&arena);
    return true;
}

struct view *client_view(struct client *client, const char *room) {
    for (size_t i = 0; i < CLIENT_MAX_VIEWS; i++)
        if (strcasecmp(client->views[i].room, room) == 0) return &client->views[i];
    return NULL;
}

void view_forget(struct view *view) {
    mirror_free(&view->mirror);
    *view = (struct view){0};
}

static struct view *live_view(struct client *client, const char *room) {
    struct view *view = client_view(client, room);
    REQUIRE(view && view->live, "%s heard from %s without being in it", client->name, room);
    return view;
}

static void enter(struct client *client, const char *room, const char *secret, bool seated) {
    struct view *view = client_view(client, room);
    if (!view) view = client_view(client, "");
    for (size_t i = 0; !view && i < CLIENT_MAX_VIEWS; i++)
        if (!client->views[i].live) view = &client->views[i];
    REQUIRE(view, "the test put %s in too many rooms", client->name);
    if (!view->live) view_forget(view);
    COPY(view->room, room);
    COPY(view->secret, secret);
    view->seated = seated;
    view->live = true;
    client->entered = view;
}

static const Meadow__Request *take_reply(struct client *client, const Meadow__Reply *reply) {
    REQUIRE(client->unanswered.size, "%s got an answer to nothing", client->name);
    const Meadow__Request *request =
        decode_request(&client->arena, dequeue(&client->unanswered, &client->arena));
    REQUIRE(request && request->id == reply->id, "%s got an answer out of order", client->name);
    bool refused = reply->kind_case == MEADOW__REPLY__KIND_ERROR;
    COPY(client->answer, refused ? reply->error->code : "ok");
    client->reply = reply;
    if (reply->kind_case == MEADOW__REPLY__KIND_WELCOME) {
        client->greeted = true;
        COPY(client->signed_in_as, reply->welcome->name);
    }
    if (reply->kind_case == MEADOW__REPLY__KIND_ENTERED)
        enter(client, reply->entered->room, reply->entered->secret, reply->entered->seated);
    char room[TEXT_ROOM_SIZE];
    if (!refused && request->kind_case == MEADOW__REQUEST__KIND_LEAVE)
        view_forget(live_view(client, FROM_WIRE(room, request->leave->room)));
    if (!refused && request->kind_case == MEADOW__REQUEST__KIND_DETACH)
        view_forget(live_view(client, FROM_WIRE(room, request->detach->room)));
    return request;
}

static void take_state(struct client *client, const Meadow__State *state) {
    struct mirror *mirror = &live_view(client, state->room)->mirror;
    struct game_error error;
    REQUIRE(!mirror->board.game ||
                (state->epoch == mirror->epoch && state->sequence >= mirror->sequence),
            "%s went back in time for %s", state->room, client->name);
    REQUIRE(mirror_apply_state(mirror, state, &error) == MIRROR_APPLIED, "a bad State of %s: %s",
            state->room, error.message);
}

/* A link that is whole has no gaps: a spectator who was skipped gets a State first. */
static void take_moved(struct client *client, const Meadow__Moved *moved) {
    struct game_error error = {.message = "it skips or repeats an event"};
    REQUIRE(mirror_apply_moved(&live_view(client, moved->room)->mirror, moved, &error) ==
                MIRROR_APPLIED,
            "a bad move in %s: %s", moved->room, error.message);
}

static void take_chat(struct client *client, const Meadow__Chat *chat) {
    const struct view *view = live_view(client, chat->room);
    REQUIRE(!chat->spectator || !view->seated || view->mirror.phase != MEADOW__PHASE__PHASE_PLAYING,
            "a spectator's chat reached a player in %s", chat->room);
    COPY(client->chat, chat->text);
}

static void take_left(struct client *client, const Meadow__Left *left) {
    view_forget(live_view(client, left->room));
    COPY(client->left, left->reason->code);
    if (*left->moved_to) enter(client, left->moved_to, "", true);
}

static void take_event(struct client *client, const Meadow__Event *event) {
    const struct rig_watcher *watcher = &client->rig->watcher;
    const Meadow__Request *request = NULL;
    Meadow__Event__KindCase kind = event->kind_case;
    if (kind == MEADOW__EVENT__KIND_REPLY) request = take_reply(client, event->reply);
    if (kind == MEADOW__EVENT__KIND_STATE) take_state(client, event->state);
    if (kind == MEADOW__EVENT__KIND_MOVED) take_moved(client, event->moved);
    if (kind == MEADOW__EVENT__KIND_CHAT) take_chat(client, event->chat);
    if (kind == MEADOW__EVENT__KIND_LEFT) take_left(client, event->left);
    if (kind == MEADOW__EVENT__KIND_AUDIENCE) live_view(client, event->audience->room);
    if (kind == MEADOW__EVENT__KIND_NOTICE) COPY(client->notice, event->notice->code);
    if (kind == MEADOW__EVENT__KIND_WITHDRAWN) COPY(client->notice, "withdrawn");
    if (kind == MEADOW__EVENT__KIND_GOODBYE) COPY(client->notice, event->goodbye->reason->code);
    if (watcher->read) watcher->read(watcher->context, client, event, request);
}

bool client_read(struct client *client) {
    if (client->from_server.size) {
        arena_reset(&client->arena);
        client->reply = NULL;
        struct bytes bytes = dequeue(&client->from_server, &client->arena);
        const Meadow__Envelope *envelope = decode_envelope(&client->arena, bytes.data, bytes.size);
        for (size_t i = 0; i < envelope->n_events; i++) take_event(client, envelope->events[i]);
    } else if (client->closing) {
        client_drop(client);
    } else if (client->backed_up) {
        client->backed_up = false;
        core_drained(client->rig->core, client->session);
    } else {
        return false;
    }
    return true;
}

void send_hello(struct client *client, const char *link_code) {
    SEND(client, HELLO, Hello, hello, .version = CORE_PROTOCOL_VERSION,
         .name = wire_text(client->name), .link_code = wire_text(link_code));
}

void send_join(struct client *client, const char *room, const char *secret, bool resume) {
    SEND(client, JOIN, Join, join, .room = wire_text(room), .secret = wire_text(secret),
         .resume = resume);
}

void send_watch(struct client *client, const char *room, const char *secret) {
    SEND(client, WATCH, Watch, watch, .room = wire_text(room), .secret = wire_text(secret));
}

void send_say(struct client *client, const char *room, const char *text) {
    SEND(client, SAY, Say, say, .room = wire_text(room), .text = wire_text(text));
}

void send_move(struct client *client, const struct view *view, const char *move) {
    SEND(client, MOVE, Move, move, .room = wire_text(view->room),
         .game_id = wire_text(view->mirror.game_id), .ply = mirror_ply(&view->mirror),
         .move = wire_text(move));
}

void send_about_game(struct client *client, const struct view *view,
                     Meadow__Request__KindCase kind) {
    client_send(client, kind,
                MESSAGE(GameRef, game_ref, .room = wire_text(view->room),
                        .game_id = wire_text(view->mirror.game_id),
                        .ply = mirror_ply(&view->mirror)));
}
