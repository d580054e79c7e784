#include "client.h"
#include "losses.h"

#include <string.h>
#include <strings.h>

enum meadow_status meadow_client_status(const meadow_client *client) {
    return client->status;
}

const char *meadow_client_name(const meadow_client *client) {
    return client->identity.name;
}

const char *meadow_client_server(const meadow_client *client) {
    return client->identity.server ? client->identity.server : "";
}

const char *meadow_client_server_fingerprint(const meadow_client *client) {
    return client->identity.server_key;
}

const char *client_invite_address(const meadow_client *client) {
    return client->advertise ? client->advertise : meadow_client_server(client);
}

bool meadow_client_invites_are_local(const meadow_client *client) {
    struct host_port address;
    return address_parse(client_invite_address(client), &address, NULL) &&
           address_is_loopback(&address);
}

const char *meadow_client_ssh(const meadow_client *client) {
    return client->ssh;
}

bool meadow_client_has_web_play(const meadow_client *client) {
    return client->has_web_play;
}

size_t meadow_client_unanswered_count(const meadow_client *client) {
    return client->request_count;
}

meadow_room *client_find_room(const meadow_client *client, const char *name) {
    meadow_room *room = client->rooms;
    while (room && strcasecmp(room->name, name) != 0) room = room->next;
    return room;
}

meadow_room *client_shown_room(const meadow_client *client, const char *name) {
    meadow_room *room = client_find_room(client, name);
    return room && room->shown ? room : NULL;
}

meadow_room *client_enter_room(meadow_client *client, const char *name) {
    meadow_room **slot = &client->rooms;
    size_t count = 0;
    for (; *slot; slot = &(*slot)->next, count++)
        if (strcasecmp((*slot)->name, name) == 0) return *slot;
    return count < MAX_ROOMS ? (*slot = lib_room_new(name)) : NULL;
}

void client_exit_room(meadow_client *client, meadow_room *room) {
    meadow_room **slot = &client->rooms;
    while (*slot != room) slot = &(*slot)->next;
    *slot = room->next;
    losses_remember(room, &client->identity);
    if (client->changed == room) client->changed = NULL;
    lib_room_free(client->departed);
    client->departed = room;
}

size_t meadow_client_room_count(const meadow_client *client) {
    size_t count = 0;
    for (const meadow_room *room = client->rooms; room; room = room->next) count += room->shown;
    return count;
}

const meadow_room *meadow_client_room_at(const meadow_client *client, size_t index) {
    for (const meadow_room *room = client->rooms; room; room = room->next)
        if (room->shown && index-- == 0) return room;
    return NULL;
}

const meadow_room *meadow_client_room(const meadow_client *client, const char *name) {
    return client_shown_room(client, name);
}

static char *name_at(const struct buffer *names, size_t index) {
    if (index >= names->size / TEXT_NAME_SIZE) return NULL;
    return (char *)names->data + index * TEXT_NAME_SIZE;
}

static char *find_name(const struct buffer *names, const char *name) {
    char *entry;
    for (size_t i = 0; (entry = name_at(names, i)); i++)
        if (strcasecmp(entry, name) == 0) break;
    return entry;
}

const char *meadow_client_blocked_at(const meadow_client *client, size_t index) {
    return name_at(&client->blocked, index);
}

bool meadow_mute(meadow_client *client, const char *name, bool muted) {
    struct buffer *names = &client->muted;
    size_t length = strlen(name);
    if (text_check_name(name, length)) return false;
    char *entry = find_name(names, name);
    if (entry && !muted) {
        names->size -= TEXT_NAME_SIZE;
        memmove(entry, names->data + names->size, TEXT_NAME_SIZE);
    } else if (!entry && muted) {
        if (names->size / TEXT_NAME_SIZE >= MAX_MUTED) return false;
        memcpy(buffer_extend(names, TEXT_NAME_SIZE), name, length + 1);
    }
    return true;
}

bool client_ignores(const meadow_client *client, const char *name) {
    return find_name(&client->blocked, name) || find_name(&client->muted, name);
}
