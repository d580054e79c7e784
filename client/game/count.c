#include "authoring.h"
#include "script_game.h"
#include "text.h"
#include "workbench.h"

#include <inttypes.h>

enum { MAX_DEPTH = 200 };

struct tally {
    struct workbench bench;
    struct script_match match;
    struct text_problem problem;
    struct script_position path[MAX_DEPTH];
    uint64_t count;
};

/* `position` is in the path. The last moves of a sequence are counted without being played. */
static bool count_from(struct tally *tally, struct script_position *position, uint32_t depth) {
    size_t history_size = tally->bench.history.size;
    for (int seat = 0; seat < tally->match.players; seat++) {
        const struct script_moves *moves = &position->moves[seat];
        if (depth == 1) tally->count += moves->count;
        for (size_t move = 0; depth > 1 && move < moves->count; move++) {
            workbench_note_move(&tally->bench, seat, moves->list[move]);
            if (!script_play(tally->bench.engine, &tally->match, position, seat, move, position + 1,
                             NULL, &tally->problem) ||
                !count_from(tally, position + 1, depth - 1))
                return false;
            tally->bench.history.size = history_size;
        }
    }
    return true;
}

static bool print_count(struct tally *tally, uint32_t depth) {
    tally->match = script_match_preset(tally->bench.rules);
    workbench_set_terms(&tally->bench, &tally->match);
    if (!script_start(tally->bench.engine, &tally->match, tally->path, NULL, &tally->problem) ||
        (depth > 0 && !count_from(tally, tally->path, depth))) {
        workbench_report(&tally->bench, &tally->match, &tally->problem);
        return false;
    }
    printf("%" PRIu64 "\n", depth > 0 ? tally->count : 1);
    return true;
}

int count_sequences(const struct cli *cli) {
    uint32_t depth;
    if (!text_parse_number(cli->words[2], MAX_DEPTH, &depth))
        cli_usage_error(cli, "DEPTH is a whole number from 0 to %d, not '%s'", MAX_DEPTH,
                        cli->words[2]);
    struct tally tally = {0};
    bool counted = workbench_open(&tally.bench, cli) && print_count(&tally, depth);
    for (size_t i = 0; i < MAX_DEPTH; i++) script_position_free(&tally.path[i]);
    workbench_close(&tally.bench);
    return counted ? EXIT_SUCCESS : EXIT_FAILURE;
}
