#include "opening.h"

#include "placements.h"
#include "text.h"

struct reading {
    const char *path;
    opening_warn *warn;
    void *context;
    int rows, columns;
    size_t placed, warnings;
    struct game_options options;
};

static bool refuse(const struct text_problem *problem, const char *path,
                   char message[TEXT_PROBLEM_SIZE]) {
    text_describe_problem(problem, path, message);
    return false;
}

static void report(const struct reading *reading, const struct text_problem *problem) {
    char warning[TEXT_PROBLEM_SIZE];
    text_describe_problem(problem, reading->path, warning);
    if (reading->warn) reading->warn(reading->context, warning);
}

static void warn_of_line(void *context, const struct text_problem *problem) {
    struct reading *reading = context;
    if (++reading->warnings <= OPENING_MAX_WARNINGS) report(reading, problem);
}

static void take_pair(void *context, int row, int column, size_t line) {
    struct reading *reading = context;
    bool in_range = row >= 0 && row < reading->rows && column >= 0 && column < reading->columns;
    size_t cell = in_range ? (size_t)(row * reading->columns + column) : 0;
    if (in_range && !game_options_has_cell(&reading->options, cell)) {
        game_options_add_cell(&reading->options, cell);
        reading->placed++;
        return;
    }
    struct text_problem problem = {.line = line};
    if (in_range)
        snprintf(problem.cause, sizeof problem.cause, "%d %d is already taken, and was ignored",
                 row, column);
    else
        snprintf(problem.cause, sizeof problem.cause,
                 "the cell is out of range (rows 0-%d, columns 0-%d), and was ignored",
                 reading->rows - 1, reading->columns - 1);
    warn_of_line(reading, &problem);
}

static void measure_board(const struct game *game, struct reading *reading) {
    struct game_state state;
    struct game_grid grid;
    game_start(game, &reading->options, &state);
    game_grid(game, &state, &grid);
    reading->rows = grid.rows;
    reading->columns = grid.columns;
}

bool opening_read(const struct game *game, const char *path, char value[GAME_COMPACT_SIZE],
                  opening_warn *warn, void *context, char error[TEXT_PROBLEM_SIZE]) {
    struct text_problem problem = {0};
    size_t index = 0, count = game_option_count(game);
    while (index < count && game->options[index].kind != GAME_OPTION_CELLS) index++;
    if (index == count) {
        snprintf(problem.cause, sizeof problem.cause, "%s takes no placements file", game->title);
        return refuse(&problem, path, error);
    }
    struct reading reading = {.path = path, .warn = warn, .context = context};
    game_options_preset(game, &reading.options);
    measure_board(game, &reading);
    const struct placements_visitor visitor = {take_pair, warn_of_line, &reading};
    if (!placements_read(path, &visitor, &problem)) return refuse(&problem, path, error);
    if (reading.placed > game->options[index].max) {
        snprintf(problem.cause, sizeof problem.cause,
                 "fills the board; at most %u tokens leave room to play", game->options[index].max);
        return refuse(&problem, path, error);
    }
    if (reading.warnings > OPENING_MAX_WARNINGS) {
        snprintf(problem.cause, sizeof problem.cause, "%zu more lines were ignored",
                 reading.warnings - OPENING_MAX_WARNINGS);
        report(&reading, &problem);
    }
    if (reading.placed == 0) {
        text_problem_set(&problem, 0, "places no tokens, so the board starts empty");
        report(&reading, &problem);
    }
    game_option_format(game, &reading.options, index, value);
    return true;
}
