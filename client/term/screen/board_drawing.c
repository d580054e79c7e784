#include "board_drawing.h"

#include "buffer.h"
#include "describe.h"

#include <string.h>

enum { LABEL_WIDTH = 2 };

/* The first that applies to a cell is shown. */
static const struct board_mark marks[] = {
    {MEADOW_MARK_LAST, "()", MEADOW_COLOUR_YELLOW | STYLE_BOLD, "last move"},
    {MEADOW_MARK_REMOVED, "--", MEADOW_COLOUR_RED | STYLE_BOLD, "taken"},
    {MEADOW_MARK_SCORED, "{}", MEADOW_COLOUR_GREEN | STYLE_BOLD, "completed"},
};

const struct board_mark *board_mark_of(unsigned present) {
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (present & marks[i].mark) return &marks[i];
    return NULL;
}

/* Where the top left cell goes. */
static struct area fit(int rows, int columns, struct area area) {
    static const struct area sizes[] = {
        {.height = 3, .width = 7}, {.height = 2, .width = 5}, {.height = 1, .width = 3}};
    size_t size = 0;
    while (size + 1 < COUNT_OF(sizes) && (rows * sizes[size].height + 1 > area.height ||
                                          columns * sizes[size].width + LABEL_WIDTH > area.width))
        size++;
    struct area cell = sizes[size];
    int spare_rows = area.height - 1 - rows * cell.height;
    int spare_columns = area.width - LABEL_WIDTH - columns * cell.width;
    cell.top = area.top + 1 + (spare_rows > 0 ? spare_rows / 2 : 0);
    cell.left = area.left + LABEL_WIDTH + (spare_columns > 0 ? spare_columns / 2 : 0);
    return cell;
}

static bool on_an_outline(const meadow_board *board, int row, int column) {
    int top = 0, left = 0, bottom = 0, right = 0;
    for (size_t i = 0; meadow_board_box(board, i, &top, &left, &bottom, &right); i++) {
        bool inside = row >= top && row <= bottom && column >= left && column <= right;
        if (inside && (row == top || row == bottom || column == left || column == right))
            return true;
    }
    return false;
}

static void draw_cell(const meadow_board *board, int row, int column, struct area cell,
                      bool is_cursor) {
    unsigned marked = meadow_cell_marks(board, row, column);
    bool glows = marked & ~(unsigned)MEADOW_MARK_EMPTY || on_an_outline(board, row, column);
    unsigned paper = glows ? STYLE_ON_GLOW : (row + column) % 2 ? STYLE_ON_MOSS : STYLE_ON_TURF;
    for (int line = 0; line < cell.height; line++) canvas_fill(cell, line, paper, " ");

    int y = (cell.height - 1) / 2, x = cell.width / 2;
    unsigned ink = meadow_cell_colour(board, row, column);
    canvas_print(cell, y, x, paper | ink | (marked & MEADOW_MARK_EMPTY ? 0 : STYLE_BOLD), "%c",
                 meadow_cell_glyph(board, row, column));
    const struct board_mark *mark = board_mark_of(marked);
    if (mark) {
        canvas_print(cell, y, x - 1, paper | mark->style, "%c", mark->brackets[0]);
        canvas_print(cell, y, x + 1, paper | mark->style, "%c", mark->brackets[1]);
    }
    if (!is_cursor) return;
    /* Where there is room, the cursor stands outside the marks and hides none. */
    int reach = cell.width > 3 ? 2 : 1;
    canvas_print(cell, y, x - reach, paper | MEADOW_COLOUR_WHITE | STYLE_BOLD | STYLE_REVERSE, "[");
    canvas_print(cell, y, x + reach, paper | MEADOW_COLOUR_WHITE | STYLE_BOLD | STYLE_REVERSE, "]");
}

static void draw_labels(const meadow_board *board, struct area area, struct area first) {
    const char *rows = meadow_board_row_labels(board), *columns = meadow_board_column_labels(board);
    int top = first.top - area.top, left = first.left - area.left;
    for (int row = 0; rows && row < meadow_board_row_count(board); row++)
        canvas_print(area, top + row * first.height + (first.height - 1) / 2, left - LABEL_WIDTH,
                     MEADOW_COLOUR_PLAIN, "%c", rows[row]);
    for (int column = 0; columns && column < meadow_board_column_count(board); column++)
        canvas_print(area, top - 1, left + column * first.width + first.width / 2,
                     MEADOW_COLOUR_PLAIN, "%c", columns[column]);
}

static bool is_legal(const meadow_board *board, const char *move) {
    for (size_t i = 0; i < meadow_board_legal_count(board); i++)
        if (strcmp(meadow_board_legal(board, i), move) == 0) return true;
    return false;
}

bool board_draw(const meadow_board *board, struct area area, struct targets *targets,
                bool to_move) {
    int rows = meadow_board_row_count(board), columns = meadow_board_column_count(board);
    if (!meadow_board_has_rules(board)) {
        int row = canvas_paragraph(area, 1, STYLE_BOLD, meadow_board_text(board));
        if (to_move) canvas_paragraph(area, row + 1, 0, describe_move_help(board).text);
        return false;
    }
    struct area first = fit(rows, columns, area);
    draw_labels(board, area, first);
    bool any_moves = false;
    for (int index = 0; index < rows * columns; index++) {
        int row = index / columns, column = index % columns;
        if (meadow_cell_glyph(board, row, column) == ' ') continue;
        struct area cell = {first.top + row * first.height, first.left + column * first.width,
                            first.height, first.width};
        const char *move = meadow_cell_move(board, row, column);
        any_moves |= move != NULL;
        bool is_cursor = move && targets && targets_add(targets, cell, move, "");
        if (is_cursor && to_move && is_legal(board, move))
            targets_set_hint(targets, text_of("play %s", move).text);
        if (move && targets && row == (rows - 1) / 2 && column >= (columns - 1) / 2)
            targets_prefer_last(targets);
        draw_cell(board, row, column, cell, is_cursor);
    }
    return any_moves;
}

void board_draw_legend(const meadow_board *board, struct area line) {
    unsigned present = 0;
    for (int row = 0; row < meadow_board_row_count(board); row++)
        for (int column = 0; column < meadow_board_column_count(board); column++)
            present |= meadow_cell_marks(board, row, column);
    board_explain_marks(present, line);
}

void board_explain_marks(unsigned present, struct area line) {
    int column = 0;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (!(present & marks[i].mark)) continue;
        column = canvas_print(line, 0, column, marks[i].style, "%c %c", marks[i].brackets[0],
                              marks[i].brackets[1]);
        column = canvas_print(line, 0, column, STYLE_DIM, " %s  ", marks[i].meaning);
    }
}

unsigned board_player_style(const meadow_board *board, int player) {
    const char *label = meadow_game_player_label(meadow_board_game(board), player);
    for (int row = 0; label && row < meadow_board_row_count(board); row++)
        for (int column = 0; column < meadow_board_column_count(board); column++)
            if (meadow_cell_glyph(board, row, column) == label[0])
                return meadow_cell_colour(board, row, column);
    return MEADOW_COLOUR_PLAIN;
}
