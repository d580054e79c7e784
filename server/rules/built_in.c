#include "built_in.h"

#include "game_wire.h"
#include "grid_view.h"
#include "rules_kind.h"

#include <stdio.h>
#include <string.h>

static size_t list_options(const struct rules *rules, struct arena *arena,
                           Meadow__Option ***options) {
    return game_options_to_wire(arena, rules->table, &rules->options, options);
}

uint32_t rules_tick_ms(const struct rules *rules) {
    return rules->table->tick_ms(&rules->options);
}

static void note_acting(struct position *position) {
    position->acting = (uint8_t)(position->state.turn < 0 ? 0 : 1U << position->state.turn);
}

static bool start(struct position *position, const struct rules *rules, const uint8_t *seed,
                  bool replaying, struct game_error *error) {
    (void)seed, (void)replaying, (void)error;
    position->table = rules->table;
    game_start(rules->table, &rules->options, &position->state);
    note_acting(position);
    return true;
}

static bool play(struct position *position, int player, game_move move, bool replaying,
                 struct game_error *error) {
    (void)replaying;
    if (!game_play(position->table, &position->state, player, move, error)) return false;
    note_acting(position);
    return true;
}

static bool load(struct position *position, const struct rules *rules,
                 const Meadow__StoredRoom *stored) {
    bool sound = !stored->script && start(position, rules, NULL, true, NULL);
    for (size_t i = 0; sound && i < position->ply; i++)
        sound = play(position, position->history[i].player, position->history[i].move, true, NULL);
    return sound;
}

static bool name_move(const struct position *position, const void *text, size_t length,
                      uint16_t *name, struct game_error *error) {
    return game_parse_move(position->table, text, length, name, error);
}

static bool read_move(const struct position *position, int player, const void *text, size_t length,
                      game_move *move, struct game_error *error) {
    (void)player;
    return name_move(position, text, length, move, error);
}

bool position_allows(const struct position *position, int player, game_move move,
                     struct game_error *error) {
    struct game_state trial = position->state;
    return game_play(position->table, &trial, player, move, error);
}

/* Only one player acts at a time, so any other ply is too late. */
static bool is_stale(const struct position *position, int player, uint32_t ply) {
    (void)position, (void)player, (void)ply;
    return true;
}

static bool was_answered(const struct position *position, int player, uint32_t ply,
                         const void *text, size_t length) {
    game_move move;
    return name_move(position, text, length, &move, NULL) && position->history[ply].move == move &&
           position->history[ply].player == player;
}

static char *format_move(const struct position *position, game_move move, struct arena *arena) {
    char *text = arena_take(arena, GAME_MOVE_SIZE);
    game_format_move(position->table, move, text);
    return text;
}

static char *history_text(const struct position *position, size_t ply, struct arena *arena) {
    return format_move(position, position->history[ply].move, arena);
}

static bool is_ticking(const struct position *position) {
    return position->state.ticking;
}

static size_t list_moves(const struct position *position, int player, struct arena *arena,
                         char ***moves) {
    if (!position->table->open_seats && !position_awaits(position, player)) return 0;
    game_move legal[GAME_MAX_LEGAL];
    size_t count = game_legal(position->table, &position->state, legal);
    *moves = arena_take(arena, count * sizeof **moves);
    for (size_t i = 0; i < count; i++) (*moves)[i] = format_move(position, legal[i], arena);
    return count;
}

static struct bytes view(const struct position *position, int player, struct arena *arena) {
    (void)player;
    return grid_view_encode(position->table, &position->state, arena);
}

static char *board(const struct position *position, int player, const char *const *names,
                   struct arena *arena) {
    (void)player, (void)names;
    char *compact = arena_take(arena, GAME_COMPACT_SIZE);
    position->table->compact(&position->state, compact);
    return compact;
}

static int32_t score(const struct position *position, int player) {
    return position->state.scores[player];
}

static const char *result(const struct position *position, uint8_t *ranks) {
    int winner = (int)position->state.winner;
    for (int player = 0; position->state.reason && player < RULES_MAX_PLAYERS; player++)
        ranks[player] = winner == GAME_NO_PLAYER || winner == player ? 1 : 2;
    return position->state.reason;
}

void position_tally(const struct position *position, uint32_t counts[GAME_MAX_TALLIES]) {
    position->table->tally(&position->state, counts);
}

static void make_task(const struct position *position, struct bot_task *task) {
    task->table = position->table;
    task->state = position->state;
}

/* Each level bounds its own work. */
static void choose(const struct bot_task *task, uint32_t budget_ms, ai_out_of_time *out_of_time,
                   void *context, char move[RULES_MOVE_SIZE]) {
    (void)budget_ms;
    game_format_move(task->table,
                     ai_choose(task->table, &task->state, task->player, task->level, task->seed,
                               out_of_time, context),
                     move);
}

static const struct rules_kind built_in_kind = {
    .list_options = list_options,
    .start = start,
    .load = load,
    .name_move = name_move,
    .read_move = read_move,
    .play = play,
    .is_stale = is_stale,
    .was_answered = was_answered,
    .history_text = history_text,
    .moves = list_moves,
    .view = view,
    .board = board,
    .score = score,
    .result = result,
    .make_task = make_task,
    .choose = choose,
    .is_ticking = is_ticking,
};

bool built_in_choose(struct rules *rules, const struct game *game, Meadow__Option *const *options,
                     size_t option_count, uint32_t players, struct game_error *error) {
    if (players && players != game->min_players)
        return game->open_seats
                   ? game_fail(error, "bad_option", "%s takes players as they come", game->title)
                   : game_fail(error, "bad_option", "%s is for exactly %d", game->title,
                               game->min_players);
    *rules = (struct rules){.name = game->name,
                            .title = game->title,
                            .tally_names = game->tally ? game->tally_names : NULL,
                            .max_plies = game->max_plies,
                            .min_players = game->min_players,
                            .max_players = game->max_players,
                            .open_seats = game->open_seats,
                            .kind = &built_in_kind,
                            .table = game};
    return game_options_from_wire(game, options, option_count, &rules->options, error);
}

Meadow__GameRules *built_in_describe(const struct game *game, struct arena *arena) {
    Meadow__GameRules *rules = arena_message(arena, &meadow__game_rules__descriptor);
    rules->game = (char *)game->name;
    rules->title = (char *)game->title;
    rules->rules = (char *)game->rules;
    rules->min_players = game->min_players;
    rules->max_players = game->max_players;
    rules->contest = !game->open_seats;
    rules->n_options = game_option_count(game);
    rules->options = arena_messages(arena, &meadow__option_rule__descriptor, rules->n_options);
    struct game_options presets;
    game_options_preset(game, &presets);
    for (size_t i = 0; i < rules->n_options; i++) {
        const struct game_option *option = &game->options[i];
        Meadow__OptionRule *rule = rules->options[i];
        rule->name = (char *)option->name;
        rule->help = (char *)option->help;
        if (option->kind != GAME_OPTION_NUMBER) continue;
        rule->default_value = arena_take(arena, GAME_COMPACT_SIZE);
        game_option_format(game, &presets, i, rule->default_value);
        rule->min = option->min;
        rule->max = option->max;
    }
    return rules;
}
