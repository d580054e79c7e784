#include "invariants.h"

static bool is_committed_move(const struct ledger_game *game, size_t ply, const char *text,
                              int player) {
    char committed[GAME_MOVE_SIZE];
    return ply < game->plies && game->movers[ply] == player &&
           (strcmp(text, "?") == 0 || strcmp(ledger_move_text(game, ply, committed), text) == 0);
}

static void check_sent_state(const struct ledger *ledger, const Meadow__State *state) {
    const struct ledger_game *game = ledger_game_named(ledger, state->game_id);
    REQUIRE(game && state->ply <= game->plies && (!state->result || *game->reason),
            "the state of %s was sent before it was committed", state->room);
}

/* A Moved does not name its game, so the newest ones of its room are tried. check_read is exact. */
static void check_sent_move(const struct ledger *ledger, const Meadow__Moved *moved) {
    const struct ledger_room *room = ledger_room(ledger, moved->room);
    const struct ledger_game *game = NULL;
    if (ledger->games) game = ELMT_FROM_HH(ledger->games->hh.tbl, ledger->games->hh.tbl->tail);
    for (; game; game = game->hh.prev)
        if (game->room == room &&
            is_committed_move(game, moved->ply - 1, moved->move, (int)moved->mover - 1))
            return;
    rig_fail("a move in %s was sent before it was committed", moved->room);
}

void check_sent(const struct ledger *ledger, const Meadow__Event *event) {
    if (event->kind_case == MEADOW__EVENT__KIND_STATE) check_sent_state(ledger, event->state);
    if (event->kind_case == MEADOW__EVENT__KIND_MOVED) check_sent_move(ledger, event->moved);
}

static bool is_prefix(const struct mirror *mirror, const struct ledger_game *game) {
    size_t plies = mirror_ply(mirror);
    if (game->rules)
        return memcmp(mirror->board.moves, game->moves, plies * sizeof *game->moves) == 0 &&
               memcmp(mirror->board.movers, game->movers, plies) == 0;
    const Meadow__History *history = mirror->given->history;
    for (size_t i = 0; i < history->n_moves; i++)
        if (!is_committed_move(game, i, history->moves[i], (int)history->movers[i] - 1))
            return false;
    return history->n_moves == plies;
}

static void check_mirror(const struct ledger *ledger, int64_t account, const struct view *view) {
    const struct mirror *mirror = &view->mirror;
    const struct ledger_game *game = ledger_game_named(ledger, mirror->game_id);
    size_t plies = mirror_ply(mirror);
    REQUIRE(game && plies <= game->plies && is_prefix(mirror, game),
            "a mirror of %s is not a prefix of what was committed", view->room);
    REQUIRE(!*mirror->reason || (strcmp(mirror->reason, game->reason) == 0 &&
                                 mirror->winner == game->winner && plies == game->plies),
            "a mirror of %s has a result that was not committed", view->room);
    REQUIRE(!*game->room->secret || game->room->admitted & account_bit(account),
            "someone entered the private room %s uninvited", view->room);
}

/* The first ply at which the request could have been played, and was. Else the number of plies. */
static size_t find_answer(const struct ledger_game *game, int64_t account,
                          const Meadow__Move *request) {
    char text[RULES_MOVE_SIZE];
    FROM_WIRE(text, request->move);
    game_move move = 0;
    if (game->rules && !game_parse_move(game->rules, text, strlen(text), &move, NULL))
        return game->plies;
    for (size_t ply = request->ply; ply < game->plies && (game->shadow || ply == request->ply);
         ply++) {
        if (game->shadow ? strcmp(game->shadow->positions[ply].move, text) != 0
                         : game->moves[ply] != move)
            continue;
        /* With no account, they were erased in the batch of their first move. */
        int64_t mover = game->players[game->movers[ply]];
        if (mover == account || !mover) return ply;
    }
    return game->plies;
}

static void check_answer_to_move(const struct ledger *ledger, int64_t account,
                                 struct client *client, const Meadow__Move *request) {
    char text[TEXT_ROOM_SIZE];
    const struct ledger_game *game = ledger_game_named(ledger, FROM_WIRE(text, request->game_id));
    size_t ply = game ? find_answer(game, account, request) : 0;
    bool played = game && ply < game->plies;
    REQUIRE(played || strcmp(client->answer, "ok") != 0,
            "a move was acknowledged before it was committed");
    played = played && game->players[game->movers[ply]] &&
             (!game->shadow || game->shadow->positions[ply].able_since <= request->ply);
    if (!played || strcmp(client->answer, "stale") != 0) return;
    char room[TEXT_ROOM_SIZE];
    const struct view *view = client_view(client, FROM_WIRE(room, request->room));
    REQUIRE(strcmp(view->mirror.game_id, text) != 0, "a repeated move in %s was refused", room);
}

static void check_record(const struct ledger *ledger, int64_t account, const char *secret,
                         const Meadow__GameRecord *record) {
    const struct ledger_game *game = ledger_game_named(ledger, record->game_id);
    REQUIRE(game && *game->reason, "a record was sent before it was committed");
    bool may_see = !*game->room->secret || strcmp(secret, game->room->secret) == 0;
    for (size_t i = 0; i < record->n_players; i++) may_see |= game->players[i] == account;
    REQUIRE(may_see, "a game in the private room %s was shown to a stranger", record->room);
}

static void check_listed(const struct ledger *ledger, int64_t account, bool mine,
                         const Meadow__RoomSummary *summary) {
    const struct ledger_room *room = ledger_room(ledger, summary->room);
    REQUIRE(room, "%s was listed before it was committed", summary->room);
    REQUIRE(!*room->secret || (mine && room->admitted & account_bit(account)),
            "the private room %s was listed", summary->room);
    if (summary->state) check_sent_state(ledger, summary->state);
}

static void check_reply(const struct ledger *ledger, int64_t account, const Meadow__Reply *reply,
                        const Meadow__Request *request) {
    char secret[CLIENT_WORD_SIZE];
    if (reply->kind_case == MEADOW__REPLY__KIND_GAME)
        check_record(ledger, account, FROM_WIRE(secret, request->get_game->secret), reply->game);
    if (reply->kind_case == MEADOW__REPLY__KIND_REPLAY)
        check_replay(ledger, request->get_replay, reply->replay);
    if (reply->kind_case == MEADOW__REPLY__KIND_GAMES)
        for (size_t i = 0; i < reply->games->n_games; i++)
            check_record(ledger, account, "", reply->games->games[i]);
    if (reply->kind_case == MEADOW__REPLY__KIND_ROOMS)
        for (size_t i = 0; i < reply->rooms->n_rooms; i++)
            check_listed(ledger, account, request->list_rooms->mine, reply->rooms->rooms[i]);
    REQUIRE(reply->kind_case != MEADOW__REPLY__KIND_ERROR ||
                strcmp(reply->error->code, "damaged") != 0,
            "the server could not read what it had stored");
}

static void check_summons(const struct client *client, const Meadow__RoomSummary *summary) {
    REQUIRE(client->greeted && summary->turn &&
                strcmp(summary->seats[summary->turn - 1], client->signed_in_as) == 0,
            "%s was summoned to %s for someone else's move", client->name, summary->room);
}

void check_read(const struct ledger *ledger, struct client *client, const Meadow__Event *event,
                const Meadow__Request *request) {
    int64_t account = ledger_account_named(ledger, client->signed_in_as);
    if (event->kind_case == MEADOW__EVENT__KIND_STATE)
        check_mirror(ledger, account, client_view(client, event->state->room));
    if (event->kind_case == MEADOW__EVENT__KIND_MOVED)
        check_mirror(ledger, account, client_view(client, event->moved->room));
    check_secrets(ledger, client, event, request);
    if (event->kind_case == MEADOW__EVENT__KIND_TURN_ELSEWHERE)
        check_summons(client, event->turn_elsewhere);
    if (!request) return;
    check_reply(ledger, account, event->reply, request);
    if (request->kind_case == MEADOW__REQUEST__KIND_MOVE)
        check_answer_to_move(ledger, account, client, request->move);
}
