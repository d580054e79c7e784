/* Requests for one finished game: its record, or how it looked. */
#include "handlers.h"
#include "look_ups.h"
#include "room.h"

/* Each move also brings its field's header, its mover and its clock. */
enum { MAX_HISTORY_BYTES = 56000, MOVE_OVERHEAD_BYTES = 8 };

static struct op_lookup *ask_for_game(struct call *call, ProtobufCBinaryData game_id,
                                      ProtobufCBinaryData typed_secret, call_step *resume) {
    char secret[ROOM_SECRET_SIZE + 1];
    text_clean(secret, sizeof secret, (char *)typed_secret.data, typed_secret.len);
    const struct account *account = call->session->account;
    struct op_lookup *lookup = &call_read(call, OP_GET_GAME, resume)->lookup;
    *lookup =
        (struct op_lookup){.account = account ? account->person.account : 0,
                           .game_id = id_parse(game_id.data, game_id.len),
                           .secret = arena_copy(&call->core->look_ups->batch.arena,
                                                (struct bytes){(uint8_t *)secret, strlen(secret)})};
    return lookup;
}

static bool refuse_damaged(struct call *call) {
    return call_refuse(call, "damaged",
                       "That game's record is damaged. Tell the server's operator.");
}

static bool found_game(struct call *call) {
    if (call->op->outcome == OUTCOME_DAMAGED) return refuse_damaged(call);
    return call->op->outcome == OUTCOME_OK ||
           call_refuse(call, "no_such_record",
                       "No finished game has that id. Check it, or wait for the game to end.");
}

static size_t count_from(size_t first, size_t end, size_t count) {
    return earlier(end, count) - earlier(first, count);
}

static void cut_page(Meadow__History *history, uint32_t first_ply) {
    size_t first = earlier(first_ply, history->n_moves), end = first;
    for (size_t bytes = 0; end < history->n_moves && bytes < MAX_HISTORY_BYTES; end++)
        bytes += strlen(history->moves[end]) + MOVE_OVERHEAD_BYTES;
    history->first_ply = (uint32_t)first;
    if ((history->n_moves = end - first)) history->moves += first;
    if ((history->n_movers = count_from(first, end, history->n_movers))) history->movers += first;
    if ((history->n_clocks_ms = count_from(first, end, history->n_clocks_ms)))
        history->clocks_ms += first;
}

static void give_game(struct call *call) {
    if (!found_game(call)) return;
    Meadow__GameRecord *record = call->op->lookup.record;
    if (record->history) cut_page(record->history, call->request->get_game->first_ply);
    call_answer(call, MEADOW__REPLY__KIND_GAME, record);
}

void handle_get_game(struct call *call) {
    const Meadow__GetGame *request = call->request->get_game;
    ask_for_game(call, request->game_id, request->secret, give_game);
}

static void give_replay(struct call *call) {
    const struct op_lookup *lookup = &call->op->lookup;
    if (!found_game(call)) return;
    if (lookup->replay->player > lookup->record->n_players)
        call_refuse(call, "no_such_player", "That game had %zu players.",
                    lookup->record->n_players);
    else if (!lookup->replay->frames)
        refuse_damaged(call);
    else
        call_answer(call, MEADOW__REPLY__KIND_REPLAY, lookup->replay->frames);
}

void handle_get_replay(struct call *call) {
    const Meadow__GetReplay *request = call->request->get_replay;
    struct op_replay *replay = arena_take(&call->core->look_ups->batch.arena, sizeof *replay);
    *replay = (struct op_replay){.player = request->player, .first_ply = request->first_ply};
    ask_for_game(call, request->game_id, request->secret, give_replay)->replay = replay;
}
