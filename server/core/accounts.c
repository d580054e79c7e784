/* Signing in, and what belongs to an account: its keys and its blocks. */
#include "moderation.h"
#include "noise.h"
#include "origins.h"
#include "requests.h"

enum { LINK_CODE_LENGTH = 10, LINK_CODE_VALID_S = 600, MAX_CODE_BYTES = 64 };

static void welcome(struct call *call, const struct op_login *login) {
    char why[MODERATION_MESSAGE_SIZE];
    if (login && login->banned_until_s > call->core->unix_s) {
        call_refuse(call, "banned", "%s",
                    moderation_explain(call->core, "This account is banned", login->banned_until_s,
                                       login->ban_reason, why));
        return;
    }
    Meadow__Welcome welcome = MEADOW__WELCOME__INIT;
    welcome.advertise = (char *)call->core->settings->advertise;
    call->session->greeted = true;
    if (login) {
        account_attach(call->core, call->session, login);
        welcome.name = (char *)login->name;
        welcome.n_blocked = login->blocked.count;
        welcome.blocked = login->blocked.names;
    }
    call_answer(call, MEADOW__REPLY__KIND_WELCOME, &welcome);
    if (login) session_note(call->core, call->session, SESSION_SIGNED_IN);
}

static struct op_login *ask_about_login(struct call *call, enum op_kind kind, const char *name,
                                        void (*resume)(struct call *call)) {
    char skeleton[TEXT_NAME_SIZE];
    text_name_skeleton(name, skeleton);
    struct op_login *login = &call_store(call, kind, resume)->login;
    memcpy(login->key, call->session->key, sizeof login->key);
    login->name = call_keep(call, name);
    login->skeleton = call_keep(call, skeleton);
    return login;
}

static void refuse_taken(struct call *call, const char *name) {
    call_refuse(call, "name_taken",
                "The name %s, or one that looks like it, belongs to someone else. Choose another.",
                name);
}

static void finish_sign_up(struct call *call) {
    if (call->op->outcome == OUTCOME_TAKEN)
        refuse_taken(call, call->op->login.name);
    else if (call->op->outcome == OUTCOME_MISSING)
        call_refuse(
            call, "bad_signup_code",
            "That sign-up code is wrong, used up or expired. Ask the operator for another.");
    else
        welcome(call, &call->op->login);
}

static void finish_link(struct call *call) {
    if (call->op->outcome == OUTCOME_MISSING)
        call_refuse(call, "bad_link_code",
                    "That code is wrong, used or expired. Make a new one on a linked device.");
    else if (call->op->outcome == OUTCOME_FULL)
        call_refuse(call, "too_many_keys", "An account holds at most %d keys. Revoke one first.",
                    BATCH_MAX_KEYS);
    else
        welcome(call, &call->op->login);
}

/* People copy codes by hand, so case, spaces and dashes do not count. */
static const char *keep_code(struct call *call, ProtobufCBinaryData typed) {
    char code[MAX_CODE_BYTES + 1];
    size_t length = 0;
    for (size_t i = 0; i < typed.len && length < MAX_CODE_BYTES; i++) {
        uint8_t c = typed.data[i];
        if (c >= 'A' && c <= 'Z') c |= 0x20;
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) code[length++] = (char)c;
    }
    code[length] = '\0';
    return call_keep(call, code);
}

static void sign_up(struct call *call, const char *name) {
    const Meadow__Hello *hello = call->request->hello;
    bool needs_code = call->core->settings->signup == CORE_SIGNUP_CODE;
    if (needs_code && !hello->signup_code.len) {
        call_refuse(
            call, "signup_code_needed",
            "A new account here needs a code. Ask the operator, and give it with --signup-code.");
        return;
    }
    struct op_login *login = ask_about_login(call, OP_SIGN_UP, name, finish_sign_up);
    login->bot = hello->bot;
    if (needs_code) login->code = keep_code(call, hello->signup_code);
}

static void greet_new_key(struct call *call) {
    const Meadow__Hello *hello = call->request->hello;
    const struct op_login *login = &call->op->login;
    if (call->session->outlet.visitor)
        call_refuse(call, "key_revoked", "This device's key was revoked.");
    else if (house_bot_has_name(login->skeleton))
        refuse_taken(call, login->name);
    else if (!origin_take_sign_up(call->core, call->session->origin))
        call_refuse(call, "too_many_accounts",
                    "Your address has made too many new accounts. Try again in a few minutes.");
    else if (hello->link_code.len)
        ask_about_login(call, OP_LINK_KEY, login->name, finish_link)->code =
            keep_code(call, hello->link_code);
    else
        sign_up(call, login->name);
}

static void finish_sign_in(struct call *call) {
    const struct op_login *login = &call->op->login;
    ProtobufCBinaryData asked = call->request->hello->name;
    if (call->op->outcome == OUTCOME_MISSING)
        greet_new_key(call);
    else if (!text_matches(login->name, asked.data, asked.len))
        call_refuse(call, "wrong_name", "This key belongs to %s. Use that name, or a new key.",
                    login->name);
    else
        welcome(call, login);
}

void handle_hello(struct call *call) {
    const Meadow__Hello *hello = call->request->hello;
    char name[TEXT_NAME_SIZE];
    if (call->session->greeted)
        call_refuse(call, "not_allowed", "You are already signed in.");
    else if (hello->version != CORE_PROTOCOL_VERSION)
        call_refuse(call, "bad_version",
                    "This server speaks version %d of the protocol, and your client version %u. "
                    "Upgrade the older one.",
                    CORE_PROTOCOL_VERSION, hello->version);
    else if (!hello->name.len || !call->session->identified)
        welcome(call, NULL);
    else if (call_read_name(call, hello->name, name))
        ask_about_login(call, OP_SIGN_IN, name, finish_sign_in);
}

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
    id_random_text(call->core, code, LINK_CODE_LENGTH);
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
