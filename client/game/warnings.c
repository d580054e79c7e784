#include "warnings.h"

#include "commands.h"
#include "script_bot.h"
#include "text.h"

void warnings_free(struct warnings *warnings) {
    buffer_free(&warnings->given);
}

static bool is_new(struct warnings *warnings, const char *kind, const char *name) {
    char entry[2 * VIEW_MAX_MOVE_BYTES];
    snprintf(entry, sizeof entry, "<%s %s>", kind, name);
    if (warnings->given.size && strstr((char *)warnings->given.data, entry)) return false;
    buffer_print(&warnings->given, "%s", entry);
    return true;
}

void warn_of_rules(const struct warnings *warnings, const struct script_rules *rules) {
    const struct cli *cli = warnings->cli;
    if (game_find(rules->name, strlen(rules->name), NULL))
        cli_complain(cli, "warning: %s is also the name of a built-in game", rules->name);
    if (script_bots_play_at_random(rules))
        cli_complain(cli, "warning: the game is hidden and has no guess, so bots play at random");
}

static void warn_of_clash(struct warnings *warnings, const char *move) {
    const struct command *command = commands_find(typed_commands, move, strcspn(move, " "));
    if (!command) command = commands_find(main_commands, move, strcspn(move, " "));
    if (command && is_new(warnings, "command", command->name))
        cli_complain(warnings->cli,
                     "warning: \"%s\" is also a command of the client, so players must type "
                     "\"move %s\"",
                     command->name, move);
}

void warn_of_clashes(struct warnings *warnings, const struct script_position *position) {
    for (size_t seat = 0; seat < SCRIPT_MAX_PLAYERS; seat++)
        for (size_t i = 0; i < position->moves[seat].count; i++)
            warn_of_clash(warnings, position->moves[seat].list[i]);
}

void warn_of_lost_change(void *context, const char *variable) {
    struct warnings *warnings = context;
    char name[VIEW_MAX_MOVE_BYTES];
    text_clean(name, sizeof name, variable, strlen(variable));
    if (is_new(warnings, "variable", name))
        cli_complain(warnings->cli,
                     "warning: a call changes \"%s\", but the next will not see that; keep it in "
                     "the state, or make it local to its function",
                     name);
}

static bool has_words(const char *move, const char *words) {
    size_t length = strlen(words);
    for (const char *at = move; (at = strstr(at, words)) != NULL; at++)
        if ((at == move || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    return false;
}

static void note_row(struct warnings *warnings, const Meadow__ViewRow *row,
                     const struct script_moves *moves) {
    for (size_t i = 0; i < row->n_items; i++) {
        const char *pick = row->items[i]->pick;
        if (!*warnings->idle_pick)
            snprintf(warnings->idle_pick, sizeof warnings->idle_pick, "%s", pick);
        for (size_t move = 0; *pick && move < moves->count; move++)
            warnings->some_pick_fits |= has_words(moves->list[move], pick);
    }
}

void warnings_note_picks(struct warnings *warnings, const struct buffer *view,
                         const struct script_moves *moves) {
    if (warnings->some_pick_fits || !moves->count) return;
    struct arena arena = {0};
    const Meadow__View *read = view_read(&arena, view->data, view->size);
    for (size_t i = 0; i < read->n_blocks; i++) {
        const Meadow__ViewBlock *block = read->blocks[i];
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW) note_row(warnings, block->row, moves);
        if (block->kind_case != MEADOW__VIEW_BLOCK__KIND_GRID) continue;
        for (size_t row = 0; row < block->grid->n_rows; row++)
            note_row(warnings, block->grid->rows[row], moves);
    }
    arena_free(&arena);
}

void warn_of_idle_picks(const struct warnings *warnings) {
    if (*warnings->idle_pick && !warnings->some_pick_fits)
        cli_complain(warnings->cli,
                     "warning: no item could ever be picked, because no pick, such as \"%s\", is "
                     "part of a listed move",
                     warnings->idle_pick);
}
