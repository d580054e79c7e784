#ifndef MEADOW_SUBSCRIPTIONS_H
#define MEADOW_SUBSCRIPTIONS_H

#include "core.h"

/* Listeners end subscriptions from inside the core, so they are freed afterwards. */
void subscriptions_free_ended(struct core *core);

#endif
