/* The author's file, loaded, and the moves that have been tried in it. */
#ifndef MEADOW_WORKBENCH_H
#define MEADOW_WORKBENCH_H

#include "cli.h"
#include "live_match.h"

struct workbench {
    const struct cli *cli;
    struct script_engine *engine;
    struct script_rules *rules;
    uint64_t random;       /* From --seed. */
    struct buffer history; /* A line for each move that led to the position in hand. */
};

struct workbench workbench_new(const struct cli *cli);
/* Loads the file that the second word names, in place of any earlier rules. */
bool workbench_load(struct workbench *bench, struct text_problem *problem);
/* Does both, and says why if it fails. Close it either way. */
bool workbench_open(struct workbench *bench, const struct cli *cli);
void workbench_close(struct workbench *bench);

/* Gives `match` a new seed, and whatever --players and --option say. */
bool workbench_apply_terms(struct workbench *bench, struct script_match *match,
                           struct text_problem *problem);
/* The same, where terms that the rules refuse are wrong usage. */
void workbench_set_terms(struct workbench *bench, struct script_match *match);
void workbench_note_move(struct workbench *bench, int seat, const char *move);
/* With --show, prints the step that `mover` took, or the start for SCRIPT_EVERYONE. */
void workbench_show_step(const struct workbench *bench, const struct live_match *live,
                         const struct match_news *news, int mover);
/* Prints the mistake with its line, and then the terms and moves that led to it. */
void workbench_report(const struct workbench *bench, const struct script_match *match,
                      const struct text_problem *problem);

#endif
