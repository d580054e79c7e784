#include "account_tables.h"

#include "sign_in_table.h"

#include <string.h>

int64_t table_find_account(struct work *work, const char *skeleton) {
    SQL_RUN(work->sql, "SELECT id FROM accounts WHERE skeleton = ?1", sql_text(skeleton));
    return sql_next_int(work->sql);
}

void table_lock_accounts(struct work *work, int64_t one, int64_t other) {
    if (work->node)
        SQL_RUN(work->sql, "SELECT id FROM accounts WHERE id IN (?1, ?2) ORDER BY id FOR UPDATE",
                sql_int(one), sql_int(other));
}

void table_find_named(struct work *work, struct op *op) {
    SQL_RUN(work->sql, "SELECT id, name FROM accounts WHERE skeleton = ?1",
            sql_text(op->login.skeleton));
    op->outcome = sql_row(work->sql) ? OUTCOME_OK : OUTCOME_MISSING;
    if (op->outcome != OUTCOME_OK) return;
    op->login.account = sql_get_int(work->sql, 0);
    op->login.name = sql_copy_text(work->sql, 1, work->arena);
}

static void add_key(struct work *work, const struct op_login *login) {
    SQL_RUN(work->sql, "INSERT INTO keys (key, account, added_s) VALUES (?1, ?2, ?3)",
            sql_blob(login->key, sizeof login->key), sql_int(login->account),
            sql_int(work->batch->unix_s));
}

/* Two connections with one new key can race to claim it; the second just signs in. */
static bool key_is_known(struct work *work, struct op *op) {
    table_sign_in(work, op);
    return op->outcome == OUTCOME_OK;
}

static bool add_signup_uses(struct work *work, const char *code, int64_t change) {
    SQL_RUN(work->sql,
            "UPDATE signup_codes SET uses = uses + ?2"
            " WHERE code = ?1 AND uses + ?2 >= 0 AND expires_s > ?3",
            sql_text(code), sql_int(change), sql_int(work->batch->unix_s));
    return sql_changes(work->sql) > 0;
}

void table_sign_up(struct work *work, struct op *op) {
    struct op_login *login = &op->login;
    if (key_is_known(work, op)) return;
    if (login->code && !add_signup_uses(work, login->code, -1)) return;
    SQL_RUN(work->sql,
            "INSERT INTO accounts (name, skeleton, bot, joined_s) VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT DO NOTHING RETURNING id",
            sql_text(login->name), sql_text(login->skeleton), sql_int(login->bot),
            sql_int(work->batch->unix_s));
    op->outcome = sql_row(work->sql) ? OUTCOME_OK : OUTCOME_TAKEN;
    if (op->outcome != OUTCOME_OK && login->code) add_signup_uses(work, login->code, 1);
    if (op->outcome != OUTCOME_OK) return;
    login->account = sql_get_int(work->sql, 0);
    table_save_address(work->sql, login);
    add_key(work, login);
}

static int64_t count_keys(struct sql *sql, int64_t account) {
    SQL_RUN(sql, "SELECT count(*) FROM keys WHERE account = ?1", sql_int(account));
    return sql_next_int(sql);
}

void table_link_key(struct work *work, struct op *op) {
    struct op_login *login = &op->login;
    if (key_is_known(work, op)) return;
    SQL_RUN(work->sql,
            "UPDATE accounts SET link_code = '', link_expires_s = 0"
            " WHERE skeleton = ?1 AND link_code = ?2 AND link_expires_s > ?3 RETURNING id",
            sql_text(login->skeleton), sql_text(login->code), sql_int(work->batch->unix_s));
    if (!sql_row(work->sql)) return;
    login->account = sql_get_int(work->sql, 0);
    if (count_keys(work->sql, login->account) >= BATCH_MAX_KEYS) {
        op->outcome = OUTCOME_FULL;
        return;
    }
    add_key(work, login);
    table_sign_in(work, op);
}

static void set_link_code(struct sql *sql, int64_t account, const char *code, int64_t expires_s) {
    SQL_RUN(sql, "UPDATE accounts SET link_code = ?2, link_expires_s = ?3 WHERE id = ?1",
            sql_int(account), sql_text(code), sql_int(expires_s));
}

/* The key that asks may have been revoked since it signed in, here or at another node. */
void table_make_link_code(struct work *work, struct op *op) {
    struct op_login *login = &op->login;
    table_lock_accounts(work, login->account, 0);
    SQL_RUN(work->sql, "SELECT 1 FROM keys WHERE key = ?1 AND account = ?2",
            sql_blob(login->key, sizeof login->key), sql_int(login->account));
    if (sql_row(work->sql))
        set_link_code(work->sql, login->account, login->code, login->code_expires_s);
    else
        op->outcome = OUTCOME_MISSING;
}

void table_list_keys(struct work *work, struct op *op) {
    struct op_keys *list = &op->keys;
    list->keys = arena_take(work->arena, BATCH_MAX_KEYS * sizeof *list->keys);
    SQL_RUN(work->sql, "SELECT key, added_s FROM keys WHERE account = ?1 ORDER BY added_s, key",
            sql_int(list->account));
    while (list->count < BATCH_MAX_KEYS && sql_row(work->sql)) {
        struct bytes key = sql_get_blob(work->sql, 0);
        if (key.size != BATCH_KEY_BYTES) continue;
        memcpy(list->keys[list->count].key, key.data, key.size);
        list->keys[list->count++].added_s = sql_get_int(work->sql, 1);
    }
}

void table_revoke_key(struct work *work, struct op *op) {
    struct op_login *login = &op->login;
    table_lock_accounts(work, login->account, 0);
    if (count_keys(work->sql, login->account) <= 1) {
        op->outcome = OUTCOME_FULL;
        return;
    }
    SQL_RUN(work->sql, "DELETE FROM keys WHERE key = ?1 AND account = ?2",
            sql_blob(login->key, sizeof login->key), sql_int(login->account));
    /* The revoked device may have made a code to let itself back in. */
    set_link_code(work->sql, login->account, "", 0);
}

/* Without the lock, this would miss a key that another node is linking. */
void table_rekey(struct work *work, int64_t account, const char *code, int64_t expires_s) {
    table_lock_accounts(work, account, 0);
    SQL_RUN(work->sql, "DELETE FROM keys WHERE account = ?1", sql_int(account));
    set_link_code(work->sql, account, code, expires_s);
}

void table_block(struct work *work, struct op *op) {
    struct op_block *block = &op->block;
    int64_t other = table_find_account(work, block->skeleton);
    table_read_blocked(work, block->account, &block->blocked);
    if (!other)
        op->outcome = OUTCOME_MISSING;
    else if (block->undo)
        SQL_RUN(work->sql, "DELETE FROM blocks WHERE blocker = ?1 AND blocked = ?2",
                sql_int(block->account), sql_int(other));
    else if (block->blocked.count == BATCH_MAX_BLOCKED)
        op->outcome = OUTCOME_FULL;
    else
        SQL_RUN(work->sql,
                "INSERT INTO blocks (blocker, blocked) VALUES (?1, ?2) ON CONFLICT DO NOTHING",
                sql_int(block->account), sql_int(other));
    table_read_blocked(work, block->account, &block->blocked);
}

void table_find_block(struct work *work, struct op *op) {
    struct op_company *company = &op->company;
    op->outcome = OUTCOME_MISSING;
    for (size_t i = 0; i < COUNT_OF(company->others) && company->others[i]; i++) {
        SQL_RUN(work->sql,
                "SELECT blocker FROM blocks"
                " WHERE (blocker = ?1 AND blocked = ?2) OR (blocker = ?2 AND blocked = ?1)",
                sql_int(company->account), sql_int(company->others[i]));
        while (sql_row(work->sql)) {
            op->outcome = OUTCOME_OK;
            company->blocks |= sql_get_int(work->sql, 0) == company->account;
        }
    }
}
