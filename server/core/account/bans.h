/* What operators' commands do to live sessions and rooms. Private to this folder. */
#ifndef MEADOW_MODERATION_H
#define MEADOW_MODERATION_H

#include "context.h"

enum { MODERATION_MESSAGE_SIZE = 320 };

/* moderation.c */
void moderation_load_bans(struct core *core);
/* Writes "WHAT for 2 more hours: REASON", with the parts that apply. Returns `message`. */
char *moderation_explain(const struct core *core, const char *what, int64_t until_s,
                         const char *reason, char message[MODERATION_MESSAGE_SIZE]);
/* Ends the account's sessions that hold `key`, or all of them for NULL, but for `spared`. */
size_t moderation_drop_key(struct core *core, const char *name, const uint8_t *key,
                           const struct session *spared);

/* erasure.c */
/* Returns how many rooms changed. */
size_t erasure_apply(struct core *core, int64_t account, const char *name);
/* Gives up the erased seats of a room that has just been loaded, which the erasure itself may not
 * have reached. The room may close. */
void erasure_finish(struct core *core, struct room *room);

/* admin_lists.c */
void admin_list_status(struct core *core, struct arena *arena, struct op_admin *admin);
void admin_list_sessions(struct core *core, struct arena *arena, struct op_admin *admin);
void admin_list_rooms(struct core *core, struct arena *arena, struct op_admin *admin);

#endif
