/* An Envelope from a server that cannot be trusted, through the mirror and into words. */
#include "fuzz.h"
#include "mirror_message.h"
#include "mirror_output.h"
#include "record.h"

static void describe(const struct mirror *mirror) {
    char *text = mirror_text(mirror, 1500);
    fuzz_assert_printable(text);
    free(text);
    json_decref(mirror_json(mirror, 1500, mirror->seat_count ? 0 : MIRROR_NO_SEAT, NULL));
    for (size_t line = 0; mirror_script(mirror) && line < mirror->given->n_log; line++)
        json_decref(mirror_log_json(mirror, line));
    struct game_grid grid;
    game_grid(mirror->board.game, &mirror->board.state, &grid);
}

/* A mutated history seldom matches its board, so each State is also tried with the right one. */
static bool apply_state(struct mirror *mirror, Meadow__State *state, struct arena *arena) {
    struct game_error error;
    struct mirror_board board;
    if (mirror_apply_state(mirror, state, &error) == MIRROR_APPLIED) return true;
    fuzz_assert_printable(error.message);
    if (!mirror_board_load(&board, state->game, state->options, state->n_options, state->history,
                           NULL))
        return false;
    state->ply = board.state.ply;
    state->board = arena_take(arena, GAME_COMPACT_SIZE);
    board.game->compact(&board.state, state->board);
    return mirror_apply_state(mirror, state, NULL) == MIRROR_APPLIED;
}

static void accept_state(Meadow__State *state, struct arena *arena) {
    struct mirror mirror = {0};
    message_clean(arena, &state->base);
    if (mirror_accept_state(&mirror, state, NULL) == MIRROR_APPLIED) describe(&mirror);
    mirror_free(&mirror);
}

static bool apply_moved(struct mirror *mirror, const Meadow__Moved *moved) {
    unsigned ply = mirror->board.game ? mirror_ply(mirror) : 0;
    bool applied = mirror_apply_moved(mirror, moved, NULL) == MIRROR_APPLIED;
    assert(!mirror->board.game || mirror_ply(mirror) == ply + applied);
    return applied;
}

static void show_record(const Meadow__GameRecord *record, struct arena *arena) {
    static struct record_replay replay;
    struct game_error error;
    if (!record_replay(record, &replay, &error)) fuzz_assert_printable(error.message);
    fuzz_assert_printable(record_format(arena, record));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct mirror mirror = {0};
    Meadow__Envelope *envelope = arena_decode(&arena, &meadow__envelope__descriptor, data, size);
    for (size_t i = 0; envelope && i < envelope->n_events; i++) {
        Meadow__Event *event = envelope->events[i];
        Meadow__Event__KindCase kind = event->kind_case;
        if ((kind == MEADOW__EVENT__KIND_STATE && apply_state(&mirror, event->state, &arena)) ||
            (kind == MEADOW__EVENT__KIND_MOVED && apply_moved(&mirror, event->moved)))
            describe(&mirror);
        if (kind == MEADOW__EVENT__KIND_STATE) accept_state(event->state, &arena);
        if (kind == MEADOW__EVENT__KIND_REPLY &&
            event->reply->kind_case == MEADOW__REPLY__KIND_GAME)
            show_record(event->reply->game, &arena);
    }
    mirror_free(&mirror);
    arena_free(&arena);
    return 0;
}
