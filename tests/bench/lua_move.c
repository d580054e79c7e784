/* usage: bench-lua-move FILE [MOVES]
 *
 * Plays random games, and prints the CPU time of a move as the server makes it: finding the move,
 * playing it, listing each seat's next moves and encoding the views. */
#include "live_match.h"
#include "random.h"

#include <sodium.h>
#include <time.h>

static struct match_news news;

static bool play_one(struct script_engine *engine, struct live_match *live, uint64_t *random) {
    if (script_is_over(&live->position) && !live_match_start(engine, live, &news)) return false;
    int seat;
    size_t move;
    script_position_pick(&live->position, random, &seat, &move);
    const char *text = live->position.moves[seat].list[move];
    return live_match_move(engine, live, seat, text, strlen(text), &news) == LIVE_MOVE_PLAYED;
}

static int fail(const char *path) {
    char text[TEXT_PROBLEM_SIZE];
    fprintf(stderr, "%s\n", text_problem_format(&news.problem, path, text));
    return 1;
}

int main(int argc, char **argv) {
    long moves = argc > 2 ? strtol(argv[2], NULL, 10) : 50000;
    if (argc < 2 || moves < 1 || sodium_init() < 0) {
        fputs("usage: bench-lua-move FILE [MOVES]\n", stderr);
        return 2;
    }
    struct text_file file;
    if (!text_file_open(&file, argv[1], &news.problem)) return fail(argv[1]);
    struct script_engine *engine = script_engine_new();
    struct script_rules *rules =
        script_rules_load(engine, file.text, strlen(file.text), false, &news.problem);
    text_file_close(&file);
    if (!rules) return fail(argv[1]);
    struct live_match live = {.match = script_match_preset(rules)};
    if (!live_match_start(engine, &live, &news)) return fail(argv[1]);

    uint64_t random = 1;
    clock_t began = clock();
    for (long i = 0; i < moves; i++)
        if (!play_one(engine, &live, &random)) return fail(argv[1]);
    printf("%s: %.1f us of CPU a move\n", rules->name,
           1e6 * (double)(clock() - began) / CLOCKS_PER_SEC / (double)moves);
    live_match_free(&live);
    script_rules_free(rules);
    script_engine_free(engine);
    return 0;
}
