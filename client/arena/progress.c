#include "progress.h"

#include "support.h"

#include <unistd.h>

enum { BAR_WIDTH = 24 };

void progress_clear(const struct progress *progress) {
    if (progress->on_terminal) fputs("\r\033[K", stderr);
}

static void draw(const struct progress *progress) {
    static const char full[BAR_WIDTH + 1] = "########################";
    size_t new = progress->played - progress->played_before;
    if (!progress->on_terminal) return;
    fprintf(stderr, "[%-*.*s] %zu of %zu games", BAR_WIDTH,
            (int)(BAR_WIDTH * progress->played / progress->total), full, progress->played,
            progress->total);
    if (!new) return;
    size_t left_s = (size_t)(lib_now_ms() - progress->began_ms) *
                    (progress->total - progress->played) / new / 1000;
    fprintf(stderr, ", about %zu:%02zu left", left_s / 60, left_s % 60);
}

struct progress progress_begin(const struct league *league, size_t played, bool keeps_records) {
    size_t total = league_game_count(league);
    const char *terminal = getenv("TERM");
    bool on_terminal = isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0;
    struct progress progress = {total,
                                played,
                                played,
                                lib_now_ms(),
                                on_terminal,
                                on_terminal && keeps_records,
                                .entrants = league->entrants.list};
    if (played) fprintf(stderr, "%zu of %zu games have been played already.\n", played, total);
    draw(&progress);
    return progress;
}

static void tell_forfeit(struct progress *progress, const struct fixture *fixture,
                         const struct outcome *outcome) {
    const struct entrant *loser = fixture->seats[1 - outcome->winner];
    bool *has_forfeited = &progress->has_forfeited[loser - progress->entrants];
    if (progress->is_brief && *has_forfeited) return;
    *has_forfeited = true;
    fprintf(stderr, "%s: %s forfeits, %s: %s\n", fixture->id, loser->name, outcome->reason,
            outcome->forfeit);
}

void progress_add(struct progress *progress, const struct fixture *fixture,
                  const struct outcome *outcome) {
    progress->played++;
    progress_clear(progress);
    if (!progress->on_terminal) fprintf(stderr, "%zu/%zu ", progress->played, progress->total);
    if (outcome->forfeit)
        tell_forfeit(progress, fixture, outcome);
    else if (!progress->on_terminal && outcome->winner == MEADOW_NOBODY)
        fprintf(stderr, "%s: %s\n", fixture->id, outcome->both_lost ? "both lose" : "drawn");
    else if (!progress->on_terminal)
        fprintf(stderr, "%s: %s wins\n", fixture->id, fixture->seats[outcome->winner]->name);
    draw(progress);
}
