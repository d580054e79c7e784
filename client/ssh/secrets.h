/* The gateway's two secrets, in its data directory:
 *   ssh_host_ed25519_key   what ssh clients pin
 *   visitors.key           with a visitor's ssh key and name, gives their Meadow key
 * So nothing is stored for each visitor, and one backup lasts for good. */
#ifndef MEADOW_SSH_SECRETS_H
#define MEADOW_SSH_SECRETS_H

#include "gateway.h"

enum { KEY_SEED_SIZE = 65 };

/* Makes them on the first start. Fills in `host` and `visitors_secret`, and logs the host key's
 * fingerprint. */
bool secrets_load(struct gateway *gateway, char error[MEADOW_ERROR_SIZE]);
/* The MEADOW_SETTING_KEY_SEED of whoever holds `key`. */
bool secrets_key_seed(const struct gateway *gateway, ssh_key key, char seed[KEY_SEED_SIZE]);

#endif
