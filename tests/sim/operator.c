#include "invariants.h"
#include "simulation.h"

#include <stdio.h>

/* Each lets its name be taken by a new account, and the ledger has room for only so many. */
enum { MAX_ERASURES = 24 };

static void hear(void *context, const Meadow__AdminReply *reply) {
    struct simulation *sim = context;
    if (*reply->error) return;
    Meadow__Action action = reply->effect->action;
    if (action == MEADOW__ACTION__ACTION_BAN) check_ban(&sim->rig, reply->effect);
    sim->feats->sanctions += action != MEADOW__ACTION__ACTION_ERASE && reply->dropped;
    sim->feats->closed_rooms += action == MEADOW__ACTION__ACTION_CLOSE;
    sim->feats->erased_accounts += action == MEADOW__ACTION__ACTION_ERASE;
    for (size_t i = 0; *reply->code && i < SIMULATION_PEOPLE; i++)
        if (strcmp(PEOPLE[i], reply->effect->name) == 0)
            snprintf(sim->link_codes[i], CLIENT_WORD_SIZE, "%s", reply->code);
}

static void edit_rules(struct simulation *sim) {
    uint32_t *form = &sim->file_forms[simulation_below(sim, RULES_FILE_COUNT)];
    for (size_t i = 0; i < RULES_FILE_COUNT; i++) sim->file_forms[i] %= RULES_FILE_EDITIONS;
    *form = simulation_below(sim, RULES_FILE_FORMS);
    rules_files_read(sim->rig.rulebook, sim->file_forms);
    sim->feats->reloads++;
}

void operator_act(struct simulation *sim) {
    if (one_in(sim, 3)) edit_rules(sim);
    static const Meadow__Action actions[] = {
        MEADOW__ACTION__ACTION_KICK,  MEADOW__ACTION__ACTION_BAN,   MEADOW__ACTION__ACTION_MUTE,
        MEADOW__ACTION__ACTION_CLOSE, MEADOW__ACTION__ACTION_CLOSE, MEADOW__ACTION__ACTION_ERASE,
        MEADOW__ACTION__ACTION_ERASE, MEADOW__ACTION__ACTION_WHO,   MEADOW__ACTION__ACTION_ROOMS,
        MEADOW__ACTION__ACTION_REKEY};
    Meadow__AdminCommand command = MEADOW__ADMIN_COMMAND__INIT;
    command.action = actions[simulation_below(sim, COUNT_OF(actions))];
    if (command.action == MEADOW__ACTION__ACTION_ERASE && ++sim->erasures > MAX_ERASURES) return;
    if (command.action == MEADOW__ACTION__ACTION_CLOSE)
        command.name = sim->rumours[simulation_below(sim, SIMULATION_RUMOURS)].room;
    else
        command.name = (char *)PEOPLE[simulation_below(sim, SIMULATION_PEOPLE)];
    command.seconds = command.action == MEADOW__ACTION__ACTION_REKEY ? 0 : 2;
    command.count = 20;
    core_admin(sim->rig.core, &command, (struct admin_caller){hear, sim});
}

/* The ledger knows clients by name, so those of an erased account must not read on once the name is
 * free. */
void operator_note(struct simulation *sim, const struct op *op) {
    if (op->kind != OP_ADMIN || op->admin.step != ADMIN_LAST) return;
    const Meadow__AdminCommand *command = op->admin.command;
    struct ledger_account *account = &sim->ledger.accounts[command->account];
    if (command->action != MEADOW__ACTION__ACTION_ERASE || !*account->name) return;
    for (size_t i = 0; i < sim->rig.client_count; i++)
        if (strcmp(sim->rig.clients[i]->name, account->name) == 0) client_drop(sim->rig.clients[i]);
    *account->name = '\0';
}
