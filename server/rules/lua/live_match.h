/* A Lua game as a room holds it. Start here: this is what a host calls.
 *
 *   1. script_engine_new, once for the thread, and script_rules_load for each file.
 *   2. Set `match`: script_match_preset, then the players, options and a seed from libsodium.
 *   3. live_match_start, and live_match_move for each move. Send out what they put in the news.
 *
 * A step calls every function of the rules that it affects, each view included, before it changes
 * anything. So a mistake in any of them refuses that step, and leaves the match as it was.
 *
 * To keep a match, store the rules' text under its hash, and the players, options and seed. Then
 * either store each move, to be given to live_match_replay, or store the fields that
 * live_match_resume lists, or both: the fields now and then, and the moves since. */
#ifndef MEADOW_LIVE_MATCH_H
#define MEADOW_LIVE_MATCH_H

#include "script_game.h"

/* Starts zeroed but for `match`, whose rules must outlive it. It holds no interpreter. */
struct live_match {
    struct script_match match;
    struct script_position position; /* The ply, each seat's moves, and the result. */
    /* The first ply since which each seat has been able to act, and has not. */
    uint32_t able_since[SCRIPT_MAX_PLAYERS];
};

/* What one step gives its host. Starts zeroed. One serves every match on a thread, and holds until
 * its next use. */
struct match_news {
    char move[VIEW_MAX_MOVE_BYTES + 1]; /* As the rules spell it. Secret in a hidden game. */
    struct script_log log;
    /* Whom to tell that it is their turn: those who can act, and just moved or have other moves. */
    bool prompts[SCRIPT_MAX_PLAYERS];
    struct text_problem problem; /* After a failure. For the operator only: it may quote secrets. */

    /* Only for this module. */
    struct buffer views[1 + SCRIPT_MAX_PLAYERS];
    bool hidden;
    struct script_position next;
};

/* The encoded View after the step, for a seat or for SCRIPT_EVERYONE. For a later one, as when
 * someone joins, call script_view. */
const struct buffer *match_news_view(const struct match_news *news, int seat);
void match_news_free(struct match_news *news);

bool live_match_start(struct script_engine *engine, struct live_match *live,
                      struct match_news *news);
void live_match_free(struct live_match *live);

enum live_move {
    LIVE_MOVE_PLAYED,
    LIVE_MOVE_CANNOT_ACT, /* The seat has no move now, or the game is over. */
    LIVE_MOVE_UNKNOWN,
    LIVE_MOVE_AMBIGUOUS,
    LIVE_MOVE_RULES_FAILED,
};

/* Takes any bytes as the move, and matches them as typed_move.h says. */
enum live_move live_match_move(struct script_engine *engine, struct live_match *live, int seat,
                               const char *typed, size_t length, struct match_news *news);
/* Whether a move that answers `ply` is too late: its seat has moved, or been unable to act, since.
 * A ply that has not come yet is stale too. */
bool live_match_is_stale(const struct live_match *live, int seat, uint32_t ply);

/* These three go over what was once accepted, with doubled limits and no give_up. They make no
 * views; the rest of the news is filled in. They fail only for damaged data. */

bool live_match_restart(struct script_engine *engine, struct live_match *live,
                        struct match_news *news);
/* `move` is as the news spelled it. */
bool live_match_replay(struct script_engine *engine, struct live_match *live, int seat,
                       const char *move, struct match_news *news);
/* Goes on from `able_since` and the position's `ply`, `state` and `result`, which the caller has
 * put back. The state's bytes mean the same on any machine. It fills in only `problem`. */
bool live_match_resume(struct script_engine *engine, struct live_match *live,
                       struct match_news *news);

#endif
