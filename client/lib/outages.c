#include "client.h"

#include "support.h"

#include <sodium.h>

enum { FIRST_BACKOFF_MS = 100, MAX_BACKOFF_MS = 2000 };

static void drop_connection(meadow_client *client) {
    connection_hang_up(&client->connection);
    queue_connection_lost(client);
    client->envelope = NULL;
    client->newly_followed = NULL;
}

void client_stop(meadow_client *client, const char *code, const char *text) {
    lib_set_text(&client->stop_code, code);
    lib_set_text(&client->stop_text, text);
    drop_connection(client);
    client->status = MEADOW_STATUS_STOPPED;
    client->changed = NULL;
}

/* Jitter spreads out the clients of a server that has just restarted. */
static uint32_t backoff_ms(uint32_t failures) {
    uint32_t limit_ms = FIRST_BACKOFF_MS;
    while (failures-- > 0 && limit_ms < MAX_BACKOFF_MS) limit_ms *= 2;
    if (limit_ms > MAX_BACKOFF_MS) limit_ms = MAX_BACKOFF_MS;
    return limit_ms / 2 + randombytes_uniform(limit_ms / 2 + 1);
}

bool client_lose_connection(meadow_client *client, const char *code, const char *text) {
    if (client->status == MEADOW_STATUS_CONNECTING || !client->reconnects) {
        client_stop(client, code, text);
        return false;
    }
    bool was_online = client->status == MEADOW_STATUS_ONLINE;
    drop_connection(client);
    client->status = MEADOW_STATUS_RECONNECTING;
    client->redial_ms = lib_now_ms() + backoff_ms(client->failures++);
    client->event = (meadow_event){
        .type = MEADOW_EVENT_DISCONNECTED, .code = code, .text = arena_text(&client->arena, text)};
    return was_online;
}
