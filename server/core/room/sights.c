#include "sights.h"

static int player_of(const struct seat *reader) {
    return reader ? reader->player : GAME_NO_PLAYER;
}

/* A scripted game is set up before it has its players, and no one may look until then. */
static bool is_on_show(const struct room *room) {
    return !room->terms.rules.scripted || room->phase != MEADOW__PHASE__PHASE_WAITING;
}

static bool several_act(const struct room *room) {
    uint32_t acting = room_acting(room);
    return (acting & (acting - 1)) != 0;
}

struct sight sight_of_turn(const struct room *room, const struct seat *reader) {
    const struct seat *turn = reader && seat_is_asked(room, reader) ? reader : NULL;
    for (size_t i = 0; !turn && i < room->seat_count; i++)
        if (&room->seats[i] != reader && seat_is_acting(room, &room->seats[i]))
            turn = &room->seats[i];
    return (struct sight){.turn = turn,
                          .turn_number = turn ? (uint32_t)(turn - room->seats) + 1 : 0};
}

void sight_add_legal(struct sight *sight, const struct room *room, const struct seat *reader,
                     struct arena *arena) {
    bool is_public = !room->terms.rules.hidden && !several_act(room);
    if (sight->turn && (sight->turn == reader || is_public))
        sight->legal_count =
            position_moves(&room->position, sight->turn->player, arena, &sight->legal);
}

void sight_add_acting(struct sight *sight, const struct room *room, struct arena *arena) {
    sight->acting = arena_take(arena, room->seat_count * sizeof *sight->acting);
    for (uint32_t i = 0, acting = room_acting(room); i < room->seat_count; i++)
        if (acting >> i & 1) sight->acting[sight->acting_count++] = i + 1;
}

void sight_add_view(struct sight *sight, const struct room *room, const struct seat *reader,
                    uint32_t first_ply, struct arena *arena) {
    if (!is_on_show(room)) return;
    struct bytes view = position_view(&room->position, player_of(reader), arena);
    sight->view = (ProtobufCBinaryData){view.size, view.data};
    sight->log_count =
        position_log(&room->position, player_of(reader), first_ply, arena, &sight->log);
    sight_add_acting(sight, room, arena);
}

char *sight_board(const struct room *room, const struct seat *reader, struct arena *arena) {
    const char *names[RULES_MAX_PLAYERS] = {0};
    for (size_t i = 0; i < room->player_count; i++) names[i] = room->players[i].name;
    return is_on_show(room) ? position_board(&room->position, player_of(reader), names, arena) : "";
}

char *sight_move(const struct room *room, const struct seat *reader, size_t ply,
                 struct arena *arena) {
    bool is_secret = room->terms.rules.hidden && room->phase != MEADOW__PHASE__PHASE_OVER &&
                     position_history(&room->position, ply).player != player_of(reader);
    return is_secret ? "?" : position_history_text(&room->position, ply, arena);
}

bool sight_of_move_is_shared(const struct room *room, struct arena *arena) {
    if (!room->terms.rules.scripted) return true;
    if (room->terms.rules.hidden || several_act(room)) return false;
    for (int player = 0; player < room->player_count; player++) {
        if (room->contestants[player].forfeit) return false;
        Meadow__LogLine **lines = NULL;
        for (size_t i = position_log(&room->position, player, room_ply(room), arena, &lines); i--;)
            if (lines[i]->is_private) return false;
    }
    return true;
}
