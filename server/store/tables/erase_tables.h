/* Takes an account out of every table, and its name out of stored rooms and games. */
#ifndef MEADOW_ERASE_TABLES_H
#define MEADOW_ERASE_TABLES_H

#include "work.h"

void table_erase_account(struct work *work, struct op_admin *admin);

#endif
