/* Sequences of requests into the core, under all the simulator's invariants. The input is read as a
 * Scenario from script.proto, so loosely that any bytes are one. */
#include "fuzz.h"
#include "scratch.h"
#include "simulation.h"

enum field {
    FIELD_REQUEST = 1,
    FIELD_CLIENT,
    FIELD_WANDER,
    FIELD_SETTLE,
    FIELD_RECIPE,
    FIELD_OPERATOR,
    FIELD_FINISH,
    FIELD_COUNT
};

/* Long runs are the simulator's job. Here they would only slow the search. */
enum { MAX_ACTIONS = 48, MAX_WANDERS = 2, STEPS_PER_WANDER = 40 };

static uint8_t next_byte(struct bytes *input) {
    if (!input->size) return 0;
    input->size--;
    return *input->data++;
}

static struct bytes next_bytes(struct bytes *input, size_t size) {
    struct bytes taken = {input->data, size < input->size ? size : input->size};
    *input = (struct bytes){input->data + taken.size, input->size - taken.size};
    return taken;
}

/* Few changes to an encoded request leave it well formed, so a recipe makes one that is: each byte
 * chooses the value of the next field. */
static void *cook(const ProtobufCMessageDescriptor *type, struct bytes *recipe,
                  struct arena *arena) {
    static const char *const words[] = {"",     "@",      "graze", "sboard",  "garden", "lawn",
                                        "easy", "north",  "south", "east",    "1b",     "2c",
                                        "rose", "target", "1",     "garden-1"};
    char *message = arena_message(arena, type);
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        uint8_t choice = next_byte(recipe);
        const char *word = words[choice % COUNT_OF(words)];
        void *value = message + field->offset;
        if (field->label == PROTOBUF_C_LABEL_REPEATED || !choice) continue;
        if (field->type == PROTOBUF_C_TYPE_BYTES) *(ProtobufCBinaryData *)value = wire_text(word);
        if (field->type == PROTOBUF_C_TYPE_BOOL) *(protobuf_c_boolean *)value = choice & 1;
        if (field->type == PROTOBUF_C_TYPE_UINT32) *(uint32_t *)value = choice;
        if (field->type == PROTOBUF_C_TYPE_FIXED64) *(uint64_t *)value = choice;
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            *(void **)value = cook(field->descriptor, recipe, arena);
    }
    return message;
}

static Meadow__Request *cook_request(struct bytes recipe, struct arena *arena) {
    const ProtobufCMessageDescriptor *type = &meadow__request__descriptor;
    const ProtobufCFieldDescriptor *kind = &type->fields[next_byte(&recipe) % type->n_fields];
    Meadow__Request *request = arena_message(arena, type);
    request->id = 1;
    if (kind->type != PROTOBUF_C_TYPE_MESSAGE) return request;
    request->kind_case = kind->id;
    request->hello = cook(kind->descriptor, &recipe, arena);
    return request;
}

static void fill_in(ProtobufCMessage *message, const char *name, const char *text) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    if (!field) return;
    ProtobufCBinaryData *value = (void *)((char *)message + field->offset);
    if (value->len == 1 && value->data[0] == '@') *value = wire_text(text);
}

/* Ids and secrets cannot be guessed, so "@" stands for those of the room last entered. */
static void send_request(struct client *client, enum field field, struct bytes bytes) {
    struct arena arena = scratch_borrow();
    Meadow__Request *request =
        field == FIELD_RECIPE
            ? cook_request(bytes, &arena)
            : arena_decode(&arena, &meadow__request__descriptor, bytes.data, bytes.size);
    bool in_room = request && request->kind_case && client->entered;
    if (in_room) {
        ProtobufCMessage *body = &request->hello->base;
        fill_in(body, "room", client->entered->room);
        fill_in(body, "game_id", client->entered->mirror.game_id);
        fill_in(body, "secret", client->entered->secret);
    }
    if (in_room || field == FIELD_RECIPE) bytes = arena_encode(&arena, &request->base);
    client_send_bytes(client, bytes);
    scratch_return(&arena);
}

/* The ledger tells people apart by the name that they were welcomed under, so a client who has yet
 * to be welcomed waits for each answer. A recipe is for one who has signed in. */
static void act(struct simulation *sim, struct client *client, enum field field,
                struct bytes request) {
    if (!client->session) client_connect(client);
    if (!client->greeted) {
        client->deaf = false;
        if (field == FIELD_RECIPE && !client->unanswered.size) send_hello(client, "");
        simulation_settle(sim);
    }
    if (!client->session) return;
    send_request(client, field, request);
    while (client_deliver(client)) simulation_check(sim, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct simulation sim;
    struct feats feats = {0};
    struct bytes input = {(uint8_t *)data, size};
    simulation_open(&sim, 2, &feats);
    sim.tracing = getenv("MEADOW_FUZZ_TRACE") != NULL;
    struct client *client = sim.rig.clients[0];
    enum field field = 0;
    for (int actions = 0, wanders = 0; input.size && actions < MAX_ACTIONS && field != FIELD_FINISH;
         actions++) {
        field = (next_byte(&input) >> 3) % FIELD_COUNT;
        uint8_t value = next_byte(&input);
        if (field == FIELD_REQUEST || field == FIELD_RECIPE)
            act(&sim, client, field, next_bytes(&input, value));
        if (field == FIELD_CLIENT) client = sim.rig.clients[value % sim.rig.client_count];
        if (field == FIELD_SETTLE) simulation_settle(&sim);
        if (field == FIELD_OPERATOR || field == FIELD_WANDER) sim.chance = value;
        if (field == FIELD_OPERATOR) operator_act(&sim);
        if (field == FIELD_WANDER && wanders++ < MAX_WANDERS)
            for (int step = 0; step < STEPS_PER_WANDER; step++) simulation_step(&sim);
    }
    (field == FIELD_FINISH ? simulation_finish : simulation_settle)(&sim);
    simulation_close(&sim);
    return 0;
}
