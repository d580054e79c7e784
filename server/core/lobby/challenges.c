#include "challenges.h"

#include "audience.h"
#include "shares.h"

struct account *challenge_find_opponent(struct core *core, const struct session *from,
                                        const char *name, struct game_error *error) {
    struct account *opponent = account_find(core, name);
    if (opponent == from->account)
        game_fail(error, "not_allowed", "You cannot challenge yourself.");
    else if (opponent && !accounts_block(opponent, from->account))
        return opponent;
    else /* A block looks like absence, so that it cannot be probed. */
        game_fail(error, "not_online",
                  "No one called %s is online to be challenged. Send them an invite.", name);
    return NULL;
}

bool challenge_take_allowance(struct core *core, const struct session *from) {
    return from->peer.trusted || share_take_challenge(core, from->account->person.account);
}

void challenge_send(struct core *core, const struct session *from, struct room *room) {
    const struct account *opponent = account_find(core, room_challenged(room));
    if (opponent && !accounts_block(opponent, from->account))
        audience_tell_challenged(core, room, MEADOW__EVENT__KIND_CHALLENGE);
}
