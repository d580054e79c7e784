/* What must hold whatever happens. Each fails the run, and says what broke. */
#ifndef MEADOW_INVARIANTS_H
#define MEADOW_INVARIANTS_H

#include "ledger.h"

/* event_invariants.c: what clients are told. */

/* Nothing leaves the core before it is committed. */
void check_sent(const struct ledger *ledger, const Meadow__Event *event);
/* Mirrors and answers agree with the ledger, and what is private stays so. */
void check_read(const struct ledger *ledger, struct client *client, const Meadow__Event *event,
                const Meadow__Request *request);

/* secret_invariants.c: each reader of a Lua game is told just what the rules give their seat. */

/* As check_read. */
void check_secrets(const struct ledger *ledger, struct client *client, const Meadow__Event *event,
                   const Meadow__Request *request);
void check_replay(const struct ledger *ledger, const Meadow__GetReplay *request,
                  const Meadow__Replay *replay);

/* state_invariants.c: what the core and the database hold. */

/* Call after each step. `single` is whether it handled at most one request. Returns how many
 * pairings it made. */
size_t check_core(struct ledger *ledger, const struct rig *rig, bool single);
/* Call once the core has heard of everything that is written. */
void check_keys(const struct rig *rig);
/* Call after rig_settle: every request is answered, and every mirror is up to date. */
void check_at_rest(const struct rig *rig);
/* Call after rig_start: the database has every committed move, result and rating. */
void check_database(struct ledger *ledger, const struct rig *rig);

/* fair_invariants.c: no game waits on the absent, and barriers hold. */
/* Call after each step, and before a batch is noted. `single` is as for check_core. */
void check_games(struct ledger *ledger, const struct rig *rig, bool single);
void check_result(const Meadow__GameRecord *record);
/* Call when a line of chat is acknowledged. */
void check_chat(struct ledger *ledger, const struct rig *rig, int64_t account);
/* Call when a ban is answered. */
void check_ban(const struct rig *rig, const Meadow__AdminCommand *ban);

/* tournament_invariants.c: standings follow from the records, and no one holds a round up. */

/* Call after rig_settle. */
void check_tournaments_at_rest(const struct ledger *ledger, const struct rig *rig);
void check_stored_tournaments(const struct ledger *ledger, const struct rig *rig);
/* Call once everyone has long gone. */
void check_tournaments_ended(const struct ledger *ledger);

#endif
