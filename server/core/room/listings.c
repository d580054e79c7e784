#include "listings.h"

#include "room_storage.h"

void listing_decode(struct op_listing *listing, struct rulebook *rulebook, struct arena *arena) {
    struct arena scratch = {0};
    listing->rooms = arena_take(arena, listing->count * sizeof *listing->rooms);
    for (size_t i = 0; i < listing->count; i++, arena_reset(&scratch))
        if (!room_decode(&listing->rooms[i], &listing->rows[i], rulebook, &scratch))
            listing->rooms[i].status = ROOM_GONE;
    arena_free(&scratch);
}

struct room *listing_room(struct core *core, const struct op_listing *listing, size_t index) {
    struct room *room = rooms_find(core, listing->rows[index].key);
    if (room && room->status == ROOM_READY && room->id == listing->rows[index].id) return room;
    room = &listing->rooms[index];
    room->turn_started_ms = core->play_ms;
    return room->status == ROOM_GONE ? NULL : room;
}

void listing_free(struct op_listing *listing) {
    for (size_t i = 0; listing->rooms && i < listing->count; i++) room_empty(&listing->rooms[i]);
}
