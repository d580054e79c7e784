/* Steps that the requests about rooms share. One that returns false or NULL has refused, forwarded
 * or begun to wait. */
#ifndef MEADOW_ROOM_CHECKS_H
#define MEADOW_ROOM_CHECKS_H

#include "call.h"
#include "rooms.h"

/* Waits for a loading room, then runs `resume` with `call->arrival`. */
void call_await(struct call *call, struct room *room, call_step *resume);
/* Sets `call->room`. If that takes a wait, goes on at `resume`. */
bool call_find_room(struct call *call, const char *name, call_step *resume);
/* Whether the room that was waited for, if any, is here to be used or is not there at all. */
bool call_survives_arrival(struct call *call);
bool call_refuse_no_room(struct call *call, const char *name);
bool call_may_add_room(struct call *call);
bool call_has_space(struct call *call);
/* `name` is as the caller spelled it, so that a private room looks like a missing one. */
bool call_may_enter(struct call *call, const char *name, ProtobufCBinaryData secret);
/* Seats the caller in `call->room`, and answers. See room_take_seat. */
struct seat *call_take_seat(struct call *call, bool eager);
void call_answer_entered(struct call *call, struct member *member);
bool call_read_level(struct call *call, ProtobufCBinaryData text, enum ai_level *level);

/* Refuses nothing. */
bool call_names_current_game(const struct call *call, ProtobufCBinaryData game_id);

#endif
