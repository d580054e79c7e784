#include "telling.h"

#include "support.h"

bool tell_event(meadow_client *client, meadow_event event) {
    client->event = event;
    return true;
}

bool tell_room(meadow_client *client, enum meadow_event_type type, meadow_room *room) {
    client->changed = room;
    return tell_event(client, (meadow_event){.type = type, .room = room});
}

bool tell_loss(meadow_client *client, meadow_room *room) {
    tell_room(client, MEADOW_EVENT_NOTICE, room);
    client->event.code = "moves_lost";
    client->event.text = arena_text(&client->arena, room->loss);
    lib_set_text(&room->loss, NULL);
    return true;
}

bool tell_tournament(meadow_client *client, const Meadow__Tournament *tournament) {
    return tournaments_take_news(client, tournament) &&
           tell_event(client,
                      (meadow_event){.type = MEADOW_EVENT_TOURNAMENT, .data = &tournament->base});
}

bool tell_left(meadow_client *client, meadow_room *room, const char *code, const char *text) {
    client_exit_room(client, room);
    return tell_event(
        client,
        (meadow_event){.type = MEADOW_EVENT_LEFT, .room = room, .code = code, .text = text});
}
