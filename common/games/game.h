/* The table behind which every game stands, and the only way to play one. Pure: no I/O, clock or
 * allocation. Players are numbered from 0 in the order that they first move. */
#ifndef MEADOW_GAME_H
#define MEADOW_GAME_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GAME_MAX_GAMES = 8,
    GAME_MAX_PLAYERS = 5,
    GAME_MAX_CELLS = 128,
    GAME_MAX_LEGAL = 128,
    GAME_MAX_PLIES = 200,
    GAME_MAX_OPTIONS = 4,
    GAME_MAX_TALLIES = 4,
    GAME_RULES_BYTES = 64,
    GAME_NO_PLAYER = -1,
    /* Sizes of text buffers, each with its NUL. */
    GAME_MOVE_SIZE = 8,
    GAME_COMPACT_SIZE = GAME_MAX_CELLS + 1,
    GAME_TEXT_SIZE = 512,
    GAME_MESSAGE_SIZE = 200,
    GAME_QUOTE_SIZE = 25, /* How much of a user's text a message repeats. */
};

typedef uint16_t game_move;
/* The round that a game plays by itself. Its text is empty, and its player is GAME_NO_PLAYER. */
enum { GAME_TICK = UINT16_MAX };

struct game_error {
    const char *code; /* A static protocol code, such as "occupied". */
    char message[GAME_MESSAGE_SIZE];
};

/* A game declares at most one option of the kind GAME_OPTION_CELLS. */
enum game_option_kind { GAME_OPTION_NUMBER, GAME_OPTION_CELLS };

struct game_option {
    const char *name; /* Also its flag, without the dashes. */
    const char *help;
    enum game_option_kind kind;
    uint32_t min, max, preset; /* For cells, `max` bounds how many are set. */
    const char *placeholder;   /* Optional: stands for a number in --help, such as "MS". */
};

/* Has no padding, so two can be compared with memcmp. */
struct game_options {
    uint32_t numbers[GAME_MAX_OPTIONS]; /* By position in the game's `options`. */
    uint8_t cells[GAME_MAX_CELLS / 8];  /* One bit for each cell of the grid, row by row. */
};

/* A position. Plain data: copy it to look ahead. Bots take positions that differ only in `last` to
 * be the same, so rules that depend on the move before must keep it in `rules`. */
struct game_state {
    const char *reason; /* Static. NULL until the game is over. */
    uint16_t ply;
    game_move last; /* Valid once ply > 0. */
    int16_t scores[GAME_MAX_PLAYERS];
    int8_t winner; /* GAME_NO_PLAYER for none. */
    int8_t turn;   /* Who moves next. With open seats the room decides, and this means nothing. */
    bool ticking;  /* Only GAME_TICK can be played. */
    alignas(8) unsigned char rules[GAME_RULES_BYTES]; /* The game's own. */
};

enum game_colour {
    GAME_PLAIN,
    GAME_RED,
    GAME_BLUE,
    GAME_GREEN,
    GAME_YELLOW,
    GAME_MAGENTA,
    GAME_WHITE,
};

enum game_mark {
    GAME_MARK_LAST = 1,    /* The last move played here. */
    GAME_MARK_REMOVED = 2, /* The last move took a token from here. */
    GAME_MARK_SCORED = 4,  /* Part of what the last move completed. */
};

struct game_cell {
    char glyph;        /* As in the board text. A space where the board has no cell. */
    uint8_t colour;    /* enum game_colour */
    uint8_t marks;     /* enum game_mark */
    bool empty;        /* A cell with nothing on it. */
    int16_t move;      /* The move that picking this cell makes, legal or not, or -1. */
    const char *label; /* Static; one word for screen readers and style sheets, such as "rose". */
};

/* An outline between two corner cells, such as a square that the last move completed. */
struct game_box {
    uint8_t top, left, bottom, right;
};

/* What the terminal and the page draw. */
struct game_grid {
    uint8_t rows, columns, box_count;
    const char *row_labels, *column_labels; /* One character each, or NULL. */
    struct game_cell cells[GAME_MAX_CELLS];
    struct game_box boxes[32];
};

struct game {
    const char *name;      /* Lower case; its name on the wire and the command line. */
    const char *title;     /* For people. */
    const char *rules;     /* A few short paragraphs, in lines of at most 72 columns. */
    const char *move_help; /* One sentence on how to type a move. */
    uint8_t min_players, max_players;
    uint16_t max_plies;
    /* A shared pastime, not a contest: people come and go mid-game, the room passes the turn round,
     * and there is no winner, clock, resignation or rating. */
    bool open_seats;
    const char *player_labels[GAME_MAX_PLAYERS];  /* Such as "X", or NULL. */
    struct game_option options[GAME_MAX_OPTIONS]; /* Up to the first without a name. */
    const char *tally_names[GAME_MAX_TALLIES];    /* Up to the first NULL. */
    const char *tick_notice;                      /* Announces each tick. */

    /* Fills in a state that is zeroed but for `winner`. */
    void (*start)(struct game_state *state, const struct game_options *options);
    /* These two see only a game that is neither over nor ticking. */
    size_t (*legal)(const struct game_state *state, game_move moves[GAME_MAX_LEGAL]);
    bool (*check)(const struct game_state *state, game_move move, struct game_error *error);
    /* Sees only checked moves, with `ply` and `last` already advanced. */
    void (*apply)(struct game_state *state, int player, game_move move);
    /* Optional, with `tick_ms`. Sees only a ticking game, with `ply` and `last` advanced. */
    void (*tick)(struct game_state *state);
    uint32_t (*tick_ms)(const struct game_options *options);
    /* Optional: what a finished game adds to its room's tally, by `tally_names`. */
    void (*tally)(const struct game_state *state, uint32_t counts[GAME_MAX_TALLIES]);

    bool (*parse_move)(const char *text, size_t length, game_move *move);
    void (*format_move)(game_move move, char text[GAME_MOVE_SIZE]);
    /* Optional: a word for a move that no cell makes, such as "rose". */
    const char *(*name_move)(game_move move);
    void (*compact)(const struct game_state *state, char text[GAME_COMPACT_SIZE]);
    /* The board as the solo programs print it, each line ending in a newline. */
    void (*text)(const struct game_state *state, char text[GAME_TEXT_SIZE]);
    /* Fills in a zeroed grid. */
    void (*grid)(const struct game_state *state, struct game_grid *grid);
};

size_t game_count(void);
const struct game *game_at(size_t index);
size_t game_index(const struct game *game);
/* Ignores case. Returns NULL, and fills `error` with "no_such_game" if it is not NULL. */
const struct game *game_find(const char *name, size_t length, struct game_error *error);

void game_start(const struct game *game, const struct game_options *options,
                struct game_state *state);
/* None while the game is over or ticking. */
size_t game_legal(const struct game *game, const struct game_state *state,
                  game_move moves[GAME_MAX_LEGAL]);
/* Checks and plays a move or GAME_TICK. On failure nothing changes, and `error` has "game_over",
 * "not_your_turn", "bad_move" or the game's own code. */
bool game_play(const struct game *game, struct game_state *state, int player, game_move move,
               struct game_error *error);
/* Reads a move as players type it, or fails with "bad_move". Never yields GAME_TICK. */
bool game_parse_move(const struct game *game, const char *text, size_t length, game_move *move,
                     struct game_error *error);
void game_format_move(const struct game *game, game_move move, char text[GAME_MOVE_SIZE]);
void game_grid(const struct game *game, const struct game_state *state, struct game_grid *grid);

size_t game_option_count(const struct game *game);
void game_options_preset(const struct game *game, struct game_options *options);
/* Takes a value in its wire form. Fails with "bad_option", or "bad_opening" for cells. */
bool game_option_set(const struct game *game, struct game_options *options, const char *name,
                     const char *value, struct game_error *error);
/* Gives the wire form of the option at `index`. False for cells of which none is set. */
bool game_option_format(const struct game *game, const struct game_options *options, size_t index,
                        char value[GAME_COMPACT_SIZE]);

/* For rules files. */

/* Fills `error` if it is not NULL, and returns false. */
bool game_fail(struct game_error *error, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Reads two characters, in lower case, with nothing between them but blanks and one comma. */
bool game_parse_pair(const char *text, size_t length, char *first, char *second);
/* Ends a game of two with the higher score winning, for the reason "count". */
void game_end_by_count(struct game_state *state);

static inline bool game_options_has_cell(const struct game_options *options, size_t cell) {
    return options->cells[cell / 8] >> (cell % 8) & 1;
}

static inline void game_options_add_cell(struct game_options *options, size_t cell) {
    options->cells[cell / 8] |= (uint8_t)(1U << (cell % 8));
}

#endif
