#include "authoring.h"
#include "script_replay.h"
#include "workbench.h"

#include <sodium.h>

static void show_step(void *bench, const struct live_match *live, const struct match_news *news,
                      int mover) {
    workbench_show_step(bench, live, news, mover);
}

static bool check_record(void *context, const Meadow__GameRecord *record,
                         struct record_fault *fault) {
    struct workbench *bench = context;
    struct script_replay replay = {bench->engine, bench->rules, show_step, bench};
    return script_replay_record(&replay, record, fault);
}

/* A record could be made up whole, so only a hash that was seen before play proves anything. */
static void print_verdict(const Meadow__GameRecord *record) {
    char hash[2 * RECORD_HASH_BYTES + 1];
    sodium_bin2hex(hash, sizeof hash, record->script->seed_hash.data, RECORD_HASH_BYTES);
    printf("%s: the rules, the dice, %u move%s and the result all agree\n"
           "The game should have begun by showing the seed hash %s\n",
           record->game, record->plies, record->plies == 1 ? "" : "s", hash);
}

int replay_record(const struct cli *cli) {
    struct workbench bench;
    struct arena arena = {0};
    const Meadow__GameRecord *record = NULL;
    if (workbench_open(&bench, cli)) {
        char error[TEXT_PROBLEM_SIZE];
        record = record_read_checked(&arena, cli->words[2], check_record, &bench, error);
        fflush(stdout);
        if (record)
            print_verdict(record);
        else
            cli_complain(cli, "%s", error);
    }
    arena_free(&arena);
    workbench_close(&bench);
    return record ? EXIT_SUCCESS : EXIT_FAILURE;
}
