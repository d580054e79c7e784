#include "results.h"

#include "audience.h"
#include "checkpoints.h"
#include "ranks.h"
#include "room_messages.h"
#include "seats.h"

static void forget_stalest(struct buffer *list) {
    struct tallied *tallied = (void *)list->data;
    size_t stalest = ROOM_TALLY_LEADERS;
    for (size_t i = stalest; i < ROOM_MAX_TALLIED; i++)
        if (tallied[i].season <= tallied[stalest].season) stalest = i;
    memmove(tallied + stalest, tallied + stalest + 1,
            (ROOM_MAX_TALLIED - stalest - 1) * sizeof *tallied);
    list->size -= sizeof *tallied;
}

static void tally_player(struct room_extras *extras, const struct person *person, uint64_t count) {
    struct buffer *list = &extras->tallied;
    struct tallied *tallied = (void *)list->data;
    size_t length = list->size / sizeof *tallied, at = 0;
    while (at < length && tallied[at].person.account != person->account) at++;
    if (at == length) {
        if (length == ROOM_MAX_TALLIED) forget_stalest(list);
        at = list->size / sizeof *tallied;
        *(struct tallied *)buffer_extend(list, sizeof *tallied) = (struct tallied){0};
        tallied = (void *)list->data;
    }
    struct tallied raised = {*person, tallied[at].count + count, extras->seasons};
    for (; at > 0 && tallied[at - 1].count < raised.count; at--) tallied[at] = tallied[at - 1];
    tallied[at] = raised;
}

static void tally_season(struct room *room) {
    struct room_extras *extras = room_extras(room);
    uint32_t counts[GAME_MAX_TALLIES] = {0};
    position_tally(&room->position, counts);
    extras->seasons++;
    for (size_t i = 0; i < GAME_MAX_TALLIES; i++) extras->tally[i] += counts[i];
    for (size_t i = 0; i < room->player_count; i++)
        if (room->players[i].account) /* Not one who was erased. */
            tally_player(extras, &room->players[i],
                         (uint64_t)position_score(&room->position, (int)i));
}

static void note_new_ratings(struct core *core, struct room *room,
                             const struct finished_game *finished) {
    for (size_t i = 0; i < finished->record->n_players; i++) {
        const Meadow__Player *player = finished->record->players[i];
        uint16_t rating = (uint16_t)((int32_t)player->rating + player->rating_change);
        if (finished->accounts[i] <= 0) continue;
        account_set_rating(core, player->name, finished->record->game, rating);
        if (core->neighbours)
            core->neighbours->rated(core->neighbours->context, player->name, finished->record->game,
                                    rating);
        struct seat *seat = room_seat_of(room, finished->accounts[i]);
        if (!seat) continue;
        seat->rating = rating;
        if (room->game_id == finished->id) seat->rating_change = (int16_t)player->rating_change;
    }
    if (room->status == ROOM_READY) room_changed(core, room);
}

static void note_stored(struct core *core, struct op *op, void *room) {
    const struct finished_game *finished = op->room.finished;
    if (commit_refused(core, op->room.row.id)) return;
    if (finished->record->rated) note_new_ratings(core, room, finished);
    if (finished->tournament)
        room_report(core, (struct room_news){
                              .kind = ROOM_FIXTURE_DECIDED, .room = room, .finished = finished});
}

static Meadow__Outcome outcome_of(const struct room *room) {
    if (room->winner != GAME_NO_PLAYER)
        return room->winner ? MEADOW__OUTCOME__OUTCOME_SECOND_WON
                            : MEADOW__OUTCOME__OUTCOME_FIRST_WON;
    return room->contestants[0].rank == 1 ? MEADOW__OUTCOME__OUTCOME_DRAWN
                                          : MEADOW__OUTCOME__OUTCOME_NEITHER;
}

static void rank_players(struct room *room, const uint8_t *own_ranks) {
    uint8_t ranks[RULES_MAX_PLAYERS] = {0};
    uint32_t forfeits = 0;
    room->winner = GAME_NO_PLAYER;
    if (own_ranks && !room->terms.rules.open_seats) {
        memcpy(ranks, own_ranks, room->player_count);
        for (size_t i = 0; i < room->player_count; i++)
            if (room->contestants[i].forfeit) forfeits |= 1U << i;
        ranks_after_forfeits(ranks, room->player_count, forfeits);
        room->winner = (int8_t)((int)ranks_winner(ranks, room->player_count) - 1);
    }
    for (size_t i = 0; i < room->player_count; i++) room->contestants[i].rank = ranks[i];
}

static void unseat_stand_ins(struct core *core, struct room *room) {
    for (size_t i = room->seat_count; !room->terms.rules.open_seats && i-- > 0;)
        if (room->seats[i].person.account < 0 && room->contestants[i].forfeit)
            seat_remove(core, room, &room->seats[i]);
}

void result_store(struct core *core, struct room *room, const uint8_t *ranks, const char *reason) {
    room->phase = MEADOW__PHASE__PHASE_OVER;
    rank_players(room, ranks);
    unseat_stand_ins(core, room);
    room->reason = reason;
    for (size_t i = 0; i < room->seat_count; i++) room->seats[i].offers_draw = false;
    if (room->terms.rules.tally_names) tally_season(room);
    core->stats.games_finished++;

    struct arena *arena = &commit_batch(core)->arena;
    struct finished_game *finished = arena_take(arena, sizeof *finished);
    finished->id = room->game_id;
    finished->record = describe_record(core, room, arena);
    finished->record->rated = room_is_rated(room);
    finished->record->started_unix = room->started_s;
    if (room->extras) {
        finished->record->incidents = incident_list_describe(&room->extras->incidents, arena);
        incident_list_free(&room->extras->incidents);
    }
    finished->secret =
        (struct bytes){(uint8_t *)arena_text(arena, room_secret(room)), strlen(room_secret(room))};
    finished->tallied = room->terms.rules.tally_names != NULL;
    for (size_t i = 0; i < room->player_count; i++) {
        /* A round robin still makes the later games of an account that is erased. */
        bool is_gone = room_fixture(room) && !room_ply(room) &&
                       strcmp(room->players[i].name, ADMIN_ERASED_NAME) == 0;
        finished->accounts[i] = is_gone ? 0 : room->players[i].account;
    }
    if (room_fixture(room)) {
        finished->tournament = room_fixture(room)->tournament;
        finished->pairing = room_fixture(room)->pairing;
        finished->outcome = outcome_of(room);
    }
    checkpoint_room(core, room, note_stored)->finished = finished;
}
