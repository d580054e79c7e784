/* How a request is handled. A handler does exactly one of: answer, refuse, or wait for the store.
 */
#ifndef MEADOW_REQUESTS_H
#define MEADOW_REQUESTS_H

#include "context.h"

/* What became of the room that a request waited for. */
enum arrival {
    ARRIVAL_NONE,
    ARRIVAL_LOADED,
    ARRIVAL_CREATED,
    ARRIVAL_MISSING,
    ARRIVAL_OVER_QUOTA,
    ARRIVAL_DAMAGED,
    ARRIVAL_ELSEWHERE,
};

struct call {
    struct core *core;
    struct session *session;
    const Meadow__Request *request;
    struct bytes encoded;
    /* As far as the request's needs resolve them. */
    struct room *room;
    struct member *member;
    struct seat *seat;
    /* Set when a wait has ended. */
    struct op *op;
    struct room *arrived;
    enum arrival arrival;
};

/* `message` is the field of Reply that `kind` names, or NULL to acknowledge. */
void call_answer(struct call *call, Meadow__Reply__KindCase kind, void *message);
void call_acknowledge(struct call *call);
/* `code` is static. Always returns false. */
bool call_refuse(struct call *call, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Waits for an operation, then runs `resume` with `call->op`. */
struct op *call_store(struct call *call, enum op_kind kind, void (*resume)(struct call *call));
/* Copies text for an operation to use. */
const char *call_keep(struct call *call, const char *text);
/* Waits for a loading room, then handles the request again from the start. */
void call_await(struct call *call, struct room *room);
/* Each of these refuses the request when it returns false. */
bool call_read_name(struct call *call, ProtobufCBinaryData text, char name[TEXT_NAME_SIZE]);
bool call_read_room(struct call *call, ProtobufCBinaryData text, char name[TEXT_ROOM_SIZE]);
bool call_may_add_room(struct call *call);
/* Sets `call->room`, or else refuses or waits. */
bool call_find_room(struct call *call, const char *name);
/* Refuses, if the room that was waited for turned out unusable. */
bool call_refuse_damaged(struct call *call);
bool call_refuse_no_room(struct call *call, const char *name);

/* neighbours.c. Each returns false if the request is for this core after all. */
bool call_forward(struct call *call, uint32_t node);
bool call_forward_to_lobby(struct call *call);
bool call_forward_to_room(struct call *call, ProtobufCBinaryData room);

void requests_resume(struct core *core, struct op *op);
void requests_retry(struct core *core, struct session *session, struct room *room,
                    enum arrival arrival);

/* signing_in.c */
void handle_hello(struct call *call);
/* accounts.c */
void handle_block(struct call *call);
void handle_make_link_code(struct call *call);
void handle_list_keys(struct call *call);
void handle_revoke_key(struct call *call);
/* hosting.c */
void handle_play(struct call *call);
void handle_add_bot(struct call *call);
/* entering.c */
void handle_join(struct call *call);
void handle_watch(struct call *call);
/* Each of these refuses the request when it returns false. */
bool call_may_enter(struct call *call, ProtobufCBinaryData secret);
bool call_has_space(struct call *call);
/* Seats the caller in `call->room` and answers, or refuses and returns NULL. `eager` asks for a new
 * game if the last is over. */
struct seat *call_take_seat(struct call *call, bool eager);
/* leaving.c */
void handle_leave(struct call *call);
void handle_detach(struct call *call);
void handle_remove(struct call *call);
void handle_decline(struct call *call);
/* playing.c */
void handle_move(struct call *call);
void handle_resign(struct call *call);
void handle_draw(struct call *call);
void handle_again(struct call *call);
bool call_names_current_game(const struct call *call, ProtobufCBinaryData game_id);
/* chat.c */
void handle_say(struct call *call);
/* lookups.c */
void handle_list_rooms(struct call *call);
void handle_list_online(struct call *call);
void handle_get_profile(struct call *call);
void handle_list_games(struct call *call);
void handle_get_game(struct call *call);
void handle_get_leaderboard(struct call *call);

#endif
