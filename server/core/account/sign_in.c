/* Hello. The store is asked about the key. A known key is welcomed; a new one is asked about again,
 * to be linked to an account or to claim a name, and is then welcomed in the same way. */
#include "account_requests.h"
#include "allowance.h"
#include "bans.h"

enum { MAX_CODE_BYTES = 64 };

static char *features[] = {"move_time", "views", "recent_games", "tournaments"};

static void welcome(struct call *call, const struct op_login *login) {
    char why[BAN_MESSAGE_SIZE];
    if (login && login->banned_until_s > call->core->unix_s) {
        call_refuse(call, "banned", "%s",
                    bans_explain(call->core, "This account is banned", login->banned_until_s,
                                 login->ban_reason, why));
        return;
    }
    Meadow__Welcome welcome = MEADOW__WELCOME__INIT;
    welcome.advertise = (char *)call->core->settings->advertise;
    welcome.web_url = (char *)call->core->settings->web_url;
    welcome.web_play = call->core->settings->web_play != 0;
    welcome.ssh = (char *)call->core->settings->ssh;
    welcome.n_features = COUNT_OF(features);
    welcome.features = features;
    call->session->greeted = true;
    call->session->wants_views = call->request->hello->views;
    if (login) {
        account_attach(call->core, call->session, login);
        welcome.name = (char *)login->name;
        welcome.n_blocked = login->blocked.count;
        welcome.blocked = login->blocked.names;
    }
    call_answer(call, MEADOW__REPLY__KIND_WELCOME, &welcome);
    if (!login) return;
    outbox_add(call->core, OUTBOX_WELCOMED, NULL, call->session, 0);
    for (size_t i = 0; i < login->challenge_count; i++)
        session_tell(call->core, call->session, NULL, MEADOW__EVENT__KIND_CHALLENGE,
                     login->challenges[i]);
    session_note(call->core, call->session, SESSION_SIGNED_IN);
}

static struct op_login *ask_about_login(struct call *call, enum op_kind kind, const char *name,
                                        call_step *resume) {
    char skeleton[TEXT_NAME_SIZE];
    text_name_skeleton(name, skeleton);
    struct op_login *login = &call_store(call, kind, resume)->op->login;
    memcpy(login->key, call->session->key, sizeof login->key);
    memcpy(login->address, call->session->peer.address, sizeof login->address);
    login->wants_challenges = call->session->kind == SESSION_CLIENT;
    login->name = commit_keep(call->core, name);
    login->skeleton = commit_keep(call->core, skeleton);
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
    return commit_keep(call->core, code);
}

static void sign_up(struct call *call, const char *name) {
    const Meadow__Hello *hello = call->request->hello;
    bool needs_code = call->core->settings->signup == CORE_SIGNUP_CODE;
    if (needs_code && !hello->signup_code.len) {
        call_refuse(
            call, "signup_code_needed",
            "A new account here needs a code. Ask the operator, and give it with --signup-code. "
            "If the name is already yours, give --link-code instead.");
        return;
    }
    struct op_login *login = ask_about_login(call, OP_SIGN_UP, name, finish_sign_up);
    login->bot = hello->bot;
    if (needs_code) login->code = keep_code(call, hello->signup_code);
}

static bool take_sign_up(const struct call *call) {
    const uint64_t hour_us = 3600ULL * 1000 * 1000;
    uint64_t *allowance = call->session->peer.sign_ups;
    return !allowance ||
           allowance_take(allowance, call->core->real_ms,
                          hour_us / call->core->settings->new_accounts_per_hour, hour_us);
}

static void greet_new_key(struct call *call) {
    const Meadow__Hello *hello = call->request->hello;
    const struct op_login *login = &call->op->login;
    if (call->session->kind == SESSION_REMOTE)
        call_refuse(call, "key_revoked", "This device's key was revoked.");
    else if (house_bot_has_name(login->skeleton))
        refuse_taken(call, login->name);
    else if (!take_sign_up(call))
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
