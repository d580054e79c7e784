/* What a session needs to know of the account that a key belongs to. */
#ifndef MEADOW_SIGN_IN_TABLE_H
#define MEADOW_SIGN_IN_TABLE_H

#include "work.h"

void table_sign_in(struct work *work, struct op *op);
/* Also answers some of the OP_SIGN_IN that directly follow `first`. Returns the last answered. */
struct op *table_sign_in_together(struct work *work, struct op *first);

void table_read_blocked(struct work *work, int64_t account, struct block_list *blocked);
void table_save_address(struct sql *sql, const struct op_login *login);

#endif
