#include "picks.h"

#include <stdio.h>
#include <string.h>

/* What follows `words` in `move`, or NULL unless it starts with those whole words. */
static const char *after(const char *move, const char *words) {
    size_t length = strlen(words);
    if (length == 0) return move;
    if (strncmp(move, words, length) != 0) return NULL;
    if (move[length] == ' ') return move + length + 1;
    return move[length] ? NULL : move + length;
}

static bool row_offers(const Meadow__ViewRow *row, const char *rest) {
    for (size_t i = 0; i < row->n_items; i++)
        if (*row->items[i]->pick && after(rest, row->items[i]->pick)) return true;
    return false;
}

static bool view_offers(const Meadow__View *view, const char *rest) {
    for (size_t i = 0; i < view->n_blocks; i++) {
        const Meadow__ViewBlock *block = view->blocks[i];
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW && row_offers(block->row, rest))
            return true;
        if (block->kind_case != MEADOW__VIEW_BLOCK__KIND_GRID) continue;
        for (size_t row = 0; row < block->grid->n_rows; row++)
            if (row_offers(block->grid->rows[row], rest)) return true;
    }
    return false;
}

static void add_button(struct arena *arena, struct picks *picks, const char *rest) {
    size_t length = strcspn(rest, " ");
    if (length == 0) return;
    for (size_t i = 0; i < picks->button_count; i++)
        if (after(rest, picks->buttons[i])) return;
    picks->buttons[picks->button_count++] = memcpy(arena_take(arena, length + 1), rest, length);
}

struct picks picks_find(struct arena *arena, const Meadow__View *view, char *const *legal,
                        size_t legal_count, const char *so_far) {
    struct picks picks = {.so_far = so_far,
                          .moves = arena_take(arena, legal_count * sizeof(char *)),
                          .buttons = arena_take(arena, legal_count * sizeof(char *))};
    for (size_t i = 0; i < legal_count; i++) {
        const char *rest = after(legal[i], so_far);
        if (!rest) continue;
        picks.moves[picks.move_count++] = legal[i];
        if (!*rest)
            picks.complete = true;
        else if (!view_offers(view, rest))
            add_button(arena, &picks, rest);
    }
    return picks;
}

bool picks_allow(const struct picks *picks, const char *pick) {
    for (size_t i = 0; *pick && i < picks->move_count; i++)
        if (after(after(picks->moves[i], picks->so_far), pick)) return true;
    return false;
}

const char *picks_add(struct arena *arena, const struct picks *picks, const char *pick) {
    size_t size = strlen(picks->so_far) + strlen(pick) + 2;
    char *words = arena_take(arena, size);
    snprintf(words, size, "%s%s%s", picks->so_far, *picks->so_far ? " " : "", pick);
    return words;
}
