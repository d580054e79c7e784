#include "call.h"

#include <stdarg.h>
#include <stdio.h>

/* What an Envelope needs around the body of a Reply. */
enum { REPLY_OVERHEAD_BYTES = 32 };

void call_run(struct call *call, struct bytes request, call_step *step) {
    struct core *core = call->core;
    arena_reset(&core->scratch);
    call->encoded = request;
    call->request =
        arena_decode(&core->scratch, &meadow__request__descriptor, request.data, request.size);
    if (call->request) {
        step(call);
        return;
    }
    count_refusal(core, "bad_request");
    session_dismiss(core, call->session, "bad_request", "That was not a Request message.", false);
}

static void reply(struct call *call, Meadow__Reply__KindCase kind, void *message) {
    Meadow__Reply reply = MEADOW__REPLY__INIT;
    reply.id = call->request->id;
    reply.kind_case = kind;
    reply.error = message; /* Every member of the union is a pointer to a message. */
    session_tell(call->core, call->session, call->room, MEADOW__EVENT__KIND_REPLY, &reply);
}

void call_answer(struct call *call, Meadow__Reply__KindCase kind, void *message) {
    if (protobuf_c_message_get_packed_size(message) + REPLY_OVERHEAD_BYTES >
        CORE_MAX_ENVELOPE_BYTES)
        call_refuse(call, "too_large", "The answer does not fit a frame. Ask for a smaller page.");
    else
        reply(call, kind, message);
}

void call_acknowledge(struct call *call) {
    reply(call, MEADOW__REPLY__KIND__NOT_SET, NULL);
}

bool call_refuse(struct call *call, const char *code, const char *format, ...) {
    char message[2 * GAME_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Meadow__Error error = MEADOW__ERROR__INIT;
    error.code = (char *)code;
    error.message = message;
    error.temporary = strcmp(code, "rate_limited") == 0 || strcmp(code, "server_full") == 0 ||
                      strcmp(code, "server_busy") == 0 || strcmp(code, "upgrading") == 0;
    count_refusal(call->core, code);
    reply(call, MEADOW__REPLY__KIND_ERROR, &error);
    return false;
}

bool call_fail(struct call *call, const struct game_error *error) {
    return call_refuse(call, error->code, "%s", error->message);
}

void call_wait(struct call *call, call_step *resume) {
    call->session->waiting = true;
    call->session->resume = resume;
}

struct follow_up *call_store(struct call *call, enum op_kind kind, call_step *resume) {
    struct follow_up *follow_up = commit_ask(call->core, kind, NULL, NULL);
    follow_up->waiter = call->session;
    call_wait(call, resume);
    return follow_up;
}

bool call_forward(struct call *call, uint32_t node) {
    if (!node) return false;
    call->session->waiting = true;
    call->session->forward_to = node;
    memcpy(outbox_add(call->core, OUTBOX_FORWARD, NULL, call->session, call->encoded.size)->bytes,
           call->encoded.data, call->encoded.size);
    return true;
}

bool call_forward_to_lobby(struct call *call) {
    const struct neighbours *neighbours = call->core->neighbours;
    uint32_t lobby = neighbours ? neighbours->lobby(neighbours->context) : 0;
    if (lobby != LOBBY_OUT_OF_REACH) return call_forward(call, lobby);
    call_refuse(call, "server_busy", "The server's machines cannot reach each other. Try later.");
    return true;
}

bool call_may_use_new_feature(struct call *call, const char *feature) {
    return !call->core->beside_first_release ||
           call_refuse(call, "upgrading",
                       "%s must wait until the cluster's last 0.1.0 node is upgraded. Try later.",
                       feature);
}

static bool read_text(struct call *call, ProtobufCBinaryData text, char *out, const char *problem) {
    if (problem) return call_refuse(call, "bad_name", "%s", problem);
    memcpy(out, text.data, text.len);
    out[text.len] = '\0';
    return true;
}

bool call_read_name(struct call *call, ProtobufCBinaryData text, char name[TEXT_NAME_SIZE]) {
    return read_text(call, text, name, text_check_name((char *)text.data, text.len));
}

bool call_read_room(struct call *call, ProtobufCBinaryData text, char name[TEXT_ROOM_SIZE]) {
    return read_text(call, text, name, text_check_room((char *)text.data, text.len));
}

const char *call_read_skeleton(struct call *call, ProtobufCBinaryData text, struct batch *batch) {
    char name[TEXT_NAME_SIZE], skeleton[TEXT_NAME_SIZE];
    if (!call_read_name(call, text, name)) return NULL;
    text_name_skeleton(name, skeleton);
    return arena_text(&batch->arena, skeleton);
}
