/* Reads the known answers in tests/data/vectors, and plays their moves. */
#ifndef MEADOW_VECTORS_H
#define MEADOW_VECTORS_H

#include "buffer.h"
#include "game.h"
#include "text_file.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Calls `check` with the fields of each line, and insists on the number of lines. */
static inline void for_each_vector(const char *name, size_t lines, void (*check)(char **fields)) {
    char path[1024];
    struct text_file file = {0};
    struct text_problem problem;
    snprintf(path, sizeof path, TEST_DATA "/vectors/%s", name);
    if (!text_file_open(&file, path, &problem)) {
        fail_msg("%s: %s", path, problem.cause);
        return;
    }
    for (char *line; (line = text_file_next(&file)) != NULL;) {
        char none[] = "", *fields[] = {line, none, none, none, none};
        for (size_t count = 1; (line = strstr(line, " | ")) != NULL; count++) {
            *line = '\0';
            fields[count] = line += 3;
        }
        check(fields);
    }
    assert_int_equal(file.line, lines);
    text_file_close(&file);
}

static inline const struct game *named(const char *name) {
    const struct game *game = game_find(name, strlen(name), NULL);
    assert_non_null(game);
    return game;
}

/* `option` may be NULL. */
static inline struct game_state started(const struct game *game, const char *option,
                                        const char *value) {
    struct game_options options;
    struct game_state state;
    game_options_preset(game, &options);
    if (option) assert_true(game_option_set(game, &options, option, value, NULL));
    game_start(game, &options, &state);
    return state;
}

/* Plays moves that are separated by spaces. */
static inline void play_all(const struct game *game, struct game_state *state, const char *moves) {
    while (*moves) {
        size_t length = strcspn(moves, " ");
        game_move move;
        assert_true(game_parse_move(game, moves, length, &move, NULL));
        assert_true(game_play(game, state, state->turn, move, NULL));
        moves += length + (moves[length] == ' ');
    }
}

static inline void assert_board(const struct game *game, const struct game_state *state,
                                const char *expected) {
    char board[GAME_COMPACT_SIZE];
    game->compact(state, board);
    assert_string_equal(board, expected);
}

/* Reads "1", "2" or "draw". */
static inline int vector_winner(const char *text) {
    return strcmp(text, "draw") == 0 ? GAME_NO_PLAYER : atoi(text) - 1;
}

/* A Graze board's compact form as a number in base 3. */
enum { GRAZE_BOARDS = 531441 };
static inline size_t graze_number(const struct game *graze, const struct game_state *state) {
    char board[GAME_COMPACT_SIZE];
    graze->compact(state, board);
    size_t number = 0;
    for (const char *at = board; *at; at++) number = number * 3 + (size_t)(*at - '0');
    return number;
}

#endif
