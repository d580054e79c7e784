#include "story.h"

static bool trimmed;
static uint64_t entries;

static void note_trim(void *context, const struct batch *batch) {
    (void)context;
    entries = batch->journal_end;
    trimmed |= batch->journal_unused != 0;
}

static void play_one_move(void) {
    if (seen(north)->phase == MEADOW__PHASE__PHASE_OVER) {
        ASK(north, AGAIN);
        ASK(south, AGAIN);
    }
    const struct mirror_board *board = &seen(north)->board;
    game_move legal[GAME_MAX_LEGAL];
    char text[GAME_MOVE_SIZE];
    assert_true(game_legal(board->game, &board->state, legal));
    game_format_move(board->game, legal[0], text);
    move(strcmp(on_turn(north), "north") == 0 ? north : south, text);
}

STORY(trimming_the_journal_spares_a_slow_game) {
    rig.settings.core.requests_per_second = 100000;
    rig.watcher.written = note_trim;
    struct client *west = sign_in(client_add(&rig, "west", 4));
    PLAY(east, "graze", .room = wire_text("yard"));
    send_join(west, "yard", "", false);
    assert_answer(west, "ok");
    PLAY(north, "sboard", .room = wire_text("lawn"));
    join(south);
    while (entries < 4096) play_one_move();
    assert_false(trimmed);
    move(east, "1b");
    move(west, "2c");
    while (!trimmed) {
        assert_uint_in_range(entries, 0, 5000);
        play_one_move();
    }
    crash_for(SECOND);
    send_watch(sign_in(east), "yard", "");
    assert_answer(east, "ok");
    assert_int_equal(seen(east)->board.state.ply, 2);
}

int main(void) {
    const struct CMUnitTest stories[] = {TELL(trimming_the_journal_spares_a_slow_game)};
    return cmocka_run_group_tests(stories, NULL, NULL);
}
