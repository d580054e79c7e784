/* Bans of addresses, and sending away whoever an operator's command names. */
#ifndef MEADOW_BANS_H
#define MEADOW_BANS_H

#include "accounts.h"

enum { BAN_MESSAGE_SIZE = 320 };

void bans_load(struct core *core);
bool bans_hold_address(const struct core *core, const uint8_t address[16]);
/* Sets or lifts a ban. Returns how many sessions it ended, as does bans_dismiss. */
size_t bans_apply(struct core *core, const Meadow__AdminCommand *command);
size_t bans_dismiss(struct core *core, const Meadow__AdminCommand *command, const char *code,
                    const char *what);
/* Writes "WHAT for 2 more hours: REASON", with the parts that apply. Returns `message`. */
char *bans_explain(const struct core *core, const char *what, int64_t until_s, const char *reason,
                   char message[BAN_MESSAGE_SIZE]);

#endif
