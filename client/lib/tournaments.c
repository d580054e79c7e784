#include "tournaments.h"

#include "client.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_FOLLOWED = 64 }; /* More than a server allows. */

static struct followed *find(const meadow_client *client, const char *name) {
    struct followed *followed = client->followed;
    while (followed && strcasecmp(followed->name, name) != 0) followed = followed->next;
    return followed;
}

static struct followed *add(meadow_client *client, const Meadow__Tournament *tournament) {
    struct followed **slot = &client->followed;
    size_t count = 0;
    for (; *slot; slot = &(*slot)->next) count++;
    if (count == MAX_FOLLOWED) return NULL;
    struct followed *followed = *slot = allocate(sizeof *followed);
    text_clean(followed->name, sizeof followed->name, tournament->name, strlen(tournament->name));
    invite_read_hex(tournament->secret, followed->secret);
    return followed;
}

void tournaments_forget(meadow_client *client, struct followed *followed) {
    struct followed **slot = &client->followed;
    while (*slot != followed) slot = &(*slot)->next;
    *slot = followed->next;
    free(followed);
}

bool tournaments_take_reply(meadow_client *client, Meadow__Request__KindCase kind,
                            const Meadow__Tournament *tournament) {
    struct followed *followed = find(client, tournament->name);
    if (followed && kind == MEADOW__REQUEST__KIND_UNFOLLOW_TOURNAMENT)
        tournaments_forget(client, followed);
    bool enters = kind == MEADOW__REQUEST__KIND_ENTER_TOURNAMENT;
    if (!enters && kind != MEADOW__REQUEST__KIND_FOLLOW_TOURNAMENT &&
        kind != MEADOW__REQUEST__KIND_CREATE_TOURNAMENT)
        return false;
    if (!followed) followed = add(client, tournament);
    if (followed && enters) {
        followed->plays = true;
        followed->room[0] = '\0';
    }
    return followed;
}

/* As after an outage, the queue then asks for the seat. */
static void take_seat(meadow_client *client, struct followed *followed, const char *name) {
    text_clean(followed->room, sizeof followed->room, name, strlen(name));
    meadow_room *room = client_enter_room(client, followed->room);
    if (!room || room->seated) return;
    room->seated = true;
    room->need = ROOM_NEEDS_ENTRY;
    memcpy(room->secret, followed->secret, sizeof room->secret);
}

bool tournaments_take_news(meadow_client *client, const Meadow__Tournament *tournament) {
    struct followed *followed = find(client, tournament->name);
    if (followed && followed->plays && tournament->room[0] &&
        strcmp(tournament->room, followed->room) != 0)
        take_seat(client, followed, tournament->room);
    return followed;
}

char *meadow_tournament_invite(const meadow_client *client, const meadow_data *tournament) {
    return invite_format_tournament(
        client_invite_address(client), meadow_data_text(tournament, "name"),
        client->identity.server_key, meadow_data_text(tournament, "secret"));
}

char *meadow_tournament_link(const meadow_client *client, const meadow_data *tournament) {
    if (!client->web_url) return NULL;
    return invite_format_tournament_link(client->web_url, meadow_data_text(tournament, "name"),
                                         meadow_data_text(tournament, "secret"));
}
