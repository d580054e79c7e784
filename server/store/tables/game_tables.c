#include "game_tables.h"

#include "account_tables.h"
#include "glicko.h"
#include "tournament_tables.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

/* Each game is a rating period of its own, and so is each day without one. */
static const double RESTING_PERIOD_S = 86400;

#define RATING_COLUMNS "rating, deviation, volatility, played_s"

/* The rating as it stands today, from RATING_COLUMNS at `first`. */
static struct glicko current_rating(struct work *work, int first) {
    struct sql *sql = work->sql;
    struct glicko stored = {sql_get_real(sql, first), sql_get_real(sql, first + 1),
                            sql_get_real(sql, first + 2)};
    double rested_s = (double)(work->batch->unix_s - sql_get_int(sql, first + 3));
    return glicko_rest(stored, floor(rested_s / RESTING_PERIOD_S));
}

static struct glicko read_rating(struct work *work, int64_t account, const char *game) {
    struct sql *sql = work->sql;
    SQL_RUN(sql, "SELECT " RATING_COLUMNS " FROM standings WHERE account = ?1 AND game = ?2",
            sql_int(account), sql_text(game));
    return sql_row(sql) ? current_rating(work, 0) : glicko_newcomer();
}

static uint32_t rank_of(const Meadow__Result *result, size_t player) {
    if (result->n_ranks) return result->ranks[player];
    return !result->winner || result->winner == player + 1 ? 1 : 2;
}

/* In rising order, so that two nodes cannot deadlock. */
static void lock_players(struct work *work, const struct finished_game *finished) {
    for (int64_t locked = 0;;) {
        int64_t next = INT64_MAX;
        for (size_t i = 0; i < finished->record->n_players; i++)
            if (finished->accounts[i] > locked && finished->accounts[i] < next)
                next = finished->accounts[i];
        if (next == INT64_MAX) return;
        table_lock_accounts(work, next, next);
        locked = next;
    }
}

/* Ranks are results between each pair. One who was erased meanwhile counts as a newcomer. */
static void rate(struct work *work, struct finished_game *finished) {
    Meadow__GameRecord *record = finished->record;
    struct glicko before[RULES_MAX_PLAYERS];
    if (record->n_players == 2)
        table_lock_accounts(work, finished->accounts[0], finished->accounts[1]);
    else
        lock_players(work, finished);
    for (size_t i = 0; i < record->n_players; i++)
        before[i] = read_rating(work, finished->accounts[i], record->game);
    for (size_t i = 0; i < record->n_players; i++) {
        if (finished->accounts[i] <= 0) continue;
        struct glicko_game games[RULES_MAX_PLAYERS];
        size_t count = 0;
        uint32_t rank = rank_of(record->result, i);
        bool beat_someone = false;
        for (size_t other = 0; other < record->n_players; other++) {
            uint32_t theirs = rank_of(record->result, other);
            beat_someone |= rank < theirs;
            if (other != i)
                games[count++] =
                    (struct glicko_game){before[other], rank == theirs ? 0.5 : rank < theirs};
        }
        bool won = rank == 1 && beat_someone, drew = rank == 1 && !won;
        struct glicko after = glicko_update(before[i], games, count);
        record->players[i]->rating = (uint32_t)lround(before[i].rating);
        record->players[i]->rating_change =
            (int32_t)(lround(after.rating) - lround(before[i].rating));
        SQL_RUN(
            work->sql,
            "INSERT INTO standings (account, game, points, rating, deviation, volatility, games,"
            " wins, draws, played_s) VALUES (?1, ?2, ?3, ?4, ?5, ?6, 1, ?7, ?8, ?9)"
            " ON CONFLICT (account, game) DO UPDATE SET points = ?3, rating = ?4,"
            " deviation = ?5, volatility = ?6, games = standings.games + 1,"
            " wins = standings.wins + ?7, draws = standings.draws + ?8, played_s = ?9",
            sql_int(finished->accounts[i]), sql_text(record->game), sql_int(lround(after.rating)),
            sql_real(after.rating), sql_real(after.deviation), sql_real(after.volatility),
            sql_int(won), sql_int(drew), sql_int(work->batch->unix_s));
    }
}

static void add_to_tally(struct work *work, int64_t account, const char *game, int32_t score) {
    SQL_RUN(work->sql,
            "INSERT INTO standings (account, game, points, games, played_s)"
            " VALUES (?1, ?2, ?3, 1, ?4) ON CONFLICT (account, game) DO UPDATE SET"
            " points = standings.points + ?3, games = standings.games + 1, played_s = ?4",
            sql_int(account), sql_text(game), sql_int(score), sql_int(work->batch->unix_s));
}

void table_finish_game(struct work *work, struct finished_game *finished) {
    const Meadow__GameRecord *record = finished->record;
    if (record->rated) rate(work, finished);
    if (finished->tournament) table_decide_pairing(work, finished);
    struct bytes encoded = arena_encode(work->arena, &record->base);
    bool listed =
        !finished->secret.size && record->result && strcmp(record->result->reason, "aborted") != 0;
    SQL_RUN(
        work->sql,
        "INSERT INTO games (id, secret, record, listed_as, ended_s) VALUES (?1, ?2, ?3, ?4, ?5)",
        sql_id(finished->id), sql_blob(finished->secret.data, finished->secret.size),
        sql_blob(encoded.data, encoded.size), sql_text(listed ? record->game : ""),
        sql_int(record->ended_unix));
    for (size_t i = 0; i < record->n_players; i++) {
        if (finished->accounts[i] <= 0) continue;
        SQL_RUN(work->sql, "INSERT INTO played (account, game, public) VALUES (?1, ?2, ?3)",
                sql_int(finished->accounts[i]), sql_id(finished->id),
                sql_int(!finished->secret.size));
        if (finished->tallied)
            add_to_tally(work, finished->accounts[i], record->game, record->players[i]->score);
    }
}

#define STANDING_COLUMNS                                                                           \
    "name, bot, game, points, rating, games, wins, draws, account, " RATING_COLUMNS

static Meadow__Standing *read_standing(struct work *work) {
    struct sql *sql = work->sql;
    Meadow__Standing *standing = arena_message(work->arena, &meadow__standing__descriptor);
    standing->name = sql_copy_text(sql, 0, work->arena);
    standing->bot = sql_get_int(sql, 1) != 0;
    standing->game = sql_copy_text(sql, 2, work->arena);
    if (sql_get_real(sql, 4) != 0) { /* A tally has no rating. */
        standing->rating = (uint32_t)sql_get_int(sql, 3);
        standing->deviation = (uint32_t)lround(current_rating(work, 9).deviation);
    } else {
        standing->tally = (uint64_t)sql_get_int(sql, 3);
    }
    standing->games = (uint32_t)sql_get_int(sql, 5);
    standing->wins = (uint32_t)sql_get_int(sql, 6);
    standing->draws = (uint32_t)sql_get_int(sql, 7);
    return standing;
}

void table_profile(struct work *work, struct op *op) {
    struct sql *sql = work->sql;
    SQL_RUN(sql, "SELECT id, name, bot, joined_s FROM accounts WHERE skeleton = ?1",
            sql_text(op->lookup.skeleton));
    if (!sql_row(sql)) {
        op->outcome = OUTCOME_MISSING;
        return;
    }
    int64_t account = sql_get_int(sql, 0);
    Meadow__Profile *profile = arena_message(work->arena, &meadow__profile__descriptor);
    profile->name = sql_copy_text(sql, 1, work->arena);
    profile->bot = sql_get_int(sql, 2) != 0;
    profile->joined_unix = sql_get_int(sql, 3);
    profile->standings = arena_take(work->arena, BATCH_MAX_STANDINGS * sizeof *profile->standings);
    SQL_RUN(sql,
            "SELECT " STANDING_COLUMNS " FROM standings JOIN accounts ON id = account"
            " WHERE account = ?1 ORDER BY game",
            sql_int(account));
    while (profile->n_standings < BATCH_MAX_STANDINGS && sql_row(sql))
        profile->standings[profile->n_standings++] = read_standing(work);
    op->lookup.profile = profile;
}

void table_leaderboard(struct work *work, struct op *op) {
    struct op_lookup *lookup = &op->lookup;
    struct sql *sql = work->sql;
    Meadow__Leaderboard *board = arena_message(work->arena, &meadow__leaderboard__descriptor);
    board->standings = arena_take(work->arena, lookup->limit * sizeof *board->standings);
    SQL_RUN(sql,
            "SELECT " STANDING_COLUMNS " FROM standings JOIN accounts ON id = account"
            " WHERE game = ?1 AND (points, account) < (?2, ?3)"
            " ORDER BY points DESC, account DESC LIMIT ?4",
            sql_text(lookup->game), cursor_below(&lookup->cursor, 0),
            cursor_below(&lookup->cursor, 1), sql_int(lookup->limit + 1));
    while (board->n_standings < lookup->limit && sql_row(sql)) {
        int64_t rank = lookup->cursor.keys[2] + 1;
        lookup->cursor = (struct cursor){.keys = {sql_get_int(sql, 3), sql_get_int(sql, 8), rank}};
        board->standings[board->n_standings] = read_standing(work);
        board->standings[board->n_standings++]->rank = (uint32_t)rank;
    }
    lookup->cursor.set = sql_row(sql);
    lookup->leaderboard = board;
}

static Meadow__GameRecord *decode_record(struct bytes stored, struct arena *arena) {
    Meadow__GameRecord *record =
        arena_decode(arena, &meadow__game_record__descriptor, stored.data, stored.size);
    return record && record->result ? record : NULL;
}

/* Without its history, which may be long. */
static Meadow__GameRecord *read_summary(struct work *work, int column) {
    struct arena scratch = {0};
    Meadow__GameRecord *record = decode_record(sql_get_blob(work->sql, column), &scratch);
    if (record) {
        record->history = NULL;
        record->incidents = NULL;
        record = decode_record(arena_encode(&scratch, &record->base), work->arena);
    }
    arena_free(&scratch);
    return record;
}

static struct bytes read_script(struct work *work, const Meadow__GameRecord *record) {
    if (!record->script) return (struct bytes){0};
    SQL_RUN(work->sql, "SELECT source FROM scripts WHERE hash = ?1",
            sql_blob(record->script->rules_hash.data, record->script->rules_hash.len));
    return sql_row(work->sql) ? sql_copy_blob(work->sql, 0, work->arena) : (struct bytes){0};
}

/* The open statement gives a cursor's two keys and a record, in at most `most_rows` + 1 rows. */
static void read_games(struct work *work, struct op_lookup *lookup, uint32_t most_rows) {
    Meadow__GameList *list = arena_message(work->arena, &meadow__game_list__descriptor);
    list->games = arena_take(work->arena, lookup->limit * sizeof *list->games);
    bool more = sql_row(work->sql);
    for (; more && most_rows-- && list->n_games < lookup->limit; more = sql_row(work->sql)) {
        lookup->cursor.keys[0] = sql_get_int(work->sql, 0);
        lookup->cursor.keys[1] = sql_get_int(work->sql, 1);
        Meadow__GameRecord *record = read_summary(work, 2);
        if (!record || (lookup->game && strcmp(record->game, lookup->game) != 0)) continue;
        list->games[list->n_games++] = record;
    }
    lookup->cursor.set = more;
    lookup->games = list;
}

#define RECENT_GAMES(condition)                                                                    \
    "SELECT ended_s, id, record FROM games WHERE listed_as <> ''" condition                        \
    " AND (ended_s, id) < (?1, ?2) ORDER BY ended_s DESC, id DESC LIMIT ?3"

static void list_recent_games(struct work *work, struct op_lookup *lookup) {
    struct sql_value ended_s = cursor_below(&lookup->cursor, 0),
                     id = cursor_below(&lookup->cursor, 1);
    struct sql_value rows = sql_int(lookup->limit + 1);
    if (lookup->game)
        SQL_RUN(work->sql, RECENT_GAMES(" AND listed_as = ?4"), ended_s, id, rows,
                sql_text(lookup->game));
    else
        SQL_RUN(work->sql, RECENT_GAMES(""), ended_s, id, rows);
    read_games(work, lookup, lookup->limit);
}

/* For a join, PostgreSQL may choose to walk the whole archive. */
#define GAMES_OF(condition)                                                                        \
    "SELECT game, 0, (SELECT record FROM games WHERE id = game) FROM played"                       \
    " WHERE account = ?1" condition " AND game < ?2 ORDER BY game DESC LIMIT ?3"

/* No index sorts a player's games by kind, so a page looks through only so many. */
static void list_games_of(struct work *work, struct op_lookup *lookup, int64_t account) {
    enum { MOST_SEARCHED = 200 };
    uint32_t rows = lookup->game ? MOST_SEARCHED : lookup->limit;
    SQL_RUN(work->sql, account == lookup->account ? GAMES_OF("") : GAMES_OF(" AND public = 1"),
            sql_int(account), cursor_below(&lookup->cursor, 0), sql_int(rows + 1));
    read_games(work, lookup, rows);
}

void table_list_games(struct work *work, struct op *op) {
    int64_t account;
    if (!op->lookup.skeleton)
        list_recent_games(work, &op->lookup);
    else if ((account = table_find_account(work, op->lookup.skeleton)))
        list_games_of(work, &op->lookup, account);
    else
        op->outcome = OUTCOME_MISSING;
}

void table_get_game(struct work *work, struct op *op) {
    struct op_lookup *lookup = &op->lookup;
    struct sql *sql = work->sql;
    op->outcome = OUTCOME_MISSING;
    SQL_RUN(sql,
            "SELECT secret, record, (SELECT count(*) FROM played WHERE account = ?2 AND game = ?1)"
            " FROM games WHERE id = ?1",
            sql_id(lookup->game_id), sql_int(lookup->account));
    if (!sql_row(sql)) return;
    struct bytes secret = sql_get_blob(sql, 0);
    bool invited =
        !secret.size || (secret.size == lookup->secret.size &&
                         sodium_memcmp(secret.data, lookup->secret.data, secret.size) == 0);
    if (!invited && !sql_get_int(sql, 2)) return;
    lookup->record = decode_record(sql_get_blob(sql, 1), work->arena);
    if (lookup->record && lookup->replay)
        lookup->replay->source = read_script(work, lookup->record);
    op->outcome = lookup->record ? OUTCOME_OK : OUTCOME_DAMAGED;
}
