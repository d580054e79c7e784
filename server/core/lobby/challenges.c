#include "challenges.h"

#include "allowance.h"
#include "room_messages.h"

enum { COST_US = 6 * 1000 * 1000, BURST_US = 10 * COST_US };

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
    return from->peer.trusted ||
           allowance_take(&from->account->challenges, core->real_ms, COST_US, BURST_US);
}

void challenge_send(struct core *core, const struct session *from, struct room *room) {
    const struct account *opponent = account_find(core, room_challenged(room));
    if (!opponent || accounts_block(opponent, from->account)) return;
    Meadow__Challenge challenge = MEADOW__CHALLENGE__INIT;
    challenge.from = room->host.name;
    challenge.room = room->name;
    challenge.game = (char *)room->terms.rules.name;
    challenge.clock = describe_clock(&room->terms, &core->scratch);
    challenge.rated = room->terms.rated;
    for (struct session *to = opponent->sessions; to; to = to->next_of_account)
        session_tell(core, to, room, MEADOW__EVENT__KIND_CHALLENGE, &challenge);
}
