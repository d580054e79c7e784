/* Reads the setting cluster.nats: URLs with commas between them, which share one login. */
#ifndef MEADOW_NATS_ADDRESS_H
#define MEADOW_NATS_ADDRESS_H

#include "settings.h"

enum { NATS_MAX_SERVERS = 16 };

struct nats_address {
    int count;
    char servers[NATS_MAX_SERVERS][SETTING_TEXT_SIZE]; /* HOST:PORT */
    char shown[SETTING_TEXT_SIZE];                     /* All of those, for the log. */
    char login[SETTING_TEXT_SIZE]; /* USER:PASSWORD, TOKEN or empty, as typed. */
    bool wants_tls;
};

/* Returns NULL, or what is wrong with `text`, which it does not quote. */
const char *nats_address_parse(const char *text, struct nats_address *address);
/* Undoes the percent-encoding of part of a login, into the inside of a JSON string: libnats sends
 * it unescaped. */
void nats_address_decode(const char *text, size_t length, char decoded[2 * SETTING_TEXT_SIZE]);

#endif
