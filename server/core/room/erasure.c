#include "erasure.h"

#include "audience.h"
#include "leaving.h"

static bool erase_name(char name[TEXT_NAME_SIZE]) {
    if (strcmp(name, ADMIN_ERASED_NAME) == 0) return false;
    strncpy(name, ADMIN_ERASED_NAME, TEXT_NAME_SIZE);
    return true;
}

static bool erase_tally(struct room *room, int64_t account) {
    if (!room->extras) return false;
    struct buffer *list = &room->extras->tallied;
    struct tallied *tallied = (void *)list->data;
    size_t length = list->size / sizeof *tallied, kept = 0;
    for (size_t i = 0; i < length; i++)
        if (tallied[i].person.account != account) tallied[kept++] = tallied[i];
    list->size = kept * sizeof *tallied;
    return kept != length;
}

static void close_challenge(struct core *core, struct room *room) {
    room_close(core, room, "declined", "The player you challenged has left the server.");
}

static bool erase_from_room(struct core *core, struct room *room, int64_t account,
                            const char *name) {
    if (strcmp(room_challenged(room), name) == 0) {
        close_challenge(core, room);
        return true;
    }
    bool changed = erase_tally(room, account);
    if (room->host.account == account) changed |= erase_name(room->host.name);
    int8_t index = room_player_of(room, account);
    struct person *player = index == GAME_NO_PLAYER ? NULL : &room->players[index];
    if (player) erase_name(player->name);
    if (player && room->extras)
        incident_list_erase_details(&room->extras->incidents, (uint32_t)index + 1);
    struct seat *seat = room_seat_of(room, account);
    if (seat) {
        erase_name(seat->person.name);
        seat_forfeit(core, room, seat);
    }
    /* Not before: the result of a forfeit is rated by account. */
    if (player && player->account == account) player->account = 0;
    changed |= player || seat;
    if (changed && room->status == ROOM_READY) room_changed(core, room);
    return changed;
}

size_t erasure_apply(struct core *core, int64_t account, const char *name) {
    size_t changed = 0;
    for (struct room *room = core->rooms->by_key, *next; room; room = next) {
        next = room->hh.next;
        arena_reset(&core->scratch);
        if (room->status == ROOM_READY) changed += erase_from_room(core, room, account, name);
    }
    return changed;
}

void erasure_finish(struct core *core, struct room *room) {
    if (strcmp(room_challenged(room), ADMIN_ERASED_NAME) == 0) close_challenge(core, room);
    for (size_t i = room->seat_count; i-- && room->status == ROOM_READY;)
        if (i < room->seat_count && strcmp(room->seats[i].person.name, ADMIN_ERASED_NAME) == 0)
            erase_from_room(core, room, room->seats[i].person.account, ADMIN_ERASED_NAME);
}
