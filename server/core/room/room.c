#include "room.h"

#include <sodium.h>
#include <stdlib.h>

void room_set_terms(struct room *room, const struct terms *terms) {
    const struct rules *rules = &terms->rules;
    room->terms = *terms;
    room->seats = allocate(rules->max_players * sizeof *room->seats);
    room->players = allocate(rules->max_players * sizeof *room->players);
    room->contestants = allocate(rules->max_players * sizeof *room->contestants);
}

struct room_extras *room_extras(struct room *room) {
    if (!room->extras) room->extras = allocate(sizeof *room->extras);
    return room->extras;
}

void room_make_secret(struct core *core, char secret[ROOM_SECRET_SIZE]) {
    uint8_t bytes[ROOM_SECRET_SIZE / 2];
    core->host.random(core->host.context, bytes, sizeof bytes);
    sodium_bin2hex(secret, ROOM_SECRET_SIZE, bytes, sizeof bytes);
}

const char *room_secret(const struct room *room) {
    return room->extras ? room->extras->secret : "";
}

const char *room_challenged(const struct room *room) {
    return room->extras ? room->extras->challenged : "";
}

const struct fixture *room_fixture(const struct room *room) {
    return room->extras && room->extras->fixture.tournament ? &room->extras->fixture : NULL;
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
    bool open =
        room->phase == MEADOW__PHASE__PHASE_PLAYING && !position_is_ticking(&room->position);
    return open && room->turn < room->seat_count ? &room->seats[room->turn] : NULL;
}

uint32_t room_acting(const struct room *room) {
    if (!room_turn(room)) return 0;
    return room->terms.rules.open_seats ? 1U << room->turn : position_acting(&room->position);
}

bool seat_is_acting(const struct room *room, const struct seat *seat) {
    return room_acting(room) >> (seat - room->seats) & 1;
}

const char *seat_forfeit_reason(const struct room *room, const struct seat *seat) {
    return room_is_contest_in_play(room) ? room->contestants[seat->player].forfeit : NULL;
}

bool seat_is_played_by_bot(const struct room *room, const struct seat *seat) {
    return seat->person.account < 0 || seat_forfeit_reason(room, seat);
}

bool seat_is_asked(const struct room *room, const struct seat *seat) {
    return seat_is_acting(room, seat) && !seat_forfeit_reason(room, seat);
}

bool room_is_contest_in_play(const struct room *room) {
    return room->phase == MEADOW__PHASE__PHASE_PLAYING && !room->terms.rules.open_seats;
}

bool room_is_under_way(const struct room *room) {
    for (int player = 0; player < room->player_count; player++)
        if (!position_has_moved(&room->position, player)) return false;
    return true;
}

bool room_can_be_aborted(const struct room *room) {
    return !room_is_under_way(room) && !position_is_dealt(&room->position) && !room_fixture(room);
}

/* A game that ends before everyone has moved says nothing about their strength. But resigning must
 * be no way out of a bad deal. */
bool room_is_rated(const struct room *room) {
    if (!room->terms.rated || room->phase != MEADOW__PHASE__PHASE_OVER) return room->terms.rated;
    bool fled_deal = position_is_dealt(&room->position) && strcmp(room->reason, "resigned") == 0;
    return (room_is_under_way(room) || fled_deal) && room->contestants[0].rank;
}

struct seat *room_awaits_house_bot(const struct room *room) {
    for (struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++)
        if (seat_is_played_by_bot(room, seat) && seat_is_acting(room, seat) &&
            seat_is_present(room, seat))
            return seat;
    return NULL;
}

struct person room_new_bot(const struct room *room, enum ai_level level) {
    int number = 1;
    while (room_seat_of(room, house_bot(level, number).account)) number++;
    return house_bot(level, number);
}

const char *forfeit_reason_find(const char *reason) {
    static const char *const reasons[] = {"resigned", "timeout", "abandoned", "illegal_move",
                                          "crashed"};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (strcmp(reasons[i], reason) == 0) return reasons[i];
    return NULL;
}

void room_record_clock(struct room *room, uint32_t clock_ms) {
    if (!room->terms.base_ms) return;
    size_t ply = room_ply(room) - 1U;
    room->ply_clocks_ms = plies_make_room(room->ply_clocks_ms, ply, sizeof clock_ms);
    room->ply_clocks_ms[ply] = clock_ms;
}

/* In a shared game a bot keeps company, and does not play on alone. */
bool seat_is_present(const struct room *room, const struct seat *seat) {
    if (!seat_is_played_by_bot(room, seat)) return seat->member != NULL;
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].member) return true;
    return !room->terms.rules.open_seats;
}

bool seat_is_ready(const struct room *room, const struct seat *seat) {
    return !terms_are_timed(&room->terms) || (seat_is_present(room, seat) && !seat->busy);
}

struct member *session_member(const struct session *session, const struct room *room) {
    struct member *member = session->members;
    while (member && member->room != room) member = member->next_of_session;
    return member;
}

struct seat *member_seat(const struct member *member) {
    const struct room *room = member->room;
    for (size_t i = 0; i < room->seat_count; i++)
        if (room->seats[i].member == member) return &room->seats[i];
    return NULL;
}

void room_empty(struct room *room) {
    if (room->extras) {
        buffer_free(&room->extras->tallied);
        buffer_free(&room->extras->removed);
        incident_list_free(&room->extras->incidents);
    }
    free(room->extras);
    free(room->seats);
    free(room->players);
    free(room->contestants);
    position_free(&room->position);
    free(room->ply_clocks_ms);
    room->extras = NULL;
    room->seats = NULL;
    room->players = NULL;
    room->contestants = NULL;
    room->ply_clocks_ms = NULL;
    room->seat_count = room->player_count = 0;
}
