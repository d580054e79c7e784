/* Accounts, their keys and their blocks. */
#ifndef MEADOW_ACCOUNT_TABLES_H
#define MEADOW_ACCOUNT_TABLES_H

#include "work.h"

void table_find_named(struct work *work, struct op *op);
void table_sign_up(struct work *work, struct op *op);
void table_link_key(struct work *work, struct op *op);
void table_make_link_code(struct work *work, struct op *op);
void table_list_keys(struct work *work, struct op *op);
void table_revoke_key(struct work *work, struct op *op);
void table_block(struct work *work, struct op *op);
void table_find_block(struct work *work, struct op *op);

/* 0 for none. */
int64_t table_find_account(struct work *work, const char *skeleton);
/* Keeps other nodes from changing what belongs to these accounts until the commit. */
void table_lock_accounts(struct work *work, int64_t one, int64_t other);
/* Takes away every key, so that only `code` leads back in. */
void table_rekey(struct work *work, int64_t account, const char *code, int64_t expires_s);

#endif
