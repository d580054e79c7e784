#include "outbox.h"
#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <utlist.h>

/* What an Envelope needs around the body of a Reply. */
enum { REPLY_OVERHEAD_BYTES = 32 };

static void reply(struct call *call, Meadow__Reply__KindCase kind, void *message) {
    Meadow__Reply reply = MEADOW__REPLY__INIT;
    reply.id = call->request->id;
    reply.kind_case = kind;
    reply.error = message; /* Every member of the union is a pointer to a message. */
    outbox_tell(call->core, call->session, call->room, MEADOW__EVENT__KIND_REPLY, &reply);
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
    error.temporary = strcmp(code, "rate_limited") == 0 || strcmp(code, "server_full") == 0;
    core_count_refusal(call->core, code);
    reply(call, MEADOW__REPLY__KIND_ERROR, &error);
    return false;
}

struct op *call_store(struct call *call, enum op_kind kind, void (*resume)(struct call *call)) {
    struct op *op = batch_add(&call->core->gathering->batch, kind);
    op->session = call->session;
    op->resume = resume;
    call->session->waiting = true;
    return op;
}

const char *call_keep(struct call *call, const char *text) {
    return arena_text(&call->core->gathering->batch.arena, text);
}

void call_await(struct call *call, struct room *room) {
    struct session *session = call->session;
    session->waiting = true;
    session->awaited = room;
    DL_APPEND2(room->waiters, session, prev_waiter, next_waiter);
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

bool call_may_add_room(struct call *call) {
    return call->core->stats.rooms < call->core->settings->rooms_in_memory ||
           call_refuse(call, "server_full", "The server has all the rooms it can hold. Try later.");
}

bool call_refuse_damaged(struct call *call) {
    if (call->arrival != ARRIVAL_DAMAGED) return false;
    call_refuse(call, "damaged",
                "Room %s is damaged, or is for a game that this server lacks. Tell its operator.",
                call->arrived->name);
    return true;
}

bool call_refuse_no_room(struct call *call, const char *name) {
    call->room = NULL;
    return call_refuse(
        call, "no_such_room",
        "There is no room called %s. Check the name; a private room needs its invite.", name);
}

bool call_find_room(struct call *call, const char *name) {
    struct room *room = rooms_find(call->core, name);
    if (room && room->status == ROOM_READY) {
        call->room = room;
        return true;
    }
    if (call_refuse_damaged(call)) return false;
    if (call->arrival == ARRIVAL_ELSEWHERE) return !call_forward(call, call->arrived->owner);
    if (call->arrival == ARRIVAL_MISSING) return call_refuse_no_room(call, name);
    if (room || call_may_add_room(call)) call_await(call, rooms_fetch(call->core, name));
    return false;
}
