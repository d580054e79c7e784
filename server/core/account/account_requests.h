/* The requests that concern only the caller's account. */
#ifndef MEADOW_ACCOUNT_REQUESTS_H
#define MEADOW_ACCOUNT_REQUESTS_H

#include "call.h"

void handle_hello(struct call *call);
void handle_block(struct call *call);
void handle_make_link_code(struct call *call);
void handle_list_keys(struct call *call);
void handle_revoke_key(struct call *call);

/* Ends the account's sessions that hold `key`, or all of them for NULL, but for `spared`. */
size_t keys_dismiss_holders(struct core *core, const char *name, const uint8_t *key,
                            const struct session *spared);
/* Reads again whom everyone here blocks. */
void blocks_reload(struct core *core);

#endif
