/* What belongs to an account: its keys and its blocks. */
#include "bans.h"
#include "noise.h"
#include "call.h"

enum { LINK_CODE_LENGTH = 10, LINK_CODE_VALID_S = 600 };

/* Runs even if the one who asked has gone, for the account may have other sessions. */
static void apply_block(struct core *core, struct op *op) {
    struct account *account = account_find(core, op->context);
    if (account) account_set_blocked(account, &op->block.blocked);
}

static void finish_block(struct call *call) {
    const struct block_list *blocked = &call->op->block.blocked;
    Meadow__NameList list = MEADOW__NAME_LIST__INIT;
    list.n_names = blocked->count;
    list.names = blocked->names;
    if (call->op->outcome == OUTCOME_MISSING) {
        call_refuse(call, "no_such_player", "No player has that name.");
    } else if (call->op->outcome == OUTCOME_FULL) {
        call_refuse(call, "too_many_blocks", "You can block %d players. Unblock someone first.",
                    BATCH_MAX_BLOCKED);
    } else {
        call_answer(call, MEADOW__REPLY__KIND_BLOCKED, &list);
    }
}

void handle_block(struct call *call) {
    const struct account *account = call->session->account;
    char name[TEXT_NAME_SIZE], skeleton[TEXT_NAME_SIZE];
    if (!call_read_name(call, call->request->block->name, name)) return;
    text_name_skeleton(name, skeleton);
    if (strcmp(skeleton, account->skeleton) == 0) {
        call_refuse(call, "not_allowed", "You cannot block yourself.");
        return;
    }
    struct op *op = call_store(call, OP_BLOCK, finish_block);
    op->done = apply_block;
    op->context = (void *)call_keep(call, account->person.name);
    op->block = (struct op_block){.account = account->person.account,
                                  .skeleton = call_keep(call, skeleton),
                                  .undo = call->request->block->undo};
}

static void give_link_code(struct call *call) {
    Meadow__LinkCode code = MEADOW__LINK_CODE__INIT;
    code.code = (char *)call->op->login.code;
    code.valid_s = LINK_CODE_VALID_S;
    call_answer(call, MEADOW__REPLY__KIND_LINK_CODE, &code);
}

void handle_make_link_code(struct call *call) {
    char code[LINK_CODE_LENGTH + 1];
    id_random_text(&call->core->host, code, LINK_CODE_LENGTH);
    call_store(call, OP_MAKE_LINK_CODE, give_link_code)->login =
        (struct op_login){.account = call->session->account->person.account,
                          .code = call_keep(call, code),
                          .code_expires_s = call->core->unix_s + LINK_CODE_VALID_S};
}

static void give_keys(struct call *call) {
    const struct op_keys *stored = &call->op->keys;
    struct arena *arena = &call->core->scratch;
    Meadow__KeyList list = MEADOW__KEY_LIST__INIT;
    list.n_keys = stored->count;
    list.keys = arena_messages(arena, &meadow__key__descriptor, stored->count);
    for (size_t i = 0; i < stored->count; i++) {
        Meadow__Key *key = list.keys[i];
        key->fingerprint = arena_take(arena, NOISE_FINGERPRINT_SIZE);
        noise_fingerprint(stored->keys[i].key, key->fingerprint);
        key->added_unix = stored->keys[i].added_s;
        key->current = memcmp(stored->keys[i].key, call->session->key, BATCH_KEY_BYTES) == 0;
    }
    call_answer(call, MEADOW__REPLY__KIND_KEYS, &list);
}

void handle_list_keys(struct call *call) {
    call_store(call, OP_LIST_KEYS, give_keys)->keys.account =
        call->session->account->person.account;
}

/* Runs even if the one who asked has gone. They hear their answer first, in finish_revoke. */
static void end_revoked_sessions(struct core *core, struct op *op) {
    if (op->outcome == OUTCOME_OK)
        moderation_drop_key(core, op->login.name, op->login.key, op->session);
}

static void finish_revoke(struct call *call) {
    if (call->op->outcome == OUTCOME_FULL) {
        call_refuse(call, "last_key", "That is your only key. Link another device first.");
        return;
    }
    call_acknowledge(call);
    moderation_drop_key(call->core, call->op->login.name, call->op->login.key, NULL);
}

static void revoke_matching_key(struct call *call) {
    ProtobufCBinaryData wanted = call->request->revoke_key->fingerprint;
    const struct person *person = &call->session->account->person;
    for (size_t i = 0; i < call->op->keys.count; i++) {
        const uint8_t *key = call->op->keys.keys[i].key;
        char fingerprint[NOISE_FINGERPRINT_SIZE];
        noise_fingerprint(key, fingerprint);
        if (!text_matches(fingerprint, wanted.data, wanted.len)) continue;
        struct op *op = call_store(call, OP_REVOKE_KEY, finish_revoke);
        op->done = end_revoked_sessions;
        op->login.account = person->account;
        op->login.name = call_keep(call, person->name);
        memcpy(op->login.key, key, BATCH_KEY_BYTES);
        return;
    }
    call_refuse(call, "no_such_key", "None of your keys has that fingerprint. List them to see.");
}

void handle_revoke_key(struct call *call) {
    call_store(call, OP_LIST_KEYS, revoke_matching_key)->keys.account =
        call->session->account->person.account;
}
