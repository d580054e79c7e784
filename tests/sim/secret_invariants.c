#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "invariants.h"

/* The test's games mark each secret with its seat, as "seat2-". */
static void check_marks(struct client *client, const Meadow__Event *event, int player) {
    struct bytes sent = arena_encode(&client->arena, &event->base);
    const uint8_t *at = sent.data, *end = sent.data + sent.size;
    for (; (at = memmem(at, (size_t)(end - at), "seat", 4)) && end - at >= 6; at++)
        REQUIRE(at[5] != '-' || at[4] == '1' + player, "%s was told a secret of seat %c",
                client->name, at[4]);
}

static void check_sight(const struct ledger_game *game, const struct mirror *mirror, int player) {
    const struct shadow_position *now = &game->shadow->positions[mirror_ply(mirror)];
    const Meadow__State *seen = mirror->given;
    REQUIRE(shadow_digest(seen->view.data, seen->view.len) == now->views[player + 1],
            "someone in %s has a view that is not their seat's", mirror->room);
    if (mirror->phase == MEADOW__PHASE__PHASE_OVER) return;
    REQUIRE(mirror->acting == now->acting, "%s shows the wrong seats as acting", mirror->room);
    uint64_t legal = shadow_digest_moves(seen->legal, seen->n_legal);
    if (mirror_may_act(mirror, player) && !*mirror_forfeit(mirror, player))
        REQUIRE(mirror->turn == player && legal == now->moves[player],
                "a player in %s was not given their moves", mirror->room);
    else
        REQUIRE(!legal || legal == now->moves[mirror->turn], "%s shows wrong moves", mirror->room);
    for (size_t i = 0; i < seen->history->n_moves; i++)
        REQUIRE((*seen->history->moves[i] == '?') ==
                    (seen->script->hidden && game->movers[i] != player),
                "%s hides the wrong moves", mirror->room);
}

static void check_room_event(const struct ledger *ledger, struct client *client,
                             const Meadow__Event *event, const struct view *view) {
    const struct mirror *mirror = &view->mirror;
    if (!mirror_script(mirror)) return;
    int seat = view->seated ? mirror_seat_of(mirror, client->signed_in_as) : MIRROR_NO_SEAT;
    int player = seat == MIRROR_NO_SEAT ? GAME_NO_PLAYER : mirror->seats[seat].player;
    const struct ledger_game *game = ledger_game_named(ledger, mirror->game_id);
    if (mirror->phase == MEADOW__PHASE__PHASE_WAITING)
        REQUIRE(!mirror->given->view.len, "%s shows a deal before the start", mirror->room);
    else if (seat != MIRROR_NO_SEAT ||
             !view->seated) /* Else it is about to be told that it left. */
        check_sight(game, mirror, player);
    if (mirror->phase == MEADOW__PHASE__PHASE_OVER) return;
    check_marks(client, event, player);
    struct bytes sent = arena_encode(&client->arena, &event->base);
    REQUIRE(!game->shadow ||
                !memmem(sent.data, sent.size, game->shadow->live.match.seed, DICE_SEED_BYTES),
            "%s shows its seed before the end", mirror->room);
}

/* Only finished games have records and replays. A refused move is quoted back to its sender. */
static bool may_hold_secrets(const Meadow__Event *event, const Meadow__Request *request) {
    if (!request) return false;
    if (request->kind_case == MEADOW__REQUEST__KIND_MOVE)
        return event->reply->error && strcmp(event->reply->error->code, "bad_move") == 0;
    return request->kind_case == MEADOW__REQUEST__KIND_GET_GAME ||
           request->kind_case == MEADOW__REQUEST__KIND_GET_REPLAY;
}

void check_secrets(const struct ledger *ledger, struct client *client, const Meadow__Event *event,
                   const Meadow__Request *request) {
    if (event->kind_case == MEADOW__EVENT__KIND_STATE)
        check_room_event(ledger, client, event, client_view(client, event->state->room));
    else if (event->kind_case == MEADOW__EVENT__KIND_MOVED)
        check_room_event(ledger, client, event, client_view(client, event->moved->room));
    else if (!may_hold_secrets(event, request))
        check_marks(client, event, GAME_NO_PLAYER);
}

void check_replay(const struct ledger *ledger, const Meadow__GetReplay *request,
                  const Meadow__Replay *replay) {
    char id[MIRROR_WORD_SIZE];
    const struct ledger_game *game = ledger_game_named(ledger, FROM_WIRE(id, request->game_id));
    REQUIRE(game && *game->reason && replay->plies == game->plies,
            "a replay was sent of a game that has not ended so");
    for (size_t i = 0; game->shadow && i < replay->n_frames; i++) {
        const Meadow__Frame *frame = replay->frames[i];
        REQUIRE(shadow_digest(frame->view.data, frame->view.len) ==
                    game->shadow->positions[frame->ply].views[request->player],
                "a replay of %s differs from what was seen", game->room->key);
    }
}
