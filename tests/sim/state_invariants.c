#include "invariants.h"

#include "clocks.h"
#include "room_storage.h"
#include "rooms.h"
#include "searches.h"

static void check_seats(const struct room *room) {
    REQUIRE(room->seat_count <= room->terms.rules.max_players, "%s is over capacity", room->name);
    size_t seated = 0, watching = 0;
    for (const struct seat *seat = room->seats; seat < room->seats + room->seat_count; seat++) {
        REQUIRE(room_seat_of(room, seat->person.account) == seat, "%s holds two seats in %s",
                seat->person.name, room->name);
        /* A round robin still makes their later games, and ends them at once. */
        bool is_token = room_fixture(room) && !room_ply(room) && !room_is_contest_in_play(room);
        REQUIRE(strcmp(seat->person.name, ADMIN_ERASED_NAME) != 0 || is_token,
                "an erased account sits in %s", room->name);
        if (!seat->member) continue;
        const struct account *account = seat->member->session->account;
        REQUIRE(account && account->person.account == seat->person.account,
                "someone else sits in %s's seat in %s", seat->person.name, room->name);
        seated++;
    }
    for (const struct member *member = room->members; member; member = member->next) {
        const struct account *account = member->session->account;
        REQUIRE(!account || !room_has_removed(room, account->person.account),
                "someone who was removed is still in %s", room->name);
        watching += member->reader.spectator;
        seated -= !member->reader.spectator;
    }
    REQUIRE(!seated && watching == room->spectators, "%s has lost count of who is there",
            room->name);
}

static bool is_thought_about(const struct rig *rig, const struct room *room) {
    for (size_t i = 0; i < rig->thought_count; i++)
        if (strcmp(rig->thoughts[i].room, room->name) == 0) return true;
    return room->bot_turn != NULL;
}

static void check_progress(const struct rig *rig, const struct room *room) {
    const struct core *core = rig->core;
    uint64_t due_ms = room->deadline.slot ? room->deadline.due_ms : CORE_NEVER;
    for (int player = 0; clock_is_running(room) && player < room->player_count; player++)
        REQUIRE(!seat_is_asked(room, &room->seats[player]) ||
                    due_ms <= core->play_ms + core->settings->lag_allowance_ms +
                                  clock_left_ms(core, room, player),
                "the running clock in %s has no deadline", room->name);
    REQUIRE(due_ms <= clocks_due_ms(core, room), "%s will wake too late", room->name);
    REQUIRE(due_ms != CORE_NEVER || room->members || room_awaits_house_bot(room),
            "%s will never leave memory", room->name);
    REQUIRE(!room->deadline.slot || deadline_first(&core->rooms->deadlines)->due_ms <= due_ms,
            "the deadlines are out of order");
    REQUIRE(!room_awaits_house_bot(room) || is_thought_about(rig, room),
            "the bot in %s will never move", room->name);
}

/* A game that is not in the ledger is one that has yet to be committed. */
static void check_holds_ledger(const struct ledger *ledger, const struct room *room) {
    const struct ledger_game *game = ledger_game(ledger, room->game_id);
    if (!game) return;
    REQUIRE(room_ply(room) >= game->plies, "%s has lost a move", room->name);
    for (size_t i = 0; i < game->plies; i++)
        REQUIRE(position_history(&room->position, i).move == game->moves[i] &&
                    position_history(&room->position, i).player == game->movers[i],
                "%s has changed a move", room->name);
    REQUIRE(!*game->reason || (room->reason && strcmp(room->reason, game->reason) == 0),
            "%s has lost its result", room->name);
}

/* The accounts in the queue for an opponent. */
static uint64_t check_seekers(const struct core *core) {
    uint64_t seekers = 0;
    for (const struct search *search = core->lobby->searches; search; search = search->next) {
        const struct room *room = search->room;
        if (room->status != ROOM_READY) continue;
        uint64_t present = 0;
        for (size_t i = 0; i < room->seat_count; i++)
            if (room->seats[i].member) present |= account_bit(room->seats[i].person.account);
        REQUIRE(present && !room_is_full(room), "%s seeks an opponent for someone who has left",
                room->name);
        REQUIRE(!(seekers & present), "someone in %s seeks two games", room->name);
        seekers |= present;
    }
    return seekers;
}

static bool check_pairing(struct ledger *ledger, const struct rig *rig, const struct room *room,
                          bool single) {
    if (room->seeking) return false;
    struct ledger_room *known = ledger_room(ledger, room->name);
    if (!known || !known->seeking) return false;
    known->seeking = false;
    if (!room_is_full(room) || room->previous_game_id || room_ply(room)) return false;
    const struct seat *last = &room->seats[room->seat_count - 1];
    int64_t first = room->seats[0].person.account, second = last->person.account;
    if (second < 0 || known->named_by & account_bit(second)) return false;
    /* The ledger knows of a block before the core can. */
    if (!single || (rig->batch && rig->written)) return true;
    REQUIRE(!(ledger->accounts[first].blocked & account_bit(second)) &&
                !(ledger->accounts[second].blocked & account_bit(first)),
            "%s paired two of whom one blocks the other", room->name);
    for (size_t i = 0; i < room->seat_count; i++)
        REQUIRE(room->seats[i].member, "%s paired someone who had left", room->name);
    REQUIRE(!(check_seekers(rig->core) & (account_bit(first) | account_bit(second))),
            "someone who was paired in %s can be paired again", room->name);
    return true;
}

size_t check_core(struct ledger *ledger, const struct rig *rig, bool single) {
    size_t pairings = 0;
    check_seekers(rig->core);
    REQUIRE(rig->core->stats.bots_thinking == rig->thought_count, "a bot's thought went astray");
    for (const struct room *room = rig->core->rooms->by_key; room; room = room->hh.next) {
        if (room->status != ROOM_READY) continue;
        check_seats(room);
        check_progress(rig, room);
        check_holds_ledger(ledger, room);
        pairings += check_pairing(ledger, rig, room, single);
    }
    return pairings;
}

void check_keys(const struct rig *rig) {
    struct sql *sql = store_sql(rig->store);
    for (const struct session *session = rig->core->sessions->all; session;
         session = session->next) {
        if (!session->account) continue;
        SQL_RUN(sql, "SELECT account FROM keys WHERE key = ?1",
                sql_blob(session->key, sizeof session->key));
        REQUIRE(sql_row(sql) && sql_get_int(sql, 0) == session->account->person.account,
                "a revoked key of %s has a session", session->account->person.name);
    }
}

void check_at_rest(const struct rig *rig) {
    for (size_t i = 0; i < rig->client_count; i++) {
        struct client *client = rig->clients[i];
        if (!client->session || client->deaf) continue;
        REQUIRE(!client->unanswered.size, "%s has a request with no answer", client->name);
        size_t live = 0;
        for (size_t v = 0; v < CLIENT_MAX_VIEWS; v++) live += client->views[v].live;
        REQUIRE(live == client->session->member_count, "%s was not told of leaving a room",
                client->name);
        for (const struct member *member = client->session->members; member;
             member = member->next_of_session) {
            const struct room *room = member->room;
            const struct view *view = client_view(client, room->name);
            REQUIRE(view && view->seated != member->reader.spectator &&
                        view->mirror.sequence == room->sequence &&
                        view->mirror.phase == room->phase &&
                        view->mirror.seat_count == room->seat_count &&
                        view->mirror.acting == room_acting(room),
                    "%s never caught up with %s", client->name, room->name);
        }
    }
}

static void check_archived(struct sql *sql, const struct ledger_game *game, struct arena *arena) {
    SQL_RUN(sql, "SELECT record FROM games WHERE id = ?1", sql_id(game->id));
    REQUIRE(sql_row(sql), "a finished game in %s is not in the archive", game->room->key);
    struct bytes stored = sql_get_blob(sql, 0);
    const Meadow__GameRecord *record =
        arena_decode(arena, &meadow__game_record__descriptor, stored.data, stored.size);
    REQUIRE(record && record->history->n_moves == game->plies &&
                strcmp(record->result->reason, game->reason) == 0,
            "the archive has another game than %s had", game->room->key);
}

static void check_resumable(struct sql *sql, const struct ledger *ledger,
                            const struct ledger_game *game, struct arena *arena) {
    SQL_RUN(sql,
            "SELECT record, tail, (SELECT source FROM scripts WHERE hash = script) FROM rooms"
            " WHERE key = ?1",
            sql_text(game->room->key));
    REQUIRE(sql_row(sql), "%s was deleted with a game in play", game->room->key);
    struct room_row row = {.key = game->room->key,
                           .record = sql_copy_blob(sql, 0, arena),
                           .tail = sql_copy_blob(sql, 1, arena),
                           .source = sql_copy_blob(sql, 2, arena)};
    struct room room = {0};
    struct rulebook *rulebook = rulebook_new((struct rules_host){0});
    REQUIRE(room_decode(&room, &row, rulebook, arena) && room.game_id == game->id,
            "%s has lost its game in play", game->room->key);
    check_holds_ledger(ledger, &room);
    REQUIRE(room_ply(&room) == game->plies, "%s has gained a move", room.name);
    room_empty(&room);
    rulebook_free(rulebook);
}

static void check_standings(struct sql *sql, const struct ledger *ledger) {
    for (int64_t account = 1; account < LEDGER_MAX_ACCOUNTS; account++) {
        const struct ledger_account *known = &ledger->accounts[account];
        for (size_t i = 0; *known->name && ledger_game_name(i); i++) {
            SQL_RUN(sql,
                    "SELECT points, games, wins FROM standings WHERE account = ?1 AND game = ?2",
                    sql_int(account), sql_text(ledger_game_name(i)));
            bool found = sql_row(sql);
            REQUIRE(known->standings[i].points == (found ? sql_get_int(sql, 0) : 0) &&
                        known->standings[i].games == (found ? sql_get_int(sql, 1) : 0) &&
                        known->standings[i].wins == (found ? sql_get_int(sql, 2) : 0),
                    "%s's standing does not count each result once", known->name);
        }
    }
}

void check_database(struct ledger *ledger, const struct rig *rig) {
    struct arena arena = {0};
    for (struct ledger_game *game = ledger->games; game; game = game->hh.next) {
        if (*game->reason && !game->audited) check_archived(store_sql(rig->store), game, &arena);
        if (!*game->reason && game->plies)
            check_resumable(store_sql(rig->store), ledger, game, &arena);
        game->audited = *game->reason;
        arena_reset(&arena);
    }
    arena_free(&arena);
    check_standings(store_sql(rig->store), ledger);
}
