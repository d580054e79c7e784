/* A View from a server that cannot be trusted, into text, JSON and picks. */
#include "fuzz.h"
#include "picks.h"
#include "typed_move.h"
#include "view_json.h"
#include "view_text.h"

enum { MAX_TEXT_BYTES = 600 };

static char *legal[] = {"bid 3", "bid 3 4", "e7 e8 queen", "e7 e8 rook", "pass"};
static const struct view_seats seats = {{"north", "south"}, 2};

static void write_json(json_t *json) {
    char *text = json_dumps(json, JSON_ENCODE_ANY);
    assert(text);
    free(text);
    json_decref(json);
}

static void draw(const Meadow__View *view) {
    struct buffer text = {0};
    view_print(&text, view, &seats, MAX_TEXT_BYTES);
    assert(text.size <= MAX_TEXT_BYTES && text.size == strlen((char *)text.data));
    fuzz_assert_printable((char *)text.data);
    buffer_free(&text);
    write_json(view_json_blocks(view, &seats));
    write_json(view_json_scores(view));
    write_json(view_json_data(view));
}

/* Whatever the view offers, its buttons lead only to legal moves. */
static void press_buttons(struct arena *arena, const Meadow__View *view, const char *so_far) {
    struct picks picks = picks_find(arena, view, legal, COUNT_OF(legal), so_far);
    assert(picks.move_count > 0);
    for (size_t i = 0; i < picks.button_count; i++) {
        assert(picks_allow(&picks, picks.buttons[i]));
        press_buttons(arena, view, picks_add(arena, &picks, picks.buttons[i]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    const Meadow__View *view = view_read(&arena, data, size);
    if (view) {
        draw(view);
        press_buttons(&arena, view, "");
    }
    size_t move;
    if (typed_move_find(legal, COUNT_OF(legal), (const char *)data, size, &move) ==
        TYPED_MOVE_FOUND)
        assert(move < COUNT_OF(legal));
    arena_free(&arena);
    return 0;
}
