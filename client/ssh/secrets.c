#include "secrets.h"

#include "durable_file.h"
#include "keyfile.h"
#include "support.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FILE_PATH_SIZE = PATH_MAX + 32 };

static bool make_host_key(const char *path, char error[MEADOW_ERROR_SIZE]) {
    ssh_key key = NULL;
    char *text = NULL;
    bool made = ssh_pki_generate(SSH_KEYTYPE_ED25519, 0, &key) == SSH_OK &&
                ssh_pki_export_privkey_base64(key, NULL, NULL, NULL, &text) == SSH_OK &&
                (durable_write(path, text, strlen(text), false) || errno == EEXIST);
    if (!made) lib_fail(error, "cannot make %s: %s", path, strerror(errno));
    ssh_string_free_char(text);
    ssh_key_free(key);
    return made;
}

static void log_fingerprint(const struct gateway *gateway, ssh_key key) {
    unsigned char *hash = NULL;
    size_t size = 0;
    if (ssh_get_publickey_hash(key, SSH_PUBLICKEY_HASH_SHA256, &hash, &size) != SSH_OK) return;
    char *fingerprint = ssh_get_fingerprint_hash(SSH_PUBLICKEY_HASH_SHA256, hash, size);
    cli_complain(gateway->cli, "the host key is %s", fingerprint);
    ssh_string_free_char(fingerprint);
    ssh_clean_pubkey_hash(&hash);
}

static bool load_host_key(struct gateway *gateway, const char *path,
                          char error[MEADOW_ERROR_SIZE]) {
    ssh_key key = NULL;
    if (access(path, R_OK) != 0)
        return lib_fail(error, "cannot read %s: %s", path, strerror(errno));
    if (ssh_pki_import_privkey_file(path, "", NULL, NULL, &key) != SSH_OK)
        return lib_fail(error, "%s is not a private ssh key without a passphrase", path);
    log_fingerprint(gateway, key);
    gateway->host = ssh_bind_new();
    ssh_bind_options_set(gateway->host, SSH_BIND_OPTIONS_PROCESS_CONFIG, &(bool){false});
    return ssh_bind_options_set(gateway->host, SSH_BIND_OPTIONS_IMPORT_KEY, key) == SSH_OK ||
           lib_fail(error, "cannot use %s: %s", path, ssh_get_error(gateway->host));
}

bool secrets_load(struct gateway *gateway, char error[MEADOW_ERROR_SIZE]) {
    char host[FILE_PATH_SIZE], visitors[FILE_PATH_SIZE];
    snprintf(host, sizeof host, "%s/ssh_host_ed25519_key", gateway->data);
    snprintf(visitors, sizeof visitors, "%s/visitors.key", gateway->data);
    if (!durable_make_directory(gateway->data))
        return lib_fail(error, "cannot make the directory %s: %s", gateway->data, strerror(errno));
    /* The host key is made last. A new secret would lock every visitor out of their account. */
    bool first_start = access(host, F_OK) != 0;
    if (!first_start && access(visitors, F_OK) != 0)
        return lib_fail(error,
                        "%s is missing, and visitors' accounts depend on it; restore it, or start "
                        "afresh in an empty directory",
                        visitors);
    struct noise_keypair keypair;
    if (!keyfile_load_or_create(visitors, &keypair, error, MEADOW_ERROR_SIZE)) return false;
    memcpy(gateway->visitors_secret, keypair.secret, sizeof keypair.secret);
    return (!first_start || make_host_key(host, error)) && load_host_key(gateway, host, error);
}

/* Accounts depend on this recipe, so it can never change. */
bool secrets_key_seed(const struct gateway *gateway, ssh_key key, char seed[KEY_SEED_SIZE]) {
    char *text = NULL;
    if (ssh_pki_export_pubkey_base64(key, &text) != SSH_OK) return false;
    uint8_t digest[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(digest, (const uint8_t *)text, strlen(text), gateway->visitors_secret);
    sodium_bin2hex(seed, KEY_SEED_SIZE, digest, sizeof digest);
    ssh_string_free_char(text);
    return true;
}
