/* Writes the wire format directly: a view is made for every move, and building protobuf-c's
 * messages only to pack them would add a struct and two more passes for each item. */
#include "view_writer.h"

#include "script_limits.h"
#include "varint.h"
#include "view_data.h"

#include <endian.h>
#include <math.h>

/* The fields of each kind of table. */
enum { ITEM_TEXT, ITEM_COLOUR, ITEM_SHAPE, ITEM_MARK, ITEM_LABEL, ITEM_PICK, ITEM_FIELDS };
static const char *const item_fields[] = {"text", "colour", "shape", "mark", "label", "pick", NULL};

enum { TITLE, TEXT, ROW, GRID, ROW_LABELS, COLUMN_LABELS, CHEQUERED, BLOCK_FIELDS };
static const char *const block_fields[] = {"title",      "text",          "row",       "grid",
                                           "row_labels", "column_labels", "chequered", NULL};

enum { SCORES, DATA, VIEW_FIELDS };
static const char *const view_fields[] = {"scores", "data", NULL};

/* The numbers of the fields in view.proto. */
enum { TAG_BLOCKS = 1, TAG_SCORES, TAG_DATA };
enum { TAG_TITLE = 1, TAG_BLOCK_TEXT, TAG_ROW, TAG_GRID };
enum { TAG_ITEMS = 1 };
enum { TAG_ROWS = 1, TAG_ROW_LABELS, TAG_COLUMN_LABELS, TAG_CHEQUERED };
enum { TAG_TEXT = 1, TAG_COLOUR, TAG_SHAPE, TAG_MARK, TAG_LABEL, TAG_PICK };

/* ---------------------------------------------------------------- The wire format */

enum { WIRE_VARINT = 0, WIRE_SIZED = 2, WIRE_TYPE_BITS = 3 };

static void put_number(struct buffer *out, unsigned tag, uint64_t number) {
    varint_append(out, tag << WIRE_TYPE_BITS | WIRE_VARINT);
    varint_append(out, number);
}

static void put_size(struct buffer *out, unsigned tag, size_t size) {
    varint_append(out, tag << WIRE_TYPE_BITS | WIRE_SIZED);
    varint_append(out, size);
}

static void put_text(struct buffer *out, unsigned tag, struct text text) {
    uint8_t *at = varint_reserve(out, 1 + VARINT_MAX_BYTES + text.length);
    *at++ = (uint8_t)(tag << WIRE_TYPE_BITS | WIRE_SIZED); /* No tag needs a second byte. */
    at += varint_write(at, text.length);
    memcpy(at, text.bytes, text.length);
    out->size = (size_t)(at - out->data) + text.length;
}

/* Leaves one byte for the size, which is enough for most. Returns where the contents start. */
static size_t begin_message(struct buffer *out, unsigned tag) {
    put_size(out, tag, 0);
    return out->size;
}

static void end_message(struct buffer *out, size_t start) {
    uint8_t digits[VARINT_MAX_BYTES];
    size_t size = out->size - start, more = varint_write(digits, size) - 1;
    if (more) {
        buffer_extend(out, more);
        memmove(out->data + start + more, out->data + start, size);
    }
    varint_write(out->data + start - 1, size);
}

/* ---------------------------------------------------------------- The parts of a view */

static void check_size(const struct view_writer *writer, lua_State *lua) {
    if (writer->out->size + writer->move_bytes > VIEW_MAX_BYTES)
        sandbox_fail(lua, "the view and a seat's moves take more than the %d KiB that they share",
                     VIEW_MAX_BYTES / 1024);
}

static void write_item(struct buffer *out, const struct value *item) {
    struct value fields[ITEM_FIELDS];
    value_fields(item, item_fields, fields, NULL);
    size_t start = begin_message(out, TAG_ITEMS);
    put_text(out, TAG_TEXT, value_line(&fields[ITEM_TEXT], VIEW_MAX_ITEM_BYTES));
    if (fields[ITEM_COLOUR].index)
        put_number(out, TAG_COLOUR, value_choice(&fields[ITEM_COLOUR], view_colours));
    if (fields[ITEM_SHAPE].index)
        put_number(out, TAG_SHAPE, value_choice(&fields[ITEM_SHAPE], view_shapes));
    if (fields[ITEM_MARK].index)
        put_number(out, TAG_MARK, value_choice(&fields[ITEM_MARK], view_marks));
    if (fields[ITEM_LABEL].index)
        put_text(out, TAG_LABEL, value_line(&fields[ITEM_LABEL], VIEW_MAX_LABEL_BYTES));
    if (fields[ITEM_PICK].index) put_text(out, TAG_PICK, value_move(&fields[ITEM_PICK]));
    end_message(out, start);
}

static void repeat_item(struct buffer *out, size_t size) {
    uint8_t *copy = buffer_extend(out, size);
    memcpy(copy, copy - size, size);
}

/* Returns its length. Boards often use one table for a run of like cells, which is read once. */
static size_t write_row(struct view_writer *writer, unsigned tag, const struct value *row,
                        size_t max_length) {
    size_t length = value_list(row, max_length), start = begin_message(writer->out, tag);
    writer->items += length;
    if (writer->items > VIEW_MAX_ITEMS)
        value_fail(row, "takes the view over its limit of %d items", VIEW_MAX_ITEMS);
    const void *previous = NULL;
    for (size_t position = 1, size = 0; position <= length; position++) {
        struct value item = value_element(row, position);
        const void *table = lua_topointer(item.lua, item.index);
        size_t before = writer->out->size;
        if (previous && table == previous)
            repeat_item(writer->out, size);
        else if (tag != TAG_ROW || !value_is_false(&item))
            write_item(writer->out, &item);
        previous = table;
        size = writer->out->size - before;
        value_drop(&item);
    }
    end_message(writer->out, start);
    check_size(writer, row->lua);
    return length;
}

static void write_labels(struct buffer *out, unsigned tag, const struct value *labels,
                         size_t count) {
    if (!labels->index) return;
    size_t length = value_list(labels, VIEW_MAX_GRID_SIDE);
    if (length != count)
        value_fail(labels, "has a length of %zu, but the grid needs %zu", length, count);
    for (size_t position = 1; position <= length; position++) {
        struct value label = value_element(labels, position);
        put_text(out, tag, value_line(&label, VIEW_MAX_ITEM_BYTES));
        value_drop(&label);
    }
}

static void write_grid(struct view_writer *writer, const struct value fields[BLOCK_FIELDS]) {
    size_t rows = value_list(&fields[GRID], VIEW_MAX_GRID_SIDE), columns = 0;
    size_t start = begin_message(writer->out, TAG_GRID);
    for (size_t position = 1; position <= rows; position++) {
        struct value row = value_element(&fields[GRID], position);
        size_t length = write_row(writer, TAG_ROWS, &row, VIEW_MAX_GRID_SIDE);
        if (position > 1 && length != columns)
            value_fail(&row, "has a length of %zu, but the row before has %zu", length, columns);
        columns = length;
        value_drop(&row);
    }
    write_labels(writer->out, TAG_ROW_LABELS, &fields[ROW_LABELS], rows);
    write_labels(writer->out, TAG_COLUMN_LABELS, &fields[COLUMN_LABELS], columns);
    if (value_flag(&fields[CHEQUERED])) put_number(writer->out, TAG_CHEQUERED, true);
    end_message(writer->out, start);
}

static void write_block(struct view_writer *writer, const struct value *block) {
    struct value fields[BLOCK_FIELDS];
    value_fields(block, block_fields, fields, NULL);
    if (!!fields[TEXT].index + !!fields[ROW].index + !!fields[GRID].index != 1)
        value_fail(block, "must have exactly one of text, row and grid");
    for (size_t field = ROW_LABELS; field < BLOCK_FIELDS; field++)
        if (fields[field].index && !fields[GRID].index)
            value_fail(&fields[field], "is only for a grid");

    struct buffer *out = writer->out;
    size_t start = begin_message(out, TAG_BLOCKS);
    if (fields[TITLE].index)
        put_text(out, TAG_TITLE, value_line(&fields[TITLE], VIEW_MAX_LABEL_BYTES));
    if (fields[TEXT].index)
        put_text(out, TAG_BLOCK_TEXT, value_lines(&fields[TEXT], VIEW_MAX_TEXT_BYTES));
    if (fields[ROW].index) write_row(writer, TAG_ROW, &fields[ROW], VIEW_MAX_ITEMS);
    if (fields[GRID].index) write_grid(writer, fields);
    end_message(out, start);
}

static bool read_scores(const struct value *list, int players, double scores[]) {
    if (!list->index) return false;
    if (value_list(list, SCRIPT_MAX_PLAYERS) != (size_t)players)
        value_fail(list, "must have one number for each of the %d seats", players);
    for (size_t seat = 0; seat < (size_t)players; seat++) {
        struct value score = value_element(list, seat + 1);
        value_expect(&score, LUA_TNUMBER);
        scores[seat] = lua_tonumber(score.lua, score.index);
        if (!isfinite(scores[seat])) value_fail(&score, "must be finite");
        value_drop(&score);
    }
    return true;
}

static void write_scores(struct view_writer *writer, const struct value *list) {
    double scores[SCRIPT_MAX_PLAYERS];
    if (!read_scores(list, writer->players, scores)) return;
    put_size(writer->out, TAG_SCORES, (size_t)writer->players * sizeof *scores);
    for (int seat = 0; seat < writer->players; seat++) {
        uint64_t bits;
        memcpy(&bits, &scores[seat], sizeof bits);
        bits = htole64(bits);
        buffer_append(writer->out, &bits, sizeof bits);
    }
}

void view_find_scores(const struct buffer *view, int32_t scores[SCRIPT_MAX_PLAYERS]) {
    memset(scores, 0, SCRIPT_MAX_PLAYERS * sizeof *scores);
    if (!view->size) return;
    const uint8_t *at = view->data, *end = at + view->size;
    for (uint64_t key, size; varint_read(&at, end, &key) && varint_read(&at, end, &size);
         at += size) {
        for (size_t seat = 0; key >> WIRE_TYPE_BITS == TAG_SCORES && seat < size / sizeof(double);
             seat++) {
            uint64_t bits;
            memcpy(&bits, at + seat * sizeof bits, sizeof bits);
            bits = le64toh(bits);
            double score;
            memcpy(&score, &bits, sizeof bits);
            scores[seat] = (int32_t)lround(fmax(-INT32_MAX, fmin(score, INT32_MAX)));
        }
    }
}

static int append_json(const char *text, size_t size, void *out) {
    buffer_append(out, text, size);
    return 0;
}

static void write_data(struct view_writer *writer, const struct value *data) {
    writer->data = json_array();
    view_data_add(data, writer->data);
    size_t start = begin_message(writer->out, TAG_DATA);
    json_dump_callback(json_array_get(writer->data, 0), append_json, writer->out, JSON_COMPACT);
    end_message(writer->out, start);
}

void view_write(struct view_writer *writer, const struct value *view) {
    struct value fields[VIEW_FIELDS];
    size_t blocks;
    value_fields(view, view_fields, fields, &blocks);
    if (blocks > VIEW_MAX_BLOCKS)
        value_fail(view, "has %zu blocks, and the limit is %d", blocks, VIEW_MAX_BLOCKS);
    writer->out->size = 0;
    for (size_t position = 1; position <= blocks; position++) {
        struct value block = value_element(view, position);
        if (!value_is_false(&block)) write_block(writer, &block);
        value_drop(&block);
    }
    write_scores(writer, &fields[SCORES]);
    if (fields[DATA].index) write_data(writer, &fields[DATA]);
    check_size(writer, view->lua);
}

void view_writer_end(struct view_writer *writer) {
    json_decref(writer->data);
}

bool view_read_scores(const struct value *view, int players, double scores[]) {
    struct value fields[VIEW_FIELDS];
    size_t blocks;
    value_fields(view, view_fields, fields, &blocks);
    return read_scores(&fields[SCORES], players, scores);
}
