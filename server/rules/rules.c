#include "rules_kind.h"
#include "script_bot.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_PLIES = 64 };

size_t rules_list_options(const struct rules *rules, struct arena *arena,
                          Meadow__Option ***options) {
    return rules->kind->list_options(rules, arena, options);
}

bool rules_equal(const struct rules *one, const struct rules *other) {
    if (one->kind != other->kind || one->max_players != other->max_players) return false;
    if (one->scripted)
        return strcmp(one->name, other->name) == 0 &&
               memcmp(one->numbers, other->numbers, sizeof one->numbers) == 0;
    return one->table == other->table &&
           memcmp(&one->options, &other->options, sizeof one->options) == 0;
}

void *plies_make_room(void *array, size_t plies, size_t item_size) {
    bool is_full = plies >= FIRST_PLIES ? (plies & (plies - 1)) == 0 : !array;
    return is_full ? reallocate(array, (plies ? 2 * plies : FIRST_PLIES) * item_size) : array;
}

void position_free(struct position *position) {
    if (position->kind && position->kind->free) position->kind->free(position);
    free(position->history);
    memset(position, 0, sizeof *position);
}

static void remember(struct position *position, int player, game_move move) {
    position->history = plies_make_room(position->history, position->ply, sizeof(struct ply));
    position->history[position->ply++] = (struct ply){move, (int8_t)player};
    if (player != GAME_NO_PLAYER) position->movers |= (uint8_t)(1U << player);
}

static bool start(struct position *position, const struct rules *rules, const uint8_t *seed,
                  bool replaying, struct game_error *error) {
    struct position fresh = {.kind = rules->kind, .max_plies = rules->max_plies};
    bool started = rules->kind->start(&fresh, rules, seed, replaying, error);
    position_free(started ? position : &fresh);
    if (started) *position = fresh;
    return started;
}

bool position_start(struct position *position, const struct rules *rules,
                    const uint8_t seed[RULES_SEED_BYTES], struct game_error *error) {
    return start(position, rules, seed, false, error);
}

bool position_restart(struct position *position, const struct rules *rules,
                      const uint8_t seed[RULES_SEED_BYTES]) {
    return start(position, rules, seed, true, NULL);
}

static bool play(struct position *position, int player, game_move move, bool replaying,
                 struct game_error *error) {
    if (position->ply >= position->max_plies)
        return game_fail(error, "game_over", "This game has run out of moves.");
    if (!position->kind->play(position, player, move, replaying, error)) return false;
    remember(position, player, move);
    return true;
}

bool position_play(struct position *position, int player, game_move move,
                   struct game_error *error) {
    return play(position, player, move, false, error);
}

bool position_replay(struct position *position, int player, game_move move) {
    return play(position, player, move, true, NULL);
}

void position_store(const struct position *position, Meadow__StoredRoom *stored,
                    struct arena *arena) {
    stored->n_moves = stored->n_movers = position->ply;
    stored->moves = arena_take(arena, position->ply * sizeof *stored->moves);
    stored->movers = arena_take(arena, position->ply * sizeof *stored->movers);
    for (size_t i = 0; i < position->ply; i++) {
        stored->moves[i] = position->history[i].move;
        stored->movers[i] = (uint32_t)(position->history[i].player + 1);
    }
    if (position->kind->store) position->kind->store(position, stored, arena);
}

bool position_load(struct position *position, const struct rules *rules,
                   const Meadow__StoredRoom *stored) {
    position_free(position);
    *position = (struct position){.kind = rules->kind, .max_plies = rules->max_plies};
    if (stored->n_movers != stored->n_moves || stored->n_moves > rules->max_plies) return false;
    for (size_t i = 0; i < stored->n_moves; i++) {
        if (stored->movers[i] > stored->n_players) return false;
        remember(position, (int)stored->movers[i] - 1, (game_move)stored->moves[i]);
    }
    return rules->kind->load(position, rules, stored);
}

bool position_draw(struct position *position) {
    return !position->kind->draw || position->kind->draw(position);
}

bool position_name_move(const struct position *position, const void *text, size_t length,
                        uint16_t *name, struct game_error *error) {
    return position->kind->name_move(position, text, length, name, error);
}

bool position_read_move(const struct position *position, int player, const void *text,
                        size_t length, game_move *move, struct game_error *error) {
    return position->kind->read_move(position, player, text, length, move, error);
}

bool position_is_stale(const struct position *position, int player, uint32_t ply) {
    return ply != position->ply && position->kind->is_stale(position, player, ply);
}

bool position_was_answered(const struct position *position, int player, uint32_t ply,
                           const void *text, size_t length) {
    return ply < position->ply && position->kind->was_answered(position, player, ply, text, length);
}

char *position_history_text(const struct position *position, size_t ply, struct arena *arena) {
    return position->kind->history_text(position, ply, arena);
}

bool position_is_ticking(const struct position *position) {
    return position->kind->is_ticking && position->kind->is_ticking(position);
}

bool position_is_dealt(const struct position *position) {
    return position->kind->is_dealt && position->kind->is_dealt(position);
}

size_t position_moves(const struct position *position, int player, struct arena *arena,
                      char ***moves) {
    return position->kind->moves(position, player, arena, moves);
}

struct bytes position_view(const struct position *position, int player, struct arena *arena) {
    return position->kind->view(position, player, arena);
}

char *position_board(const struct position *position, int player, const char *const *names,
                     struct arena *arena) {
    return position->kind->board(position, player, names, arena);
}

size_t position_log(const struct position *position, int player, uint32_t first_ply,
                    struct arena *arena, Meadow__LogLine ***lines) {
    return position->kind->log ? position->kind->log(position, player, first_ply, arena, lines) : 0;
}

int32_t position_score(const struct position *position, int player) {
    return position->kind->score(position, player);
}

const char *position_result(const struct position *position, uint8_t ranks[RULES_MAX_PLAYERS]) {
    uint8_t unwanted[RULES_MAX_PLAYERS];
    return position->kind->result(position, ranks ? ranks : unwanted);
}

struct bot_task bot_task_make(const struct position *position, int player, enum ai_level level,
                              uint64_t seed) {
    struct bot_task task = {.kind = position->kind, .player = player, .level = level, .seed = seed};
    position->kind->make_task(position, &task);
    return task;
}

void bot_task_choose(const struct bot_task *task, uint32_t budget_ms, ai_out_of_time *out_of_time,
                     void *context, char move[RULES_MOVE_SIZE]) {
    task->kind->choose(task, budget_ms, out_of_time, context, move);
}

void bot_task_free(const struct bot_task *task) {
    if (task->job) script_bot_job_free(task->job);
}
