#include "sign_in_table.h"

#include "challenge_table.h"

#include <string.h>

enum { MAX_TOGETHER = 256 };

/* ?1 is the keys, end to end, and `place` counts them from 0. */
#define ONE_KEY "(SELECT 0 AS place) AS asked JOIN keys ON key = ?1"
#define MANY_KEYS                                                                                  \
    "generate_series(0, length(?1) / 32 - 1) AS place"                                             \
    " JOIN keys ON key = substr(?1, place * 32 + 1, 32)"
_Static_assert(BATCH_KEY_BYTES == 32, "MANY_KEYS cuts them apart");

#define IS_CHALLENGED "EXISTS (SELECT 1 FROM " CHALLENGES_TO("accounts.id") ")"
#define ACCOUNTS(keys)                                                                             \
    "SELECT place, id, name, bot, address, EXISTS (SELECT 1 FROM standings WHERE account = id),"   \
    " EXISTS (SELECT 1 FROM sanctions WHERE account = id),"                                        \
    " EXISTS (SELECT 1 FROM blocks WHERE blocker = id), " IS_CHALLENGED " FROM " keys              \
    " JOIN accounts ON id = account"
#define RATINGS(keys)                                                                              \
    "SELECT place, game, points FROM " keys                                                        \
    " JOIN standings USING (account) WHERE rating > 0 ORDER BY place"

struct arrivals {
    size_t count;
    bool any_has_played;
    uint8_t keys[MAX_TOGETHER][BATCH_KEY_BYTES];
    struct arrival {
        struct op *op;
        bool has_moved, is_sanctioned, has_blocked, is_challenged;
    } each[MAX_TOGETHER];
};

void table_read_blocked(struct work *work, int64_t account, struct block_list *blocked) {
    struct sql *sql = work->sql;
    *blocked = (struct block_list){0};
    SQL_RUN(sql, "SELECT id, name FROM blocks JOIN accounts ON id = blocked WHERE blocker = ?1",
            sql_int(account));
    for (; blocked->count < BATCH_MAX_BLOCKED && sql_row(sql); blocked->count++) {
        if (!blocked->count) {
            blocked->accounts = arena_take(work->arena, BATCH_MAX_BLOCKED * sizeof(int64_t));
            blocked->names = arena_take(work->arena, BATCH_MAX_BLOCKED * sizeof(char *));
        }
        blocked->accounts[blocked->count] = sql_get_int(sql, 0);
        blocked->names[blocked->count] = sql_copy_text(sql, 1, work->arena);
    }
}

static void read_sanctions(struct work *work, struct op_login *login) {
    struct sql *sql = work->sql;
    SQL_RUN(sql, "SELECT kind, until_s, reason FROM sanctions WHERE account = ?1",
            sql_int(login->account));
    while (sql_row(sql)) {
        bool ban = strcmp(sql_copy_text(sql, 0, work->arena), "ban") == 0;
        *(ban ? &login->banned_until_s : &login->muted_until_s) = sql_get_int(sql, 1);
        if (ban) login->ban_reason = sql_copy_text(sql, 2, work->arena);
    }
}

static bool has_address(const struct op_login *login) {
    return memcmp(login->address, (uint8_t[sizeof login->address]){0}, sizeof login->address) != 0;
}

void table_save_address(struct sql *sql, const struct op_login *login) {
    if (has_address(login))
        SQL_RUN(sql, "UPDATE accounts SET address = ?2 WHERE id = ?1", sql_int(login->account),
                sql_blob(login->address, sizeof login->address));
}

static void run_on_keys(struct sql *sql, const struct arrivals *arrivals, const char *for_one,
                        const char *for_many) {
    SQL_RUN(sql, arrivals->count == 1 ? for_one : for_many,
            sql_blob(arrivals->keys, arrivals->count * BATCH_KEY_BYTES));
}

static void read_accounts(struct work *work, struct arrivals *arrivals) {
    struct sql *sql = work->sql;
    run_on_keys(sql, arrivals, ACCOUNTS(ONE_KEY), ACCOUNTS(MANY_KEYS));
    while (sql_row(sql)) {
        struct arrival *arrival = &arrivals->each[sql_get_int(sql, 0)];
        struct op_login *login = &arrival->op->login;
        arrival->op->outcome = OUTCOME_OK;
        login->account = sql_get_int(sql, 1);
        login->name = sql_copy_text(sql, 2, work->arena);
        login->bot = sql_get_int(sql, 3);
        struct bytes address = sql_get_blob(sql, 4);
        arrival->has_moved = address.size != sizeof login->address ||
                             memcmp(address.data, login->address, address.size) != 0;
        arrivals->any_has_played |= sql_get_int(sql, 5) != 0;
        arrival->is_sanctioned = sql_get_int(sql, 6);
        arrival->has_blocked = sql_get_int(sql, 7);
        arrival->is_challenged = sql_get_int(sql, 8);
    }
}

static void read_ratings(struct work *work, const struct arrivals *arrivals) {
    struct sql *sql = work->sql;
    struct buffer ratings = {0};
    run_on_keys(sql, arrivals, RATINGS(ONE_KEY), RATINGS(MANY_KEYS));
    for (bool more = sql_row(sql); more; ratings.size = 0) {
        int64_t place = sql_get_int(sql, 0);
        for (; more && sql_get_int(sql, 0) == place; more = sql_row(sql)) {
            struct game_rating rating = {.rating = (uint16_t)sql_get_int(sql, 2)};
            struct bytes name = sql_get_blob(sql, 1);
            text_clean(rating.game, sizeof rating.game, (char *)name.data, name.size);
            if (ratings.size < BATCH_MAX_STANDINGS * sizeof rating)
                buffer_append(&ratings, &rating, sizeof rating);
        }
        arrivals->each[place].op->login.ratings =
            arena_copy(work->arena, (struct bytes){ratings.data, ratings.size});
    }
    buffer_free(&ratings);
}

/* Every client of a lost node signs in at once, and everyone else at a new lobby. A round trip for
 * each could outlast a lease, so they share two. Few accounts have anything more to read. */
static struct op *sign_in(struct work *work, struct op *first, size_t max_count) {
    struct arrivals arrivals;
    arrivals.count = 0;
    arrivals.any_has_played = false;
    struct op *op = first;
    do {
        op->outcome = OUTCOME_MISSING;
        memcpy(arrivals.keys[arrivals.count], op->login.key, BATCH_KEY_BYTES);
        arrivals.each[arrivals.count++] = (struct arrival){.op = op};
        op = op->next;
    } while (arrivals.count < max_count && op && op->kind == OP_SIGN_IN);

    read_accounts(work, &arrivals);
    if (arrivals.any_has_played) read_ratings(work, &arrivals);
    for (size_t i = 0; i < arrivals.count; i++) {
        const struct arrival *arrival = &arrivals.each[i];
        struct op_login *login = &arrival->op->login;
        if (arrival->has_moved) table_save_address(work->sql, login);
        if (arrival->is_sanctioned) read_sanctions(work, login);
        if (arrival->has_blocked) table_read_blocked(work, login->account, &login->blocked);
        if (arrival->is_challenged && login->wants_challenges) table_read_challenges(work, login);
    }
    return arrivals.each[arrivals.count - 1].op;
}

void table_sign_in(struct work *work, struct op *op) {
    sign_in(work, op, 1);
}

/* SQLite has no round trips to save. */
struct op *table_sign_in_together(struct work *work, struct op *first) {
    return sign_in(work, first, work->sql->driver->dialect == SQL_POSTGRES ? MAX_TOGETHER : 1);
}
