/* The store's operations, written once for every database. Private to this folder. */
#ifndef MEADOW_TABLES_H
#define MEADOW_TABLES_H

#include "sql.h"

/* "MEAD", to keep our advisory locks apart from those of others. */
#define POSTGRES_LOCK_KEY "1296384324"

/* A node's right to its rooms, in a database that several share. All zero in any other. */
struct lease {
    uint32_t length_ms;
    uint32_t node; /* 0 while it has none. */
    bool linked;
    int64_t orders_seen, orders_read; /* The second is as of a commit that may yet fail. */
    bool lost;                        /* The core has yet to be told. */
    bool in_doubt;                    /* The connection failed during the last commit. */
    int64_t batches;                  /* As that commit left it, if it happened. */
};

struct store {
    struct sql *sql;
    struct lease lease;
    struct buffer asked; /* The batch's operations before any answers, for a retry. */
};

/* What an operation works in. */
struct work {
    struct sql *sql;
    struct batch *batch;
    struct arena *arena;
    struct lease *lease;
};

struct store *store_over(struct sql *sql);

/* account_tables.c */
void table_sign_in(struct work *work, struct op *op);
void table_sign_up(struct work *work, struct op *op);
void table_link_key(struct work *work, struct op *op);
void table_make_link_code(struct work *work, struct op *op);
void table_list_keys(struct work *work, struct op *op);
void table_revoke_key(struct work *work, struct op *op);
void table_block(struct work *work, struct op *op);
/* Keeps other nodes from changing what belongs to these accounts until the commit. */
void table_lock_accounts(struct work *work, int64_t one, int64_t other);
/* 0 for none. */
int64_t table_find_account(struct work *work, const char *skeleton);

/* room_tables.c */
#define ROW_COLUMNS "id, epoch, key, record, tail, active_s"
#define BARE_ROW_COLUMNS "id, epoch, key, '', '', active_s"
#define NOT_HELD_ELSEWHERE(self) "owner NOT IN (SELECT id FROM nodes WHERE id <> " self ")"
/* These read the open statement, which selects one of those. */
struct room_row table_read_room(struct work *work);
void table_read_rooms(struct work *work, struct op_listing *listing);
void table_create_room(struct work *work, struct op *op);
void table_save_room(struct work *work, struct op *op);
void table_delete_room(struct work *work, struct op *op);
void table_awake_rooms(struct work *work, struct op *op);
void table_expired_rooms(struct work *work, struct op *op);
void table_public_rooms(struct work *work, struct op *op);
void table_seated_rooms(struct work *work, struct op *op);

/* room_claims.c */
/* PostgreSQL only. Call before the operations. */
void table_lock_room_names(struct work *work);
/* Runs the OP_LOAD_ROOM at `first` and those that follow it. Returns the last that it ran. */
struct op *table_load_rooms(struct work *work, struct op *first);
void table_load_room(struct work *work, struct op *op);
/* The node that should take a room that no one holds, or 0 for this one. */
uint32_t table_find_taker(struct work *work, bool in_lobby);

/* journal_table.c */
struct sorted_journal {
    struct buffer entries;
    struct journal_place *places;
    size_t count, next;
};
struct sorted_journal table_read_journal(struct sql *sql, uint32_t node);
/* Appends a room's entries to `tail`. Ask for rooms in rising order of id. */
void sorted_journal_take(struct sorted_journal *journal, uint64_t room_id, struct buffer *tail);
void sorted_journal_free(struct sorted_journal *journal);
void table_append_journal(struct work *work);
/* Moves a node's whole journal to the tails of its rooms. */
void table_fold_journal(struct sql *sql, uint32_t node);

/* node_table.c: PostgreSQL only. */
/* Returns false if the database already had one. */
bool table_share_key(struct sql *sql, uint8_t secret[BATCH_KEY_BYTES]);
void table_add_node(struct sql *sql, const struct lease *lease, uint32_t node);
/* Locks the node's row until the commit, so no one can take its rooms meanwhile. False if they
 * have. */
bool table_renew_lease(struct sql *sql, struct lease *lease);
/* Whether the commit that is in doubt happened, even if the node has been removed since. */
bool table_holds_last_batch(struct sql *sql, const struct lease *lease);
void table_remove_node(struct sql *sql, uint32_t node);
/* Leaves a stored command for the other nodes to apply. */
void table_post_order(struct work *work, const Meadow__AdminCommand *command);
void table_meet(struct work *work, struct op *op);

/* game_tables.c */
void table_finish_game(struct work *work, struct finished_game *finished);
void table_profile(struct work *work, struct op *op);
void table_list_games(struct work *work, struct op *op);
void table_get_game(struct work *work, struct op *op);
void table_leaderboard(struct work *work, struct op *op);

/* admin_tables.c */
void table_admin(struct work *work, struct op *op);
void table_address_bans(struct work *work, struct op *op);
void table_read_sanctions(struct work *work, struct op_login *login);
/* Call after the commit. */
void table_compact_if_asked(struct work *work);

/* erase_tables.c */
void table_erase_account(struct work *work, struct op_admin *admin);

/* The key at `index` that a page in falling order starts below. */
static inline struct sql_value cursor_below(const struct cursor *cursor, size_t index) {
    return sql_int(cursor->set ? cursor->keys[index] : INT64_MAX);
}

#endif
