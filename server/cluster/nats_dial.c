#include "nats_dial.h"

#include "log.h"
#include "nats_address.h"
#include "nats_files.h"

#include <openssl/ssl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

/* libnats 3.4 leaves out a signature whose first byte is 0, so good credentials are refused once in
 * 256 times. Each try signs a new nonce. */
enum { SIGNING_TRIES = 4 };

/* libnats' threads may still be shaking hands while the process exits. This must come before any
 * other use of OpenSSL, libpq's included. */
__attribute__((constructor)) static void keep_openssl_at_exit(void) {
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
}

static void limit_handshake(const SSL *ssl, int event, int value) {
    (void)value;
    if (event != SSL_CB_HANDSHAKE_START) return;
    struct timeval limit = {.tv_sec = NATS_CONNECT_MS / 1000};
    setsockopt(SSL_get_fd(ssl), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(SSL_get_fd(ssl), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

/* libnats shakes hands on a blocking socket, with no deadline and no way to reach that socket. But
 * OpenSSL can tell us of every new connection. libpq's never block, so the limit is nothing to
 * them. */
static void on_new_tls(void *ssl, void *data, CRYPTO_EX_DATA *all, int index, long number,
                       void *context) {
    (void)data, (void)all, (void)index, (void)number, (void)context;
    SSL_set_info_callback(ssl, limit_handshake);
}

static natsStatus set_security(natsOptions *options, const struct cluster_settings *settings,
                               bool wants_tls) {
    natsStatus status = NATS_OK;
    if (SSL_get_ex_new_index(0, NULL, on_new_tls, NULL, NULL) < 0) return NATS_SSL_ERROR;
    /* libnats ignores the scheme, and would give the password to a server that offers no TLS. */
    if (wants_tls || *settings->nats_ca || *settings->nats_certificate)
        status = natsOptions_SetSecure(options, true);
    if (!status && *settings->nats_ca)
        status = natsOptions_LoadCATrustedCertificates(options, settings->nats_ca);
    if (!status && *settings->nats_certificate)
        status = natsOptions_LoadCertificatesChain(options, settings->nats_certificate,
                                                   settings->nats_key);
    if (!status && *settings->nats_credentials)
        status = natsOptions_SetUserCredentialsFromFiles(options, settings->nats_credentials, NULL);
    return status;
}

static void copy_as_typed(const char *text, size_t length, char copy[2 * SETTING_TEXT_SIZE]) {
    snprintf(copy, SETTING_TEXT_SIZE, "%.*s", (int)length, text);
}

static natsStatus set_login(natsOptions *options, const char *login, bool decode) {
    char user[2 * SETTING_TEXT_SIZE], password[2 * SETTING_TEXT_SIZE];
    size_t length = strcspn(login, ":");
    const char *rest = login + length + (login[length] == ':');
    (decode ? nats_address_decode : copy_as_typed)(login, length, user);
    (decode ? nats_address_decode : copy_as_typed)(rest, strlen(rest), password);
    if (*password) return natsOptions_SetUserInfo(options, user, password);
    return *user ? natsOptions_SetToken(options, user) : NATS_OK;
}

static natsStatus connect_as(natsConnection **connection, natsOptions *options, const char *login,
                             bool decode, int tries) {
    natsStatus status = set_login(options, login, decode);
    if (status) return status;
    do {
        status = natsConnection_Connect(connection, options);
    } while (status == NATS_CONNECTION_AUTH_FAILED && --tries);
    return status;
}

natsConnection *nats_dial(natsOptions *options, const struct cluster_settings *settings) {
    struct nats_address address;
    const char *problem = nats_address_parse(settings->nats, &address), *servers[NATS_MAX_SERVERS];
    if (problem) log_line(LOG_LEVEL_ERROR, "cannot use cluster.nats: %s", problem);
    if (problem || !nats_files_check(settings)) return NULL;
    for (int i = 0; i < address.count; i++) servers[i] = address.servers[i];
    natsConnection *connection = NULL;
    int tries = *settings->nats_credentials ? SIGNING_TRIES : 1;
    natsStatus status = natsOptions_SetServers(options, servers, address.count);
    if (!status) status = natsOptions_SetTimeout(options, NATS_CONNECT_MS);
    if (!status) status = set_security(options, settings, address.wants_tls);
    if (!status) status = connect_as(&connection, options, address.login, true, tries);
    /* 0.1.0 took a login as typed. */
    if (status && strpbrk(address.login, "%\\"))
        status = connect_as(&connection, options, address.login, false, tries);
    /* None of the library's own text, which may quote the login. */
    if (status)
        log_line(LOG_LEVEL_ERROR,
                 "cannot use NATS at %s: %s; check its address, credentials and TLS settings",
                 address.shown, natsStatus_GetText(status));
    return connection;
}
