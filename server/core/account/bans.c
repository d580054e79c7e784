#include "bans.h"

#include <stdio.h>

char *bans_explain(const struct core *core, const char *what, int64_t until_s, const char *reason,
                   char message[BAN_MESSAGE_SIZE]) {
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};
    char period[48] = "";
    if (until_s > core->unix_s && until_s != ADMIN_FOR_EVER) {
        int64_t left_s = until_s - core->unix_s;
        size_t unit = 0;
        while (unit + 1 < COUNT_OF(units) && left_s < 2 * units[unit].seconds) unit++;
        long long count = (left_s + units[unit].seconds - 1) / units[unit].seconds;
        snprintf(period, sizeof period, " for %lld more %s%s", count, units[unit].name,
                 count == 1 ? "" : "s");
    }
    snprintf(message, BAN_MESSAGE_SIZE, "%s%s%s%s", what, period, *reason ? ": " : ".", reason);
    return message;
}

static void set_address_ban(struct core *core, struct address_ban changed) {
    struct address_ban *bans = (void *)core->accounts->address_bans.data;
    size_t kept = 0;
    for (size_t i = 0; i < core->accounts->address_bans.size / sizeof *bans; i++)
        if (bans[i].until_s > core->unix_s &&
            memcmp(&bans[i].range, &changed.range, sizeof changed.range) != 0)
            bans[kept++] = bans[i];
    core->accounts->address_bans.size = kept * sizeof *bans;
    core->stats.address_ban_changes++;
    if (changed.until_s) buffer_append(&core->accounts->address_bans, &changed, sizeof changed);
}

bool bans_hold_address(const struct core *core, const uint8_t address[16]) {
    const struct address_ban *bans = (void *)core->accounts->address_bans.data;
    for (size_t i = 0; i < core->accounts->address_bans.size / sizeof *bans; i++)
        if (bans[i].until_s > core->unix_s && address_range_holds(&bans[i].range, address))
            return true;
    return false;
}

static void take_bans(struct core *core, struct op *op, void *unused) {
    (void)unused;
    buffer_append(&core->accounts->address_bans, op->bans.bans,
                  op->bans.count * sizeof *op->bans.bans);
    core->stats.address_ban_changes++;
    for (struct session *session = core->sessions->all; session; session = session->next)
        if (bans_hold_address(core, session->peer.address))
            session_dismiss(core, session, "banned", CORE_ADDRESS_BANNED, false);
}

void bans_load(struct core *core) {
    commit_ask(core, OP_ADDRESS_BANS, take_bans, NULL);
}

size_t bans_dismiss(struct core *core, const Meadow__AdminCommand *command, const char *code,
                    const char *what) {
    char message[BAN_MESSAGE_SIZE];
    bans_explain(core, what, command->until_unix, command->text, message);
    struct address_range range;
    bool by_address = address_range_from_wire(command->range, &range);
    size_t dismissed = 0;
    for (struct session *session = core->sessions->all; session; session = session->next) {
        bool named = session->account && session->account->person.account == command->account;
        if (session->closed ||
            !(named || (by_address && address_range_holds(&range, session->peer.address))))
            continue;

        session_dismiss(core, session, code, message, false);
        dismissed++;
    }
    return dismissed;
}

size_t bans_apply(struct core *core, const Meadow__AdminCommand *command) {
    struct address_ban changed = {.until_s = command->until_unix};
    if (address_range_from_wire(command->range, &changed.range)) set_address_ban(core, changed);
    if (command->until_unix <= core->unix_s) return 0;
    return bans_dismiss(core, command, "banned",
                        command->range ? "Your address is banned" : "This account is banned");
}
