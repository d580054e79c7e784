/* An operator's commands. core.h says how admin_run and admin_apply behave. */
#ifndef MEADOW_ADMIN_H
#define MEADOW_ADMIN_H

#include "context.h"

/* The ids of the latest commands that took effect here. */
struct applied_commands {
    uint64_t ids[64], count;
};

void admin_run(struct core *core, const Meadow__AdminCommand *asked, struct admin_caller caller);
struct core_effect admin_apply(struct core *core, const Meadow__AdminCommand *command);

void admin_list_status(struct core *core, struct arena *arena, struct op_admin *admin);
void admin_list_sessions(struct core *core, struct arena *arena, struct op_admin *admin);
void admin_list_rooms(struct core *core, struct arena *arena, struct op_admin *admin);

#endif
