#include "picking.h"

#include "board.h"
#include "short_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first byte of an action, which no line of input can hold. */
enum { ITEM = 1, WORD, SEND, RESTART, PAGE };

static const char more_label[] = "More...", send_label[] = "Done", restart_label[] = "Back";

static const Meadow__ViewItem *item_in(const Meadow__ViewRow *row, size_t *number) {
    if (*number < row->n_items) return row->items[*number];
    *number -= row->n_items;
    return NULL;
}

const Meadow__ViewItem *picking_item(const Meadow__View *view, size_t number) {
    const Meadow__ViewItem *item = NULL;
    for (size_t i = 0; !item && i < view->n_blocks; i++) {
        const Meadow__ViewBlock *block = view->blocks[i];
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW) item = item_in(block->row, &number);
        if (block->kind_case != MEADOW__VIEW_BLOCK__KIND_GRID) continue;
        for (size_t row = 0; !item && row < block->grid->n_rows; row++)
            item = item_in(block->grid->rows[row], &number);
    }
    return item;
}

void picking_item_action(size_t number, char action[TARGET_TEXT_SIZE]) {
    snprintf(action, TARGET_TEXT_SIZE, "%c%zu", ITEM, number);
}

bool picking_holds(const char *so_far, const char *pick) {
    return *so_far && *pick && strstr(text_of(" %s ", so_far).text, text_of(" %s ", pick).text);
}

static void set_words(struct picking *picking, const char *words) {
    *picking = (struct picking){.is_fresh = true};
    snprintf(picking->so_far, sizeof picking->so_far, "%s", words);
}

bool picking_restart(struct picking *picking) {
    bool had_words = picking->so_far[0];
    set_words(picking, "");
    return had_words;
}

static struct picks find(const meadow_room *room, const char *so_far, struct arena *arena) {
    const meadow_board *board = meadow_room_board(room);
    size_t count = meadow_room_is_my_turn(room) ? board->given->n_legal : 0;
    return picks_find(arena, lib_board_view(board), board->given->legal, count, so_far);
}

static bool lights_any(const Meadow__View *view, const struct picks *picks) {
    const Meadow__ViewItem *item = NULL;
    for (size_t number = 0; (item = picking_item(view, number)); number++)
        if (picks_allow(picks, item->pick)) return true;
    return false;
}

struct picks picking_find(struct picking *picking, const meadow_room *room, struct targets *targets,
                          struct arena *arena) {
    struct picks picks = find(room, picking->so_far, arena);
    if (!picks.move_count && picking_restart(picking)) picks = find(room, picking->so_far, arena);
    if (!picking->is_fresh || !picks.move_count) return picks;
    picking->is_fresh = false;
    /* On a board the cursor stays where it is, as a hand would. */
    if (targets->focus.action[0] != ITEM ||
        !lights_any(lib_board_view(meadow_room_board(room)), &picks))
        targets->focus = (struct target){0};
    return picks;
}

static int button_width(const char *label) {
    return canvas_width(label, strlen(label)) + 3;
}

static int own_buttons_width(const struct picks *picks) {
    return (picks->complete ? button_width(send_label) : 0) +
           (*picks->so_far ? button_width(restart_label) : 0);
}

int picking_button_rows(const struct picks *picks, int width, int most) {
    int rows = picks->button_count || *picks->so_far, used = 0;
    for (size_t i = 0; i <= picks->button_count && rows < most; i++) {
        int next =
            i < picks->button_count ? button_width(picks->buttons[i]) : own_buttons_width(picks);
        if (used && used + next > width) rows++, used = 0;
        used += next;
    }
    return rows;
}

void picking_draw_buttons(const struct picking *picking, const struct picks *picks,
                          struct targets *targets, struct area area) {
    struct area line = {area.top, area.left, 1, area.width};
    size_t next = picking->first_button < picks->button_count ? picking->first_button : 0;
    bool paged = picking_button_rows(picks, area.width, area.height + 1) > area.height;
    int kept = own_buttons_width(picks) + (paged ? button_width(more_label) : 0);
    for (; next < picks->button_count; next++) {
        const char *word = picks->buttons[next];
        bool on_last_row = line.top + 1 == area.top + area.height;
        if (on_last_row && paged && button_width(word) + kept > line.width) break;
        if (!on_last_row && button_width(word) > line.width)
            line = (struct area){line.top + 1, area.left, 1, area.width};
        targets_button(targets, &line, word, text_of("%c%s", WORD, word).text,
                       text_of("pick %s%s%s", picks->so_far, *picks->so_far ? " " : "", word).text);
        targets_prefer_last(targets);
    }
    if (kept > line.width)
        line = (struct area){area.top + area.height - 1, area.left, 1, area.width};
    if (paged)
        targets_button(targets, &line, more_label, text_of("%c%zu", PAGE, next).text,
                       "show other words");
    if (picks->complete) {
        targets_button(targets, &line, send_label, (char[]){SEND, '\0'},
                       text_of("play %s", picks->so_far).text);
        targets_prefer_last(targets);
    }
    if (*picks->so_far)
        targets_button(targets, &line, restart_label, (char[]){RESTART, '\0'},
                       "start the move again; so does Esc");
}

bool picking_owns(const char *action) {
    return action[0] >= ITEM && action[0] <= PAGE;
}

/* A pick that cannot come next is put back if it is held, or else may start another move. */
static const char *take_pick(struct picking *picking, const meadow_room *room, const char *pick,
                             struct arena *arena) {
    struct picks picks = find(room, picking->so_far, arena);
    if (!picks_allow(&picks, pick)) {
        bool held = picking_holds(picking->so_far, pick);
        picks = find(room, "", arena);
        if (held || picks_allow(&picks, pick)) picking_restart(picking);
        if (held || !picks_allow(&picks, pick)) return NULL;
    }
    picks = find(room, picks_add(arena, &picks, pick), arena);
    if (picks.move_count == 1) return picks.moves[0];
    set_words(picking, picks.so_far);
    return NULL;
}

const char *picking_act(struct picking *picking, const meadow_room *room, const char *action) {
    if (action[0] == SEND) return picking->so_far;
    if (action[0] == RESTART) picking_restart(picking);
    if (action[0] == PAGE) picking->first_button = strtoul(action + 1, NULL, 10);
    const Meadow__ViewItem *item =
        action[0] == ITEM
            ? picking_item(lib_board_view(meadow_room_board(room)), strtoul(action + 1, NULL, 10))
            : NULL;
    if (!item && action[0] != WORD) return NULL;
    struct arena arena = {0};
    const char *move = take_pick(picking, room, item ? item->pick : action + 1, &arena);
    arena_free(&arena);
    return move;
}
