#include "search.h"

#include <math.h>

bool search_is_spent(struct search *search) {
    if (search->out_of_time && !search->timed_out)
        search->timed_out = search->out_of_time(search->context);
    return search->timed_out || search_work_left(search) == 0;
}

uint64_t search_work_left(const struct search *search) {
    uint64_t done = script_engine_work(search->engine);
    return done < search->work_limit ? search->work_limit - done : 0;
}

bool search_play(struct search *search, const struct script_position *from, int seat, size_t move,
                 struct script_position *to) {
    struct text_problem problem;
    if (!script_play(search->engine, &search->match, from, seat, move, to, NULL, &problem))
        return false;
    search->has_rolled |= to->rolled;
    return true;
}

double search_result(const struct search *search, const struct script_position *position) {
    const uint8_t *ranks = position->result.ranks, own = ranks[search->seat];
    int players = search->match.players, balance = 0;
    if (players == 1) return own == 1 ? 1 : -1;
    for (int seat = 0; seat < players; seat++) balance += (own < ranks[seat]) - (own > ranks[seat]);
    return (double)balance / (players - 1);
}

double search_lead(struct search *search, const struct script_position *position) {
    double scores[SCRIPT_MAX_PLAYERS], rival = search->match.players > 1 ? -INFINITY : 0;
    if (!script_scores(search->engine, &search->match, position, search->seat, scores)) return 0;
    for (int seat = 0; seat < search->match.players; seat++)
        if (seat != search->seat) rival = fmax(rival, scores[seat]);
    return scores[search->seat] - rival;
}

double search_squash(double lead) {
    return atan(lead) / 2;
}
