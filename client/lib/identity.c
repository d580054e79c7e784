#include "identity.h"

#include "home.h"
#include "support.h"

#include <pwd.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CODE_BYTES = 256 };

meadow_config *meadow_config_new(void) {
    return allocate(sizeof(meadow_config));
}

void meadow_config_free(meadow_config *config) {
    if (!config) return;
    for (size_t i = 0; i < SETTING_COUNT; i++) free(config->settings[i]);
    free(config);
}

bool meadow_config_set(meadow_config *config, enum meadow_setting setting, const char *value) {
    if ((unsigned)setting >= SETTING_COUNT) return false;
    lib_set_text(&config->settings[setting], value);
    return true;
}

const char *meadow_config_get(const meadow_config *config, enum meadow_setting setting) {
    return config && (unsigned)setting < SETTING_COUNT ? config->settings[setting] : NULL;
}

bool meadow_config_set_flag(meadow_config *config, enum meadow_flag flag, bool on) {
    if ((unsigned)flag >= FLAG_COUNT) return false;
    config->flags[flag] = on;
    return true;
}

/* Takes an address or an invite. Returns NULL or an error code. */
static const char *read_server(const char *text, struct invite *invite,
                               char error[MEADOW_ERROR_SIZE]) {
    *invite = (struct invite){0};
    if (meadow_is_invite(text)) return invite_parse(text, invite, error) ? NULL : "bad_invite";
    return address_parse(text, &invite->address, error) ? NULL : "bad_address";
}

bool meadow_forget(const meadow_config *config, const char *server, char error[MEADOW_ERROR_SIZE]) {
    struct invite invite;
    char address[HOST_PORT_SIZE];
    if (read_server(server, &invite, error)) return false;
    char *home = home_find(meadow_config_get(config, MEADOW_SETTING_HOME), error);
    bool forgotten = home && home_forget(home, host_port_format(&invite.address, address), error);
    free(home);
    return forgotten;
}

static const char *login_name(struct passwd *entry, char *strings, size_t size) {
    const char *name = getenv("LOGNAME");
    if (!name || !name[0]) name = getenv("USER");
    if (name && name[0]) return name;
    struct passwd *found = NULL;
    getpwuid_r(getuid(), entry, strings, size, &found);
    return found ? found->pw_name : "";
}

static bool choose_name(struct identity *identity, const char *chosen, const char *last,
                        char error[MEADOW_ERROR_SIZE]) {
    struct passwd entry;
    char strings[4096];
    const char *name = chosen    ? chosen
                       : last[0] ? last
                                 : login_name(&entry, strings, sizeof strings);
    const char *rule = text_check_name(name, strlen(name));
    if (rule && chosen) return lib_fail(error, "cannot use the name '%.40s': %s", name, rule);
    if (rule)
        return lib_fail(error, "cannot use your login name '%.40s', so choose one with --name: %s",
                        name, rule);
    snprintf(identity->name, sizeof identity->name, "%s", name);
    return true;
}

bool meadow_has_key(const meadow_config *config) {
    struct identity identity;
    char last_name[TEXT_NAME_SIZE], address[HOST_PORT_SIZE];
    char *home = home_find(meadow_config_get(config, MEADOW_SETTING_HOME), NULL);
    if (!home) return false;
    home_read_last(home, last_name, address);
    bool found =
        choose_name(&identity, meadow_config_get(config, MEADOW_SETTING_NAME), last_name, NULL) &&
        home_has_key(home, identity.name);
    free(home);
    return found;
}

/* Accounts depend on this recipe, so it can never change. Names ignore case. */
static void derive_key(struct identity *identity, const char *seed) {
    char name[TEXT_NAME_SIZE];
    text_lower_all(memcpy(name, identity->name, sizeof name));
    uint8_t secret[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)seed, strlen(seed));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)name, strlen(name));
    crypto_auth_hmacsha256_final(&state, secret);
    noise_keypair_from_secret(&identity->keypair, secret);
    sodium_memzero(secret, sizeof secret);
}

static bool choose_key(struct identity *identity, const char *seed, char error[MEADOW_ERROR_SIZE]) {
    if (identity->home && identity->name[0] && !seed)
        return home_load_key(identity->home, identity->name, &identity->keypair, error);
    if (seed && identity->name[0])
        derive_key(identity, seed);
    else
        noise_keypair_generate(&identity->keypair);
    return true;
}

/* The sign-in must fit a frame. */
static bool take_code(char **field, const char *code, char error[MEADOW_ERROR_SIZE]) {
    lib_set_text(field, code);
    return !code || strlen(code) <= MAX_CODE_BYTES ||
           lib_fail(error, "that is far too long to be a code");
}

const char *identity_load(struct identity *identity, const meadow_config *config,
                          char error[MEADOW_ERROR_SIZE]) {
    char *const *settings = config->settings;
    char last_name[TEXT_NAME_SIZE] = "", address[HOST_PORT_SIZE] = "";
    identity->bot = config->flags[MEADOW_FLAG_BOT];
    identity->saves_defaults = !config->flags[MEADOW_FLAG_NO_SAVE_LAST];
    identity->home_is_chosen = settings[MEADOW_SETTING_HOME] != NULL;
    if (!take_code(&identity->link_code, settings[MEADOW_SETTING_LINK_CODE], error))
        return "bad_link_code";
    if (!take_code(&identity->signup_code, settings[MEADOW_SETTING_SIGNUP_CODE], error))
        return "bad_signup_code";
    if (config->flags[MEADOW_FLAG_THROWAWAY]) {
        snprintf(last_name, sizeof last_name, "player-%08x", (unsigned)randombytes_random());
    } else {
        identity->home = home_find(settings[MEADOW_SETTING_HOME], error);
        if (!identity->home) return "bad_home";
        home_read_last(identity->home, last_name, address);
    }

    const char *server = settings[MEADOW_SETTING_SERVER];
    if (!server) server = address[0] ? address : "127.0.0.1";
    struct invite invite;
    const char *code = read_server(server, &invite, error);
    if (code) return code;
    lib_set_text(&identity->server, host_port_format(&invite.address, address));
    memcpy(identity->invited_key, invite.key, sizeof invite.key);

    if (!config->flags[MEADOW_FLAG_GUEST] &&
        !choose_name(identity, settings[MEADOW_SETTING_NAME], last_name, error))
        return "bad_name";
    return choose_key(identity, settings[MEADOW_SETTING_KEY_SEED], error) ? NULL : "bad_home";
}

static void explain_changed_key(const struct identity *identity, const char *was, const char *now,
                                char error[MEADOW_ERROR_SIZE]) {
    char advice[MEADOW_ERROR_SIZE] = "start again";
    if (identity->home)
        snprintf(advice, sizeof advice, "run: meadow forget %s%s%s", identity->server,
                 identity->home_is_chosen ? " --home " : "",
                 identity->home_is_chosen ? identity->home : "");
    lib_fail(error,
             "the key of the server at %s has changed from %s to %s. Either it was set up afresh "
             "or someone is posing as it. To accept the new key, %s",
             identity->server, was, now, advice);
}

const char *identity_trust(struct identity *identity, const uint8_t key[NOISE_KEY_BYTES],
                           char error[MEADOW_ERROR_SIZE]) {
    char seen[NOISE_FINGERPRINT_SIZE], pinned[NOISE_FINGERPRINT_SIZE];
    noise_fingerprint(key, seen);
    bool first = !identity->server_key[0];
    if (first && identity->invited_key[0] && strcmp(seen, identity->invited_key) != 0) {
        lib_fail(error,
                 "the server at %s has the key %s, but the invite is for %s. Someone may be posing "
                 "as it: ask for a new invite",
                 identity->server, seen, identity->invited_key);
        return "wrong_key";
    }
    memcpy(pinned, first ? seen : identity->server_key, sizeof pinned);
    if (first && identity->home && !home_pin(identity->home, identity->server, seen, pinned, error))
        return "bad_home";
    if (strcmp(seen, pinned) != 0) {
        explain_changed_key(identity, pinned, seen, error);
        return "key_changed";
    }
    memcpy(identity->server_key, seen, sizeof seen);
    return NULL;
}

void identity_welcomed(struct identity *identity, const char *name) {
    text_clean(identity->name, sizeof identity->name, name, strlen(name));
    /* The codes are good for one use, and the key now speaks for itself. */
    lib_set_text(&identity->link_code, NULL);
    lib_set_text(&identity->signup_code, NULL);
    if (identity->home && identity->saves_defaults)
        home_write_last(identity->home, identity->name, identity->server);
    identity->saves_defaults = false;
}

void identity_free(struct identity *identity) {
    free(identity->home);
    free(identity->server);
    free(identity->link_code);
    free(identity->signup_code);
    sodium_memzero(identity, sizeof *identity);
}
