#include "key_choice.h"

#include <stdio.h>
#include <string.h>

enum { MAX_KEYS_TRIED = 16 };

int key_choice_offer(struct key_choice *choice, const char *user, ssh_key key, char signature) {
    if (choice->chosen) return SSH_AUTH_DENIED;
    if (signature == SSH_PUBLICKEY_STATE_NONE) return SSH_AUTH_SUCCESS; /* Which asks it to sign. */
    struct account *reserve = &choice->account;
    struct account offered = {.gateway = reserve->gateway, .origin = reserve->origin};
    snprintf(offered.name, sizeof offered.name, "%s", user);
    if (signature != SSH_PUBLICKEY_STATE_VALID ||
        !secrets_key_seed(offered.gateway, key, offered.key_seed))
        return SSH_AUTH_DENIED;

    bool came_round = strcmp(offered.key_seed, reserve->key_seed) == 0;
    if (!came_round && ++choice->keys_tried > MAX_KEYS_TRIED) return SSH_AUTH_DENIED;
    choice->chosen = came_round || !account_is_anothers(&offered);
    if (!choice->chosen && reserve->key_seed[0]) return SSH_AUTH_DENIED;
    choice->account = offered;
    return choice->chosen ? SSH_AUTH_SUCCESS : SSH_AUTH_PARTIAL;
}

void key_choice_settle(struct key_choice *choice) {
    choice->chosen = true;
}
