/* Shared games that anyone may drop into have fixed names, such as "garden-1", so they outlive
 * their visitors. */
#ifndef MEADOW_COMMONS_H
#define MEADOW_COMMONS_H

#include "room.h"

/* Names the first that has space for the account, or does not exist. False if all are full. */
bool commons_choose(struct core *core, const struct rules *rules, int64_t account,
                    char name[TEXT_ROOM_SIZE]);

#endif
