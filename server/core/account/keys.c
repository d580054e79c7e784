/* An account's devices: linking, listing and revoking their keys. */
#include "account_requests.h"
#include "accounts.h"
#include "ids.h"
#include "noise.h"

enum { LINK_CODE_LENGTH = 10, LINK_CODE_VALID_S = 600 };

static const char REVOKED[] = "This device's key was revoked.";

static void give_link_code(struct call *call) {
    if (call->op->outcome == OUTCOME_MISSING) {
        session_dismiss(call->core, call->session, "key_revoked", REVOKED, false);
        return;
    }
    Meadow__LinkCode code = MEADOW__LINK_CODE__INIT;
    code.code = (char *)call->op->login.code;
    code.valid_s = LINK_CODE_VALID_S;
    call_answer(call, MEADOW__REPLY__KIND_LINK_CODE, &code);
}

void handle_make_link_code(struct call *call) {
    char code[LINK_CODE_LENGTH + 1];
    id_random_text(&call->core->host, code, LINK_CODE_LENGTH);
    struct op_login *login = &call_store(call, OP_MAKE_LINK_CODE, give_link_code)->op->login;
    *login = (struct op_login){.account = call->session->account->person.account,
                               .code = commit_keep(call->core, code),
                               .code_expires_s = call->core->unix_s + LINK_CODE_VALID_S};
    memcpy(login->key, call->session->key, sizeof login->key);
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
    call_store(call, OP_LIST_KEYS, give_keys)->op->keys.account =
        call->session->account->person.account;
}

size_t keys_dismiss_holders(struct core *core, const char *name, const uint8_t *key,
                            const struct session *spared) {
    const struct account *account = account_find(core, name);
    size_t dismissed = 0;
    for (struct session *session = account ? account->sessions : NULL; session;
         session = session->next_of_account) {
        if (session == spared || (key && memcmp(session->key, key, BATCH_KEY_BYTES) != 0)) continue;
        session_dismiss(core, session, "key_revoked", REVOKED, false);
        dismissed++;
    }
    return dismissed;
}

/* Runs even if the one who asked has gone. They hear their answer first, in finish_revoke. */
static void end_revoked_sessions(struct core *core, struct op *op, void *asker) {
    if (op->outcome == OUTCOME_OK) keys_dismiss_holders(core, op->login.name, op->login.key, asker);
}

static void finish_revoke(struct call *call) {
    if (call->op->outcome == OUTCOME_FULL) {
        call_refuse(call, "last_key", "That is your only key. Link another device first.");
        return;
    }
    call_acknowledge(call);
    keys_dismiss_holders(call->core, call->op->login.name, call->op->login.key, NULL);
}

static void revoke_matching_key(struct call *call) {
    ProtobufCBinaryData wanted = call->request->revoke_key->fingerprint;
    const struct person *person = &call->session->account->person;
    for (size_t i = 0; i < call->op->keys.count; i++) {
        const uint8_t *key = call->op->keys.keys[i].key;
        char fingerprint[NOISE_FINGERPRINT_SIZE];
        noise_fingerprint(key, fingerprint);
        if (!text_matches(fingerprint, wanted.data, wanted.len)) continue;
        struct follow_up *asked = call_store(call, OP_REVOKE_KEY, finish_revoke);
        asked->done = end_revoked_sessions;
        asked->subject = call->session;
        struct op *op = asked->op;
        op->login.account = person->account;
        op->login.name = commit_keep(call->core, person->name);
        memcpy(op->login.key, key, BATCH_KEY_BYTES);
        return;
    }
    call_refuse(call, "no_such_key", "None of your keys has that fingerprint. List them to see.");
}

void handle_revoke_key(struct call *call) {
    call_store(call, OP_LIST_KEYS, revoke_matching_key)->op->keys.account =
        call->session->account->person.account;
}
