#include "view_json.h"

static json_t *named(const char *text, const struct view_seats *seats) {
    struct buffer spelling = {0};
    view_print_named(&spelling, text, seats);
    json_t *json = json_stringn((char *)spelling.data, spelling.size);
    buffer_free(&spelling);
    return json;
}

static void set_word(json_t *object, const char *key, const char *const words[], size_t value) {
    if (value) json_object_set_new(object, key, json_string(words[value]));
}

static json_t *item_json(const Meadow__ViewItem *item, const struct view_seats *seats) {
    json_t *json = json_pack("{so}", "text", named(item->text, seats));
    set_word(json, "colour", view_colours, item->colour);
    set_word(json, "shape", view_shapes, item->shape);
    set_word(json, "mark", view_marks, item->mark);
    if (*item->label) json_object_set_new(json, "label", named(item->label, seats));
    if (*item->pick) json_object_set_new(json, "pick", json_string(item->pick));
    return json;
}

static json_t *row_json(const Meadow__ViewRow *row, const struct view_seats *seats) {
    json_t *list = json_array();
    for (size_t i = 0; i < row->n_items; i++)
        json_array_append_new(list, item_json(row->items[i], seats));
    return list;
}

static void set_labels(json_t *block, const char *key, char *const *labels, size_t count,
                       const struct view_seats *seats) {
    if (count == 0) return;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, named(labels[i], seats));
    json_object_set_new(block, key, list);
}

static void set_grid(json_t *block, const Meadow__ViewGrid *grid, const struct view_seats *seats) {
    json_t *rows = json_array();
    for (size_t i = 0; i < grid->n_rows; i++)
        json_array_append_new(rows, row_json(grid->rows[i], seats));
    json_object_set_new(block, "grid", rows);
    set_labels(block, "row_labels", grid->row_labels, grid->n_row_labels, seats);
    set_labels(block, "column_labels", grid->column_labels, grid->n_column_labels, seats);
    if (grid->chequered) json_object_set_new(block, "chequered", json_true());
}

json_t *view_json_blocks(const Meadow__View *view, const struct view_seats *seats) {
    json_t *list = json_array();
    for (size_t i = 0; i < view->n_blocks; i++) {
        const Meadow__ViewBlock *block = view->blocks[i];
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND__NOT_SET) continue;
        json_t *json = json_object();
        if (*block->title) json_object_set_new(json, "title", named(block->title, seats));
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_TEXT)
            json_object_set_new(json, "text", named(block->text, seats));
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_ROW)
            json_object_set_new(json, "row", row_json(block->row, seats));
        if (block->kind_case == MEADOW__VIEW_BLOCK__KIND_GRID) set_grid(json, block->grid, seats);
        json_array_append_new(list, json);
    }
    return list;
}

json_t *view_json_scores(const Meadow__View *view) {
    const double exact = 0x1p53;
    json_t *list = json_array();
    for (size_t seat = 0; seat < view->n_scores; seat++) {
        double score = view->scores[seat];
        bool is_whole = score >= -exact && score <= exact && (double)(json_int_t)score == score;
        json_array_append_new(list, is_whole ? json_integer((json_int_t)score) : json_real(score));
    }
    return list;
}

json_t *view_json_data(const Meadow__View *view) {
    json_t *data = json_loads(view->data, 0, NULL);
    return data ? data : json_null();
}
