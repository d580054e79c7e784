#include "workbench.h"

#include "random.h"
#include "text.h"
#include "view_text.h"

enum { MAX_MOVES_SHOWN = 1000 };

static void complain(const struct workbench *bench, const struct text_problem *problem) {
    char text[TEXT_PROBLEM_SIZE];
    text_describe_problem(problem, bench->cli->words[1], text);
    cli_complain(bench->cli, "%s", text);
}

struct workbench workbench_new(const struct cli *cli) {
    uint32_t seed = cli_number(cli, "seed", 0, UINT32_MAX, 1);
    return (struct workbench){.cli = cli, .engine = script_engine_new(), .random = seed};
}

bool workbench_load(struct workbench *bench, struct text_problem *problem) {
    struct text_file file;
    if (!text_file_open(&file, bench->cli->words[1], problem)) return false;
    script_rules_free(bench->rules);
    bench->rules = script_rules_load(bench->engine, file.text, strlen(file.text), false, problem);
    text_file_close(&file);
    return bench->rules;
}

bool workbench_open(struct workbench *bench, const struct cli *cli) {
    *bench = workbench_new(cli);
    struct text_problem problem;
    if (!workbench_load(bench, &problem)) complain(bench, &problem);
    return bench->rules;
}

void workbench_close(struct workbench *bench) {
    buffer_free(&bench->history);
    script_rules_free(bench->rules);
    script_engine_free(bench->engine);
}

static bool set_option(const struct cli *cli, struct script_match *match, const char *setting,
                       struct text_problem *problem) {
    const char *sign = strchr(setting, '=');
    if (!sign) cli_usage_error(cli, "--option takes NAME=VALUE, not '%s'", setting);
    char name[2 * SCRIPT_MAX_WORD_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(sign - setting), setting);
    return script_match_set_option(match, name, sign + 1, problem);
}

bool workbench_apply_terms(struct workbench *bench, struct script_match *match,
                           struct text_problem *problem) {
    const struct cli *cli = bench->cli;
    for (size_t i = 0; i < DICE_SEED_BYTES; i++)
        match->seed[i] = (uint8_t)random_next(&bench->random);
    for (size_t i = 0; i < cli->given_count; i++)
        if (strcmp(cli->given[i].name, "option") == 0 &&
            !set_option(cli, match, cli->given[i].value, problem))
            return false;
    uint32_t players = cli_number(cli, "players", 1, SCRIPT_MAX_PLAYERS, (uint32_t)match->players);
    return script_match_set_players(match, players, problem);
}

void workbench_set_terms(struct workbench *bench, struct script_match *match) {
    struct text_problem problem;
    if (!workbench_apply_terms(bench, match, &problem))
        cli_usage_error(bench->cli, "%s", problem.cause);
}

void workbench_note_move(struct workbench *bench, int seat, const char *move) {
    buffer_print(&bench->history, "  seat %d: %s\n", seat + 1, move);
}

static void print_view(struct buffer *text, const struct workbench *bench,
                       const struct live_match *live, int seat) {
    const struct view_seats seats = {{"@1", "@2", "@3", "@4", "@5", "@6", "@7", "@8"},
                                     (size_t)live->match.players};
    struct buffer view = {0};
    struct arena arena = {0};
    struct text_problem problem;
    if (seat != SCRIPT_EVERYONE) buffer_print(text, "-- Seat %d sees\n", seat + 1);
    if (script_view(bench->engine, &live->match, &live->position, seat, &view, &problem))
        view_print(text, view_read(&arena, view.data, view.size), &seats, SIZE_MAX);
    else
        complain(bench, &problem);
    arena_free(&arena);
    buffer_free(&view);
}

void workbench_show_step(const struct workbench *bench, const struct live_match *live,
                         const struct match_news *news, int mover) {
    if (!cli_value(bench->cli, "show")) return;
    struct buffer text = {0};
    if (mover == SCRIPT_EVERYONE)
        buffer_print(&text, "== A new game\n");
    else
        buffer_print(&text, "== Seat %d plays %s\n", mover + 1, news->move);
    for (size_t i = 0; i < news->log.count; i++) {
        const struct script_log_line *line = &news->log.lines[i];
        if (line->seat != SCRIPT_EVERYONE) buffer_print(&text, "To seat %d: ", line->seat + 1);
        buffer_print(&text, "%s\n", news->log.text + line->start);
    }
    for (int seat = SCRIPT_EVERYONE; seat < (bench->rules->hidden ? live->match.players : 0);
         seat++)
        print_view(&text, bench, live, seat);
    puts((char *)text.data);
    buffer_free(&text);
}

static void print_history(const struct buffer *history) {
    const char *text = (const char *)history->data, *from = text + history->size;
    for (int shown = 0; from > text && shown < MAX_MOVES_SHOWN; shown++) do
            from--;
        while (from > text && from[-1] != '\n');
    fprintf(stderr, "%s%.*s", from > text ? "  ...\n" : "", (int)(text + history->size - from),
            from);
}

void workbench_report(const struct workbench *bench, const struct script_match *match,
                      const struct text_problem *problem) {
    fflush(stdout);
    complain(bench, problem);
    fprintf(stderr, "With --players %d", match->players);
    for (size_t i = 0; i < match->rules->option_count; i++)
        fprintf(stderr, " --option %s=%d", match->rules->options[i].name, match->options[i]);
    fputs(bench->history.size ? ", after these moves:\n" : ", before any move.\n", stderr);
    if (bench->history.size) print_history(&bench->history);
}
