/* A crowd of clients and a run of bad luck, all drawn from one seed, with the invariants checked
 * after each step. */
#ifndef MEADOW_SIMULATION_H
#define MEADOW_SIMULATION_H

#include "ledger.h"

enum { SIMULATION_PEOPLE = 6, SIMULATION_RUMOURS = 12 };

/* What a run got to, so that a run which tests nothing can be told from one that passes. */
// clang-format off
#define SIMULATION_FEATS(X) \
    X(moves) X(results) X(rated_results) X(seasons) \
    X(timeouts) X(forfeits) X(bot_thoughts) X(pairings) \
    X(private_entries) X(spectator_chats) X(dropped_links) X(resends) \
    X(takeovers) X(skipped_spectators) X(revoked_keys) X(loaded_rooms) \
    X(expired_rooms) X(refused_rooms) X(stalls) X(crashes_before_commit) \
    X(crashes_after_commit) X(clean_stops) X(sanctions) X(closed_rooms) \
    X(erased_accounts) X(aborted_games) X(lapsed_seats) X(withdrawn_challenges) \
    X(blocks_in_the_store) X(summonses) X(lua_results) X(lua_results_of_four) \
    X(rated_lua_results) X(stand_ins) X(moves_at_once) X(failed_rules) \
    X(reloads) X(replays) X(tournament_games) X(round_robins) \
    X(swiss_tournaments) X(byes) X(corrections) X(crashes_in_mid_round) \
    X(refused_tournaments)
// clang-format on

struct feats {
#define X(name) uint64_t name;
    SIMULATION_FEATS(X)
#undef X
};

/* Must not move. */
struct simulation {
    struct rig rig;
    struct ledger ledger;
    struct feats *feats;
    uint64_t chance, last_ticket;
    bool tracing;
    uint32_t erasures;
    uint32_t calm, store_speed; /* Differ from seed to seed. */
    uint32_t lua_share;         /* Of each four new games. So does this. */
    uint32_t tournament_share;  /* Of each hundred idle moments. And this. */
    uint32_t file_forms[RULES_FILE_COUNT];
    /* What people pass on to each other. */
    char link_codes[SIMULATION_PEOPLE][CLIENT_WORD_SIZE];
    struct rumour {
        char room[TEXT_ROOM_SIZE], secret[CLIENT_WORD_SIZE], game_id[MIRROR_WORD_SIZE];
    } rumours[SIMULATION_RUMOURS];
    struct talked_of {
        char name[TEXT_ROOM_SIZE], secret[CLIENT_WORD_SIZE], organiser[TEXT_NAME_SIZE];
    } tournament;
};

/* Adds to `feats`. */
void simulation_open(struct simulation *sim, uint64_t seed, struct feats *feats);
void simulation_step(struct simulation *sim);
/* For a step made from outside. `single` is as for check_core. */
void simulation_check(struct simulation *sim, bool single);
/* Lets everything that is under way finish, checking as it goes. */
void simulation_settle(struct simulation *sim);
/* Sends everyone home, and makes the last checks. */
void simulation_finish(struct simulation *sim);
void simulation_close(struct simulation *sim);

/* For behaviour.c. */

uint32_t simulation_below(struct simulation *sim, size_t bound);
static inline bool one_in(struct simulation *sim, size_t odds) {
    return simulation_below(sim, odds) == 0;
}

/* behaviour.c: what the people do. */

extern const char *const PEOPLE[SIMULATION_PEOPLE];

void behaviour_add_clients(struct simulation *sim);
/* Fills in the game, and an option that makes it short. Returns whether it can have a clock. */
bool behaviour_choose_game(struct simulation *sim, Meadow__Play *request, bool with_anyone);
void behaviour_act(struct simulation *sim, struct client *client);
void behaviour_react(struct simulation *sim, struct client *client, const Meadow__Event *event,
                     const Meadow__Request *request);

/* tournament_behaviour.c: what they do about tournaments. */

void tournament_behaviour_act(struct simulation *sim, struct client *client);
void tournament_behaviour_hear(struct simulation *sim, struct client *client,
                               const Meadow__Tournament *news);

/* operator.c: what the operator does. */

void operator_act(struct simulation *sim);
/* Call for each operation that is written. */
void operator_note(struct simulation *sim, const struct op *op);

#endif
