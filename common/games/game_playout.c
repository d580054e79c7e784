/* What a table's functions do, along seeded random games. Each writes into far more room than it
 * was promised, so that one that overruns is reported and harms nothing. */
#include "buffer.h"
#include "game_faults.h"
#include "random.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* For each game. It keeps the check to about a millisecond, since every program starts so. */
    PLIES_TO_PLAY = 2 * GAME_MAX_PLIES,
    EVERY_MOVE = UINT16_MAX + 1,
    SPARE_CELLS = 4096,
    SPARE_TEXT_SIZE = 16 * GAME_TEXT_SIZE,
};

struct playout {
    const struct game *game;
    struct game_error *error;
    uint64_t random;
    struct game_state state;
    int players; /* With open seats, those who have moved. */
    bool is_spelt[EVERY_MOVE];
    game_move legal[EVERY_MOVE];
    char text[SPARE_TEXT_SIZE];
    struct game_grid grid;
    struct game_cell spare_cells[SPARE_CELLS];
};

#define FAULT(field, ...) game_fault(self->game, self->error, field, __VA_ARGS__)

static bool check_written(struct playout *self, const char *field, size_t size,
                          bool is_safe(const char *text)) {
    self->text[SPARE_TEXT_SIZE - 1] = '\0';
    if (strlen(self->text) >= size) return FAULT(field, "wrote more than %zu bytes", size - 1);
    return is_safe(self->text) || FAULT(field, "wrote a control character, or invalid UTF-8");
}

/* Without a NUL of its own, what is written next is too long. */
static char *blank_text(struct playout *self, size_t size) {
    return memset(self->text, ' ', size);
}

static bool check_format(struct playout *self, game_move move) {
    self->game->format_move(move, blank_text(self, GAME_MOVE_SIZE));
    return check_written(self, "format_move", GAME_MOVE_SIZE, game_is_line);
}

/* Games are sent and stored as the text of their moves. */
static bool check_spelling(struct playout *self, game_move move) {
    if (self->is_spelt[move]) return true;
    self->is_spelt[move] = true;
    if (!check_format(self, move)) return false;
    game_move parsed;
    if (game_parse_move(self->game, self->text, strlen(self->text), &parsed, NULL) &&
        parsed == move)
        return true;
    return FAULT("format_move",
                 "wrote \"%s\", which `parse_move` does not read as that move; a move has 1 to %d "
                 "bytes",
                 self->text, GAME_MOVE_SIZE - 1);
}

static bool labels_fit(const char *labels, size_t count) {
    return !labels || (game_is_line(labels) && strlen(labels) >= count);
}

static bool check_cell(struct playout *self, const struct game_cell *cell) {
    if (cell->glyph && (cell->glyph < ' ' || cell->glyph > '~'))
        return FAULT("grid", "has a glyph that is not printable ASCII");
    if (cell->colour > GAME_WHITE) return FAULT("grid", "has an unknown colour");
    return cell->move < 0 || self->is_spelt[cell->move] ||
           check_format(self, (game_move)cell->move);
}

static bool check_grid(struct playout *self) {
    const struct game_grid *grid = &self->grid;
    game_grid(self->game, &self->state, &self->grid);
    int cells = grid->rows * grid->columns;
    if (cells > GAME_MAX_CELLS)
        return FAULT("grid", "has %d cells, and may have %d", cells, GAME_MAX_CELLS);
    if (grid->box_count > COUNT_OF(grid->boxes))
        return FAULT("grid", "has %u boxes, and may have %zu", grid->box_count,
                     COUNT_OF(grid->boxes));
    if (!labels_fit(grid->row_labels, grid->rows) ||
        !labels_fit(grid->column_labels, grid->columns))
        return FAULT("grid", "needs a label for each row or column, or none");
    for (int i = 0; i < cells; i++)
        if (!check_cell(self, &grid->cells[i])) return false;
    return true;
}

static bool check_drawing(struct playout *self) {
    self->game->compact(&self->state, blank_text(self, GAME_COMPACT_SIZE));
    if (!check_written(self, "compact", GAME_COMPACT_SIZE, game_is_line)) return false;
    self->game->text(&self->state, blank_text(self, GAME_TEXT_SIZE));
    return check_written(self, "text", GAME_TEXT_SIZE, game_is_text) && check_grid(self);
}

/* `field` is the function that made the position. */
static bool check_position(struct playout *self, const char *field, unsigned ply) {
    const struct game *game = self->game;
    const struct game_state *state = &self->state;
    if (state->ply != ply) return FAULT(field, "changed `ply`");
    if (!game->open_seats && (state->turn < 0 || state->turn >= game->max_players))
        return FAULT(field, "gave the turn to player %d, who is not 0 or 1", state->turn);
    if (!state->reason) {
        if (state->ticking && !game->tick) return FAULT("tick", "is missing, but the game ticks");
        return ply < game->max_plies ||
               FAULT("max_plies", "is %u, but a game was not over by then", game->max_plies);
    }
    if (!ply) return FAULT(field, "ended the game before its first move");
    if (!*state->reason || strlen(state->reason) > GAME_MAX_WORD_BYTES ||
        !game_is_line(state->reason))
        return FAULT(field, "needs a `reason` of 1 to %d bytes of text", GAME_MAX_WORD_BYTES);
    if (state->winner < GAME_NO_PLAYER || state->winner >= self->players)
        return FAULT(field, "made a winner of player %d, who is not in the game", state->winner);
    for (int player = 0; game->tally && player < self->players; player++)
        if (state->scores[player] < 0) return FAULT(field, "left a score below 0 for the tally");
    return true;
}

static bool choose_move(struct playout *self, game_move *move) {
    size_t count = self->game->legal(&self->state, self->legal);
    if (!count) return FAULT("legal", "listed no move in a game that is not over");
    if (count > GAME_MAX_LEGAL)
        return FAULT("legal", "listed %zu moves, and may list %d", count, GAME_MAX_LEGAL);
    for (size_t i = 0; i < count; i++) {
        if (self->legal[i] == GAME_TICK) return FAULT("legal", "listed GAME_TICK");
        if (!check_spelling(self, self->legal[i])) return false;
        if (!self->game->check(&self->state, self->legal[i], NULL))
            return FAULT("check", "refused a move that `legal` listed");
    }
    *move = self->legal[random_below(&self->random, (uint32_t)count)];
    return true;
}

/* The last move is the one most likely to be refused now. */
static bool check_refusal(struct playout *self) {
    const struct game_state *state = &self->state;
    struct game_error refusal = {0};
    return !state->ply || state->last == GAME_TICK ||
           self->game->check(state, state->last, &refusal) || refusal.code ||
           FAULT("check", "refused a move without a reason; use game_fail");
}

static int choose_player(struct playout *self) {
    if (!self->game->open_seats) return self->state.turn;
    int player = self->state.ply % self->game->max_players;
    if (player < self->players) return player;
    return self->players++;
}

static bool is_same(const struct game_state *one, const struct game_state *other) {
    return one->turn == other->turn && one->winner == other->winner &&
           memcmp(one->scores, other->scores, sizeof one->scores) == 0 &&
           memcmp(one->rules, other->rules, sizeof one->rules) == 0;
}

static bool check_ply(struct playout *self) {
    bool ticks = self->state.ticking;
    game_move move = GAME_TICK;
    if (!ticks && !(choose_move(self, &move) && check_refusal(self))) return false;
    const char *field = ticks ? "tick" : "apply";
    int player = ticks ? GAME_NO_PLAYER : choose_player(self);
    unsigned ply = self->state.ply + 1U;
    struct game_state twin = self->state;
    if (!game_play(self->game, &self->state, player, move, NULL) ||
        !game_play(self->game, &twin, player, move, NULL) || !is_same(&self->state, &twin))
        return FAULT(field, "gave two positions for one move, so no replay would agree");
    return check_position(self, field, ply);
}

/* The first game has the presets, and later ones each number's least, most or preset. */
static void choose_options(struct playout *self, bool presets, struct game_options *options) {
    game_options_preset(self->game, options);
    for (size_t i = 0; !presets && i < game_option_count(self->game); i++) {
        const struct game_option *option = &self->game->options[i];
        const uint32_t choices[] = {option->min, option->max, option->preset};
        if (option->kind == GAME_OPTION_NUMBER)
            options->numbers[i] = choices[random_below(&self->random, COUNT_OF(choices))];
    }
}

/* Drawing costs the most, so after the first game only the last position is drawn. */
static bool check_one_game(struct playout *self, bool first) {
    struct game_options options;
    choose_options(self, first, &options);
    game_start(self->game, &options, &self->state);
    self->players = self->game->open_seats ? 0 : self->game->max_players;
    if (!check_position(self, "start", 0)) return false;
    while (!self->state.reason)
        if ((first && !check_drawing(self)) || !check_ply(self)) return false;
    return check_drawing(self);
}

bool game_check_playouts(const struct game *game, struct game_error *error) {
    struct playout *self = allocate(sizeof *self);
    self->game = game;
    self->error = error;
    bool sound = true;
    for (unsigned plies = 0; sound && plies < PLIES_TO_PLAY; plies += self->state.ply)
        sound = check_one_game(self, plies == 0);
    free(self);
    return sound;
}
