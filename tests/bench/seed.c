/* Fills a new database, through the server's own store, with accounts, open rooms and finished
 * games. Each game is one of a pool that was played out at random under the real rules. */
#include "game_wire.h"
#include "ids.h"
#include "random.h"
#include "store.h"
#include "stored.pb-c.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { POOL_SIZE = 3000, GAMES_PER_BATCH = 20000, SEATS = 2 };

struct played {
    const struct game *game;
    Meadow__GameRecord record; /* Without what differs from one use to the next. */
    int32_t scores[SEATS];
};

/* Room N is waiting for an opponent for account N, who is called player-N. */
struct seeder {
    struct store *store;
    struct batch batch;
    struct arena lasting;
    struct played pool[POOL_SIZE];
    struct op_room *rooms;
    uint32_t room_count;
    uint64_t next_id, random;
};

static void require(const struct seeder *seeder, enum store_status status) {
    if (status == STORE_OK) return;
    fprintf(stderr, "bench-seed: %s\n", store_problem(seeder->store));
    exit(EXIT_FAILURE);
}

static void commit(struct seeder *seeder) {
    struct batch *batch = &seeder->batch;
    batch->unix_s = time(NULL);
    require(seeder, store_commit(seeder->store, batch));
    for (const struct op *op = batch->first; op; op = op->next)
        if (op->outcome != OUTCOME_OK || batch->refused.size) {
            fputs("bench-seed: the store refused a write\n", stderr);
            exit(EXIT_FAILURE);
        }
}

static char *numbered(struct arena *arena, const char *stem, int64_t number) {
    char name[TEXT_NAME_SIZE];
    snprintf(name, sizeof name, "%s-%lld", stem, (long long)number);
    return arena_text(arena, name);
}

static void play_out(struct seeder *seeder, const struct game *game, struct played *played) {
    struct arena *arena = &seeder->lasting;
    struct game_options options;
    struct game_state state;
    game_options_preset(game, &options);
    game_start(game, &options, &state);
    Meadow__History *history = arena_message(arena, &meadow__history__descriptor);
    history->moves = arena_take(arena, game->max_plies * sizeof *history->moves);
    history->movers = arena_take(arena, game->max_plies * sizeof *history->movers);
    while (!state.reason) {
        game_move legal[GAME_MAX_LEGAL];
        uint32_t count = (uint32_t)game_legal(game, &state, legal);
        game_move move = count ? legal[random_below(&seeder->random, count)] : GAME_TICK;
        int player = !count ? GAME_NO_PLAYER : game->open_seats ? state.ply % SEATS : state.turn;
        char text[GAME_MOVE_SIZE];
        game_format_move(game, move, text);
        if (!game_play(game, &state, player, move, NULL)) abort();
        history->moves[history->n_moves++] = arena_text(arena, text);
        history->movers[history->n_movers++] = (uint32_t)(player + 1);
    }
    *played = (struct played){game, MEADOW__GAME_RECORD__INIT, {state.scores[0], state.scores[1]}};
    Meadow__GameRecord *record = &played->record;
    record->game = (char *)game->name;
    record->n_options = game_options_to_wire(arena, game, &options, &record->options);
    record->rated = !game->open_seats;
    record->history = history;
    record->result = arena_message(arena, &meadow__result__descriptor);
    record->result->winner = (uint32_t)(state.winner + 1);
    record->result->reason = (char *)state.reason;
}

static void add_account(struct seeder *seeder, int64_t account) {
    struct arena *arena = &seeder->batch.arena;
    struct op_login *login = &batch_add(&seeder->batch, OP_SIGN_UP)->login;
    char *skeleton = arena_take(arena, TEXT_NAME_SIZE);
    login->name = numbered(arena, "player", account);
    text_name_skeleton(login->name, skeleton);
    login->skeleton = skeleton;
    for (size_t i = 0; i < sizeof login->key; i++)
        login->key[i] = (uint8_t)random_next(&seeder->random);
}

static void add_room(struct seeder *seeder, int64_t account) {
    struct arena *arena = &seeder->lasting;
    const Meadow__GameRecord *terms = &seeder->pool[account % POOL_SIZE].record;
    Meadow__StoredPerson host = MEADOW__STORED_PERSON__INIT;
    host.account = account;
    host.name = numbered(arena, "player", account);
    Meadow__StoredRoom stored = MEADOW__STORED_ROOM__INIT;
    stored.name = numbered(arena, "room", account);
    stored.game = terms->game;
    stored.options = terms->options;
    stored.n_options = terms->n_options;
    stored.game_id = seeder->next_id++;
    stored.phase = MEADOW__PHASE__PHASE_WAITING;
    stored.n_seats = 1;
    stored.seats = arena_messages(arena, &meadow__stored_seat__descriptor, 1);
    stored.host = stored.seats[0]->person = &host;
    batch_add(&seeder->batch, OP_CREATE_ROOM)->room =
        (struct op_room){.row = {.id = seeder->next_id++,
                                 .key = stored.name,
                                 .record = arena_encode(arena, &stored.base),
                                 .active_s = time(NULL) - account},
                         .creator = account,
                         .unfinished = true,
                         .listed = true,
                         .seated = {account},
                         .quota = UINT32_MAX};
}

static void add_accounts_and_rooms(struct seeder *seeder) {
    for (int64_t account = 1; account <= seeder->room_count; account++) {
        add_account(seeder, account);
        add_room(seeder, account);
    }
    commit(seeder);
    struct op_room *room = seeder->rooms = allocate(seeder->room_count * sizeof *room);
    for (const struct op *op = seeder->batch.first; op; op = op->next)
        if (op->kind == OP_CREATE_ROOM) *room++ = op->room;
    batch_reset(&seeder->batch);
}

static void add_game(struct seeder *seeder) {
    struct arena *arena = &seeder->batch.arena;
    const struct played *played = &seeder->pool[random_below(&seeder->random, POOL_SIZE)];
    uint32_t count = seeder->room_count, host = random_below(&seeder->random, count);
    uint32_t guest = (host + 1 + random_below(&seeder->random, count - 1)) % count;
    Meadow__GameRecord *record = arena_take(arena, sizeof *record);
    struct finished_game *finished = arena_take(arena, sizeof *finished);
    *finished = (struct finished_game){.id = seeder->next_id++,
                                       .record = record,
                                       .accounts = {host + 1, guest + 1},
                                       .tallied = played->game->open_seats};
    *record = played->record;
    record->game_id = arena_take(arena, ID_TEXT_SIZE);
    id_format(finished->id, record->game_id);
    record->room = (char *)seeder->rooms[host].row.key;
    record->ended_unix = time(NULL);
    record->n_players = SEATS;
    record->players = arena_messages(arena, &meadow__player__descriptor, SEATS);
    for (size_t i = 0; i < SEATS; i++) {
        record->players[i]->name = numbered(arena, "player", finished->accounts[i]);
        record->players[i]->score = played->scores[i];
    }
    struct op *op = batch_add(&seeder->batch, OP_SAVE_ROOM);
    op->room = seeder->rooms[host];
    op->room.finished = finished;
}

int main(int argc, char **argv) {
    static struct seeder seeder;
    unsigned long games = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    seeder.room_count = argc == 4 ? (uint32_t)strtoul(argv[3], NULL, 10) : 0;
    if (!games || seeder.room_count < SEATS || access(argv[1], F_OK) == 0)
        return fputs("usage: bench-seed NEW_DATABASE GAMES ROOMS\n", stderr), 2;
    char problem[STORE_PROBLEM_SIZE];
    seeder.store = store_open_sqlite(argv[1], problem);
    if (!seeder.store) return fprintf(stderr, "bench-seed: %s\n", problem), EXIT_FAILURE;
    uint32_t boot = 0;
    require(&seeder, store_begin_run(seeder.store, &boot));
    seeder.next_id = id_first(boot);
    for (size_t i = 0; i < POOL_SIZE; i++)
        play_out(&seeder, game_at(i % game_count()), &seeder.pool[i]);
    add_accounts_and_rooms(&seeder);
    for (unsigned long done = 1; done <= games; done++) {
        add_game(&seeder);
        if (done % GAMES_PER_BATCH && done < games) continue;
        commit(&seeder);
        batch_reset(&seeder.batch);
    }
    store_close(seeder.store);
    return EXIT_SUCCESS;
}
