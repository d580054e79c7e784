#include "context.h"

#include <stdlib.h>
#include <utlist.h>

void room_set_terms(struct room *room, const struct terms *terms) {
    const struct game *game = terms->game;
    room->terms = *terms;
    room->seats = allocate(game->max_players * sizeof *room->seats);
    room->players = allocate(game->max_players * sizeof *room->players);
    room->plies = allocate(game->max_plies * sizeof *room->plies);
    if (terms->base_ms) room->ply_clocks_ms = allocate(game->max_plies * sizeof(uint32_t));
    game_start(game, &terms->options, &room->state);
}

struct room_extras *room_extras(struct room *room) {
    if (!room->extras) room->extras = allocate(sizeof *room->extras);
    return room->extras;
}

const char *room_secret(const struct room *room) {
    return room->extras ? room->extras->secret : "";
}

const char *room_challenged(const struct room *room) {
    return room->extras ? room->extras->challenged : "";
}

struct seat *room_seat_of(const struct room *room, int64_t account) {
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].person.account == account) return &room->seats[i];
    return NULL;
}

int8_t room_player_of(const struct room *room, int64_t account) {
    for (uint8_t i = 0; i < room->player_count; i++)
        if (room->players[i].account == account) return (int8_t)i;
    return GAME_NO_PLAYER;
}

bool room_has_removed(const struct room *room, int64_t account) {
    for (size_t at = 0; room->extras && at < room->extras->removed.size; at += sizeof account)
        if (memcmp(room->extras->removed.data + at, &account, sizeof account) == 0) return true;
    return false;
}

uint32_t room_next_departure(const struct room *room) {
    uint32_t latest = 0;
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].departure > latest) latest = room->seats[i].departure;
    return latest + 1;
}

struct seat *room_turn(const struct room *room) {
    bool open = room->phase == MEADOW__PHASE__PHASE_PLAYING && !room->state.ticking;
    return open && room->turn < room->seat_count ? &room->seats[room->turn] : NULL;
}

bool room_is_listed_in(const struct room *room, enum room_list list) {
    return room->links[list].prev != NULL;
}

void room_set_listed(struct core *core, struct room *room, enum room_list list, bool listed) {
    if (listed == room_is_listed_in(room, list)) return;
    if (listed) {
        DL_APPEND2(core->lists[list], room, links[list].prev, links[list].next);
    } else {
        DL_DELETE2(core->lists[list], room, links[list].prev, links[list].next);
        room->links[list].prev = room->links[list].next = NULL;
    }
    size_t *length = list == ROOMS_SEEKING        ? &core->stats.seekers
                     : list == ROOMS_AWAITING_BOT ? &core->stats.bots_waiting
                                                  : NULL;
    if (length) *length = listed ? *length + 1 : *length - 1;
}

bool room_apply(struct room *room, int player, game_move move, struct game_error *error) {
    uint16_t ply = room->state.ply;
    if (ply >= room->terms.game->max_plies) {
        *error = (struct game_error){"game_over", "This game has run out of moves."};
        return false;
    }
    if (!game_play(room->terms.game, &room->state, player, move, error)) return false;
    room->plies[ply] = (struct ply){move, (int8_t)player};
    return true;
}

void room_empty(struct room *room) {
    if (room->extras) {
        buffer_free(&room->extras->tallied);
        buffer_free(&room->extras->removed);
    }
    free(room->extras);
    free(room->seats);
    free(room->players);
    free(room->plies);
    free(room->ply_clocks_ms);
    room->extras = NULL;
    room->seats = NULL;
    room->players = NULL;
    room->plies = NULL;
    room->ply_clocks_ms = NULL;
    room->seat_count = room->player_count = 0;
}

void room_free(struct room *room) {
    room_empty(room);
    free(room);
}
