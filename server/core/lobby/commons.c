#include "commons.h"

#include "rooms.h"

#include <stdio.h>

enum { MAX_COMMONS = 1000 };

static bool suits(const struct room *room, const struct rules *rules, int64_t account) {
    if (room->status == ROOM_LOADING) return true;
    if (!rules_equal(&room->terms.rules, rules) || room->host.account) return false;
    for (size_t i = 0; i < room->seat_count; i++)
        if (!seat_is_present(room, &room->seats[i])) return true;
    return !room_is_full(room) || room_seat_of(room, account);
}

bool commons_choose(struct core *core, const struct rules *rules, int64_t account,
                    char name[TEXT_ROOM_SIZE]) {
    for (int number = 1; number <= MAX_COMMONS; number++) {
        snprintf(name, TEXT_ROOM_SIZE, "%s-%d", rules->name, number);
        const struct room *room = rooms_find(core, name);
        if (!room || suits(room, rules, account)) return true;
    }
    return false;
}
