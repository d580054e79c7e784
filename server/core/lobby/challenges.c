#include "challenges.h"

#include "audience.h"
#include "shares.h"

static bool find_away(struct call *call, struct new_room *room, call_step *retry) {
    const struct op *op = call->op;
    if (!op || op->kind != OP_FIND_ACCOUNT) {
        char skeleton[TEXT_NAME_SIZE];
        text_name_skeleton(room->opponent.name, skeleton);
        call_store(call, OP_FIND_ACCOUNT, retry)->op->login.skeleton =
            commit_keep(call->core, skeleton);
        return false;
    }
    if (op->outcome == OUTCOME_MISSING)
        return call_refuse(call, "not_online", "No player is called %s. Check the spelling.",
                           room->opponent.name);
    if (account_blocks(call->session->account, op->login.account))
        return call_refuse(call, "not_allowed", "You have blocked %s.", op->login.name);
    room->opponent.account = op->login.account;
    strncpy(room->opponent.name, op->login.name, TEXT_NAME_SIZE - 1);
    room->opponent_is_away = true;
    return true;
}

bool challenge_find_opponent(struct call *call, struct new_room *room, call_step *retry) {
    const struct account *caller = call->session->account;
    const struct account *opponent = account_find(call->core, room->opponent.name);
    if (opponent == caller)
        return call_refuse(call, "not_allowed", "You cannot challenge yourself.");
    /* A block looks like absence, so that it cannot be probed. */
    if (opponent && !accounts_block(opponent, caller)) {
        room->opponent = opponent->person;
        return true;
    }
    if (!terms_are_timed(&room->terms)) return find_away(call, room, retry);
    return call_refuse(call, "not_online",
                       "%s is not online, and a timed game needs you both here. Challenge them "
                       "without a time limit, or send an invite.",
                       room->opponent.name);
}

bool challenge_take_allowance(struct core *core, const struct session *from) {
    return from->peer.trusted || share_take_challenge(core, from->account->person.account);
}

void challenge_send(struct core *core, const struct session *from, struct room *room) {
    const struct account *opponent = account_find(core, room_challenged(room));
    if (opponent && !accounts_block(opponent, from->account))
        audience_tell_challenged(core, room, MEADOW__EVENT__KIND_CHALLENGE);
}
