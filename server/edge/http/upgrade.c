#include "upgrade.h"

#include "text.h"
#include "web_address.h"

#include <sha1.h>
#include <sodium.h>
#include <string.h>
#include <strings.h>

enum { KEY_BYTES = 16, BASE64 = sodium_base64_VARIANT_ORIGINAL };

static bool is_named(const char *header, const char *name) {
    return header && text_matches(name, header, strlen(header));
}

static bool is_key(const char *text) {
    uint8_t key[KEY_BYTES];
    size_t size;
    return text &&
           !sodium_base642bin(key, sizeof key, text, strlen(text), NULL, &size, NULL, BASE64) &&
           size == sizeof key;
}

/* Otherwise any site could spend its visitors' allowances here, or reach a server that only they
 * can. Programs send no Origin. */
static bool is_own_page(const struct request *request, const char *site_url) {
    const char *origin = request->headers[HEADER_ORIGIN];
    struct host_port page, site;
    if (!origin) return true;
    if (!web_address_parse(origin, &page)) return false;
    return (host_port_parse(request->headers[HEADER_HOST], 80, &site) &&
            !strcasecmp(page.host, site.host)) ||
           (web_address_parse(site_url, &site) && !strcasecmp(page.host, site.host));
}

static void write_acceptance(const char *key, struct buffer *out) {
    static const char suffix[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"; /* From RFC 6455. */
    uint8_t hash[SHA1_DIGEST_LENGTH];
    char accept[sodium_base64_ENCODED_LEN(sizeof hash, BASE64)];
    SHA1_CTX sha1;
    SHA1Init(&sha1);
    SHA1Update(&sha1, (const uint8_t *)key, strlen(key));
    SHA1Update(&sha1, (const uint8_t *)suffix, strlen(suffix));
    SHA1Final(hash, &sha1);
    buffer_print(out,
                 "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\n"
                 "Upgrade: websocket\r\nSec-WebSocket-Accept: %s\r\n\r\n",
                 sodium_bin2base64(accept, sizeof accept, hash, sizeof hash, BASE64));
}

const struct failure *upgrade_answer(const struct request *request, const char *site_url,
                                     struct buffer *out) {
    static const struct failure
        no_upgrade = {426, "upgrade_required",
                      "This address is a WebSocket, of version 13. A proxy in front of it must "
                      "pass on the Upgrade and Connection headers."},
        bad_key = {400, "bad_request", "Sec-WebSocket-Key must be 16 bytes in base64."},
        foreign = {403, "bad_origin",
                   "Only this server's own pages may play here. Behind a proxy, set http.url."};
    const char *const *headers = request->headers;
    if (request->method != METHOD_GET || !request->knows_chunks || !request->upgrades ||
        !is_named(headers[HEADER_UPGRADE], "websocket") ||
        !is_named(headers[HEADER_WEBSOCKET_VERSION], "13"))
        return &no_upgrade;
    if (!is_key(headers[HEADER_WEBSOCKET_KEY])) return &bad_key;
    if (!is_own_page(request, site_url)) return &foreign;
    write_acceptance(headers[HEADER_WEBSOCKET_KEY], out);
    return NULL;
}
