/* Who a client is and which server it trusts, from its config and its home. */
#ifndef MEADOW_LIB_IDENTITY_H
#define MEADOW_LIB_IDENTITY_H

#include "invite.h"

enum { SETTING_COUNT = MEADOW_SETTING_SOURCE + 1, FLAG_COUNT = MEADOW_FLAG_NO_SAVE_LAST + 1 };

struct meadow_config {
    char *settings[SETTING_COUNT];
    bool flags[FLAG_COUNT];
};

struct identity {
    char *home;   /* NULL for a throwaway. */
    char *server; /* HOST:PORT */
    char *link_code, *signup_code;
    char name[TEXT_NAME_SIZE];                /* Empty for a guest. */
    char server_key[NOISE_FINGERPRINT_SIZE];  /* Empty until it has passed identity_trust. */
    char invited_key[NOISE_FINGERPRINT_SIZE]; /* Empty without an invite. */
    bool bot, saves_defaults, home_is_chosen;
    struct noise_keypair keypair;
};

/* These two return NULL, or a code for MEADOW_EVENT_STOPPED with its text in `error`. */
const char *identity_load(struct identity *identity, const meadow_config *config,
                          char error[MEADOW_ERROR_SIZE]);
/* Decides whether the key that the server proved is the right one, and pins it on first use. */
const char *identity_trust(struct identity *identity, const uint8_t key[NOISE_KEY_BYTES],
                           char error[MEADOW_ERROR_SIZE]);
/* The server has accepted the client, under `name` as the account spells it. */
void identity_welcomed(struct identity *identity, const char *name);
void identity_free(struct identity *identity);

#endif
