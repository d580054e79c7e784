#include "script_game.h"

#include "game_argument.h"
#include "ranks.h"
#include "state_bytes.h"
#include "view_writer.h"

#include <assert.h>

enum { WIRE_BYTES_PER_MOVE = 3, STEPS_PER_MOVE = 4 };

/* One call of one of the author's functions. Each task uses the fields that it needs. */
struct call {
    struct script_engine *engine;
    const struct script_match *match;
    struct text_problem *problem;
    const struct script_position *from;
    int seat;
    const char *move;
    struct script_position *to;
    struct game_argument game;
    struct view_writer writer;
    double *scores;
    bool has_scores;
};

static bool run(struct call *call, script_task *task) {
    return script_engine_run(call->engine, &call->match->rules->source, call->match->replaying,
                             task, call, call->problem);
}

static void push_function(lua_State *lua, const struct call *call, enum script_function function) {
    const char *name = script_function_name(function);
    sandbox_blame(lua, name, call->match->rules->lines[function]);
    lua_getfield(lua, 1, name);
}

/* Pushes the state, and above it the function with its first two arguments. */
static struct value begin_call(lua_State *lua, const struct call *call,
                               enum script_function function) {
    state_push(lua, &call->from->state);
    struct value state = value_root(lua, "state");
    push_function(lua, call, function);
    lua_pushvalue(lua, state.index);
    if (call->seat == SCRIPT_EVERYONE)
        lua_pushnil(lua);
    else
        lua_pushinteger(lua, call->seat + 1);
    return state;
}

/* ---------------------------------------------------------------- Moves */

/* An open hash table of the moves so far, in the sandbox's memory. Its size is a power of two. */
struct move_set {
    const char **slots;
    size_t size;
};

static struct move_set move_set_make(lua_State *lua, size_t moves) {
    struct move_set set = {.size = 2};
    while (set.size < 2 * moves) set.size *= 2;
    size_t bytes = set.size * sizeof *set.slots;
    set.slots = memset(sandbox_grow(lua, NULL, 0, bytes), 0, bytes);
    return set;
}

/* False if it was there. */
static bool move_set_add(struct move_set set, struct text move) {
    uint32_t hash = 0x811c9dc5; /* FNV-1a */
    for (size_t i = 0; i < move.length; i++) hash = (hash ^ (uint8_t)move.bytes[i]) * 0x1000193;
    const char **slot;
    for (; *(slot = &set.slots[hash & (set.size - 1)]); hash++)
        if (strcmp(*slot, move.bytes) == 0) return false;
    *slot = move.bytes;
    return true;
}

static void call_moves(lua_State *lua, void *context) {
    struct call *call = context;
    struct script_moves *moves = &call->to->moves[call->seat];
    begin_call(lua, call, SCRIPT_MOVES);
    lua_call(lua, 2, 1);
    if (lua_isnil(lua, -1))
        sandbox_fail(lua, "it must return a list of moves, which is {} for a seat that waits");
    struct value list = value_root(lua, "the list of moves");
    size_t length = value_list(&list, SCRIPT_MAX_MOVES);
    sandbox_charge(lua, STEPS_PER_MOVE * length);

    /* Two like cards in a hand make one move. */
    struct move_set seen = move_set_make(lua, length);
    for (size_t position = 1; position <= length; position++) {
        struct value element = value_element(&list, position);
        struct text move = value_is_false(&element) ? (struct text){0} : value_move(&element);
        if (move.bytes && move_set_add(seen, move)) {
            buffer_append(&call->to->move_texts, move.bytes, move.length + 1);
            moves->count++;
            moves->wire_bytes += move.length + WIRE_BYTES_PER_MOVE;
        }
        value_drop(&element);
    }
    if (moves->wire_bytes > VIEW_MAX_BYTES)
        value_fail(&list, "takes more than %d KiB", VIEW_MAX_BYTES / 1024);
}

bool script_resume(struct script_engine *engine, const struct script_match *match,
                   struct script_position *position, struct text_problem *problem) {
    struct call call = {engine, match, problem, .from = position, .to = position};
    memset(position->moves, 0, sizeof position->moves);
    position->move_texts.size = 0;
    if (!script_is_over(position)) {
        for (call.seat = 0; call.seat < match->players; call.seat++)
            if (!run(&call, call_moves)) return false;
        if (position->move_texts.size == 0)
            return text_problem_set(problem, match->rules->lines[SCRIPT_MOVES],
                                    "the game stalls: no seat has a move, and play has returned no "
                                    "result");
    }
    script_position_index(position);
    return true;
}

/* ---------------------------------------------------------------- Changing the state */

/* Histories, standings and records act on these, so a game's own end must not pass for one. */
static bool reason_is_reserved(const char *reason) {
    static const char *const reserved[] = {"resigned", "agreed", "timeout", "illegal_move",
                                           "crashed"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (strcmp(reason, reserved[i]) == 0) return true;
    return reason_ranks_no_one(reason);
}

static void read_result(const struct value *value, int players, struct script_result *result) {
    enum { RANKS, REASON, FIELDS };
    struct value fields[FIELDS];
    value_fields(value, (const char *const[]){"ranks", "reason", NULL}, fields, NULL);
    if (value_list(&fields[RANKS], SCRIPT_MAX_PLAYERS) != (size_t)players)
        value_fail(&fields[RANKS], "must have one rank for each of the %d seats", players);
    for (size_t seat = 0; seat < (size_t)players; seat++) {
        struct value rank = value_element(&fields[RANKS], seat + 1);
        /* Someone who plays alone can lose. */
        result->ranks[seat] = (uint8_t)value_integer(&rank, 1, players > 1 ? players : 2);
        value_drop(&rank);
    }
    struct text reason = value_word(&fields[REASON]);
    if (reason_is_reserved(reason.bytes))
        value_fail(&fields[REASON],
                   "cannot be \"%s\", which the server gives to games that it ends", reason.bytes);
    memcpy(result->reason, reason.bytes, reason.length + 1);
}

static void call_setup(lua_State *lua, void *context) {
    struct call *call = context;
    push_function(lua, call, SCRIPT_SETUP);
    game_argument_push(lua, &call->game);
    lua_call(lua, 1, 1);
    struct value state = value_root(lua, "state");
    state_save(&state, &call->to->state);
}

static void call_play(lua_State *lua, void *context) {
    struct call *call = context;
    struct value state = begin_call(lua, call, SCRIPT_PLAY);
    lua_pushstring(lua, call->move);
    game_argument_push(lua, &call->game);
    lua_call(lua, 4, 1);
    struct value result = value_root(lua, "result");
    if (lua_rawequal(lua, result.index, state.index))
        sandbox_fail(lua, "it must change the state in place, and return only a result");
    if (lua_toboolean(lua, result.index))
        read_result(&result, call->match->players, &call->to->result);
    state_save(&state, &call->to->state);
}

static void call_guess(lua_State *lua, void *context) {
    struct call *call = context;
    struct value state = begin_call(lua, call, SCRIPT_GUESS);
    game_argument_push(lua, &call->game);
    lua_call(lua, 3, 1);
    /* Ignoring a new state would leave a bot with the real one. */
    if (!lua_isnil(lua, -1) && !lua_rawequal(lua, -1, state.index))
        sandbox_fail(lua, "it must change the state that it is given, and return nothing");
    state_save(&state, &call->to->state);
}

static void end_in_a_tie(struct script_result *result, int players) {
    *result = (struct script_result){.reason = SCRIPT_MOVE_LIMIT};
    memset(result->ranks, 1, (size_t)players);
}

/* Fills `call->to` with the state that `task` makes, and its moves. */
static bool advance(struct call *call, script_task *task, uint32_t ply, struct script_log *log) {
    struct script_log unread;
    struct script_position *to = call->to;
    assert(to != call->from);
    to->ply = ply;
    to->result = (struct script_result){0};
    call->game = (struct game_argument){
        call->match, {.seed = call->match->seed, .ply = ply}, log ? log : &unread};
    bool succeeded = run(call, task);
    call->game.log = NULL;
    if (!succeeded) return false;
    to->rolled = call->game.dice.words_used > 0;
    if (ply >= SCRIPT_MAX_PLIES && !script_is_over(to))
        end_in_a_tie(&to->result, call->match->players);
    return script_resume(call->engine, call->match, to, call->problem);
}

bool script_start(struct script_engine *engine, const struct script_match *match,
                  struct script_position *first, struct script_log *log,
                  struct text_problem *problem) {
    struct call call = {engine, match, problem, .to = first};
    return advance(&call, call_setup, 0, log);
}

bool script_play(struct script_engine *engine, const struct script_match *match,
                 const struct script_position *from, int seat, size_t move,
                 struct script_position *to, struct script_log *log, struct text_problem *problem) {
    assert(seat >= 0 && seat < match->players && move < from->moves[seat].count);
    struct call call = {engine, match, problem, from, seat, from->moves[seat].list[move], .to = to};
    return advance(&call, call_play, from->ply + 1, log);
}

bool script_guess(struct script_engine *engine, const struct script_match *match,
                  const struct script_position *from, int seat, struct script_position *to,
                  struct text_problem *problem) {
    assert(match->rules->lines[SCRIPT_GUESS] && !script_is_over(from));
    struct call call = {engine, match, problem, from, seat, .to = to};
    return advance(&call, call_guess, from->ply, NULL);
}

/* ---------------------------------------------------------------- Views */

static struct value push_view(lua_State *lua, struct call *call) {
    if (!call->match->rules->hidden) call->seat = SCRIPT_EVERYONE;
    begin_call(lua, call, SCRIPT_VIEW);
    lua_call(lua, 2, 1);
    return value_root(lua, "view");
}

static void call_view(lua_State *lua, void *context) {
    struct call *call = context;
    struct value view = push_view(lua, call);
    view_write(&call->writer, &view);
}

static void call_view_for_scores(lua_State *lua, void *context) {
    struct call *call = context;
    struct value view = push_view(lua, call);
    call->has_scores = view_read_scores(&view, call->match->players, call->scores);
}

/* The longest list of moves that is sent with this view. */
static size_t move_bytes(const struct script_match *match, const struct script_position *position,
                         int viewer) {
    size_t most = 0;
    for (int seat = 0; seat < match->players; seat++)
        if ((seat == viewer || !match->rules->hidden) && position->moves[seat].wire_bytes > most)
            most = position->moves[seat].wire_bytes;
    return most;
}

bool script_view(struct script_engine *engine, const struct script_match *match,
                 const struct script_position *position, int seat, struct buffer *view,
                 struct text_problem *problem) {
    struct call call = {engine, match, problem, position, .seat = seat};
    call.writer = (struct view_writer){
        .out = view, .players = match->players, .move_bytes = move_bytes(match, position, seat)};
    bool succeeded = run(&call, call_view);
    view_writer_end(&call.writer);
    return succeeded;
}

bool script_scores(struct script_engine *engine, const struct script_match *match,
                   const struct script_position *position, int seat,
                   double scores[SCRIPT_MAX_PLAYERS]) {
    struct text_problem problem;
    struct call call = {engine, match, &problem, position, seat, .scores = scores};
    return run(&call, call_view_for_scores) && call.has_scores;
}
