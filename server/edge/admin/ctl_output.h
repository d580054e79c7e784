/* What meadowctl prints. */
#ifndef MEADOW_CTL_OUTPUT_H
#define MEADOW_CTL_OUTPUT_H

#include "admin.pb-c.h"

#include <stdbool.h>

/* Takes a reply without an error. With `json`, prints one object, or one for each row of a list. */
void ctl_print_reply(const Meadow__AdminReply *reply, bool json);
/* For the reply to `export`. Fails with a message if the record cannot be read. */
bool ctl_print_record(const Meadow__AdminReply *reply, bool json);

#endif
