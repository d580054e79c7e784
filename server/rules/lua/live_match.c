#include "live_match.h"

#include "typed_move.h"

#include <assert.h>

const struct buffer *match_news_view(const struct match_news *news, int seat) {
    return &news->views[news->hidden ? seat - SCRIPT_EVERYONE : 0];
}

void match_news_free(struct match_news *news) {
    for (size_t i = 0; i < COUNT_OF(news->views); i++) buffer_free(&news->views[i]);
    script_position_free(&news->next);
}

void live_match_free(struct live_match *live) {
    script_position_free(&live->position);
}

static bool make_views(struct script_engine *engine, const struct script_match *match,
                       struct match_news *news) {
    news->hidden = match->rules->hidden;
    int end = news->hidden ? match->players : 0;
    for (int seat = SCRIPT_EVERYONE; seat < end; seat++)
        if (!script_view(engine, match, &news->next, seat, &news->views[seat - SCRIPT_EVERYONE],
                         &news->problem))
            return false;
    return true;
}

/* `mover` is SCRIPT_EVERYONE at the start. */
static void accept_next(struct live_match *live, int mover, struct match_news *news) {
    for (int seat = 0; seat < SCRIPT_MAX_PLAYERS; seat++) {
        const struct script_moves *had = &live->position.moves[seat],
                                  *has = &news->next.moves[seat];
        bool is_new_turn = mover == SCRIPT_EVERYONE || seat == mover || had->count == 0;
        if (is_new_turn) live->able_since[seat] = news->next.ply;
        news->prompts[seat] = has->count > 0 && (is_new_turn || !script_moves_equal(had, has));
    }
    /* A swap would leave a small game holding the memory of a large one. */
    script_position_copy(&live->position, &news->next);
}

static bool start(struct script_engine *engine, struct live_match *live,
                  const struct script_match *match, struct match_news *news) {
    news->move[0] = '\0';
    if (!script_start(engine, match, &news->next, &news->log, &news->problem)) return false;
    if (!match->replaying && !make_views(engine, match, news)) return false;
    accept_next(live, SCRIPT_EVERYONE, news);
    return true;
}

static bool play(struct script_engine *engine, struct live_match *live,
                 const struct script_match *match, int seat, size_t move, struct match_news *news) {
    if (!script_play(engine, match, &live->position, seat, move, &news->next, &news->log,
                     &news->problem))
        return false;
    if (!match->replaying && !make_views(engine, match, news)) return false;
    const char *text = live->position.moves[seat].list[move];
    memcpy(news->move, text, strlen(text) + 1);
    accept_next(live, seat, news);
    return true;
}

bool live_match_start(struct script_engine *engine, struct live_match *live,
                      struct match_news *news) {
    assert(!live->match.replaying);
    return start(engine, live, &live->match, news);
}

enum live_move live_match_move(struct script_engine *engine, struct live_match *live, int seat,
                               const char *typed, size_t length, struct match_news *news) {
    assert(seat >= 0 && seat < live->match.players);
    const struct script_moves *moves = &live->position.moves[seat];
    if (moves->count == 0) return LIVE_MOVE_CANNOT_ACT;
    size_t move;
    enum typed_move found = typed_move_find(moves->list, moves->count, typed, length, &move);
    if (found == TYPED_MOVE_UNKNOWN) return LIVE_MOVE_UNKNOWN;
    if (found == TYPED_MOVE_AMBIGUOUS) return LIVE_MOVE_AMBIGUOUS;
    return play(engine, live, &live->match, seat, move, news) ? LIVE_MOVE_PLAYED
                                                              : LIVE_MOVE_RULES_FAILED;
}

bool live_match_is_stale(const struct live_match *live, int seat, uint32_t ply) {
    return ply < live->able_since[seat] || ply > live->position.ply;
}

static struct script_match for_replay(const struct live_match *live) {
    struct script_match match = live->match;
    match.replaying = true;
    return match;
}

bool live_match_restart(struct script_engine *engine, struct live_match *live,
                        struct match_news *news) {
    struct script_match match = for_replay(live);
    return start(engine, live, &match, news);
}

bool live_match_replay(struct script_engine *engine, struct live_match *live, int seat,
                       const char *move, struct match_news *news) {
    struct script_match match = for_replay(live);
    size_t place;
    if (seat < 0 || seat >= match.players ||
        !script_moves_find(&live->position.moves[seat], move, &place))
        return text_problem_set(&news->problem, 0, "a stored move is not one that the rules list");
    return play(engine, live, &match, seat, place, news);
}

bool live_match_resume(struct script_engine *engine, struct live_match *live,
                       struct match_news *news) {
    struct script_match match = for_replay(live);
    return script_resume(engine, &match, &live->position, &news->problem);
}
