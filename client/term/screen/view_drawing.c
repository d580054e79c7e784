#include "view_drawing.h"

#include "board_drawing.h"
#include "short_text.h"

#include <stdio.h>
#include <string.h>

/* The first at which the whole view fits is used. */
static const struct scale {
    int cell_height, cell_padding;
    bool boxes; /* Cards and dice are drawn three rows high. */
    bool gaps;  /* Blocks have a blank row between them. */
} scales[] = {{3, 6, true, true},  {2, 4, true, true},   {1, 2, true, true},
              {1, 2, false, true}, {1, 2, false, false}, {1, 1, false, false}};

/* Goes over the view, either to measure it or to draw it. Rows and columns are the view's own. */
struct pen {
    const struct scale *scale;
    struct area pane;
    bool draws, flips;
    int top, left; /* Where the view's corner is within the pane. */
    int row, width, grid_width, title_width;
    const struct picks *picks; /* Or NULL. */
    struct targets *targets;
    bool roams;         /* The cursor can go over any cell. */
    size_t item_number; /* Of the next item, as picking.h counts them. */
    struct area cursor; /* Of no size if it is elsewhere. */
};

struct look {
    bool lit, picked, is_cursor;
};

static int width_of(const char *text) {
    return canvas_width(text, strlen(text));
}

static int larger(int a, int b) {
    return a > b ? a : b;
}

static void put(struct pen *pen, int row, int column, unsigned style, const char *text) {
    if (pen->draws) canvas_print(pen->pane, pen->top + row, pen->left + column, style, "%s", text);
}

static void fill(struct pen *pen, struct area part, unsigned style, const char *symbol) {
    for (int i = 0; pen->draws && i < part.height * part.width; i++)
        put(pen, part.top + i / part.width, part.left + i % part.width, style, symbol);
}

static void write_lines(struct pen *pen, unsigned style, const char *text) {
    for (const char *rest = text; *text; text = rest, pen->row++) {
        int length = (int)canvas_wrap(text, pen->pane.width, &rest);
        pen->width = larger(pen->width, canvas_width(text, (size_t)length));
        if (pen->draws)
            canvas_print(pen->pane, pen->top + pen->row, larger(pen->left, 0), style, "%.*s",
                         length, text);
    }
}

static unsigned ink_of(const Meadow__ViewItem *item) {
    /* The palette's own blue is shown as cyan. */
    if (item->colour == MEADOW__VIEW_COLOUR__VIEW_COLOUR_BLUE) return STYLE_INK_DEEP_BLUE;
    if (item->colour == MEADOW__VIEW_COLOUR__VIEW_COLOUR_CYAN) return MEADOW_COLOUR_BLUE;
    return item->colour == MEADOW__VIEW_COLOUR__VIEW_COLOUR_BLACK ? STYLE_INK_BLACK : item->colour;
}

static unsigned marks_of(const Meadow__ViewItem *item) {
    static const unsigned marks[] = {0, MEADOW_MARK_LAST, MEADOW_MARK_REMOVED, MEADOW_MARK_SCORED};
    return marks[item->mark];
}

static bool is_boxed(const Meadow__ViewItem *item) {
    return item->shape == MEADOW__VIEW_SHAPE__VIEW_SHAPE_CARD ||
           item->shape == MEADOW__VIEW_SHAPE__VIEW_SHAPE_DIE;
}

/* In a cell, where a background shows any colour, a disc needs no text to tell whose it is. */
static const char *face_of(const Meadow__ViewItem *item) {
    bool is_disc = item->shape == MEADOW__VIEW_SHAPE__VIEW_SHAPE_DISC;
    if (is_disc &&
        (!*item->text || (item->colour && width_of(item->text) == 1 && canvas_has_backgrounds() &&
                          !strchr("0123456789", *item->text))))
        return canvas_symbol("●", *item->text ? item->text : "o");
    return item->text;
}

static struct look take_item(struct pen *pen, const Meadow__ViewItem *item, struct area place,
                             bool roams) {
    char action[TARGET_TEXT_SIZE];
    picking_item_action(pen->item_number++, action);
    const struct picks *picks = pen->picks;
    struct look look = {0};
    if (pen->targets && strcmp(action, pen->targets->focus.action) == 0) pen->cursor = place;
    if (!pen->draws) return look;
    look.lit = picks && picks_allow(picks, item->pick);
    look.picked = picks && !look.lit && picking_holds(picks->so_far, item->pick);
    if (!roams && !look.lit && !look.picked) return look;
    int top = pen->top + place.top, left = pen->left + place.left;
    if (top < 0 || top >= pen->pane.height || left < 0 || left >= pen->pane.width) return look;
    struct short_text hint = text_of("%s", look.picked ? "put it back" : "");
    if (look.lit) hint = text_of("pick %s%s%s", item->pick, *item->label ? ", " : "", item->label);
    look.is_cursor = targets_add(
        pen->targets,
        (struct area){pen->pane.top + top, pen->pane.left + left, place.height, place.width},
        action, hint.text);
    if (look.lit) targets_prefer_last(pen->targets);
    return look;
}

/* A narrow cell has room only for the first of the pair. */
static void put_around(struct pen *pen, struct area place, int start, int end, unsigned style,
                       const char *pair) {
    int row = place.top + (place.height - 1) / 2;
    put(pen, row, start - 1, style, (char[]){pair[0], '\0'});
    if (end < place.left + place.width) put(pen, row, end, style, (char[]){pair[1], '\0'});
}

/* Centres the text in `place`, between the brackets of its mark and the cursor where they fit. */
static void put_face(struct pen *pen, struct area place, const Meadow__ViewItem *item,
                     const char *text, unsigned style, struct look look) {
    int width = width_of(text), spare = place.width - width;
    int row = place.top + (place.height - 1) / 2, start = place.left + (spare + 1) / 2;
    unsigned paper = style & STYLE_BACKGROUND, reach = spare >= 4;
    const struct board_mark *mark = board_mark_of(marks_of(item));
    if (look.lit) style |= STYLE_UNDERLINE;
    if (look.picked) style |= STYLE_REVERSE;
    put(pen, row, start, style, text);
    if (mark) put_around(pen, place, start, start + width, paper | mark->style, mark->brackets);
    if (look.is_cursor)
        put_around(pen, place, start - (int)reach, start + width + (int)reach,
                   paper | MEADOW_COLOUR_WHITE | STYLE_BOLD | STYLE_REVERSE,
                   spare < 2 ? ">>" : "[]");
}

/* Grids */

struct grid_facts {
    int text_width, label_width;
    size_t columns;
    bool has_picks, has_black;
};

static struct grid_facts survey(const Meadow__ViewGrid *grid) {
    struct grid_facts facts = {.text_width = 1};
    for (size_t row = 0; row < grid->n_rows; row++) {
        if (grid->rows[row]->n_items > facts.columns) facts.columns = grid->rows[row]->n_items;
        for (size_t column = 0; column < grid->rows[row]->n_items; column++) {
            const Meadow__ViewItem *item = grid->rows[row]->items[column];
            facts.text_width = larger(facts.text_width, width_of(item->text));
            facts.has_picks |= *item->pick;
            facts.has_black |= ink_of(item) == STYLE_INK_BLACK;
        }
    }
    for (size_t i = 0; i < grid->n_column_labels; i++)
        facts.text_width = larger(facts.text_width, width_of(grid->column_labels[i]) - 1);
    for (size_t i = 0; i < grid->n_row_labels; i++)
        facts.label_width = larger(facts.label_width, width_of(grid->row_labels[i]) + 1);
    return facts;
}

static void draw_cell(struct pen *pen, const Meadow__ViewItem *item, struct area cell,
                      unsigned paper, unsigned lit_paper, bool roams) {
    struct look look = take_item(pen, item, cell, roams);
    if (!pen->draws) return;
    if (item->mark) paper = STYLE_ON_STRAW;
    if (look.lit && lit_paper) paper = lit_paper;
    fill(pen, cell, paper, " ");
    /* Where no background shows it, a blank cell that is lit needs something to underline. */
    const char *text = *face_of(item) ? face_of(item) : " ";
    put_face(pen, cell, item, text, paper | ink_of(item) | (item->colour ? STYLE_BOLD : 0), look);
}

/* Where the row or column at `index` is shown, of `count`. */
static int place_of(const struct pen *pen, const Meadow__ViewGrid *grid, size_t index,
                    size_t count) {
    return (int)(pen->flips && grid->chequered ? count - 1 - index : index);
}

static size_t count_lit(const struct pen *pen, const Meadow__ViewGrid *grid) {
    size_t lit = 0;
    for (size_t row = 0; pen->draws && pen->picks && row < grid->n_rows; row++)
        for (size_t column = 0; column < grid->rows[row]->n_items; column++)
            lit += picks_allow(pen->picks, grid->rows[row]->items[column]->pick);
    return lit;
}

/* Labels stay at the pane's edge when their grid scrolls past it. */
static void draw_labels(struct pen *pen, const Meadow__ViewGrid *grid, struct area first) {
    int margin = larger(0, -pen->left), bottom = first.top + (int)grid->n_rows * first.height;
    for (size_t i = 0; i < grid->n_row_labels && i < grid->n_rows; i++) {
        int top = first.top + place_of(pen, grid, i, grid->n_rows) * first.height;
        fill(pen, (struct area){top, margin, first.height, first.left}, 0, " ");
        put(pen, top + (first.height - 1) / 2,
            margin + first.left - 1 - width_of(grid->row_labels[i]), 0, grid->row_labels[i]);
    }
    int row = larger(first.top - 1, -pen->top);
    if (!grid->n_column_labels || row >= bottom) return;
    fill(pen, (struct area){row, -pen->left, 1, pen->pane.width}, 0, " ");
    for (size_t i = 0; i < grid->n_column_labels; i++) {
        int left = first.left + place_of(pen, grid, i, grid->n_column_labels) * first.width +
                   (first.width - width_of(grid->column_labels[i]) + 1) / 2;
        if (left >= margin + first.left) put(pen, row, left, 0, grid->column_labels[i]);
    }
}

static void draw_grid(struct pen *pen, const Meadow__ViewGrid *grid) {
    struct grid_facts facts = survey(grid);
    struct area first = {pen->row + (grid->n_column_labels > 0), facts.label_width,
                         pen->scale->cell_height, facts.text_width + pen->scale->cell_padding};
    /* A board that is mostly open keeps its own colour. */
    unsigned lit_paper =
        2 * count_lit(pen, grid) <= grid->n_rows * facts.columns ? STYLE_ON_SKY : 0;
    bool roams = pen->roams || (pen->picks && facts.has_picks);
    for (size_t row = 0; row < grid->n_rows; row++)
        for (size_t column = 0; column < grid->rows[row]->n_items; column++) {
            struct area cell = first;
            cell.top += place_of(pen, grid, row, grid->n_rows) * first.height;
            cell.left += place_of(pen, grid, column, facts.columns) * first.width;
            bool odd = (row + column) % 2;
            unsigned paper = grid->chequered   ? (odd ? STYLE_ON_DARK_WOOD : STYLE_ON_LIGHT_WOOD)
                             : facts.has_black ? STYLE_ON_BAIZE
                                               : STYLE_ON_TURF;
            draw_cell(pen, grid->rows[row]->items[column], cell, paper, lit_paper, roams);
        }
    draw_labels(pen, grid, first);
    pen->row = first.top + (int)grid->n_rows * first.height;
    pen->grid_width = larger(pen->grid_width, first.left + (int)facts.columns * first.width);
    pen->width = larger(pen->width, pen->grid_width);
}

/* Rows */

/* On the terminal's own background, black and white would vanish from one kind or the other. */
static unsigned row_style(const Meadow__ViewItem *item) {
    unsigned ink = ink_of(item);
    bool needs_paper = ink == STYLE_INK_BLACK || ink == MEADOW_COLOUR_WHITE;
    return ink | (needs_paper ? STYLE_ON_BAIZE : 0) |
           (item->colour || is_boxed(item) ? STYLE_BOLD : 0);
}

static void draw_box(struct pen *pen, const Meadow__ViewItem *item, struct area box,
                     struct look look) {
    /* The corners from the top left, then the edge across and the edge down. */
    static const char *const sets[][6] = {{"┌", "┐", "└", "┘", "─", "│"},
                                          {"╭", "╮", "╰", "╯", "─", "│"},
                                          {"┏", "┓", "┗", "┛", "━", "┃"}};
    const char *const *set =
        sets[look.is_cursor ? 2 : item->shape == MEADOW__VIEW_SHAPE__VIEW_SHAPE_DIE];
    unsigned style = look.lit     ? MEADOW_COLOUR_GREEN | STYLE_BOLD
                     : item->mark ? MEADOW_COLOUR_YELLOW
                                  : STYLE_DIM;
    int right = box.left + box.width - 1;
    for (int edge = 0; edge < 2; edge++) {
        int row = box.top + 2 * edge;
        fill(pen, (struct area){row, box.left, 1, box.width}, style, canvas_symbol(set[4], "-"));
        put(pen, row, box.left, style, canvas_symbol(set[edge ? 2 : 0], "+"));
        put(pen, row, right, style, canvas_symbol(set[edge ? 3 : 1], "+"));
        put(pen, box.top + 1, edge ? right : box.left, style, canvas_symbol(set[5], "|"));
    }
    put_face(pen, (struct area){box.top, box.left + 1, 3, box.width - 2}, item, item->text,
             row_style(item), look);
}

static void draw_row_item(struct pen *pen, const Meadow__ViewItem *item, struct area place) {
    struct look look = take_item(pen, item, place, false);
    if (!pen->draws) return;
    if (is_boxed(item) && place.height == 3) {
        draw_box(pen, item, place, look);
        return;
    }
    struct short_text face = text_of(is_boxed(item) ? "[%s]" : "%s", face_of(item));
    unsigned style = row_style(item) | (look.lit && !item->colour ? MEADOW_COLOUR_GREEN : 0);
    /* Brackets round brackets would not stand out. */
    if (is_boxed(item) && look.is_cursor) look = (struct look){.picked = true};
    put_face(pen, place, item, face.text, style, look);
}

static void draw_row(struct pen *pen, const Meadow__ViewBlock *block) {
    const Meadow__ViewRow *row = block->row;
    int height = 1, box_width = 0, length = 0;
    for (size_t i = 0; i < row->n_items; i++) {
        if (is_boxed(row->items[i]))
            box_width = larger(box_width, width_of(row->items[i]->text) + 4);
        length += width_of(row->items[i]->text) + (is_boxed(row->items[i]) ? 4 : 2);
    }
    if (box_width && pen->scale->boxes) height = 3;
    int start = larger(0, -pen->left), column = start;
    if (*block->title && height == 1 && pen->title_width + length <= pen->pane.width) {
        put(pen, pen->row, start, STYLE_BOLD, block->title);
        column += pen->title_width;
    } else {
        write_lines(pen, STYLE_BOLD, block->title);
    }
    for (size_t i = 0; i < row->n_items; i++) {
        const Meadow__ViewItem *item = row->items[i];
        int width = height == 3 && is_boxed(item)
                        ? box_width
                        : width_of(face_of(item)) + (is_boxed(item) ? 4 : 2);
        if (i > 0 && column - start + width > pen->pane.width) {
            pen->row += height;
            column = start;
        }
        draw_row_item(pen, item, (struct area){pen->row, column, height, width});
        column += width;
        pen->width = larger(pen->width, column - start);
    }
    pen->row += height;
}

/* The whole view */

static void go_over(struct pen *pen, const Meadow__View *view) {
    pen->row = pen->width = pen->grid_width = pen->title_width = 0;
    pen->item_number = 0;
    for (size_t i = 0; i < view->n_blocks; i++)
        if (view->blocks[i]->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW)
            pen->title_width = larger(pen->title_width, width_of(view->blocks[i]->title) + 1);
    for (size_t i = 0; i < view->n_blocks; i++) {
        const Meadow__ViewBlock *block = view->blocks[i];
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND__NOT_SET) continue;
        /* Boxes and lines of text stand apart without one. */
        bool continues = i > 0 && block->kind_case == view->blocks[i - 1]->kind_case &&
                         (block->kind_case == MEADOW__VIEW_BLOCK__KIND_TEXT ||
                          (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW && pen->scale->boxes));
        pen->row += i > 0 && pen->scale->gaps && !continues;
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW) {
            draw_row(pen, block);
            continue;
        }
        write_lines(pen, STYLE_BOLD, block->title);
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_GRID)
            draw_grid(pen, block->grid);
        else
            write_lines(pen, MEADOW_COLOUR_PLAIN, block->text);
    }
}

/* The last scale saves no rows, so it is only for a view that is too wide. */
static void measure(struct pen *pen, const Meadow__View *view) {
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        pen->scale = &scales[i];
        go_over(pen, view);
        bool can_be_shorter = i + 2 < COUNT_OF(scales);
        if (pen->grid_width <= pen->pane.width && (pen->row <= pen->pane.height || !can_be_shorter))
            return;
    }
}

int view_grid_width(const Meadow__View *view, struct area area) {
    struct pen pen = {.pane = area};
    measure(&pen, view);
    return pen.grid_width;
}

static void reveal(int *scroll, int start, int end, int extent) {
    if (*scroll < end - extent) *scroll = end - extent;
    if (*scroll > start) *scroll = start;
}

static void clamp(int *scroll, int most) {
    *scroll = larger(0, *scroll < most ? *scroll : most);
}

static void follow_cursor(const struct pen *pen, struct view_scroll *scroll) {
    enum { ROW_MARGIN = 2, COLUMN_MARGIN = 5 }; /* Clear of the labels, with a cell to spare. */
    struct area cursor = pen->cursor;
    if (cursor.width && strcmp(scroll->followed, pen->targets->focus.action) != 0) {
        reveal(&scroll->rows, cursor.top - ROW_MARGIN, cursor.top + cursor.height + ROW_MARGIN,
               pen->pane.height);
        reveal(&scroll->columns, cursor.left - COLUMN_MARGIN,
               cursor.left + cursor.width + COLUMN_MARGIN, pen->pane.width);
    }
    snprintf(scroll->followed, sizeof scroll->followed, "%s", pen->targets->focus.action);
    clamp(&scroll->rows, pen->row - pen->pane.height);
    clamp(&scroll->columns, pen->grid_width - pen->pane.width);
    scroll->rows_below = larger(0, pen->row - pen->pane.height - scroll->rows);
}

/* Beside the pane, in the gap before the next. */
static void point_at_the_rest(const struct pen *pen, const struct view_scroll *scroll) {
    struct area edge = {pen->pane.top, pen->pane.left + pen->pane.width, pen->pane.height, 1};
    unsigned style = MEADOW_COLOUR_YELLOW | STYLE_BOLD;
    if (scroll->rows) canvas_print(edge, 0, 0, style, "%s", canvas_symbol("▲", "^"));
    if (scroll->rows_below)
        canvas_print(edge, edge.height - 1, 0, style, "%s", canvas_symbol("▼", "v"));
    if (scroll->columns)
        canvas_print(edge, edge.height / 2 - 1, 0, style, "%s", canvas_symbol("◀", "<"));
    if (scroll->columns + pen->pane.width < pen->grid_width)
        canvas_print(edge, edge.height / 2, 0, style, "%s", canvas_symbol("▶", ">"));
}

void view_draw(const Meadow__View *view, struct area area, const struct picks *picks,
               struct targets *targets, struct view_scroll *scroll) {
    struct pen pen = {.pane = area, .flips = scroll->flipped, .picks = picks, .targets = targets};
    measure(&pen, view);
    follow_cursor(&pen, scroll);
    pen.roams = pen.row > area.height || pen.grid_width > area.width;
    /* A board sits in the middle. A hand of cards keeps its place as it shrinks. */
    pen.top = (pen.grid_width ? larger(0, area.height - pen.row) / 2 : pen.row < area.height) -
              scroll->rows;
    pen.left = (pen.grid_width ? larger(0, area.width - pen.width) / 2 : 0) - scroll->columns;
    pen.draws = true;
    go_over(&pen, view);
    point_at_the_rest(&pen, scroll);
}

bool view_can_flip(const Meadow__View *view) {
    for (size_t i = 0; view && i < view->n_blocks; i++)
        if (view->blocks[i]->kind_case == MEADOW__VIEW_BLOCK__KIND_GRID &&
            view->blocks[i]->grid->chequered)
            return true;
    return false;
}

void view_draw_legend(const Meadow__View *view, struct area line) {
    unsigned present = 0;
    const Meadow__ViewItem *item = NULL;
    for (size_t number = 0; (item = picking_item(view, number)); number++)
        present |= marks_of(item);
    board_explain_marks(present, line);
}
