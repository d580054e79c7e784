#include "bans.h"

#include "outbox.h"

#include <stdio.h>

char *moderation_explain(const struct core *core, const char *what, int64_t until_s,
                         const char *reason, char message[MODERATION_MESSAGE_SIZE]) {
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
    snprintf(message, MODERATION_MESSAGE_SIZE, "%s%s%s%s", what, period, *reason ? ": " : ".",
             reason);
    return message;
}

static void set_address_ban(struct core *core, struct address_ban changed) {
    struct address_ban *bans = (void *)core->address_bans.data;
    size_t kept = 0;
    for (size_t i = 0; i < core->address_bans.size / sizeof *bans; i++)
        if (bans[i].until_s > core->unix_s &&
            memcmp(&bans[i].range, &changed.range, sizeof changed.range) != 0)
            bans[kept++] = bans[i];
    core->address_bans.size = kept * sizeof *bans;
    if (changed.until_s) buffer_append(&core->address_bans, &changed, sizeof changed);
}

bool core_bans_address(const struct core *core, const uint8_t address[16]) {
    const struct address_ban *bans = (void *)core->address_bans.data;
    for (size_t i = 0; i < core->address_bans.size / sizeof *bans; i++)
        if (bans[i].until_s > core->unix_s && address_range_holds(&bans[i].range, address))
            return true;
    return false;
}

static void take_bans(struct core *core, struct op *op) {
    buffer_append(&core->address_bans, op->bans.bans, op->bans.count * sizeof *op->bans.bans);
    for (struct session *session = core->sessions; session; session = session->next)
        if (core_bans_address(core, session->peer.address))
            session_dismiss(core, session, "banned", CORE_ADDRESS_BANNED, false);
}

void moderation_load_bans(struct core *core) {
    batch_add(&core->gathering->batch, OP_ADDRESS_BANS)->done = take_bans;
}

/* The name may have passed to someone else since the command was given. */
static struct account *find_target(struct core *core, const Meadow__AdminCommand *command) {
    struct account *account = command->account ? account_find(core, command->name) : NULL;
    return account && account->person.account == command->account ? account : NULL;
}

static size_t dismiss_targets(struct core *core, const Meadow__AdminCommand *command,
                              const char *code, const char *what) {
    char message[MODERATION_MESSAGE_SIZE];
    moderation_explain(core, what, command->until_unix, command->text, message);
    struct address_range range;
    bool by_address = address_range_from_wire(command->range, &range);
    size_t dismissed = 0;
    for (struct session *session = core->sessions; session; session = session->next) {
        if (by_address ? session->closed || !address_range_holds(&range, session->peer.address)
                       : !session->account || session->account->person.account != command->account)
            continue;
        arena_reset(&core->scratch);
        session_dismiss(core, session, code, message, false);
        dismissed++;
    }
    return dismissed;
}

size_t moderation_drop_key(struct core *core, const char *name, const uint8_t *key,
                           const struct session *spared) {
    const struct account *account = account_find(core, name);
    size_t dismissed = 0;
    for (struct session *session = account ? account->sessions : NULL, *next; session;
         session = next) {
        next = session->next_of_account;
        if (session == spared || (key && memcmp(session->key, key, BATCH_KEY_BYTES) != 0)) continue;
        session_dismiss(core, session, "key_revoked", "This device's key was revoked.", false);
        dismissed++;
    }
    return dismissed;
}

static size_t ban(struct core *core, const Meadow__AdminCommand *command) {
    struct address_ban changed = {.until_s = command->until_unix};
    if (address_range_from_wire(command->range, &changed.range)) set_address_ban(core, changed);
    if (command->until_unix <= core->unix_s) return 0;
    return dismiss_targets(core, command, "banned",
                           command->range ? "Your address is banned" : "This account is banned");
}

static void announce(struct core *core, const Meadow__AdminCommand *command) {
    Meadow__Notice notice = MEADOW__NOTICE__INIT;
    notice.code = "announcement";
    notice.message = command->text;
    for (struct session *session = core->sessions; session; session = session->next)
        if (session->greeted && session->kind != SESSION_REMOTE)
            outbox_tell(core, session, NULL, MEADOW__EVENT__KIND_NOTICE, &notice);
}

static bool close_room(struct core *core, const Meadow__AdminCommand *command) {
    struct room *room = rooms_find(core, command->name);
    if (!room || room->status != ROOM_READY || room->id != command->room_id) return false;
    if (room->phase == MEADOW__PHASE__PHASE_PLAYING && room->state.ply > 0)
        match_end(core, room, GAME_NO_PLAYER, "abandoned");
    /* Its members are about to hear of changes in this batch, and hear only what is stored. */
    if (room_is_listed_in(room, ROOMS_UNSAVED)) checkpoint_room(core, room);
    char message[MODERATION_MESSAGE_SIZE];
    rooms_close(
        core, room, "closed",
        moderation_explain(core, "The operator closed the room", 0, command->text, message));
    return true;
}

/* A second kick would hit someone who has come back, and a late mute could undo an unmute. */
static bool is_repeat(struct core *core, uint64_t id) {
    for (size_t i = 0; i < COUNT_OF(core->applied); i++)
        if (core->applied[i] == id) return id != 0;
    core->applied[core->applied_count++ % COUNT_OF(core->applied)] = id;
    return false;
}

static size_t apply_once(struct core *core, const Meadow__AdminCommand *command) {
    struct account *account = find_target(core, command);
    switch (command->action) {
    case MEADOW__ACTION__ACTION_KICK:
        return dismiss_targets(core, command, "kicked", "The operator disconnected you");
    case MEADOW__ACTION__ACTION_BAN:
    case MEADOW__ACTION__ACTION_UNBAN:
        return ban(core, command);
    case MEADOW__ACTION__ACTION_MUTE:
    case MEADOW__ACTION__ACTION_UNMUTE:
        if (account) account->muted_until_s = command->until_unix;
        return 0;
    case MEADOW__ACTION__ACTION_ANNOUNCE:
        announce(core, command);
        return 0;
    case MEADOW__ACTION__ACTION_REKEY:
        return account ? moderation_drop_key(core, command->name, NULL, NULL) : 0;
    default:
        return 0;
    }
}

struct core_effect core_apply(struct core *core, const Meadow__AdminCommand *command) {
    struct core_effect effect = {0};
    if (strlen(command->name) >= TEXT_ROOM_SIZE) return effect;
    arena_reset(&core->scratch);
    if (command->action == MEADOW__ACTION__ACTION_CLOSE) {
        effect.rooms = close_room(core, command);
    } else if (command->action == MEADOW__ACTION__ACTION_ERASE && command->account > 0) {
        effect.sessions = dismiss_targets(core, command, "erased", "This account was erased");
        effect.rooms = erasure_apply(core, command->account, command->name);
    } else if (!is_repeat(core, command->id)) {
        effect.sessions = apply_once(core, command);
    }
    return effect;
}
