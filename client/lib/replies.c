#include "losses.h"
#include "mirror_message.h"
#include "support.h"
#include "telling.h"

#include <string.h>

enum { REPAIR_PAUSE_MS = 250 };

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
    return tell_event(client, (meadow_event){.type = MEADOW_EVENT_CONNECTED});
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
               tell_tournament(client, reply->tournament);
    }
    if (reply->error->temporary) {
        client->repair_ms = lib_now_ms() + REPAIR_PAUSE_MS;
        return false;
    }
    tell_event(client, (meadow_event){.type = MEADOW_EVENT_TOURNAMENT,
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
    meadow_room *room = client_shown_room(client, request->room);
    if (code && !temporary && !request->code && was_already_done(request, room, code))
        code = text = NULL;
    tell_event(client, (meadow_event){.type = MEADOW_EVENT_REPLY,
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

bool replies_answer_refused(meadow_client *client) {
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

bool replies_take(meadow_client *client, const Meadow__Reply *reply) {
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
        client->event.room = client_shown_room(client, reply->entered->room);
    if (reply->kind_case == MEADOW__REPLY__KIND_BLOCKED)
        take_blocked(client, reply->blocked->names, reply->blocked->n_names);
    return true;
}
