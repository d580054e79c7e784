#include "account.h"

#include "sign_ups.h"
#include "text.h"

#include <stdio.h>
#include <string.h>

enum { CODE_SIZE = 40, PATIENCE_MS = 10000, WRONG_KEYS_GRACE = 100 };

struct visitor account_visitor(const struct account *account) {
    const struct gateway *gateway = account->gateway;
    bool has_key = account->key_seed[0];
    return (struct visitor){
        .server = gateway->server,
        .home = gateway->data,
        .proxy_header = gateway->proxy_protocol ? account->origin->proxy_header : NULL,
        .source = gateway->source,
        .name = has_key ? account->name : NULL,
        .key_seed = has_key ? account->key_seed : NULL,
    };
}

static meadow_client *connect_as(const struct account *account, bool guest) {
    struct visitor visitor = account_visitor(account);
    meadow_config *config = meadow_config_new();
    visitor_configure(&visitor, config);
    meadow_config_set_flag(config, MEADOW_FLAG_GUEST, guest);
    meadow_config_set_flag(config, MEADOW_FLAG_NO_RECONNECT, true);
    meadow_client *client = meadow_open(config);
    meadow_config_free(config);
    return client;
}

/* These are the operator's to put right. */
static void log_trouble(const struct gateway *gateway, const meadow_event *event) {
    const char *code = meadow_event_code(event), *text = meadow_event_text(event);
    if (strstr(text, "(bad_handshake)"))
        cli_complain(gateway->cli,
                     "the server takes no PROXY header from here; list %s in its server.proxy_from",
                     gateway->source ? gateway->source : "this machine's address");
    else if (strstr(text, "(bad_proxy_header)"))
        cli_complain(gateway->cli, "the server expects a PROXY header; add --proxy-protocol");
    else if (strcmp(code, "unreachable") == 0 || strcmp(code, "key_changed") == 0 ||
             strcmp(code, "bad_home") == 0 || strcmp(code, "bad_server") == 0)
        cli_complain(gateway->cli, "%s", text);
}

/* Closes `client`. Whether `awaited` came, and was no refusal. If it was one, fills in `code`. */
static bool succeeds(const struct gateway *gateway, meadow_client *client,
                     enum meadow_event_type awaited, char code[CODE_SIZE]) {
    const meadow_event *event = NULL;
    while ((event = meadow_wait(client, PATIENCE_MS)))
        if (meadow_event_type(event) == awaited || meadow_event_type(event) == MEADOW_EVENT_STOPPED)
            break;
    const char *refusal = event ? meadow_event_code(event) : "silent";
    if (event && refusal) log_trouble(gateway, event);
    snprintf(code, CODE_SIZE, "%s", refusal ? refusal : "");
    meadow_close(client);
    return !code[0];
}

/* Counts `tries` against the address. False once it is more than `grace` past its share. */
static bool spend_sign_ups(const struct account *account, uint32_t tries, uint32_t grace) {
    const struct gateway *gateway = account->gateway;
    return gateway->proxy_protocol || sign_ups_add(gateway->sign_ups, account->origin, tries) <=
                                          gateway->new_accounts_per_hour + grace;
}

bool account_is_anothers(struct account *account) {
    char code[CODE_SIZE];
    account->is_owner = false;
    if (text_check_name(account->name, strlen(account->name))) return false;
    /* Owners still get in from an address that has had its share, but each wrong key costs too. */
    if (!spend_sign_ups(account, 0, WRONG_KEYS_GRACE)) return false;
    /* As a guest first, since signing in would claim a free name. */
    meadow_client *guest = connect_as(account, true);
    meadow_get_profile(guest, account->name);
    if (!succeeds(account->gateway, guest, MEADOW_EVENT_REPLY, code)) return false;
    account->is_owner =
        succeeds(account->gateway, connect_as(account, false), MEADOW_EVENT_CONNECTED, code) ||
        strcmp(code, "banned") == 0;
    if (!account->is_owner) spend_sign_ups(account, 1, 0);
    return !account->is_owner;
}

bool account_may_sign_in(struct account *account) {
    return !account->key_seed[0] || account->is_owner || spend_sign_ups(account, 1, 0);
}
