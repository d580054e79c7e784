/* Takes an event to its end. The layers below report what happened, and do not know who cares. */
#ifndef MEADOW_EVENTS_H
#define MEADOW_EVENTS_H

#include "call.h"

/* Call after each event: passes on the news that it made, and the news that that makes. */
void events_pass_on_news(struct core *core);
/* Takes a session's waiting request one step further, then starts on those behind it. */
void events_resume(struct call call, call_step *step);

#endif
