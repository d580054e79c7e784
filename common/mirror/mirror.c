#include "mirror.h"

#include "mirror_message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COPY_TEXT(field, text) text_clean(field, sizeof(field), text, strlen(text))

static bool contradiction(struct game_error *error, const char *what) {
    if (!error) return false;
    error->code = "bad_server";
    snprintf(error->message, sizeof error->message, "%s", what);
    return false;
}

void mirror_board_start(struct mirror_board *board, const struct game *game,
                        const struct game_options *options) {
    *board = (struct mirror_board){.game = game, .options = *options};
    game_start(game, options, &board->state);
}

bool mirror_board_play(struct mirror_board *board, const char *move, uint32_t player,
                       struct game_error *error) {
    size_t ply = board->state.ply;
    if (ply >= GAME_MAX_PLIES) return contradiction(error, "the game has too many moves");
    if (!game_play_wire(board->game, &board->state, move, player, error)) return false;
    board->moves[ply] = board->state.last;
    board->movers[ply] = (int8_t)((int)player - 1);
    return true;
}

bool mirror_board_load(struct mirror_board *board, const char *game, Meadow__Option *const *options,
                       size_t option_count, const Meadow__History *history,
                       struct game_error *error) {
    const struct game *rules = game_find(game, strlen(game), error);
    struct game_options values;
    if (!rules || !game_options_from_wire(rules, options, option_count, &values, error))
        return false;
    mirror_board_start(board, rules, &values);
    if (!history) return true;
    if (history->n_movers != history->n_moves)
        return contradiction(error, "the history does not say who made each move");
    for (size_t i = 0; i < history->n_moves; i++)
        if (!mirror_board_play(board, history->moves[i], history->movers[i], error)) return false;
    return true;
}

static bool result_fits(const Meadow__Result *result, size_t player_count) {
    return !result || (result->winner <= player_count && result->reason[0]);
}

static void take_result(struct mirror *mirror, const Meadow__Result *result) {
    mirror->winner = result ? (int)result->winner - 1 : GAME_NO_PLAYER;
    if (!result) return;
    COPY_TEXT(mirror->reason, result->reason);
    mirror->phase = MEADOW__PHASE__PHASE_OVER;
}

static void take_clocks(struct mirror *mirror, const uint32_t *clocks_ms, size_t count) {
    for (int i = 0; i < mirror->player_count; i++)
        mirror->players[i].clock_ms = (size_t)i < count ? clocks_ms[i] : mirror->base_ms;
}

static bool people_fit(const Meadow__State *state) {
    if (state->n_seats > GAME_MAX_PLAYERS || state->n_players > GAME_MAX_PLAYERS) return false;
    for (size_t i = 0; i < state->n_seats; i++)
        if (state->seats[i]->player > state->n_players) return false;
    return state->turn <= state->n_seats && result_fits(state->result, state->n_players);
}

static bool check_state(const Meadow__State *state, struct mirror_board *board,
                        struct game_error *error) {
    if (!people_fit(state)) return contradiction(error, "the seats and players do not add up");
    if ((unsigned)state->phase > MEADOW__PHASE__PHASE_OVER)
        return contradiction(error, "the room is in an unknown phase");
    if (!mirror_board_load(board, state->game, state->options, state->n_options, state->history,
                           error))
        return false;
    char compact[GAME_COMPACT_SIZE];
    board->game->compact(&board->state, compact);
    if (state->ply != board->state.ply || strcmp(compact, state->board) != 0)
        return contradiction(error, "the board does not follow from the moves");
    for (size_t i = 0; i < state->ply; i++)
        if (board->movers[i] >= (int)state->n_players)
            return contradiction(error, "a move names someone who is not a player");
    return true;
}

static void take_people(struct mirror *mirror, const Meadow__State *state) {
    mirror->seat_count = (int)state->n_seats;
    mirror->player_count = (int)state->n_players;
    for (size_t i = 0; i < state->n_seats; i++) {
        const Meadow__Seat *seat = state->seats[i];
        mirror->seats[i] = (struct mirror_seat){
            .bot = seat->bot,
            .connected = seat->connected,
            .offers_draw = seat->offers_draw,
            .wants_again = seat->wants_again,
            .player = (int)seat->player - 1,
            .rating = seat->rating,
            .rating_change = seat->rating_change,
        };
        COPY_TEXT(mirror->seats[i].name, seat->name);
    }
    for (size_t i = 0; i < state->n_players; i++) {
        COPY_TEXT(mirror->players[i].name, state->players[i]->name);
        mirror->players[i].score = state->players[i]->score;
    }
}

enum mirror_outcome mirror_apply_state(struct mirror *mirror, const Meadow__State *state,
                                       struct game_error *error) {
    struct mirror_board board;
    if (!check_state(state, &board, error)) return MIRROR_BROKEN;
    mirror_free(mirror);
    *mirror = (struct mirror){
        .is_private = state->is_private,
        .rated = state->rated,
        .seeking = state->seeking,
        .timed = state->clock != NULL,
        .clock_running = state->clock_running,
        .phase = state->phase,
        .epoch = state->epoch,
        .sequence = state->sequence,
        .base_ms = state->clock ? state->clock->base_ms : 0,
        .increment_ms = state->clock ? state->clock->increment_ms : 0,
        .spectators = state->spectators,
        .turn = (int)state->turn - 1,
        .tally = state->tally ? message_copy(&state->tally->base) : NULL,
        .board = board,
    };
    COPY_TEXT(mirror->room, state->room);
    COPY_TEXT(mirror->game_id, state->game_id);
    COPY_TEXT(mirror->host, state->host);
    COPY_TEXT(mirror->challenged, state->challenged);
    take_people(mirror, state);
    take_clocks(mirror, state->clocks_ms, state->n_clocks_ms);
    take_result(mirror, state->result);
    return MIRROR_APPLIED;
}

static bool check_moved(const struct mirror *mirror, const Meadow__Moved *moved,
                        struct game_error *error) {
    size_t player_count = (size_t)mirror->player_count;
    if (mirror->phase == MEADOW__PHASE__PHASE_OVER)
        return contradiction(error, "a move came after the end of the game");
    if (moved->ply != mirror->board.state.ply + 1U)
        return contradiction(error, "a move came twice or out of order");
    if (moved->mover > player_count || moved->turn > (uint32_t)mirror->seat_count ||
        !result_fits(moved->result, player_count))
        return contradiction(error, "a move names someone who is not in the room");
    return true;
}

enum mirror_outcome mirror_apply_moved(struct mirror *mirror, const Meadow__Moved *moved,
                                       struct game_error *error) {
    if (!mirror->board.game || moved->sequence != mirror->sequence + 1) return MIRROR_GAP;
    if (!check_moved(mirror, moved, error) ||
        !mirror_board_play(&mirror->board, moved->move, moved->mover, error))
        return MIRROR_BROKEN;
    mirror->sequence = moved->sequence;
    mirror->phase = MEADOW__PHASE__PHASE_PLAYING;
    mirror->turn = (int)moved->turn - 1;
    mirror->clock_running = moved->clock_running;
    mirror->spectators = moved->spectators;
    for (int i = 0; i < mirror->player_count; i++)
        mirror->players[i].score = (size_t)i < moved->n_scores ? moved->scores[i] : 0;
    /* A move declines the others' offers of a draw, and no State says so. */
    for (int i = 0; i < mirror->seat_count; i++)
        if (mirror->seats[i].player + 1 != (int)moved->mover) mirror->seats[i].offers_draw = false;
    take_clocks(mirror, moved->clocks_ms, moved->n_clocks_ms);
    take_result(mirror, moved->result);
    return MIRROR_APPLIED;
}

void mirror_free(struct mirror *mirror) {
    if (mirror->tally) meadow__tally__free_unpacked(mirror->tally, NULL);
    *mirror = (struct mirror){0};
}

int mirror_seat_of(const struct mirror *mirror, const char *name) {
    for (int i = 0; i < mirror->seat_count; i++)
        if (strcasecmp(mirror->seats[i].name, name) == 0) return i;
    return MIRROR_NO_SEAT;
}

int32_t mirror_seat_score(const struct mirror *mirror, int seat) {
    int player = mirror->seats[seat].player;
    return player == GAME_NO_PLAYER ? 0 : mirror->players[player].score;
}

uint32_t mirror_seat_clock_ms(const struct mirror *mirror, int seat, uint64_t elapsed_ms) {
    int player = mirror->seats[seat].player;
    uint32_t left_ms =
        player == GAME_NO_PLAYER ? mirror->base_ms : mirror->players[player].clock_ms;
    if (!mirror->clock_running || seat != mirror->turn) return left_ms;
    return elapsed_ms < left_ms ? (uint32_t)(left_ms - elapsed_ms) : 0;
}
