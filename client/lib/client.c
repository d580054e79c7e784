#include "client.h"

#include "support.h"

#include <errno.h>
#include <poll.h>
#include <sodium.h>
#include <stdlib.h>

static void dial(meadow_client *client) {
    connection_dial(&client->connection, client->identity.server, &client->route,
                    &client->identity.keypair);
}

meadow_client *meadow_open(const meadow_config *config) {
    static const meadow_config defaults;
    if (!config) config = &defaults;
    meadow_client *client = allocate(sizeof *client);
    client->connection.fd = -1;
    client->reconnects = !config->flags[MEADOW_FLAG_NO_RECONNECT];
    lib_set_text(&client->route.source, config->settings[MEADOW_SETTING_SOURCE]);
    lib_set_text(&client->route.header, config->settings[MEADOW_SETTING_PROXY_HEADER]);
    char error[MEADOW_ERROR_SIZE] = "libsodium cannot start";
    const char *code =
        sodium_init() < 0 ? "unreachable" : identity_load(&client->identity, config, error);
    if (code)
        client_stop(client, code, error);
    else
        dial(client);
    return client;
}

void meadow_close(meadow_client *client) {
    if (!client) return;
    connection_hang_up(&client->connection);
    while (client->requests) queue_drop(client, client->requests);
    while (client->rooms) client_exit_room(client, client->rooms);
    while (client->followed) tournaments_forget(client, client->followed);
    lib_room_free(client->departed);
    identity_free(&client->identity);
    buffer_free(&client->blocked);
    buffer_free(&client->muted);
    arena_free(&client->arena);
    free(client->advertise);
    free(client->web_url);
    free(client->ssh);
    free(client->route.source);
    free(client->route.header);
    free(client->stop_code);
    free(client->stop_text);
    free(client);
}

void meadow_reconnect(meadow_client *client) {
    if (client->status == MEADOW_STATUS_ONLINE) connection_abandon(&client->connection);
    if (client->status == MEADOW_STATUS_RECONNECTING) client->redial_ms = 0;
}

int meadow_fd(const meadow_client *client) {
    return client->connection.fd;
}

short meadow_poll_events(const meadow_client *client) {
    return connection_poll_events(&client->connection);
}

uint32_t meadow_fd_serial(const meadow_client *client) {
    return client->connection.serial;
}

int meadow_timeout_ms(const meadow_client *client) {
    if (client->status == MEADOW_STATUS_STOPPED) return client->stop_told ? -1 : 0;
    if (client->envelope || client->changed || (client->requests && client->requests->code))
        return 0;
    int64_t deadline_ms = client->connection.stage == CONNECTION_DOWN
                              ? client->redial_ms
                              : connection_deadline_ms(&client->connection);
    if (client->repair_ms && client->repair_ms < deadline_ms) deadline_ms = client->repair_ms;
    int64_t left_ms = deadline_ms - lib_now_ms();
    return left_ms > 0 ? (int)left_ms : 0;
}

void meadow_process(meadow_client *client) {
    if (client->status == MEADOW_STATUS_STOPPED) return;
    if (client->connection.stage != CONNECTION_DOWN)
        connection_process(&client->connection);
    else if (lib_now_ms() >= client->redial_ms)
        dial(client);
}

static bool report_loss(meadow_client *client) {
    char text[MEADOW_ERROR_SIZE];
    bool first = client->status == MEADOW_STATUS_CONNECTING;
    lib_fail(text, first ? "cannot reach the server at %s: %s" : "lost the connection to %s: %s",
             client->identity.server, connection_failure(&client->connection));
    return client_lose_connection(client, first ? "unreachable" : "disconnected", text);
}

static bool report_garble(meadow_client *client) {
    char text[MEADOW_ERROR_SIZE];
    lib_fail(text,
             client->connection.stage == CONNECTION_OPEN
                 ? "a message from %s was damaged on the way"
                 : "what answers at %s is not a Meadow server",
             client->identity.server);
    return client_lose_connection(client, "bad_server", text);
}

/* No key vouches for a refusal, so it is shown, but cannot stop a client from reconnecting. */
static bool report_refusal(meadow_client *client, struct bytes frame) {
    const Meadow__Goodbye *goodbye =
        arena_decode(&client->arena, &meadow__goodbye__descriptor, frame.data, frame.size);
    if (!goodbye || !goodbye->reason) return report_garble(client);
    char text[MEADOW_ERROR_SIZE];
    lib_fail(text, "%s refused the connection (%.40s): %s", client->identity.server,
             goodbye->reason->code, goodbye->reason->message);
    client_lose_connection(client, "refused", text);
    if (client->status == MEADOW_STATUS_STOPPED || client->refusal_told) return false;
    client->refusal_told = true;
    client->event.type = MEADOW_EVENT_NOTICE;
    return true;
}

static bool check_server_key(meadow_client *client, const uint8_t key[NOISE_KEY_BYTES]) {
    char error[MEADOW_ERROR_SIZE];
    const char *code = identity_trust(&client->identity, key, error);
    if (code)
        client_stop(client, code, error);
    else if (connection_trust(&client->connection))
        queue_send_hello(client);
    else
        return report_garble(client);
    return false;
}

static bool take_news(meadow_client *client, enum connection_news news, struct bytes frame) {
    switch (news) {
    case CONNECTION_SERVER_KEY:
        return check_server_key(client, frame.data);
    case CONNECTION_MESSAGE:
        arena_reset(&client->arena);
        client->events_taken = 0;
        client->envelope =
            arena_decode(&client->arena, &meadow__envelope__descriptor, frame.data, frame.size);
        return !client->envelope && report_garble(client);
    case CONNECTION_REFUSAL:
        return report_refusal(client, frame);
    case CONNECTION_LOST:
        return report_loss(client);
    default:
        return report_garble(client);
    }
}

static bool tell_stop(meadow_client *client) {
    if (client->stop_told) return false;
    client->stop_told = true;
    client->event = (meadow_event){
        .type = MEADOW_EVENT_STOPPED, .code = client->stop_code, .text = client->stop_text};
    return true;
}

static bool find_event(meadow_client *client) {
    for (;;) {
        if (events_follow_up(client) || replies_answer_refused(client)) return true;
        if (client->status == MEADOW_STATUS_STOPPED) return tell_stop(client);
        if (client->envelope && client->events_taken < client->envelope->n_events) {
            if (events_translate(client, client->envelope->events[client->events_taken++]))
                return true;
            continue;
        }
        client->envelope = NULL;
        struct bytes frame = {0};
        enum connection_news news = connection_next(&client->connection, &frame);
        if (news == CONNECTION_NOTHING) break;
        if (take_news(client, news, frame)) return true;
    }
    queue_send(client);
    return replies_answer_refused(client);
}

const meadow_event *meadow_next(meadow_client *client) {
    lib_room_free(client->departed);
    client->departed = NULL;
    if (find_event(client)) return &client->event;
    arena_free(&client->arena); /* An idle client holds no buffer. */
    return NULL;
}

const meadow_event *meadow_wait(meadow_client *client, int timeout_ms) {
    int64_t end_ms = timeout_ms < 0 ? INT64_MAX : lib_now_ms() + timeout_ms;
    for (bool expired = false;; expired = lib_now_ms() >= end_ms) {
        const meadow_event *event = meadow_next(client);
        if (event || expired || client->stop_told) return event;
        int64_t wait_ms = meadow_timeout_ms(client), left_ms = end_ms - lib_now_ms();
        if (left_ms < wait_ms) wait_ms = left_ms > 0 ? left_ms : 0;
        struct pollfd polled = {.fd = meadow_fd(client), .events = meadow_poll_events(client)};
        if (poll(&polled, 1, (int)wait_ms) < 0 && errno == EINTR) return NULL;
        meadow_process(client);
    }
}
