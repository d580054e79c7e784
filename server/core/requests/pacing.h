/* However many connections an account has, together they get what a few would. A request beyond
 * that is not refused: it waits, and so do those behind it on its connection. */
#ifndef MEADOW_PACING_H
#define MEADOW_PACING_H

#include "call.h"

enum weight {
    WEIGHT_LIGHT,
    WEIGHT_MOVE,  /* Paced apart, so that an account's other requests do not hold up its moves. */
    WEIGHT_HEAVY, /* It reads much, or makes a room. */
};

/* Counts the request against its connection's limit and its account's share. If it returns false it
 * has refused, or the request goes on later at `resume`. */
bool call_keeps_pace(struct call *call, enum weight weight, call_step *resume);
/* Running a rules file takes as long as its author lets it, so that is counted afterwards. */
void call_pay_for_rules(struct call *call, uint64_t work_us);

#endif
