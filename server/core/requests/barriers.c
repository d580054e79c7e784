#include "barriers.h"

#include "room.h"

/* A contest's players, or a garden's host. Returns how many. */
static size_t list_company(const struct room *room, int64_t account,
                           const struct person *company[RULES_MAX_PLAYERS]) {
    bool shared = room->terms.rules.open_seats;
    size_t count = 0;
    for (size_t i = 0; i < (shared ? 1 : room->seat_count); i++) {
        const struct person *person = shared ? &room->host : &room->seats[i].person;
        if (person->account > 0 && person->account != account) company[count++] = person;
    }
    return count;
}

/* To the one who is blocked it looks like a full room, so that a block cannot be probed. */
static bool refuse(struct call *call, bool caller_blocks) {
    if (caller_blocks)
        return call_refuse(call, "not_allowed", "You have blocked a player in %s.",
                           call->room->name);
    return call_refuse(call, "room_full", "Room %s has no free seat. You can watch it.",
                       call->room->name);
}

bool call_passes_blocks(struct call *call, bool eager, call_step *retry) {
    const struct room *room = call->room;
    const struct account *caller = call->session->account;
    struct op_company asked = {.account = caller->person.account};
    bool starts_game =
        eager && room->phase == MEADOW__PHASE__PHASE_OVER && !room->terms.rules.open_seats;
    if (room_seat_of(room, asked.account) && !starts_game) return true;

    /* Memory knows the blocks of those who are online, but in a cluster may be behind. */
    const struct person *company[RULES_MAX_PLAYERS];
    size_t unknown = 0;
    for (size_t i = list_company(room, asked.account, company); i-- > 0;) {
        const struct account *other =
            call->core->neighbours ? NULL : account_find(call->core, company[i]->name);
        if (!other)
            asked.others[unknown++] = company[i]->account;
        else if (accounts_block(caller, other))
            return refuse(call, account_blocks(caller, other->person.account));
    }
    if (!unknown) return true;

    const struct op *op = call->op;
    if (op && op->kind == OP_FIND_BLOCK &&
        memcmp(op->company.others, asked.others, sizeof asked.others) == 0)
        return op->outcome == OUTCOME_MISSING || refuse(call, op->company.blocks);
    call_store(call, OP_FIND_BLOCK, retry)->op->company = asked;
    return false;
}
