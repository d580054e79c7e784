/* The durable part of operators' commands. */
#ifndef MEADOW_ADMIN_TABLES_H
#define MEADOW_ADMIN_TABLES_H

#include "work.h"

void table_admin(struct work *work, struct op *op);
void table_address_bans(struct work *work, struct op *op);
/* Call after the commit. */
void table_compact_if_asked(struct work *work);

#endif
