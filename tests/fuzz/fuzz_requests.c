/* Sequences of requests into the core, under all the simulator's invariants. The input is read as a
 * Script from script.proto, so loosely that any bytes are one. */
#include "fuzz.h"
#include "simulation.h"

enum field { FIELD_SETTLE, FIELD_REQUEST, FIELD_CLIENT, FIELD_WANDER, FIELD_COUNT };
enum { STEPS_PER_WANDER = 40 };

static void fill_in(ProtobufCMessage *message, const char *name, const char *text) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    if (!field) return;
    ProtobufCBinaryData *value = (void *)((char *)message + field->offset);
    if (value->len == 1 && value->data[0] == '@') *value = wire_text(text);
}

/* Ids and secrets cannot be guessed, so "@" stands for those of the room last entered. */
static void send_request(struct client *client, struct bytes bytes) {
    struct arena arena = {0};
    Meadow__Request *request =
        arena_decode(&arena, &meadow__request__descriptor, bytes.data, bytes.size);
    if (request && request->kind_case && client->entered) {
        ProtobufCMessage *body = &request->hello->base;
        fill_in(body, "room", client->entered->room);
        fill_in(body, "game_id", client->entered->mirror.game_id);
        fill_in(body, "secret", client->entered->secret);
        bytes = arena_encode(&arena, &request->base);
    }
    client_send_bytes(client, bytes);
    arena_free(&arena);
}

/* The ledger tells people apart by the name that they were welcomed under, so a client who has yet
 * to be welcomed waits for each answer. */
static void act(struct simulation *sim, struct client *client, struct bytes request) {
    if (!client->session) client_connect(client);
    if (!client->greeted) {
        client->deaf = false;
        simulation_settle(sim);
    }
    if (!client->session) return;
    send_request(client, request);
    while (client_deliver(client)) simulation_check(sim, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct simulation sim;
    struct feats feats = {0};
    simulation_open(&sim, 2, &feats);
    struct client *client = sim.rig.clients[0];
    for (size_t at = 0; at + 2 <= size;) {
        enum field field = (data[at] >> 3) % FIELD_COUNT;
        size_t value = data[at + 1];
        at += 2;
        if (field == FIELD_SETTLE) simulation_settle(&sim);
        if (field == FIELD_CLIENT) client = sim.rig.clients[value % sim.rig.client_count];
        if (field == FIELD_WANDER) {
            sim.chance = value;
            for (int step = 0; step < STEPS_PER_WANDER; step++) simulation_step(&sim);
        }
        if (field != FIELD_REQUEST) continue;
        if (value > size - at) value = size - at;
        act(&sim, client, (struct bytes){(uint8_t *)data + at, value});
        at += value;
    }
    simulation_close(&sim);
    return 0;
}
