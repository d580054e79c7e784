#include "picks.h"
#include "typed_move.h"
#include "view_json.h"
#include "view_text.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static struct arena arena;
static const struct view_seats seats = {{"north", "south"}, 2};

/* A row of items with these texts, each of which is also its pick. */
static Meadow__ViewRow *row_of(char *first, char *second) {
    Meadow__ViewRow *row = arena_message(&arena, &meadow__view_row__descriptor);
    row->items = arena_messages(&arena, &meadow__view_item__descriptor, row->n_items = 2);
    row->items[0]->text = row->items[0]->pick = first;
    row->items[1]->text = row->items[1]->pick = second;
    return row;
}

/* A text, a row of cards and a grid. */
static Meadow__View *sample(void) {
    static char *letters[] = {"a", "b"}, *numbers[] = {"9", "10"};
    static double scores[] = {3, 0.5};
    Meadow__View *view = arena_message(&arena, &meadow__view__descriptor);
    Meadow__ViewBlock **blocks = arena_messages(&arena, &meadow__view_block__descriptor, 3);
    blocks[0]->kind_case = MEADOW__VIEW_BLOCK__KIND_TEXT;
    blocks[0]->text = "@2 leads.\nNot @3, @12 or @";
    blocks[1]->title = "@1";
    blocks[1]->kind_case = MEADOW__VIEW_BLOCK__KIND_ROW;
    blocks[1]->row = row_of("bid 3", "bid 4");
    blocks[1]->row->items[0]->shape = MEADOW__VIEW_SHAPE__VIEW_SHAPE_CARD;
    blocks[2]->kind_case = MEADOW__VIEW_BLOCK__KIND_GRID;
    Meadow__ViewGrid *grid = blocks[2]->grid =
        arena_message(&arena, &meadow__view_grid__descriptor);
    grid->rows = arena_take(&arena, 2 * sizeof *grid->rows);
    grid->rows[0] = row_of("e7", "e8");
    grid->rows[1] = row_of("漢", "x");
    grid->n_rows = grid->n_row_labels = grid->n_column_labels = view->n_scores = 2;
    grid->row_labels = numbers;
    grid->column_labels = letters;
    view->n_blocks = 3;
    view->blocks = blocks;
    view->scores = scores;
    view->data = "{\"a\":[1]}";
    return view;
}

static Meadow__View *sent(const Meadow__View *view) {
    struct bytes bytes = arena_encode(&arena, &view->base);
    return view_read(&arena, bytes.data, bytes.size);
}

static void expect_text(const Meadow__View *view, size_t max_bytes, const char *expected) {
    struct buffer text = {0};
    view_print(&text, sent(view), &seats, max_bytes);
    assert_string_equal((char *)text.data, expected);
    buffer_free(&text);
}

static void expect_json(json_t *json, const char *expected) {
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    for (char *quote = text; (quote = strchr(quote, '"'));) *quote = '\'';
    assert_string_equal(text, expected);
    free(text);
    json_decref(json);
}

static void text_has_names_and_straight_columns(void **state) {
    (void)state;
    expect_text(sample(), 1000,
                "south leads.\nNot @3, @12 or @\n"
                "north: [bid 3] bid 4\n"
                "    a  b\n"
                " 9 e7 e8\n"
                "10 漢  x\n"
                "Scores: north 3, south 0.5\n");
    expect_text(sample(), 20, "south leads.\n...\n");
}

static void json_has_the_blocks_as_they_were_written(void **state) {
    (void)state;
    Meadow__View *view = sent(sample());
    expect_json(view_json_blocks(view, &seats),
                "[{'text':'south leads.\\nNot @3, @12 or @'},"
                "{'title':'north','row':[{'text':'bid 3','shape':'card','pick':'bid 3'},"
                "{'text':'bid 4','pick':'bid 4'}]},"
                "{'grid':[[{'text':'e7','pick':'e7'},{'text':'e8','pick':'e8'}],"
                "[{'text':'漢','pick':'漢'},{'text':'x','pick':'x'}]],"
                "'row_labels':['9','10'],'column_labels':['a','b']}]");
    expect_json(view_json_scores(view), "[3,0.5]");
    expect_json(view_json_data(view), "{'a':[1]}");
    view->data = "{";
    expect_json(view_json_data(view), "null");
}

static void a_bad_view_is_cleaned_or_refused(void **state) {
    (void)state;
    Meadow__View *view = sample();
    view->n_scores = 0;
    view->n_blocks = 2;
    view->blocks[0]->text = "\x1b[2J\xff";
    view->blocks[1]->row->items[0]->shape = 99;
    expect_text(view, 1000, "?[2J?\nnorth: bid 3 bid 4\n");

    view->n_scores = 1;
    view->scores = (double[]){NAN};
    assert_null(sent(view));
    view = sample();
    view->n_blocks = VIEW_MAX_BLOCKS + 1;
    view->blocks = arena_messages(&arena, &meadow__view_block__descriptor, view->n_blocks);
    assert_null(sent(view));
    assert_null(view_read(&arena, (const uint8_t *)"\xff", 1));
}

static void picks_narrow_the_moves_and_buttons_offer_the_rest(void **state) {
    (void)state;
    char *legal[] = {"e7 e8 queen", "e7 e8 rook", "e77", "bid 3", "bid 3 4", "pass"};
    const Meadow__View *view = sent(sample());
    struct picks picks = picks_find(&arena, view, legal, COUNT_OF(legal), "");
    assert_true(picks_allow(&picks, "e7") && picks_allow(&picks, "bid 3"));
    assert_false(picks_allow(&picks, "e8") || picks_allow(&picks, "e") || picks_allow(&picks, ""));
    assert_int_equal(picks.button_count, 2);
    assert_string_equal(picks.buttons[0], "e77");
    assert_string_equal(picks.buttons[1], "pass");

    picks = picks_find(&arena, view, legal, COUNT_OF(legal), picks_add(&arena, &picks, "e7"));
    assert_true(picks.move_count == 2 && picks.button_count == 0 && picks_allow(&picks, "e8"));
    picks = picks_find(&arena, view, legal, COUNT_OF(legal), picks_add(&arena, &picks, "e8"));
    assert_true(picks.button_count == 2 && !picks.complete);
    assert_string_equal(picks_add(&arena, &picks, picks.buttons[1]), "e7 e8 rook");

    picks = picks_find(&arena, view, legal, COUNT_OF(legal), "bid 3");
    assert_true(picks.complete && picks.move_count == 2);
}

static const char *found(const char *typed) {
    static char *legal[] = {"e2 e4", "bid 1 11", "bid 11 1", "Ab", "aB", "Öl"};
    size_t index;
    enum typed_move outcome = typed_move_find(legal, COUNT_OF(legal), typed, strlen(typed), &index);
    return outcome == TYPED_MOVE_FOUND       ? legal[index]
           : outcome == TYPED_MOVE_AMBIGUOUS ? "ambiguous"
                                             : "unknown";
}

static void a_typed_move_matches_loosely_where_only_one_fits(void **state) {
    (void)state;
    assert_string_equal(found("E2E4"), "e2 e4");
    assert_string_equal(found(" BID  11\t1 "), "bid 11 1");
    assert_string_equal(found("öL"), "Öl");
    assert_string_equal(found("aB"), "aB");
    assert_string_equal(found("ab"), "ambiguous");
    assert_string_equal(found("bid111"), "ambiguous");
    assert_string_equal(found("e2"), "unknown");
    assert_string_equal(found("e2 e4\xff"), "unknown");
    assert_string_equal(found(" "), "unknown");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_has_names_and_straight_columns),
        cmocka_unit_test(json_has_the_blocks_as_they_were_written),
        cmocka_unit_test(a_bad_view_is_cleaned_or_refused),
        cmocka_unit_test(picks_narrow_the_moves_and_buttons_offer_the_rest),
        cmocka_unit_test(a_typed_move_matches_loosely_where_only_one_fits),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
