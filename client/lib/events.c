#include "losses.h"
#include "mirror_message.h"
#include "support.h"
#include "telling.h"

#include <string.h>

bool events_follow_up(meadow_client *client) {
    const Meadow__Tournament *tournament = client->newly_followed;
    client->newly_followed = NULL;
    if (tournament) return tell_tournament(client, tournament);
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
    return tell_event(client, (meadow_event){.type = MEADOW_EVENT_NOTICE,
                                             .code = "out_of_step",
                                             .text = explain(client, room, error.message),
                                             .room = room});
}

static bool take_chat(meadow_client *client, const Meadow__Chat *chat) {
    const meadow_room *room = client_shown_room(client, chat->room);
    if (!room || client_ignores(client, chat->from)) return false;
    return tell_event(client, (meadow_event){.type = MEADOW_EVENT_CHAT,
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
    meadow_room *room = client_shown_room(client, audience->room);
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
        return replies_take(client, event->reply);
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
        return tell_event(client, (meadow_event){.type = MEADOW_EVENT_CHALLENGE,
                                                 .from = event->challenge->from,
                                                 .data = &event->challenge->base});
    case MEADOW__EVENT__KIND_WITHDRAWN:
        return tell_event(client, (meadow_event){.type = MEADOW_EVENT_WITHDRAWN,
                                                 .from = event->withdrawn->from,
                                                 .data = &event->withdrawn->base});
    case MEADOW__EVENT__KIND_TOURNAMENT:
        return tell_tournament(client, event->tournament);
    case MEADOW__EVENT__KIND_TURN_ELSEWHERE:
        return tell_event(client, (meadow_event){.type = MEADOW_EVENT_TURN_ELSEWHERE,
                                                 .data = &event->turn_elsewhere->base});
    case MEADOW__EVENT__KIND_NOTICE:
        return tell_event(client, (meadow_event){.type = MEADOW_EVENT_NOTICE,
                                                 .code = event->notice->code,
                                                 .text = event->notice->message});
    case MEADOW__EVENT__KIND_GOODBYE:
        return take_goodbye(client, event->goodbye);
    default:
        return false;
    }
}
