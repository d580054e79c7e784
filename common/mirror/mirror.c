#include "mirror.h"

#include "mirror_message.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COPY_TEXT(field, text) text_clean(field, sizeof(field), text, strlen(text))

static bool contradiction(struct game_error *error, const char *what) {
    return game_fail(error, "bad_server", "%s", what);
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

static void take_acting(struct mirror *mirror, uint32_t turn, const uint32_t *acting,
                        size_t count) {
    mirror->turn = (int)turn - 1;
    mirror->acting = turn ? 1U << (turn - 1) : 0;
    for (size_t i = 0; i < count; i++)
        if (acting[i] && acting[i] <= (uint32_t)mirror->seat_count)
            mirror->acting |= 1U << (acting[i] - 1);
}

static void take_clocks(struct mirror *mirror, const uint32_t *clocks_ms, size_t count) {
    for (int i = 0; i < mirror->player_count; i++)
        mirror->players[i].clock_ms = (size_t)i < count ? clocks_ms[i] : mirror->base_ms;
}

static bool state_fits(const Meadow__State *state, size_t most, struct game_error *error) {
    if (state->n_seats > most || state->n_players > most)
        return contradiction(error, "it has too many players for this version");
    bool fits = state->turn <= state->n_seats && result_fits(state->result, state->n_players);
    for (size_t i = 0; i < state->n_seats; i++) fits &= state->seats[i]->player <= state->n_players;
    if (!fits) return contradiction(error, "the seats and players do not add up");
    for (size_t i = 0; state->history && i < state->history->n_movers; i++)
        if (state->history->movers[i] > state->n_players)
            return contradiction(error, "a move names someone who is not a player");
    return state->ply <= UINT16_MAX || contradiction(error, "the game has too many moves");
}

static bool shows_position(const Meadow__State *state, const struct mirror_board *board,
                           struct game_error *error) {
    char compact[GAME_COMPACT_SIZE];
    board->game->compact(&board->state, compact);
    return (state->ply == board->state.ply && strcmp(compact, state->board) == 0) ||
           contradiction(error, "the board does not follow from the moves");
}

/* A State lists no moves while no one may move, or in a list of rooms. */
static bool lists_legal_moves(const Meadow__State *state, const struct mirror_board *board) {
    game_move moves[GAME_MAX_LEGAL];
    if (state->n_legal == 0) return true;
    if (state->n_legal != game_legal(board->game, &board->state, moves)) return false;
    for (size_t i = 0; i < state->n_legal; i++) {
        char text[GAME_MOVE_SIZE];
        game_format_move(board->game, moves[i], text);
        if (strcmp(text, state->legal[i]) != 0) return false;
    }
    return true;
}

/* A phase that is not known counts as the one that the room behaves like. */
static Meadow__Phase phase_of(const Meadow__State *state) {
    if (state->result) return MEADOW__PHASE__PHASE_OVER;
    if ((unsigned)state->phase <= MEADOW__PHASE__PHASE_OVER) return state->phase;
    return state->turn || state->ply ? MEADOW__PHASE__PHASE_PLAYING : MEADOW__PHASE__PHASE_WAITING;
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
        mirror->players[i].bot = state->players[i]->bot;
        mirror->players[i].score = state->players[i]->score;
    }
}

static void take_state(struct mirror *mirror, const Meadow__State *state,
                       const struct mirror_board *board) {
    mirror_free(mirror);
    *mirror = (struct mirror){
        .is_private = state->is_private,
        .rated = state->rated,
        .seeking = state->seeking,
        .timed = state->clock && (state->clock->base_ms || state->n_clocks_ms),
        .clock_running = state->clock_running,
        .phase = phase_of(state),
        .epoch = state->epoch,
        .sequence = state->sequence,
        .base_ms = state->clock ? state->clock->base_ms : 0,
        .increment_ms = state->clock ? state->clock->increment_ms : 0,
        .move_ms = state->clock ? state->clock->move_ms : 0,
        .move_left_ms = state->move_left_ms,
        .spectators = state->spectators,
        .seats_wanted = state->seats_wanted <= MIRROR_MAX_PLAYERS ? (int)state->seats_wanted : 0,
        .tally = state->tally ? message_copy(&state->tally->base) : NULL,
        .board = *board,
    };
    COPY_TEXT(mirror->room, state->room);
    COPY_TEXT(mirror->game_id, state->game_id);
    COPY_TEXT(mirror->host, state->host);
    COPY_TEXT(mirror->challenged, state->challenged);
    COPY_TEXT(mirror->tournament, state->tournament);
    take_people(mirror, state);
    take_acting(mirror, state->turn, state->acting, state->n_acting);
    take_clocks(mirror, state->clocks_ms, state->n_clocks_ms);
    take_result(mirror, state->result);
}

static enum mirror_outcome apply_scripted_state(struct mirror *mirror, const Meadow__State *state,
                                                struct game_error *error) {
    if (!state_fits(state, MIRROR_MAX_PLAYERS, error)) return MIRROR_BROKEN;
    size_t new_lines = 0;
    Meadow__State *given =
        scripted_state_copy(state, mirror_script(mirror) ? mirror->given : NULL, &new_lines);
    struct mirror_board board;
    mirror_board_start(&board, &mirror_unknown_game, &(struct game_options){0});
    take_state(mirror, state, &board);
    mirror->given = given;
    mirror->new_log_lines = new_lines;
    return MIRROR_APPLIED;
}

enum mirror_outcome mirror_apply_state(struct mirror *mirror, const Meadow__State *state,
                                       struct game_error *error) {
    if (state->script) return apply_scripted_state(mirror, state, error);
    struct mirror_board board;
    if (!state_fits(state, GAME_MAX_PLAYERS, error) ||
        !mirror_board_load(&board, state->game, state->options, state->n_options, state->history,
                           error) ||
        !shows_position(state, &board, error))
        return MIRROR_BROKEN;
    take_state(mirror, state, &board);
    return MIRROR_APPLIED;
}

enum mirror_outcome mirror_accept_state(struct mirror *mirror, const Meadow__State *state,
                                        struct game_error *error) {
    if (mirror_apply_state(mirror, state, NULL) == MIRROR_APPLIED) return MIRROR_APPLIED;
    if (!state_fits(state, MIRROR_MAX_PLAYERS, error)) return MIRROR_BROKEN;
    struct mirror_board board;
    if (!mirror_board_guess(&board, state->game, state->options, state->n_options,
                            state->history) ||
        !shows_position(state, &board, NULL) || !lists_legal_moves(state, &board))
        mirror_board_start(&board, &mirror_unknown_game, &(struct game_options){0});
    take_state(mirror, state, &board);
    mirror->given = message_copy(&state->base);
    return MIRROR_APPLIED;
}

static bool check_moved(const struct mirror *mirror, const Meadow__Moved *moved,
                        struct game_error *error) {
    size_t player_count = (size_t)mirror->player_count;
    if (mirror->phase == MEADOW__PHASE__PHASE_OVER)
        return contradiction(error, "a move came after the end of the game");
    if (moved->ply != mirror_ply(mirror) + 1)
        return contradiction(error, "a move came twice or out of order");
    if (moved->mover > player_count || moved->turn > (uint32_t)mirror->seat_count ||
        !result_fits(moved->result, player_count))
        return contradiction(error, "a move names someone who is not in the room");
    return moved->ply <= UINT16_MAX || contradiction(error, "the game has too many moves");
}

enum mirror_outcome mirror_apply_moved(struct mirror *mirror, const Meadow__Moved *moved,
                                       struct game_error *error) {
    bool scripted = mirror_script(mirror);
    if (!mirror->board.game || (mirror->given && !scripted) ||
        moved->sequence != mirror->sequence + 1)
        return MIRROR_GAP;
    if (!check_moved(mirror, moved, error)) return MIRROR_BROKEN;
    if (scripted)
        scripted_state_advance(mirror->given, moved);
    else if (!mirror_board_play(&mirror->board, moved->move, moved->mover, error))
        return MIRROR_BROKEN;
    mirror->new_log_lines = scripted ? moved->n_log : 0;
    mirror->sequence = moved->sequence;
    mirror->phase = MEADOW__PHASE__PHASE_PLAYING;
    take_acting(mirror, moved->turn, moved->acting, moved->n_acting);
    mirror->clock_running = moved->clock_running;
    mirror->move_left_ms = moved->move_left_ms;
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
    if (mirror->given) meadow__state__free_unpacked(mirror->given, NULL);
    *mirror = (struct mirror){0};
}

const struct game *mirror_game(const struct mirror *mirror) {
    const char *name = mirror->given && !mirror_script(mirror) ? mirror->given->game : NULL;
    const struct game *known = name ? game_find(name, strlen(name), NULL) : NULL;
    return known ? known : mirror->board.game;
}

const char *mirror_game_name(const struct mirror *mirror) {
    return mirror->given ? mirror->given->game : mirror->board.game->name;
}

const char *mirror_game_title(const struct mirror *mirror) {
    const Meadow__Script *script = mirror_script(mirror);
    const struct game *game = mirror_game(mirror);
    if (script && script->title[0]) return script->title;
    return game == &mirror_unknown_game ? mirror_game_name(mirror) : game->title;
}

const Meadow__Script *mirror_script(const struct mirror *mirror) {
    return mirror->given ? mirror->given->script : NULL;
}

uint32_t mirror_ply(const struct mirror *mirror) {
    return mirror->given ? mirror->given->ply : mirror->board.state.ply;
}

int mirror_seat_of(const struct mirror *mirror, const char *name) {
    for (int i = 0; i < mirror->seat_count; i++)
        if (strcasecmp(mirror->seats[i].name, name) == 0) return i;
    return MIRROR_NO_SEAT;
}

bool mirror_may_act(const struct mirror *mirror, int seat) {
    return seat >= 0 && seat < mirror->seat_count && mirror->acting >> seat & 1;
}

uint32_t mirror_rank(const struct mirror *mirror, int player) {
    const Meadow__Result *result = mirror->given ? mirror->given->result : NULL;
    return result && (size_t)player < result->n_ranks ? result->ranks[player] : 0;
}

const char *mirror_forfeit(const struct mirror *mirror, int player) {
    const Meadow__State *given = mirror->given;
    return given && (size_t)player < given->n_players ? given->players[player]->forfeit : "";
}

int32_t mirror_seat_score(const struct mirror *mirror, int seat) {
    int player = mirror->seats[seat].player;
    return player == GAME_NO_PLAYER ? 0 : mirror->players[player].score;
}

static uint32_t left_after(uint32_t left_ms, uint64_t elapsed_ms) {
    return elapsed_ms < left_ms ? (uint32_t)(left_ms - elapsed_ms) : 0;
}

uint32_t mirror_seat_clock_ms(const struct mirror *mirror, int seat, uint64_t elapsed_ms) {
    int player = mirror->seats[seat].player;
    uint32_t left_ms =
        player == GAME_NO_PLAYER ? mirror->base_ms : mirror->players[player].clock_ms;
    return left_after(left_ms,
                      mirror->clock_running && mirror_may_act(mirror, seat) ? elapsed_ms : 0);
}

uint32_t mirror_player_clock_ms(const struct mirror *mirror, int player, uint64_t elapsed_ms) {
    for (int seat = 0; seat < mirror->seat_count; seat++)
        if (mirror->seats[seat].player == player)
            return mirror_seat_clock_ms(mirror, seat, elapsed_ms);
    return mirror->players[player].clock_ms;
}

int64_t mirror_move_left_ms(const struct mirror *mirror, uint64_t elapsed_ms) {
    if (!mirror->move_left_ms || mirror->turn == MIRROR_NO_SEAT) return -1;
    return left_after(mirror->move_left_ms, elapsed_ms);
}
