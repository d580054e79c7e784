#include "ledger.h"

#include "glicko.h"
#include "ids.h"
#include "journal.h"
#include "record.h"
#include "scratch.h"
#include "script_replay.h"
#include "stored.pb-c.h"
#include "tournament_ledger.h"

#include <ctype.h>

uint64_t account_bit(int64_t account) {
    REQUIRE(account < LEDGER_MAX_ACCOUNTS, "the test made too many accounts");
    return account < 0 ? 0 : 1ULL << account;
}

struct ledger_room *ledger_room(const struct ledger *ledger, const char *name) {
    char key[TEXT_ROOM_SIZE] = "";
    for (size_t i = 0; name[i] && i < sizeof key - 1; i++) key[i] = (char)tolower(name[i] & 0x7f);
    struct ledger_room *room;
    HASH_FIND_STR(ledger->rooms, key, room);
    return room;
}

struct ledger_game *ledger_game(const struct ledger *ledger, uint64_t id) {
    struct ledger_game *game;
    HASH_FIND(hh, ledger->games, &id, sizeof id, game);
    return game;
}

struct ledger_game *ledger_game_named(const struct ledger *ledger, const char *id) {
    return ledger_game(ledger, id_parse((const uint8_t *)id, strlen(id)));
}

int64_t ledger_account_named(const struct ledger *ledger, const char *name) {
    for (int64_t account = 1; *name && account < LEDGER_MAX_ACCOUNTS; account++)
        if (strcmp(ledger->accounts[account].name, name) == 0) return account;
    return 0;
}

const char *ledger_game_name(size_t index) {
    if (index < game_count()) return game_at(index)->name;
    return index - game_count() < RULES_FILE_COUNT ? RULES_FILES[index - game_count()].game : NULL;
}

const char *ledger_move_text(const struct ledger_game *game, size_t ply,
                             char buffer[GAME_MOVE_SIZE]) {
    if (game->shadow) return game->shadow->positions[ply].move;
    game_format_move(game->rules, game->moves[ply], buffer);
    return buffer;
}

static uint64_t asking_bit(int64_t account, uint64_t move) {
    return 1ULL << ((uint64_t)account * 7 + move) % 64;
}

static void note_move_asked(struct ledger *ledger, int64_t account, const Meadow__Move *request) {
    struct ledger_game *game =
        ledger_game(ledger, id_parse(request->game_id.data, request->game_id.len));
    game_move move;
    if (!game || request->ply >= GAME_MAX_PLIES) return;
    if (!game->rules)
        game->asked[request->ply] |=
            asking_bit(account, shadow_digest(request->move.data, request->move.len));
    else if (game_parse_move(game->rules, (char *)request->move.data, request->move.len, &move,
                             NULL))
        game->asked[request->ply] |= asking_bit(account, move);
}

static void note_entry(struct ledger *ledger, int64_t account, ProtobufCBinaryData name,
                       ProtobufCBinaryData secret, bool for_seat) {
    char text[TEXT_ROOM_SIZE];
    struct ledger_room *room = ledger_room(ledger, FROM_WIRE(text, name));
    if (!room) return;
    if (for_seat) room->named_by |= account_bit(account);
    if (strcmp(FROM_WIRE(text, secret), room->secret) == 0) room->admitted |= account_bit(account);
}

void ledger_note_request(struct ledger *ledger, int64_t account, const Meadow__Request *request) {
    Meadow__Request__KindCase kind = request->kind_case;
    if (kind == MEADOW__REQUEST__KIND_MOVE) note_move_asked(ledger, account, request->move);
    if (kind == MEADOW__REQUEST__KIND_PLAY)
        note_entry(ledger, account, request->play->room, request->play->secret, true);
    if (kind == MEADOW__REQUEST__KIND_JOIN)
        note_entry(ledger, account, request->join->room, request->join->secret, true);
    if (kind == MEADOW__REQUEST__KIND_WATCH)
        note_entry(ledger, account, request->watch->room, request->watch->secret, false);
}

static bool was_asked(const struct ledger_game *game, size_t ply, game_move move, int64_t account) {
    if (!game->shadow) return game->asked[ply] & asking_bit(account, move);
    const struct shadow_position *answered = &game->shadow->positions[ply];
    uint64_t asked = 0;
    for (size_t named = answered->able_since; named <= ply; named++) asked |= game->asked[named];
    return asked & asking_bit(account, shadow_digest(answered->move, strlen(answered->move)));
}

static void note_ply(struct ledger *ledger, struct ledger_game *game, size_t ply, game_move move,
                     int mover) {
    const char *room = game->room->key;
    if (ply < game->plies) {
        REQUIRE(game->moves[ply] == move && game->movers[ply] == mover,
                "a committed move in %s was rewritten", room);
        return;
    }
    REQUIRE(ply == game->plies && !*game->reason, "a move in %s was stored out of place", room);
    int64_t account = mover == GAME_NO_PLAYER ? 0 : game->players[mover];
    if (game->shadow) shadow_play(&ledger->shadows, game->shadow, mover, move, &ledger->arena);
    REQUIRE(account <= 0 || game->forfeits >> mover & 1 || was_asked(game, ply, move, account),
            "%s has a move that its player did not ask for at that ply", room);
    game->moves[ply] = move;
    game->movers[ply] = (int8_t)mover;
    game->plies++;
}

/* Alone, or in a first place that not everyone shares. */
static bool has_won(const Meadow__Result *result, size_t player) {
    for (size_t other = 0; other < result->n_ranks; other++)
        if (result->ranks[player] == 1 && result->ranks[other] > 1) return true;
    return result->winner == player + 1;
}

static void note_standings(struct ledger *ledger, const struct ledger_game *game,
                           const struct finished_game *finished) {
    const Meadow__GameRecord *record = finished->record;
    size_t kind = 0;
    while (strcmp(ledger_game_name(kind), record->game) != 0) kind++;
    for (size_t i = 0; i < record->n_players && (record->rated || finished->tallied); i++) {
        const Meadow__Player *player = record->players[i];
        /* 0 is a player who was erased before the game's start was stored. */
        REQUIRE(!record->rated || (game->players[i] >= 0 && !*game->room->secret),
                "a private game, or one with the server's bot, was rated");
        if (game->players[i] < 0 || !finished->accounts[i] ||
            !*ledger->accounts[game->players[i]].name)
            continue;
        struct ledger_standing *standing = &ledger->accounts[game->players[i]].standings[kind];
        if (record->rated && !standing->games) standing->points = GLICKO_FIRST_RATING;
        REQUIRE(!record->rated || player->rating == standing->points,
                "%s's rating does not follow from their results", player->name);
        standing->points += record->rated ? player->rating_change : player->score;
        standing->games++;
        standing->wins += record->rated && has_won(record->result, i);
    }
}

static void check_replays(struct ledger *ledger, const struct ledger_game *game,
                          const Meadow__GameRecord *record) {
    static struct record_replay replay;
    struct game_error error;
    struct record_fault fault;
    if (!game->shadow) {
        REQUIRE(record_replay(record, &replay, &error), "a bad record: %s", error.message);
        return;
    }
    struct script_replay script = {.engine = ledger->shadows.engine,
                                   .rules = game->shadow->live.match.rules};
    REQUIRE(script_replay_record(&script, record, &fault), "a bad record: %s", fault.cause);
}

static void note_result(struct ledger *ledger, struct ledger_game *game,
                        const Meadow__Result *result, const struct finished_game *finished) {
    const char *room = game->room->key;
    if (*game->reason) {
        REQUIRE(result && !finished && strcmp(result->reason, game->reason) == 0 &&
                    (int)result->winner == game->winner + 1,
                "the result in %s was changed, or counted twice", room);
        return;
    }
    REQUIRE(!result == !finished, "the result in %s was not stored with its record", room);
    if (!result) return;
    check_replays(ledger, game, finished->record);
    snprintf(game->reason, sizeof game->reason, "%s", result->reason);
    game->winner = (int)result->winner - 1;
    note_standings(ledger, game, finished);
}

static struct ledger_room *note_new_room(struct ledger *ledger, const struct op_room *op,
                                         const Meadow__StoredRoom *stored) {
    struct ledger_room *room = ledger_room(ledger, op->row.key);
    if (!room) {
        room = arena_take(&ledger->arena, sizeof *room);
        snprintf(room->key, sizeof room->key, "%s", op->row.key);
        HASH_ADD_STR(ledger->rooms, key, room);
    }
    FROM_WIRE(room->secret, stored->secret);
    int64_t challenged = ledger_account_named(ledger, stored->challenged);
    room->admitted = challenged ? account_bit(challenged) : 0;
    for (size_t i = 0; i < COUNT_OF(op->seated); i++)
        if (op->seated[i]) room->admitted |= account_bit(op->seated[i]);
    room->seeking = stored->seeking;
    return room;
}

static void note_checkpoint(struct ledger *ledger, const struct op *op) {
    struct arena arena = scratch_borrow();
    const struct room_row *row = &op->room.row;
    const Meadow__StoredRoom *stored =
        arena_decode(&arena, &meadow__stored_room__descriptor, row->record.data, row->record.size);
    REQUIRE(stored, "%s was stored damaged", row->key);
    struct ledger_room *room = op->kind == OP_CREATE_ROOM ? note_new_room(ledger, &op->room, stored)
                                                          : ledger_room(ledger, row->key);
    struct ledger_game *game = ledger_game(ledger, stored->game_id);
    if (!game) {
        game = arena_take(&ledger->arena, sizeof *game);
        game->id = stored->game_id;
        game->room = room;
        game->rules = game_find(stored->game, strlen(stored->game), NULL);
        HASH_ADD(hh, ledger->games, id, sizeof game->id, game);
    }
    REQUIRE(game->room == room, "two games have one id");
    if (row->source.size) shadows_note_rules(&ledger->shadows, row->source);
    if (stored->script && !game->shadow && stored->phase != MEADOW__PHASE__PHASE_WAITING)
        game->shadow = shadow_start(&ledger->shadows, stored, &ledger->arena);
    for (size_t i = 0; i < stored->n_players; i++) {
        bool forfeited = i < stored->n_forfeits && *stored->forfeits[i];
        REQUIRE(forfeited || !(game->forfeits >> i & 1), "a forfeit in %s was undone", row->key);
        game->forfeits |= (uint32_t)forfeited << i;
    }
    REQUIRE(stored->n_moves >= game->plies, "a checkpoint of %s lost a move", row->key);
    for (size_t i = 0; i < stored->n_players; i++)
        if (stored->players[i]->account)
            game->players[i] = stored->players[i]->account; /* Else erased. */
    for (size_t i = 0; i < stored->n_moves; i++)
        note_ply(ledger, game, i, (game_move)stored->moves[i], (int)stored->movers[i] - 1);
    REQUIRE(!game->shadow || shadow_agrees(game->shadow, stored),
            "%s changed its rules, its dice or its state in play", row->key);
    note_result(ledger, game, stored->result, op->room.finished);
    scratch_return(&arena);
}

static void note_op(struct ledger *ledger, const struct batch *batch, const struct op *op) {
    if (op->outcome != OUTCOME_OK) return;
    if (op->kind == OP_CREATE_ROOM ||
        (op->kind == OP_SAVE_ROOM && !batch_refuses(batch, op->room.row.id)))
        note_checkpoint(ledger, op);
    if (op->kind == OP_SIGN_UP && op->login.account > ledger->last_account &&
        account_bit(op->login.account)) {
        ledger->last_account = op->login.account;
        snprintf(ledger->accounts[op->login.account].name, TEXT_NAME_SIZE, "%s", op->login.name);
    }
    if (op->kind != OP_BLOCK) return;
    uint64_t *blocked = &ledger->accounts[op->block.account].blocked;
    *blocked = 0;
    for (size_t i = 0; i < op->block.blocked.count; i++)
        *blocked |= account_bit(op->block.blocked.accounts[i]);
    ledger->accounts[op->block.account].long_blocked &= *blocked;
}

void ledger_note_batch(struct ledger *ledger, const struct batch *batch) {
    for (size_t i = 0; i < LEDGER_MAX_ACCOUNTS; i++)
        ledger->accounts[i].long_blocked = ledger->accounts[i].blocked;
    for (const struct op *op = batch->first; op; op = op->next) note_op(ledger, batch, op);
    for (size_t at = 0; at < batch->journal.size; at += JOURNAL_ENTRY_BYTES) {
        struct journal_entry entry = journal_read(batch->journal.data + at);
        struct ledger_game *game = ledger_game(ledger, entry.game_id);
        REQUIRE(game, "a move was stored before its game");
        note_ply(ledger, game, entry.ply - 1U, entry.move, entry.mover - 1);
    }
}

void ledger_free(struct ledger *ledger) {
    for (struct ledger_game *game = ledger->games; game; game = game->hh.next)
        if (game->shadow) live_match_free(&game->shadow->live);
    for (struct ledger_tournament *each = ledger->tournaments; each; each = each->next)
        buffer_free(&each->pairings);
    shadows_free(&ledger->shadows);
    HASH_CLEAR(hh, ledger->rooms);
    HASH_CLEAR(hh, ledger->games);
    arena_free(&ledger->arena);
}
