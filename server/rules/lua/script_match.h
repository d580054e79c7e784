/* One playing of a rules file: what is fixed when it starts, and where it stands. Plain data, with
 * no interpreter in it. Seats count from 0 here, and from 1 in Lua and in `@2`. */
#ifndef MEADOW_SCRIPT_MATCH_H
#define MEADOW_SCRIPT_MATCH_H

#include "dice.h"
#include "script_rules.h"

enum { SCRIPT_EVERYONE = -1 };

/* The reason of a game that reached SCRIPT_MAX_PLIES, and so ended with every seat ranked first. */
#define SCRIPT_MOVE_LIMIT "move_limit"

struct script_match {
    const struct script_rules *rules;
    int players;
    int32_t options[SCRIPT_MAX_OPTIONS]; /* By their place in the rules. */
    uint8_t seed[DICE_SEED_BYTES];       /* Secret until the game ends. */
    /* Set it to go over what was once accepted. The limits of a call are then doubled, because its
     * memory differs a little between processes, and its steps between versions of Lua. */
    bool replaying;
};

/* With the fewest players, each option's default, and a seed of zeros for the caller to fill. */
struct script_match script_match_preset(const struct script_rules *rules);
/* These two take what a user typed. A refusal has no line, and says what is allowed. */
bool script_match_set_players(struct script_match *match, uint32_t players,
                              struct text_problem *problem);
bool script_match_set_option(struct script_match *match, const char *name, const char *value,
                             struct text_problem *problem);

/* A seat may act if it has any. */
struct script_moves {
    char **list; /* As the rules gave them, without repeats. */
    size_t count;
    size_t wire_bytes; /* As a repeated field. */
};

/* Looks for a move spelled exactly so. */
bool script_moves_find(const struct script_moves *moves, const char *move, size_t *place);
bool script_moves_equal(const struct script_moves *one, const struct script_moves *other);

struct script_result {
    char reason[SCRIPT_MAX_WORD_BYTES + 1]; /* Empty until the game is over. */
    uint8_t ranks[SCRIPT_MAX_PLAYERS];      /* 1 for the best. Everyone may have lost. */
};

/* Starts zeroed, and keeps its memory from one filling to the next. Until the game is over, at
 * least one seat has a move. */
struct script_position {
    uint32_t ply;
    struct buffer state;
    struct script_result result;
    bool rolled; /* The call that led here used the dice. */
    struct script_moves moves[SCRIPT_MAX_PLAYERS];
    struct buffer move_texts, move_lists; /* What `moves` points into. */
};

static inline bool script_is_over(const struct script_position *position) {
    return position->result.reason[0] != '\0';
}

/* Picks one of all the seats' moves, with random.h. The game must not be over. */
void script_position_pick(const struct script_position *position, uint64_t *random, int *seat,
                          size_t *move);
void script_position_copy(struct script_position *to, const struct script_position *from);
void script_position_free(struct script_position *position);
/* For this folder: sets each `list`, once `move_texts` and the counts are filled in. */
void script_position_index(struct script_position *position);

/* What one call told the players. */
struct script_log {
    struct script_log_line {
        int seat;     /* Who may read it: one seat, or SCRIPT_EVERYONE. */
        size_t start; /* Of a string in `text`, which still has its `@2`. */
    } lines[SCRIPT_MAX_LOG_LINES];
    size_t count, used;
    char text[SCRIPT_MAX_LOG_BYTES];
};

#endif
