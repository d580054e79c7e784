/* One request as it is being handled. Each step does exactly one of: answer, refuse, forward, or
 * wait and name the next step. */
#ifndef MEADOW_CALL_H
#define MEADOW_CALL_H

#include "session.h"

struct call {
    struct core *core;
    struct session *session;
    const Meadow__Request *request;
    struct bytes encoded;
    /* As far as the request's needs resolve them. */
    struct room *room;
    struct member *member;
    struct seat *seat;
    /* What it waited for: an operation, or a room. */
    struct op *op;
    const struct room_news *arrival;
};

/* Decodes the request and takes the step, or dismisses a session that sent something else. */
void call_run(struct call *call, struct bytes request, call_step *step);
/* `message` is the field of Reply that `kind` names. */
void call_answer(struct call *call, Meadow__Reply__KindCase kind, void *message);
void call_acknowledge(struct call *call);
/* `code` is static. Both always return false. */
bool call_refuse(struct call *call, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool call_fail(struct call *call, const struct game_error *error);
/* Whoever ends the wait runs `resume`. */
void call_wait(struct call *call, call_step *resume);
/* Waits for an operation, then runs `resume` with `call->op` if the session still lives. */
struct follow_up *call_store(struct call *call, enum op_kind kind, call_step *resume);
/* Both return false if the request is for this core after all. */
bool call_forward(struct call *call, uint32_t node);
bool call_forward_to_lobby(struct call *call);
/* Each refuses the request when it returns false. A new feature is one that 0.1.0 lacks. */
bool call_may_use_new_feature(struct call *call, const char *feature);
bool call_read_name(struct call *call, ProtobufCBinaryData text, char name[TEXT_NAME_SIZE]);
bool call_read_room(struct call *call, ProtobufCBinaryData text, char name[TEXT_ROOM_SIZE]);
/* Reads a name as an operation of the batch needs it. NULL if it has refused. */
const char *call_read_skeleton(struct call *call, ProtobufCBinaryData text, struct batch *batch);

#endif
