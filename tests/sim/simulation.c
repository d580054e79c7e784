#include "simulation.h"

#include "commit.h"
#include "invariants.h"
#include "random.h"
#include "tournament_ledger.h"

#include <inttypes.h>

uint32_t simulation_below(struct simulation *sim, size_t bound) {
    return random_below(&sim->chance, (uint32_t)bound);
}

static void trace(const struct simulation *sim, const char *who, const char *what,
                  const char *detail) {
    if (sim->tracing) printf("%" PRIu64 " %s %s %s\n", sim->rig.now_ms, who, what, detail);
}

static void count_op(struct feats *feats, const struct op *op) {
    feats->loaded_rooms += op->kind == OP_LOAD_ROOM && op->outcome == OUTCOME_OK;
    feats->revoked_keys += op->kind == OP_REVOKE_KEY && op->outcome == OUTCOME_OK;
    feats->blocks_in_the_store += op->kind == OP_FIND_BLOCK && op->outcome == OUTCOME_OK;
    if (op->kind == OP_EXPIRED_ROOMS) feats->expired_rooms += op->listing.count;
    if (op->kind != OP_SAVE_ROOM || !op->room.finished) return;
    const Meadow__GameRecord *record = op->room.finished->record;
    check_result(record);
    feats->results++;
    feats->tournament_games += op->room.finished->tournament && record->history->n_moves;
    feats->aborted_games += strcmp(record->result->reason, "aborted") == 0;
    feats->rated_results += record->rated != 0;
    feats->lua_results += record->script != NULL;
    feats->lua_results_of_four += record->script && record->n_players >= 4;
    feats->rated_lua_results += record->script && record->rated && record->n_players > 2;
    for (size_t i = 0; i < record->n_players; i++)
        feats->stand_ins += *record->players[i]->forfeit != '\0';
    feats->seasons += op->room.finished->tallied;
    feats->timeouts += strcmp(record->result->reason, "timeout") == 0;
    feats->forfeits += strcmp(record->result->reason, "abandoned") == 0;
}

/* A refused sign-up uses up an id, and the ledger needs them small. */
static void reclaim_account_ids(struct simulation *sim, const struct op *op) {
    if (op->kind == OP_SIGN_UP && op->outcome == OUTCOME_TAKEN)
        SQL_RUN(store_sql(sim->rig.store),
                "UPDATE sqlite_sequence SET seq = ?1 WHERE name = 'accounts'",
                sql_int(sim->ledger.last_account));
}

static void on_written(void *context, const struct batch *batch) {
    struct simulation *sim = context;
    trace(sim, "store", "writes", batch->refused.size ? "and refuses a room" : "");
    check_games(&sim->ledger, &sim->rig, false);
    ledger_note_batch(&sim->ledger, batch);
    ledger_note_tournaments(&sim->ledger, batch);
    sim->feats->refused_rooms += batch->refused.size > 0;
    for (const struct op *op = batch->first; op; op = op->next) {
        sim->feats->refused_tournaments +=
            op->kind == OP_SAVE_TOURNAMENT && batch_refuses(batch, op->tournament.row.id);
        count_op(sim->feats, op);
        operator_note(sim, op);
        reclaim_account_ids(sim, op);
    }
}

static const char *field_name(const ProtobufCMessage *message, unsigned number) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    return field ? field->name : "nothing";
}

static void on_requested(void *context, struct client *client, const Meadow__Request *request) {
    struct simulation *sim = context;
    trace(sim, client->name, "asks", field_name(&request->base, request->kind_case));
    ledger_note_request(&sim->ledger, ledger_account_named(&sim->ledger, client->signed_in_as),
                        request);
}

static void on_sent(void *context, const Meadow__Event *event) {
    check_sent(&((struct simulation *)context)->ledger, event);
}

static void on_read(void *context, struct client *client, const Meadow__Event *event,
                    const Meadow__Request *request) {
    struct simulation *sim = context;
    trace(sim, client->name, "reads",
          request ? client->answer : field_name(&event->base, event->kind_case));
    check_read(&sim->ledger, client, event, request);
    if (request && request->kind_case == MEADOW__REQUEST__KIND_SAY && !event->reply->kind_case)
        check_chat(&sim->ledger, &sim->rig,
                   ledger_account_named(&sim->ledger, client->signed_in_as));
    behaviour_react(sim, client, event, request);
}

/* Times and limits are small, so that a run meets each of them often. */
static void choose_settings(struct simulation *sim) {
    struct core_settings *settings = &sim->rig.settings.core;
    settings->rooms_per_connection = 2 + simulation_below(sim, 4);
    settings->rooms_per_account = one_in(sim, 8) ? 4 : 100;
    settings->rooms_in_memory = one_in(sim, 8) ? 6 : 100;
    settings->requests_per_second = one_in(sim, 8) ? 2 : 200;
    settings->bots_thinking = 1 + simulation_below(sim, 2);
    settings->lag_allowance_ms = 100 * simulation_below(sim, 2);
    settings->chats_per_minute = one_in(sim, 2) ? 2 : 30;
    settings->first_move_ms = 500 + simulation_below(sim, 8000);
    settings->away_ms = 500 + simulation_below(sim, 8000);
    settings->garden_idle_ms = 500 + simulation_below(sim, 4000);
    settings->room_idle_ms = one_in(sim, 4) ? 20 : 2000;
    settings->unplayed_expiry_s = 1 + simulation_below(sim, 20);
    settings->finished_expiry_s = 1 + simulation_below(sim, 40);
    sim->calm = 1U << simulation_below(sim, 4);
    sim->store_speed = 1 + simulation_below(sim, 8);
    sim->lua_share = one_in(sim, 2) ? 1 : 3;
    sim->tournament_share = one_in(sim, 2) ? 0 : 20;
}

void simulation_open(struct simulation *sim, uint64_t seed, struct feats *feats) {
    *sim = (struct simulation){.feats = feats, .chance = seed};
    rig_open(&sim->rig, random_next(&sim->chance));
    sim->rig.watcher = (struct rig_watcher){sim, on_written, on_requested, on_sent, on_read};
    choose_settings(sim);
    rules_files_read(sim->rig.rulebook, sim->file_forms);
    behaviour_add_clients(sim);
}

void simulation_check(struct simulation *sim, bool single) {
    sim->feats->pairings += check_core(&sim->ledger, &sim->rig, single);
    check_games(&sim->ledger, &sim->rig, single);
}

void simulation_settle(struct simulation *sim) {
    rig_settle(&sim->rig);
    simulation_check(sim, false);
    check_keys(&sim->rig);
    check_at_rest(&sim->rig);
    check_tournaments_at_rest(&sim->ledger, &sim->rig);
}

static void restart(struct simulation *sim, bool cleanly) {
    struct rig *rig = &sim->rig;
    trace(sim, "server", cleanly ? "stops" : "crashes", "");
    sim->feats->moves += core_stats(rig->core)->moves;
    sim->feats->skipped_spectators += core_stats(rig->core)->spectators_skipped;
    for (const struct ledger_tournament *each = sim->ledger.tournaments; each; each = each->next)
        sim->feats->crashes_in_mid_round += !cleanly && each->phase == MEADOW__PHASE__PHASE_PLAYING;
    sim->feats->clean_stops += cleanly;
    sim->feats->crashes_before_commit += !cleanly && rig->batch && !rig->written;
    sim->feats->crashes_after_commit += !cleanly && rig->batch && rig->written;
    for (size_t i = 0; i < rig->client_count; i++) rig->clients[i]->deaf = false;
    (cleanly ? rig_stop : rig_crash)(rig);
    rig_jump(rig, simulation_below(sim, one_in(sim, 2) ? 1000 : 60000));
    rulebook_free(rig->rulebook);
    rig->rulebook = rulebook_new((struct rules_host){0});
    rules_files_read(rig->rulebook, sim->file_forms);
    rig_start(rig);
    for (size_t i = 0; i < LEDGER_MAX_ACCOUNTS; i++) sim->ledger.accounts[i].lines_said = 0;
    check_database(&sim->ledger, rig);
    check_stored_tournaments(&sim->ledger, rig);
}

static void refuse_a_room(struct simulation *sim) {
    struct rig *rig = &sim->rig;
    for (struct op *op = rig->batch && !rig->written ? rig->batch->first : NULL; op;
         op = op->next) {
        if (op->kind == OP_SAVE_TOURNAMENT)
            SQL_RUN(store_sql(rig->store), "UPDATE tournaments SET owner = 1 WHERE id = ?1",
                    sql_id(op->tournament.row.id));
        if (op->kind != OP_SAVE_ROOM || one_in(sim, 3)) continue;
        rig_fence(rig, op->room.row.key);
        return;
    }
}

static void misfortune(struct simulation *sim, struct client *client) {
    uint32_t roll = simulation_below(sim, 100);
    if (roll < 35) {
        trace(sim, client->name, "loses the link", "");
        sim->feats->dropped_links += client->session != NULL;
        client_drop(client);
    } else if (roll < 50) {
        client->deaf = true;
    } else if (roll < 60) {
        trace(sim, "operator", "acts", "");
        operator_act(sim);
    } else if (roll < 85) {
        refuse_a_room(sim);
    } else if (roll < 92) {
        sim->feats->stalls++;
        rig_jump(&sim->rig, simulation_below(sim, 5000));
    } else {
        restart(sim, roll >= 98);
    }
}

static void pass_time(struct simulation *sim) {
    struct rig *rig = &sim->rig;
    rig_flush(rig);
    simulation_check(sim, false); /* Paced requests have run. */
    uint64_t until_ms = rig->now_ms + simulation_below(sim, 100);
    if (rig->wake_ms < until_ms) until_ms = rig->wake_ms;
    if (until_ms > rig->now_ms) rig_jump(rig, until_ms - rig->now_ms);
}

/* Changes to accounts are too rare for chance to cut the asker's link while one is under way. */
static void abandon_account_change(struct simulation *sim) {
    struct rig *rig = &sim->rig;
    for (const struct follow_up *asked = rig->core->commits->committing->follow_ups; asked;
         asked = asked->next) {
        const struct op *op = asked->op;
        if (op->kind != OP_REVOKE_KEY && op->kind != OP_BLOCK && op->kind != OP_LINK_KEY) continue;
        for (size_t i = 0; i < rig->client_count; i++)
            if (rig->clients[i]->session == asked->waiter && one_in(sim, 4))
                client_drop(rig->clients[i]);
    }
}

static void advance_commit(struct simulation *sim) {
    struct rig *rig = &sim->rig;
    if (!rig->batch) {
        rig_flush(rig);
        simulation_check(sim, false);
    } else if (!rig->written) {
        rig_write(rig);
        abandon_account_change(sim);
    } else {
        rig_report(rig);
        simulation_check(sim, false);
        check_keys(rig);
    }
}

static void use_link(struct simulation *sim, struct client *client) {
    if (client->deaf && one_in(sim, 100)) client->deaf = false;
    if (one_in(sim, 2) && client_deliver(client)) return;
    if (!client->deaf && client_read(client)) return;
    if (!client_deliver(client)) behaviour_act(sim, client);
}

void simulation_step(struct simulation *sim) {
    struct rig *rig = &sim->rig;
    struct client *client = rig->clients[simulation_below(sim, rig->client_count)];
    uint32_t roll = simulation_below(sim, 100);
    if (one_in(sim, 50 * (size_t)sim->calm)) {
        misfortune(sim, client);
    } else if (one_in(sim, 500)) {
        simulation_settle(sim);
    } else if (roll < 5) {
        pass_time(sim);
    } else if (roll < 7 && rig->thought_count) {
        sim->feats->bot_thoughts++;
        rig_finish_thought(rig, simulation_below(sim, rig->thought_count));
    } else if (roll < 10 && rig->look_up) {
        rig_advance_look_up(rig);
        simulation_check(sim, false); /* The requests behind it have run too. */
    } else if (roll < 10 + 3 * sim->store_speed) {
        advance_commit(sim);
    } else {
        use_link(sim, client);
    }
    simulation_check(sim, true);
}

/* With everyone gone, clocks run out, gardens bloom, and memory empties. */
static void check_winding_down(struct simulation *sim) {
    struct rig *rig = &sim->rig;
    for (int second = 0; second < 300; second++) {
        rig_wait(rig, 1000);
        while (rig->thought_count) rig_finish_thought(rig, 0);
        simulation_check(sim, false);
        if (!core_stats(rig->core)->rooms) return;
    }
    rig_fail("rooms stayed in memory with no one there");
}

static void count_tournament(struct feats *feats, const struct ledger_tournament *tournament) {
    if (tournament->phase == MEADOW__PHASE__PHASE_OVER && !tournament->cancelled)
        ++*(tournament->swiss ? &feats->swiss_tournaments : &feats->round_robins);
    for (size_t i = 0; i < ledger_pairing_count(tournament); i++) {
        feats->byes += ledger_pairing(tournament, i)->stored.second == NO_ENTRANT;
        feats->corrections += ledger_pairing(tournament, i)->correction != 0;
    }
}

void simulation_finish(struct simulation *sim) {
    for (size_t i = 0; i < sim->rig.client_count; i++) sim->rig.clients[i]->deaf = false;
    simulation_settle(sim);
    for (size_t i = 0; i < sim->rig.client_count; i++) client_drop(sim->rig.clients[i]);
    check_winding_down(sim);
    restart(sim, false);
    if (!sim->ledger.tournaments) return;
    check_winding_down(sim); /* Of any game that was taken from under the core. */
    simulation_settle(sim);
    check_tournaments_ended(&sim->ledger);
    for (const struct ledger_tournament *each = sim->ledger.tournaments; each; each = each->next)
        count_tournament(sim->feats, each);
}

void simulation_close(struct simulation *sim) {
    rig_close(&sim->rig);
    ledger_free(&sim->ledger);
}
