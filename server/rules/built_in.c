/* The games that are written in C, each a `struct game`. They have no secrets and one mover. */
#include "game_wire.h"
#include "rules.h"

#include <stdlib.h>
#include <string.h>

bool rules_choose(struct rules *rules, const void *name, size_t length,
                  Meadow__Option *const *options, size_t option_count, struct game_error *error) {
    const struct game *game = game_find(name, length, error);
    if (!game) return false;
    *rules = (struct rules){.name = game->name,
                            .title = game->title,
                            .tally_names = game->tally ? game->tally_names : NULL,
                            .max_plies = game->max_plies,
                            .index = (uint8_t)game_index(game),
                            .min_players = game->min_players,
                            .max_players = game->max_players,
                            .open_seats = game->open_seats,
                            .table = game};
    return game_options_from_wire(game, options, option_count, &rules->options, error);
}

size_t rules_list_options(const struct rules *rules, struct arena *arena,
                          Meadow__Option ***options) {
    return game_options_to_wire(arena, rules->table, &rules->options, options);
}

bool rules_equal(const struct rules *one, const struct rules *other) {
    return one->table == other->table &&
           memcmp(&one->options, &other->options, sizeof one->options) == 0;
}

uint32_t rules_tick_ms(const struct rules *rules) {
    return rules->table->tick_ms(&rules->options);
}

void position_start(struct position *position, const struct rules *rules) {
    position->table = rules->table;
    if (!position->history) position->history = allocate(rules->max_plies * sizeof(struct ply));
    position->movers = 0;
    game_start(rules->table, &rules->options, &position->state);
}

void position_free(struct position *position) {
    free(position->history);
    position->history = NULL;
}

bool position_read_move(const struct position *position, const void *text, size_t length,
                        game_move *move, struct game_error *error) {
    return game_parse_move(position->table, text, length, move, error);
}

bool position_allows(const struct position *position, int player, game_move move,
                     struct game_error *error) {
    struct game_state trial = position->state;
    return game_play(position->table, &trial, player, move, error);
}

bool position_play(struct position *position, int player, game_move move,
                   struct game_error *error) {
    uint16_t ply = position->state.ply;
    if (ply >= position->table->max_plies)
        return game_fail(error, "game_over", "This game has run out of moves.");
    if (!game_play(position->table, &position->state, player, move, error)) return false;
    position->history[ply] = (struct ply){move, (int8_t)player};
    if (player != GAME_NO_PLAYER) position->movers |= 1U << player;
    return true;
}

uint16_t position_ply(const struct position *position) {
    return position->state.ply;
}

struct ply position_history(const struct position *position, size_t ply) {
    return position->history[ply];
}

static char *format_move(const struct position *position, game_move move, struct arena *arena) {
    char *text = arena_take(arena, GAME_MOVE_SIZE);
    game_format_move(position->table, move, text);
    return text;
}

char *position_history_text(const struct position *position, size_t ply, struct arena *arena) {
    return format_move(position, position->history[ply].move, arena);
}

bool position_has_moved(const struct position *position, int player) {
    return position->movers >> player & 1;
}

bool position_is_ticking(const struct position *position) {
    return position->state.ticking;
}

bool position_awaits(const struct position *position, int player) {
    return position->state.turn == player;
}

size_t position_moves(const struct position *position, int player, struct arena *arena,
                      char ***moves) {
    if (!position->table->open_seats && !position_awaits(position, player)) return 0;
    game_move legal[GAME_MAX_LEGAL];
    size_t count = game_legal(position->table, &position->state, legal);
    *moves = arena_take(arena, count * sizeof **moves);
    for (size_t i = 0; i < count; i++) (*moves)[i] = format_move(position, legal[i], arena);
    return count;
}

char *position_view(const struct position *position, int player, struct arena *arena) {
    (void)player;
    char *board = arena_take(arena, GAME_COMPACT_SIZE);
    position->table->compact(&position->state, board);
    return board;
}

int32_t position_score(const struct position *position, int player) {
    return position->state.scores[player];
}

const char *position_result(const struct position *position, int *winner) {
    if (winner) *winner = (int)position->state.winner;
    return position->state.reason;
}

void position_tally(const struct position *position, uint32_t counts[GAME_MAX_TALLIES]) {
    position->table->tally(&position->state, counts);
}

struct position position_snapshot(const struct position *position) {
    return (struct position){.table = position->table, .state = position->state};
}

game_move position_choose_move(const struct position *position, int player, enum ai_level level,
                               uint64_t seed, ai_out_of_time *out_of_time, void *context) {
    return ai_choose(position->table, &position->state, player, level, seed, out_of_time, context);
}
