#include "client.h"
#include "losses.h"
#include "mirror_message.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { REPAIR_PAUSE_MS = 250 };

static bool tell(meadow_client *client, meadow_event event) {
    client->event = event;
    return true;
}

static bool tell_room(meadow_client *client, enum meadow_event_type type, meadow_room *room) {
    client->changed = room;
    return tell(client, (meadow_event){.type = type, .room = room});
}

static meadow_room *shown_room(const meadow_client *client, const char *name) {
    meadow_room *room = client_find_room(client, name);
    return room && room->shown ? room : NULL;
}

static bool tell_loss(meadow_client *client, meadow_room *room) {
    tell_room(client, MEADOW_EVENT_NOTICE, room);
    client->event.code = "moves_lost";
    client->event.text = arena_text(&client->arena, room->loss);
    lib_set_text(&room->loss, NULL);
    return true;
}

static bool take_tournament(meadow_client *client, const Meadow__Tournament *tournament) {
    return tournaments_take_news(client, tournament) &&
           tell(client, (meadow_event){.type = MEADOW_EVENT_TOURNAMENT, .data = &tournament->base});
}

bool events_follow_up(meadow_client *client) {
    const Meadow__Tournament *tournament = client->newly_followed;
    client->newly_followed = NULL;
    if (tournament) return take_tournament(client, tournament);
    meadow_room *room = client->changed;
    client->changed = NULL;
    if (!room) return false;
    if (room->loss) return tell_loss(client, room);
    if (room->mirror.reason[0] && !room->result_told) {
        room->result_told = true;
        return tell_room(client, MEADOW_EVENT_RESULT, room);
    }
    /* A move still under way may be this turn's. Its reply brings us back here. */
    if (room->turn_told || !meadow_room_is_my_turn(room) ||
        queue_holds(client, MEADOW__REQUEST__KIND_MOVE, room->name))
        return false;
    room->turn_told = true;
    return tell_room(client, MEADOW_EVENT_YOUR_TURN, room);
}

static bool tell_left(meadow_client *client, meadow_room *room, const char *code,
                      const char *text) {
    client_exit_room(client, room);
    return tell(client, (meadow_event){
                            .type = MEADOW_EVENT_LEFT, .room = room, .code = code, .text = text});
}

static void take_blocked(meadow_client *client, char *const *names, size_t count) {
    buffer_free(&client->blocked);
    for (size_t i = 0; i < count; i++)
        text_clean(buffer_extend(&client->blocked, TEXT_NAME_SIZE), TEXT_NAME_SIZE, names[i],
                   strlen(names[i]));
}

static bool has_feature(const Meadow__Welcome *welcome, const char *feature) {
    for (size_t i = 0; i < welcome->n_features; i++)
        if (strcmp(welcome->features[i], feature) == 0) return true;
    return false;
}

static bool take_welcome(meadow_client *client, const Meadow__Reply *reply) {
    client->hello_id = 0;
    if (reply->kind_case == MEADOW__REPLY__KIND_ERROR) {
        const Meadow__Error *error = reply->error;
        if (error->temporary) return client_lose_connection(client, error->code, error->message);
        client_stop(client, error->code, error->message);
        return false;
    }
    if (reply->kind_case != MEADOW__REPLY__KIND_WELCOME)
        return client_lose_connection(client, "bad_server",
                                      "the server did not answer with a welcome");
    const Meadow__Welcome *welcome = reply->welcome;
    struct host_port address;
    char text[HOST_PORT_SIZE];
    bool advertised = address_parse(welcome->advertise, &address, NULL);
    lib_set_text(&client->advertise, advertised ? host_port_format(&address, text) : NULL);
    bool has_ssh = address_parse(welcome->ssh, &address, NULL) && address.host[0] != '-';
    lib_set_text(&client->ssh, has_ssh ? host_port_format(&address, text) : NULL);
    identity_welcomed(&client->identity, welcome->name);
    take_blocked(client, welcome->blocked, welcome->n_blocked);
    client->has_move_times = has_feature(welcome, "move_time");
    client->has_views = has_feature(welcome, "views");
    client->has_tournaments = has_feature(welcome, "tournaments");
    client->has_web_play = welcome->web_play;
    /* A link goes wherever an invite does, and pages on loopback would not open there. */
    bool has_pages =
        invite_is_web_address(welcome->web_url) &&
        (meadow_client_invites_are_local(client) || !link_is_loopback(welcome->web_url));
    lib_set_text(&client->web_url, has_pages ? welcome->web_url : NULL);
    client->status = MEADOW_STATUS_ONLINE;
    client->failures = 0;
    client->refusal_told = false;
    return tell(client, (meadow_event){.type = MEADOW_EVENT_CONNECTED});
}

static bool take_repair(meadow_client *client, meadow_room *room, const Meadow__Reply *reply) {
    room->repair_id = 0;
    if (reply->kind_case != MEADOW__REPLY__KIND_ERROR) {
        room->need = ROOM_NEEDS_NOTHING;
        return false;
    }
    if (reply->error->temporary) {
        client->repair_ms = lib_now_ms() + REPAIR_PAUSE_MS;
        return false;
    }
    /* The seat went with a request to leave whose answer was lost. Its repeat will end the room. */
    if (queue_holds(client, MEADOW__REQUEST__KIND_LEAVE, room->name)) {
        room->need = ROOM_NEEDS_NOTHING;
        room->seated = false;
        return false;
    }
    char *text = arena_take(&client->arena, MEADOW_ERROR_SIZE);
    if (!losses_explain_refusal(room, reply->error->code, text)) text = reply->error->message;
    room->seated = false;
    return tell_left(client, room, reply->error->code, text);
}

static bool take_following(meadow_client *client, struct followed *followed,
                           const Meadow__Reply *reply) {
    followed->repair_id = 0;
    if (reply->kind_case != MEADOW__REPLY__KIND_ERROR) {
        followed->lapsed = false;
        return reply->kind_case == MEADOW__REPLY__KIND_TOURNAMENT &&
               take_tournament(client, reply->tournament);
    }
    if (reply->error->temporary) {
        client->repair_ms = lib_now_ms() + REPAIR_PAUSE_MS;
        return false;
    }
    tell(client, (meadow_event){.type = MEADOW_EVENT_TOURNAMENT,
                                .code = reply->error->code,
                                .text = reply->error->message,
                                .from = arena_text(&client->arena, followed->name)});
    tournaments_forget(client, followed);
    return true;
}

static bool take_doubted_record(meadow_client *client, meadow_room *room,
                                const Meadow__Reply *reply) {
    const Meadow__Error *error =
        reply->kind_case == MEADOW__REPLY__KIND_ERROR ? reply->error : NULL;
    room->doubt_id = 0;
    if (error && error->temporary) {
        client->repair_ms = lib_now_ms() + REPAIR_PAUSE_MS;
        return false;
    }
    if (reply->kind_case == MEADOW__REPLY__KIND_GAME) losses_check_record(room, reply->game);
    if (error && strcmp(error->code, "no_such_record") == 0) losses_check_record(room, NULL);
    room->doubted = (struct seen_game){0};
    return room->loss && tell_loss(client, room);
}

static bool take_entry(meadow_client *client, const Meadow__Entered *entered) {
    meadow_room *room = client_enter_room(client, entered->room);
    if (!room) {
        queue_send_detach(client, entered->room);
        return false;
    }
    room->seated = entered->seated;
    invite_read_hex(entered->secret, room->secret);
    return true;
}

static bool seats_a_bot(const meadow_room *room) {
    for (int seat = 0; seat < meadow_room_seat_count(room); seat++)
        if (meadow_seat_is_bot(room, seat)) return true;
    return false;
}

static bool is_given_up(const char *reason) {
    return strcmp(reason, "resigned") == 0 || strcmp(reason, "illegal_move") == 0 ||
           strcmp(reason, "crashed") == 0;
}

static bool has_resigned(const meadow_room *room) {
    int me = meadow_seat_player(room, room->my_seat);
    return is_given_up(mirror_forfeit(&room->mirror, me)) ||
           (is_given_up(room->mirror.reason) && room->mirror.winner != me);
}

/* Whether a refusal only means that a first sending, whose answer was lost, did the job. */
static bool was_already_done(const struct request *request, const meadow_room *room,
                             const char *code) {
    if (request->kind == MEADOW__REQUEST__KIND_LEAVE) return room && !room->seated;
    if (!request->resent) return false;
    switch (request->kind) {
    case MEADOW__REQUEST__KIND_RESIGN:
        return room && has_resigned(room);
    case MEADOW__REQUEST__KIND_DRAW:
        return room && strcmp(room->mirror.reason, "agreed") == 0;
    case MEADOW__REQUEST__KIND_ABORT:
        return room && strcmp(room->mirror.reason, "aborted") == 0;
    case MEADOW__REQUEST__KIND_ADD_BOT:
        return room && seats_a_bot(room);
    case MEADOW__REQUEST__KIND_REMOVE:
        return strcmp(code, "no_such_player") == 0;
    case MEADOW__REQUEST__KIND_DECLINE:
        return strcmp(code, "no_such_room") == 0;
    default:
        return false;
    }
}

/* Consumes the request. `code` is NULL if it succeeded. */
static bool answer(meadow_client *client, struct request *request, const char *code,
                   const char *text, bool temporary) {
    meadow_room *room = shown_room(client, request->room);
    if (code && !temporary && !request->code && was_already_done(request, room, code))
        code = text = NULL;
    tell(client, (meadow_event){.type = MEADOW_EVENT_REPLY,
                                .request = request->id,
                                .temporary = temporary,
                                .code = code,
                                .text = text,
                                .room = room});
    if (room && request->kind == MEADOW__REQUEST__KIND_MOVE) {
        /* Where several act, a turn can pass and come back unseen, during an outage. */
        bool missed = code && strcmp(code, "stale") == 0 && meadow_room_script(room);
        if (missed || (code && !meadow_room_is_my_turn(room))) room->turn_told = false;
        client->changed = room;
    }
    if (room && !code && request->kind == MEADOW__REQUEST__KIND_LEAVE) room->seated = false;
    if (room && !code &&
        (request->kind == MEADOW__REQUEST__KIND_LEAVE ||
         request->kind == MEADOW__REQUEST__KIND_DETACH))
        client_exit_room(client, room);
    queue_drop(client, request);
    return true;
}

bool events_answer_refused(meadow_client *client) {
    struct request *oldest = client->requests;
    if (oldest && !oldest->code && client->status == MEADOW_STATUS_STOPPED)
        queue_refuse(oldest, client->stop_code, client->stop_text);
    if (!oldest || !oldest->code) return false;
    return answer(client, oldest, oldest->code, arena_text(&client->arena, oldest->text), false);
}

static const ProtobufCMessage *data_of(const Meadow__Reply *reply) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&meadow__reply__descriptor, reply->kind_case);
    return message_part(&reply->base, field, 0);
}

static bool take_error(meadow_client *client, struct request *request, const Meadow__Error *error) {
    char text[MEADOW_ERROR_SIZE];
    bool explained = strcmp(error->code, "no_such_room") == 0 &&
                     losses_explain_missing_room(request->joins, &client->identity, text);
    return answer(client, request, error->code,
                  explained ? arena_text(&client->arena, text) : error->message, error->temporary);
}

static bool take_reply(meadow_client *client, const Meadow__Reply *reply) {
    if (reply->id == 0 || client->in_flight == 0) return false;
    client->in_flight--;
    if (reply->id == client->hello_id) return take_welcome(client, reply);
    for (meadow_room *room = client->rooms; room; room = room->next) {
        if (reply->id == room->repair_id) return take_repair(client, room, reply);
        if (reply->id == room->doubt_id) return take_doubted_record(client, room, reply);
    }
    for (struct followed *followed = client->followed; followed; followed = followed->next)
        if (reply->id == followed->repair_id) return take_following(client, followed, reply);
    struct request *request = queue_find(client, reply->id);
    if (!request) return false;
    if (reply->kind_case == MEADOW__REPLY__KIND_ERROR)
        return take_error(client, request, reply->error);

    if (reply->kind_case == MEADOW__REPLY__KIND_GAME &&
        request->kind == MEADOW__REQUEST__KIND_GET_GAME) {
        enum record_progress progress =
            record_pages_add(&request->pages, reply->game, &client->arena);
        request->in_flight = false;
        if (progress == RECORD_HAS_MORE) return false;
        if (progress == RECORD_BROKEN)
            return answer(client, request, "bad_server", "the record's pages do not fit together",
                          false);
    }
    if (reply->kind_case == MEADOW__REPLY__KIND_ENTERED && !take_entry(client, reply->entered))
        return answer(client, request, "too_many_rooms", "a client can be in 1,024 rooms", false);
    if (reply->kind_case == MEADOW__REPLY__KIND_TOURNAMENT &&
        tournaments_take_reply(client, request->kind, reply->tournament))
        client->newly_followed = reply->tournament;
    answer(client, request, NULL, NULL, false);
    client->event.data = data_of(reply);
    if (reply->kind_case == MEADOW__REPLY__KIND_ENTERED)
        client->event.room = shown_room(client, reply->entered->room);
    if (reply->kind_case == MEADOW__REPLY__KIND_BLOCKED)
        take_blocked(client, reply->blocked->names, reply->blocked->n_names);
    return true;
}

static const char *explain(meadow_client *client, const meadow_room *room, const char *cause) {
    char *text = arena_take(&client->arena, MEADOW_ERROR_SIZE);
    lib_fail(text, "cannot follow the room %s: %s", room->name, cause);
    return text;
}

static bool take_state(meadow_client *client, const Meadow__State *state) {
    meadow_room *room = client_find_room(client, state->room);
    if (!room) return false;
    struct game_error error;
    struct seen_game seen = losses_recall(room, state, &client->identity);
    if (room_take_state(room, state, client->identity.name, &error) != MIRROR_APPLIED) {
        /* Another State would be no better. Any seat is kept for a client that can follow it. */
        queue_send_detach(client, room->name);
        return tell_left(client, room, "bad_room", explain(client, room, error.message));
    }
    losses_check_room(room, &seen);
    if (!room->invite)
        room->invite = invite_format(client_invite_address(client), room->name,
                                     client->identity.server_key, room->secret);
    if (!room->link && client->web_url)
        room->link = invite_format_link(client->web_url, client_invite_address(client), room->name,
                                        client->identity.server_key, room->secret);
    return tell_room(client, MEADOW_EVENT_STATE, room);
}

/* The last move of a hidden game is followed by a State that gives its secrets away. */
static bool ending_follows(const meadow_client *client, const Meadow__Moved *moved) {
    if (!moved->result || client->events_taken == client->envelope->n_events) return false;
    const Meadow__Event *next = client->envelope->events[client->events_taken];
    return next->kind_case == MEADOW__EVENT__KIND_STATE && next->state->script &&
           next->state->script->hidden && strcmp(next->state->room, moved->room) == 0;
}

static bool take_move(meadow_client *client, const Meadow__Moved *moved) {
    meadow_room *room = client_find_room(client, moved->room);
    if (!room || ending_follows(client, moved)) return false;
    struct game_error error;
    enum mirror_outcome outcome = room_take_move(room, moved, &error);
    if (outcome == MIRROR_APPLIED) return tell_room(client, MEADOW_EVENT_MOVED, room);
    if (room->need == ROOM_NEEDS_NOTHING) room->need = ROOM_NEEDS_STATE;
    if (outcome == MIRROR_GAP) return false;
    return tell(client, (meadow_event){.type = MEADOW_EVENT_NOTICE,
                                       .code = "out_of_step",
                                       .text = explain(client, room, error.message),
                                       .room = room});
}

static bool take_chat(meadow_client *client, const Meadow__Chat *chat) {
    const meadow_room *room = shown_room(client, chat->room);
    if (!room || client_ignores(client, chat->from)) return false;
    return tell(client, (meadow_event){.type = MEADOW_EVENT_CHAT,
                                       .room = room,
                                       .from = chat->from,
                                       .text = chat->text,
                                       .data = &chat->base});
}

static bool take_left(meadow_client *client, const Meadow__Left *left) {
    meadow_room *room = client_find_room(client, left->room);
    if (room) {
        tell_left(client, room, left->reason ? left->reason->code : "closed",
                  left->reason ? left->reason->message : "the room was closed");
        client->event.data = &left->base;
    }
    meadow_room *next = left->moved_to[0] ? client_enter_room(client, left->moved_to) : NULL;
    if (next) next->seated = true;
    return room != NULL;
}

static bool take_audience(meadow_client *client, const Meadow__Audience *audience) {
    meadow_room *room = shown_room(client, audience->room);
    if (!room) return false;
    room->mirror.spectators = audience->spectators;
    return tell_room(client, MEADOW_EVENT_AUDIENCE, room);
}

static bool take_goodbye(meadow_client *client, const Meadow__Goodbye *goodbye) {
    const char *code = goodbye->reason ? goodbye->reason->code : "disconnected";
    const char *text = goodbye->reason ? goodbye->reason->message : "the server said goodbye";
    if (goodbye->come_back) return client_lose_connection(client, code, text);
    client_stop(client, code, text);
    return false;
}

bool events_translate(meadow_client *client, Meadow__Event *event) {
    /* Moves are most of the traffic, and the mirror lets none of their text through unchecked. */
    if (event->kind_case != MEADOW__EVENT__KIND_MOVED) message_clean(&client->arena, &event->base);
    switch (event->kind_case) {
    case MEADOW__EVENT__KIND_REPLY:
        return take_reply(client, event->reply);
    case MEADOW__EVENT__KIND_MOVED:
        return take_move(client, event->moved);
    case MEADOW__EVENT__KIND_STATE:
        return take_state(client, event->state);
    case MEADOW__EVENT__KIND_CHAT:
        return take_chat(client, event->chat);
    case MEADOW__EVENT__KIND_LEFT:
        return take_left(client, event->left);
    case MEADOW__EVENT__KIND_AUDIENCE:
        return take_audience(client, event->audience);
    case MEADOW__EVENT__KIND_CHALLENGE:
        return tell(client, (meadow_event){.type = MEADOW_EVENT_CHALLENGE,
                                           .from = event->challenge->from,
                                           .data = &event->challenge->base});
    case MEADOW__EVENT__KIND_WITHDRAWN:
        return tell(client, (meadow_event){.type = MEADOW_EVENT_WITHDRAWN,
                                           .from = event->withdrawn->from,
                                           .data = &event->withdrawn->base});
    case MEADOW__EVENT__KIND_TOURNAMENT:
        return take_tournament(client, event->tournament);
    case MEADOW__EVENT__KIND_TURN_ELSEWHERE:
        return tell(client, (meadow_event){.type = MEADOW_EVENT_TURN_ELSEWHERE,
                                           .data = &event->turn_elsewhere->base});
    case MEADOW__EVENT__KIND_NOTICE:
        return tell(client, (meadow_event){.type = MEADOW_EVENT_NOTICE,
                                           .code = event->notice->code,
                                           .text = event->notice->message});
    case MEADOW__EVENT__KIND_GOODBYE:
        return take_goodbye(client, event->goodbye);
    default:
        return false;
    }
}

bool meadow_event_is_temporary(const meadow_event *event) {
    return event->temporary;
}

enum meadow_event_type meadow_event_type(const meadow_event *event) {
    return event->type;
}

uint32_t meadow_event_request(const meadow_event *event) {
    return event->request;
}

const char *meadow_event_code(const meadow_event *event) {
    return event->code;
}

const char *meadow_event_text(const meadow_event *event) {
    return event->text ? event->text : "";
}

const char *meadow_event_from(const meadow_event *event) {
    return event->from ? event->from : "";
}

const meadow_room *meadow_event_room(const meadow_event *event) {
    return event->room;
}

const meadow_data *meadow_event_data(const meadow_event *event) {
    return (const meadow_data *)event->data;
}
