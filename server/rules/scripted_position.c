#include "scripted_position.h"

#include "game_log.h"
#include "script_bot.h"
#include "scripted_match.h"
#include "text.h"
#include "typed_move.h"
#include "view_text.h"

enum { MAX_BOARD_BYTES = 3 * 1024, BOARD_LOG_LINES = 3 };

char *scripted_number_text(int32_t number, struct arena *arena) {
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    return arena_text(arena, text);
}

static size_t list_options(const struct rules *rules, struct arena *arena,
                           Meadow__Option ***options) {
    const struct script_rules *script = rules->edition->script;
    *options = arena_messages(arena, &meadow__option__descriptor, script->option_count);
    for (size_t i = 0; i < script->option_count; i++) {
        (*options)[i]->name = arena_text(arena, script->options[i].name);
        (*options)[i]->value = scripted_number_text(rules->numbers[i], arena);
    }
    return script->option_count;
}

static ProtobufCBinaryData keep_hash(const uint8_t hash[SCRIPT_HASH_BYTES], struct arena *arena) {
    return (ProtobufCBinaryData){
        SCRIPT_HASH_BYTES, memcpy(arena_take(arena, SCRIPT_HASH_BYTES), hash, SCRIPT_HASH_BYTES)};
}

Meadow__Script *scripted_describe_file(const struct script_rules *script, struct arena *arena) {
    Meadow__Script *described = arena_message(arena, &meadow__script__descriptor);
    described->title = arena_text(arena, script->title);
    described->hidden = script->hidden;
    described->rules_hash = keep_hash(script->source.hash, arena);
    described->bots_guess = !script_bots_play_at_random(script);
    return described;
}

const uint8_t *position_seed(const struct position *position) {
    return position->scripted->live.match.seed;
}

Meadow__Script *position_describe(const struct position *position, struct arena *arena) {
    Meadow__Script *described = scripted_describe_file(position->scripted->edition->script, arena);
    uint8_t hash[DICE_HASH_BYTES];
    dice_hash_seed(position_seed(position), hash);
    described->seed_hash = keep_hash(hash, arena);
    return described;
}

/* A hash that leaves out case and gaps, as typed_move.h does. */
static bool name_move(const struct position *position, const void *text, size_t length,
                      uint16_t *name, struct game_error *error) {
    (void)position, (void)error;
    *name = 0;
    for (const char *letter = text; length--; letter++)
        if ((uint8_t)*letter > ' ') *name = (uint16_t)(*name * 251 + (uint8_t)text_lower(*letter));
    return true;
}

static bool read_move(const struct position *position, int player, const void *text, size_t length,
                      game_move *move, struct game_error *error) {
    if (!position_awaits(position, player))
        return game_fail(error, "not_your_turn", "You have no move just now.");
    const struct script_moves *moves = &position->scripted->live.position.moves[player];
    size_t place = 0;
    enum typed_move found = typed_move_find(moves->list, moves->count, text, length, &place);
    *move = (game_move)place;
    if (found == TYPED_MOVE_FOUND) return true;
    char quote[GAME_QUOTE_SIZE];
    text_clean(quote, sizeof quote, text, length);
    if (found == TYPED_MOVE_AMBIGUOUS)
        return game_fail(error, "bad_move", "\"%s\" fits several moves. Type it as it is listed.",
                         quote);
    return game_fail(error, "bad_move", "\"%s\" is not one of your moves, such as \"%s\".", quote,
                     moves->list[0]);
}

static bool is_stale(const struct position *position, int player, uint32_t ply) {
    return !position_awaits(position, player) ||
           live_match_is_stale(&position->scripted->live, player, ply);
}

static char *move_text(const struct position *position, size_t ply) {
    const struct scripted *game = position->scripted;
    return (char *)game->move_texts.data + game->move_starts[ply];
}

/* Others may have moved between the position that the player saw and their own move. */
static bool was_answered(const struct position *position, int player, uint32_t ply,
                         const void *text, size_t length) {
    while (ply < position->ply && position->history[ply].player != player) ply++;
    if (ply == position->ply) return false;
    char *played = move_text(position, ply);
    size_t place;
    return typed_move_find(&played, 1, text, length, &place) == TYPED_MOVE_FOUND;
}

static char *history_text(const struct position *position, size_t ply, struct arena *arena) {
    return arena_text(arena, move_text(position, ply));
}

static size_t list_moves(const struct position *position, int player, struct arena *arena,
                         char ***moves) {
    (void)arena;
    if (!position_awaits(position, player)) return 0;
    *moves = position->scripted->live.position.moves[player].list;
    return position->scripted->live.position.moves[player].count;
}

static struct bytes view(const struct position *position, int player, struct arena *arena) {
    (void)arena;
    const struct scripted *game = position->scripted;
    const struct buffer *seen = &game->views[game->edition->script->hidden ? player + 1 : 0];
    return (struct bytes){seen->data, seen->size};
}

static size_t read_log(const struct position *position, int player, uint32_t first_ply,
                       struct arena *arena, Meadow__LogLine ***lines) {
    return game_log_read(&position->scripted->log, player, first_ply, arena, lines);
}

/* A 0.1.0 client shows a board as one line, and knows nothing of logs. */
static char *board(const struct position *position, int player, const char *const *names,
                   struct arena *arena) {
    struct view_seats seats = {.count = (size_t)position->scripted->live.match.players};
    memcpy(seats.names, names, seats.count * sizeof *names);
    struct bytes encoded = view(position, player, arena);
    const Meadow__View *seen = view_read(arena, encoded.data, encoded.size);
    struct buffer text = {0};
    if (seen) view_print(&text, seen, &seats, MAX_BOARD_BYTES);
    Meadow__LogLine **lines = NULL;
    size_t count = read_log(position, player, 0, arena, &lines);
    for (size_t i = count > BOARD_LOG_LINES ? count - BOARD_LOG_LINES : 0; i < count; i++) {
        view_print_named(&text, lines[i]->text, &seats);
        buffer_append(&text, "\n", 1);
    }
    struct buffer line = {0};
    for (size_t at = 0; at + 1 < text.size; at++)
        if (text.data[at] == '\n')
            buffer_append(&line, " | ", 3);
        else
            buffer_append(&line, text.data + at, 1);
    char *cut = arena_take(arena, MAX_BOARD_BYTES);
    text_clean(cut, MAX_BOARD_BYTES, (char *)line.data, line.size);
    buffer_free(&text);
    buffer_free(&line);
    return cut;
}

static int32_t score(const struct position *position, int player) {
    return position->scripted->scores[player];
}

static const char *result(const struct position *position, uint8_t *ranks) {
    const struct script_position *now = &position->scripted->live.position;
    memcpy(ranks, now->result.ranks, sizeof now->result.ranks);
    return script_is_over(now) ? now->result.reason : NULL;
}

static bool is_dealt(const struct position *position) {
    return position->scripted->dealt;
}

static void make_task(const struct position *position, struct bot_task *task) {
    const struct live_match *live = &position->scripted->live;
    task->job =
        script_bot_job_new(&live->match, &live->position, task->player, task->level, task->seed);
}

static void choose(const struct bot_task *task, uint32_t budget_ms, ai_out_of_time *out_of_time,
                   void *context, char move[RULES_MOVE_SIZE]) {
    snprintf(move, RULES_MOVE_SIZE, "%s",
             script_bot_choose(task->job, budget_ms, out_of_time, context));
}

const struct rules_kind scripted_kind = {
    .list_options = list_options,
    .start = scripted_start,
    .load = scripted_load,
    .name_move = name_move,
    .read_move = read_move,
    .play = scripted_play,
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
    .free = scripted_free,
    .store = scripted_store,
    .draw = scripted_draw,
    .is_dealt = is_dealt,
    .log = read_log,
};
