/* The course of an operator's command: checked, stored, applied, and answered once its effect is
 * committed too. */
#include "admin.h"
#include "admin_table.h"
#include "loading.h"

enum {
    CODE_LENGTH = 16,
    REKEY_VALID_S = 86400,
    SIGNUP_VALID_S = 7 * 86400,
    MAX_ROWS = 100000,
    MAX_REASON_BYTES = 200,
    MAX_RELOADS = 3, /* A room that still has not come is damaged, or another node's. */
};

enum target {
    TARGET_NONE,
    TARGET_ACCOUNT,
    TARGET_ACCOUNT_OR_ADDRESS,
    TARGET_ROOM,
    TARGET_ANY_ACCOUNT,
    TARGET_GAME
};

static const struct action_kind {
    enum target target;
    bool lasts;      /* For `seconds`, or else for ever. */
    uint32_t code_s; /* If it makes a code, how long that is usually valid. */
    bool lists;
    /* Rooms that were on their way to or from the store need it again. */
    bool repeats;
    void (*list)(struct core *core, struct arena *arena, struct op_admin *admin);
} action_kinds[] = {
    [MEADOW__ACTION__ACTION_STATUS] = {.lists = true, .list = admin_list_status},
    [MEADOW__ACTION__ACTION_WHO] = {.lists = true, .list = admin_list_sessions},
    [MEADOW__ACTION__ACTION_ROOMS] = {.lists = true, .list = admin_list_rooms},
    [MEADOW__ACTION__ACTION_BANS] = {.lists = true},
    [MEADOW__ACTION__ACTION_KICK] = {.target = TARGET_ACCOUNT_OR_ADDRESS},
    [MEADOW__ACTION__ACTION_MUTE] = {.target = TARGET_ACCOUNT, .lasts = true},
    [MEADOW__ACTION__ACTION_UNMUTE] = {.target = TARGET_ACCOUNT},
    [MEADOW__ACTION__ACTION_BAN] = {.target = TARGET_ACCOUNT_OR_ADDRESS,
                                    .lasts = true,
                                    .repeats = true},
    [MEADOW__ACTION__ACTION_BAN_WITH_ADDRESS] = {.target = TARGET_ACCOUNT, .lasts = true},
    [MEADOW__ACTION__ACTION_UNBAN] = {.target = TARGET_ACCOUNT_OR_ADDRESS},
    [MEADOW__ACTION__ACTION_CLOSE] = {.target = TARGET_ROOM, .repeats = true},
    [MEADOW__ACTION__ACTION_ANNOUNCE] = {0},
    [MEADOW__ACTION__ACTION_REKEY] = {.target = TARGET_ACCOUNT, .code_s = REKEY_VALID_S},
    [MEADOW__ACTION__ACTION_ERASE] = {.target = TARGET_ACCOUNT, .repeats = true},
    [MEADOW__ACTION__ACTION_COMPACT] = {0},
    [MEADOW__ACTION__ACTION_SIGNUP_CODE] = {.code_s = SIGNUP_VALID_S},
    [MEADOW__ACTION__ACTION_REVOKE_CODES] = {0},
    [MEADOW__ACTION__ACTION_HISTORY] = {.target = TARGET_ANY_ACCOUNT, .lists = true},
    [MEADOW__ACTION__ACTION_EXPORT] = {.target = TARGET_GAME, .lists = true},
};

static const char *find_problem(const Meadow__AdminCommand *command) {
    if (!command->action || (size_t)command->action >= COUNT_OF(action_kinds) ||
        command->action == MEADOW__ACTION__ACTION_RELOAD ||
        command->action == MEADOW__ACTION__ACTION_DRAIN)
        return "This server does not know that command. Use the meadowctl that came with it.";
    enum target target = action_kinds[command->action].target;
    size_t name_bytes = strlen(command->name), text_bytes = strlen(command->text);
    bool announces = command->action == MEADOW__ACTION__ACTION_ANNOUNCE;
    if (!announces && text_bytes > MAX_REASON_BYTES) return "A reason is at most 200 bytes.";
    if ((announces || text_bytes) && text_check_chat(command->text, text_bytes))
        return "Players can be shown one line of 1-500 bytes of UTF-8, with no control characters.";
    struct address_range range;
    if (command->range)
        return target == TARGET_ACCOUNT_OR_ADDRESS &&
                       address_range_from_wire(command->range, &range)
                   ? NULL
                   : "That command does not take this address.";
    if (target == TARGET_NONE || (target == TARGET_ANY_ACCOUNT && !name_bytes)) return NULL;
    if (target == TARGET_GAME)
        return id_parse((uint8_t *)command->name, name_bytes)
                   ? NULL
                   : "That is not a game's id. `meadowctl history` lists them.";
    return (target == TARGET_ROOM ? text_check_room : text_check_name)(command->name, name_bytes);
}

static void *copy_message(struct arena *arena, const ProtobufCMessage *message) {
    struct bytes encoded = arena_encode(arena, message);
    return arena_decode(arena, message->descriptor, encoded.data, encoded.size);
}

static op_done end_step;

static struct op_admin *add_step(struct core *core, const struct op_admin *before,
                                 enum admin_step step) {
    struct batch *batch = commit_batch(core);
    struct op *op = commit_ask(core, OP_ADMIN, end_step, NULL)->op;
    op->admin = (struct op_admin){.step = step,
                                  .command = copy_message(&batch->arena, &before->command->base),
                                  .code = arena_text(&batch->arena, before->code),
                                  .dropped = before->dropped,
                                  .last_room = before->last_room,
                                  .reloads = before->reloads,
                                  .caller = before->caller};
    return &op->admin;
}

static void answer(struct op_admin *admin) {
    Meadow__AdminReply *reply = admin->reply;
    if (!*reply->error) {
        reply->code = (char *)admin->code;
        reply->dropped = admin->dropped;
        reply->effect = admin->command;
    }
    admin->caller.answer(admin->caller.context, reply);
}

static void go_on_compacting(struct core *core, struct op_admin *admin) {
    if (core->stopping) {
        admin_fail(&core->scratch, admin->reply, ADMIN_NOT_COMPACTED, "the server is stopping");
        answer(admin);
    } else {
        add_step(core, admin, ADMIN_COMPACTING);
    }
}

/* A room may be evicted before the effect reaches it, or be lost before that is stored. */
static bool lacks_a_room(struct core *core, const struct op_admin *admin) {
    for (size_t i = 0; i < admin->rooms.count; i++) {
        const struct room *room = rooms_find(core, admin->rooms.rows[i].key);
        if (!room || room->status != ROOM_READY) return true;
    }
    return false;
}

static void end_step(struct core *core, struct op *op, void *unused) {
    (void)unused;
    struct op_admin *admin = &op->admin;
    const struct action_kind *kind = &action_kinds[admin->command->action];
    if (kind->list) kind->list(core, &core->commits->committing->batch.arena, admin);
    if (admin->step >= ADMIN_LAST && admin->unfinished) {
        go_on_compacting(core, admin);
        return;
    }
    if (*admin->reply->error || kind->lists || admin->step >= ADMIN_LAST) {
        answer(admin);
        return;
    }
    struct core_effect effect = admin_apply(core, admin->command);
    admin->dropped += effect.sessions;
    bool again =
        kind->repeats && (admin->step == ADMIN_FIRST || admin->unfinished || effect.rooms ||
                          (lacks_a_room(core, admin) && admin->reloads++ < MAX_RELOADS));
    for (size_t i = 0; again && i < admin->rooms.count; i++)
        rooms_fetch(core, admin->rooms.rows[i].key);
    add_step(core, admin, again ? ADMIN_AGAIN : ADMIN_LAST);
}

void admin_run(struct core *core, const Meadow__AdminCommand *asked, struct admin_caller caller) {
    Meadow__AdminReply reply = MEADOW__ADMIN_REPLY__INIT;
    Meadow__AdminCommand command = *asked;
    char code[CODE_LENGTH + 1] = "";
    struct op_admin admin = {.command = &command, .reply = &reply, .code = code, .caller = caller};
    const char *problem = find_problem(asked);
    if (problem) {
        reply.error = (char *)problem;
        answer(&admin);
        return;
    }
    const struct action_kind *kind = &action_kinds[command.action];
    if (kind->lists)
        command.count =
            (uint32_t)earlier(asked->count ? asked->count : ADMIN_DEFAULT_ROWS, MAX_ROWS);
    /* These must not wait for a store that may be the trouble. */
    if (kind->list && kind->list != admin_list_rooms) {
        arena_reset(&core->scratch);
        kind->list(core, &core->scratch, &admin);
        answer(&admin);
        return;
    }
    uint32_t seconds = asked->seconds ? asked->seconds : kind->code_s;
    command.until_unix = seconds ? core->unix_s + seconds : ADMIN_FOR_EVER;
    if (!kind->lasts && !kind->code_s) command.until_unix = 0;
    command.id = core->next_id++;
    command.account = 0;
    if (kind->target == TARGET_NONE || command.range) command.name = "";
    if (kind->code_s) id_random_text(&core->host, code, CODE_LENGTH);
    add_step(core, &admin, ADMIN_FIRST);
}
