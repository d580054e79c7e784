/* The operator's view of finished games, those of private rooms included. */
#ifndef MEADOW_ARCHIVE_ADMIN_H
#define MEADOW_ARCHIVE_ADMIN_H

#include "work.h"

/* The games of the command's account, or everyone's if it has none. */
void table_admin_history(struct work *work, struct op_admin *admin);
void table_admin_export(struct work *work, struct op_admin *admin);

#endif
