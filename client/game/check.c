/* Plays random games as a server would, and replays each move in a second interpreter. */
#include "authoring.h"
#include "live_match.h"
#include "random.h"
#include "warnings.h"
#include "workbench.h"

#include <inttypes.h>

/* Without --games, no game starts after that much work: a few seconds' worth. */
enum { USUAL_GAMES = 200, MAX_GAMES = 1000000, USUAL_STEPS = 150 * 1000 * 1000 };

/* Looking for lost changes copies all of the file's tables in each call. */
enum { AUDITED_MOVES = 100 };

struct checker {
    struct workbench bench;
    struct live_match live, replayed;
    struct match_news news, replayed_news;
    struct script_engine *replayer;
    struct script_position guessed;
    struct buffer guessed_view;
    struct warnings warnings;
    uint64_t moves;
};

static bool fail(struct checker *checker, enum script_function function, const char *cause) {
    return text_problem_set(&checker->news.problem, checker->bench.rules->lines[function], cause);
}

static bool same_bytes(const struct buffer *one, const struct buffer *other) {
    return one->size == other->size && (!one->size || !memcmp(one->data, other->data, one->size));
}

/* ---------------------------------------------------------------- After each step */

static bool check_replay(struct checker *checker, enum script_function function, bool replayed) {
    const struct script_position *one = &checker->live.position,
                                 *other = &checker->replayed.position;
    const struct script_log *log = &checker->news.log, *other_log = &checker->replayed_news.log;
    if (replayed && same_bytes(&one->state, &other->state) &&
        same_bytes(&one->move_texts, &other->move_texts) &&
        !memcmp(one->result.ranks, other->result.ranks, sizeof one->result.ranks) &&
        !strcmp(one->result.reason, other->result.reason) && log->used == other_log->used &&
        !memcmp(log->text, other_log->text, log->used))
        return true;
    return fail(checker, function, "a replay differs; is # used on a list with gaps?");
}

static bool check_guess(struct checker *checker, int seat) {
    struct script_engine *engine = checker->bench.engine;
    struct text_problem *problem = &checker->news.problem;
    const struct script_position *real = &checker->live.position;
    struct script_match match = checker->live.match;
    for (size_t i = 0; i < DICE_SEED_BYTES; i++) match.seed[i] ^= UINT8_MAX;
    if (!script_guess(engine, &match, real, seat, &checker->guessed, problem) ||
        !script_view(engine, &match, &checker->guessed, seat, &checker->guessed_view, problem))
        return false;
    bool same_view = same_bytes(&checker->guessed_view, match_news_view(&checker->news, seat));
    if (same_view && script_moves_equal(&checker->guessed.moves[seat], &real->moves[seat]))
        return true;
    char cause[TEXT_CAUSE_SIZE];
    snprintf(cause, sizeof cause, "guess changes what seat %d sees: its %s", seat + 1,
             same_view ? "moves" : "view");
    return fail(checker, SCRIPT_GUESS, cause);
}

static bool check_position(struct checker *checker, int mover) {
    const struct script_position *position = &checker->live.position;
    workbench_show_step(&checker->bench, &checker->live, &checker->news, mover);
    warn_of_clashes(&checker->warnings, position);
    for (int seat = 0; seat < checker->live.match.players; seat++)
        warnings_note_picks(&checker->warnings, match_news_view(&checker->news, seat),
                            &position->moves[seat]);
    if (position->ply == SCRIPT_MAX_PLIES &&
        strcmp(position->result.reason, SCRIPT_MOVE_LIMIT) == 0)
        return fail(checker, SCRIPT_PLAY, "the game does not end within 10,000 moves");
    if (!checker->bench.rules->lines[SCRIPT_GUESS] || script_is_over(position)) return true;
    for (int seat = 0; seat < checker->live.match.players; seat++)
        if (!check_guess(checker, seat)) return false;
    return true;
}

/* ---------------------------------------------------------------- Games */

/* Each number of players in turn: first with the defaults, then with options at and between their
 * limits. */
static struct script_match varied_terms(struct workbench *bench, uint32_t game) {
    const struct script_rules *rules = bench->rules;
    struct script_match match = script_match_preset(rules);
    uint32_t sizes = (uint32_t)(rules->max_players - rules->min_players + 1);
    match.players += (int)(game % sizes);
    for (size_t i = 0; game >= sizes && i < rules->option_count; i++) {
        const struct script_option *option = &rules->options[i];
        uint64_t span = (uint64_t)((int64_t)option->max - option->min) + 1;
        int64_t between = option->min + (int64_t)(random_next(&bench->random) % span);
        int32_t values[] = {option->min, option->max, option->preset, (int32_t)between};
        match.options[i] = values[random_below(&bench->random, COUNT_OF(values))];
    }
    workbench_set_terms(bench, &match);
    return match;
}

static bool check_random_move(struct checker *checker) {
    struct workbench *bench = &checker->bench;
    int seat;
    size_t place;
    script_position_pick(&checker->live.position, &bench->random, &seat, &place);
    const char *move = checker->live.position.moves[seat].list[place];
    workbench_note_move(bench, seat, move);
    if (++checker->moves == AUDITED_MOVES) script_engine_audit(checker->replayer, NULL, NULL);
    if (live_match_move(bench->engine, &checker->live, seat, move, strlen(move), &checker->news) !=
        LIVE_MOVE_PLAYED)
        return false;
    bool replayed = live_match_replay(checker->replayer, &checker->replayed, seat,
                                      checker->news.move, &checker->replayed_news);
    return check_replay(checker, SCRIPT_PLAY, replayed) && check_position(checker, seat);
}

static bool check_one_game(struct checker *checker, uint32_t game) {
    checker->bench.history.size = 0;
    checker->live.match = checker->replayed.match = varied_terms(&checker->bench, game);
    if (!live_match_start(checker->bench.engine, &checker->live, &checker->news)) return false;
    bool replayed =
        live_match_restart(checker->replayer, &checker->replayed, &checker->replayed_news);
    bool sound =
        check_replay(checker, SCRIPT_SETUP, replayed) && check_position(checker, SCRIPT_EVERYONE);
    while (sound && !script_is_over(&checker->live.position)) sound = check_random_move(checker);
    return sound;
}

static bool check_games(struct checker *checker) {
    struct workbench *bench = &checker->bench;
    uint32_t games = cli_number(bench->cli, "games", 1, MAX_GAMES, USUAL_GAMES), played = 0;
    uint64_t max_steps = cli_value(bench->cli, "games") ? UINT64_MAX : USUAL_STEPS;
    warn_of_rules(&checker->warnings, bench->rules);
    script_engine_audit(checker->replayer, warn_of_lost_change, &checker->warnings);
    for (; played < games &&
           (played < SCRIPT_MAX_PLAYERS || script_engine_work(bench->engine) < max_steps);
         played++) {
        if (check_one_game(checker, played)) continue;
        workbench_report(bench, &checker->live.match, &checker->news.problem);
        return false;
    }
    warn_of_idle_picks(&checker->warnings);
    printf("%s: no mistakes in %u game%s and %" PRIu64 " move%s\n", bench->rules->name, played,
           played == 1 ? "" : "s", checker->moves, checker->moves == 1 ? "" : "s");
    return true;
}

int check_game(const struct cli *cli) {
    struct checker checker = {.replayer = script_engine_new(), .warnings.cli = cli};
    bool sound = workbench_open(&checker.bench, cli) && check_games(&checker);
    live_match_free(&checker.live);
    live_match_free(&checker.replayed);
    match_news_free(&checker.news);
    match_news_free(&checker.replayed_news);
    script_position_free(&checker.guessed);
    buffer_free(&checker.guessed_view);
    warnings_free(&checker.warnings);
    script_engine_free(checker.replayer);
    workbench_close(&checker.bench);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
