#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "erase_tables.h"

#include "account_tables.h"
#include "challenge_table.h"
#include "room_tables.h"
#include "stored.pb-c.h"

#include <string.h>

/* What one step takes on, so that play goes on between steps. */
enum { ROOMS_PER_STEP = 500, GAMES_PER_STEP = 100 };

static bool erase_person(Meadow__StoredPerson *person, int64_t account) {
    if (!person || person->account != account) return false;
    person->name = ADMIN_ERASED_NAME;
    return true;
}

/* A detail is the player's own words. */
static void erase_details(Meadow__Incidents *incidents, size_t player_index) {
    for (size_t i = 0; incidents && i < incidents->n_list; i++)
        if (incidents->list[i]->player == player_index + 1) incidents->list[i]->detail = "";
}

/* A seat stays for now: the core loads the room, and gives the seat up by the rules. */
static void erase_from_room(ProtobufCMessage *message, const Meadow__AdminCommand *command) {
    Meadow__StoredRoom *room = (Meadow__StoredRoom *)message;
    bool seated = false;
    erase_person(room->host, command->account);
    for (size_t i = 0; i < room->n_seats; i++)
        seated |= erase_person(room->seats[i]->person, command->account);
    for (size_t i = 0; i < room->n_players; i++) {
        if (!erase_person(room->players[i], command->account)) continue;
        erase_details(room->incidents, i);
        if (!seated) room->players[i]->account = 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < room->n_tallied; i++)
        if (room->tallied[i]->account != command->account) room->tallied[kept++] = room->tallied[i];
    room->n_tallied = kept;
    if (strcmp(room->challenged, command->name) == 0) room->challenged = ADMIN_ERASED_NAME;
}

static void erase_from_game(ProtobufCMessage *message, const Meadow__AdminCommand *command) {
    Meadow__GameRecord *record = (Meadow__GameRecord *)message;
    for (size_t i = 0; i < record->n_players; i++) {
        if (strcmp(record->players[i]->name, command->name) != 0) continue;
        record->players[i]->name = ADMIN_ERASED_NAME;
        erase_details(record->incidents, i);
    }
}

struct record_table {
    const ProtobufCMessageDescriptor *type;
    const char *select, *update;
    void (*erase)(ProtobufCMessage *message, const Meadow__AdminCommand *command);
};

static const struct record_table rooms = {
    &meadow__stored_room__descriptor, "SELECT record FROM rooms WHERE id = ?1",
    "UPDATE rooms SET record = ?2 WHERE id = ?1 AND record = ?3", erase_from_room};
static const struct record_table games = {
    &meadow__game_record__descriptor, "SELECT record FROM games WHERE id = ?1",
    "UPDATE games SET record = ?2 WHERE id = ?1 AND record = ?3", erase_from_game};

struct page {
    size_t rows;
    int64_t last_id;
};

/* The open statement gives the id and record of each row that may hold the name. */
static struct page rewrite(struct sql *sql, const struct record_table *table,
                           const Meadow__AdminCommand *command) {
    struct page page = {0};
    struct buffer ids = {0};
    for (; sql_row(sql); page.rows++) {
        int64_t id = page.last_id = sql_get_int(sql, 0);
        struct bytes record = sql_get_blob(sql, 1);
        if (memmem(record.data, record.size, command->name, strlen(command->name)))
            buffer_append(&ids, &id, sizeof id);
    }
    struct arena scratch = {0};
    for (size_t i = 0; i < ids.size / sizeof(int64_t); i++) {
        struct sql_value id = sql_int(((int64_t *)(void *)ids.data)[i]);
        arena_reset(&scratch);
        SQL_RUN(sql, table->select, id);
        if (!sql_row(sql)) continue;
        struct bytes before = sql_copy_blob(sql, 0, &scratch);
        ProtobufCMessage *message = arena_decode(&scratch, table->type, before.data, before.size);
        if (!message) continue;
        table->erase(message, command);
        struct bytes after = arena_encode(&scratch, message);
        SQL_RUN(sql, table->update, id, sql_blob(after.data, after.size),
                sql_blob(before.data, before.size));
    }
    arena_free(&scratch);
    buffer_free(&ids);
    return page;
}

/* Lists those where the account sits or is awaited. The first step's page is done again, because a
 * room that was leaving memory may have been saved since. Returns whether another step is needed.
 */
static bool erase_from_next_rooms(struct work *work, struct op_admin *admin) {
    struct sql_value after = sql_int(admin->last_room);
    SQL_RUN(work->sql, "SELECT id, record FROM rooms WHERE id > ?1 ORDER BY id LIMIT ?2", after,
            sql_int(ROOMS_PER_STEP));
    struct page page = rewrite(work->sql, &rooms, admin->command);
    if (!page.rows) return false;
    SQL_RUN(work->sql,
            "SELECT " BARE_ROW_COLUMNS " FROM seats JOIN rooms ON id = room"
            " WHERE account = ?1 AND room > ?2 AND room <= ?3"
            " UNION ALL SELECT " BARE_ROW_COLUMNS
            " FROM " CHALLENGES_TO("?1") " AND id > ?2 AND id <= ?3",
            sql_int(admin->command->account), after, sql_int(page.last_id));
    table_read_rooms(work, &admin->rooms);
    if (admin->step != ADMIN_FIRST) admin->last_room = page.last_id;
    return page.rows == ROOMS_PER_STEP || admin->rooms.count;
}

/* Returns whether there may be more. */
static bool erase_from_next_games(struct sql *sql, const Meadow__AdminCommand *command) {
    struct sql_value account = sql_int(command->account);
    SQL_RUN(sql,
            "SELECT id, record FROM played JOIN games ON id = game WHERE account = ?1"
            " ORDER BY game LIMIT ?2",
            account, sql_int(GAMES_PER_STEP));
    struct page page = rewrite(sql, &games, command);
    if (page.rows < GAMES_PER_STEP) return false;
    SQL_RUN(sql, "DELETE FROM played WHERE account = ?1 AND game <= ?2", account,
            sql_int(page.last_id));
    return true;
}

/* The account's own row goes last, so that an erasure cut short by a crash can be run again. */
void table_erase_account(struct work *work, struct op_admin *admin) {
    static const char *const deletions[] = {
        "DELETE FROM blocks WHERE blocker = ?1 OR blocked = ?1",
        "DELETE FROM sanctions WHERE account = ?1",
        "DELETE FROM standings WHERE account = ?1",
        "DELETE FROM played WHERE account = ?1",
        "DELETE FROM seats WHERE account = ?1",
        "DELETE FROM accounts WHERE id = ?1",
    };
    struct sql *sql = work->sql;
    struct sql_value account = sql_int(admin->command->account);
    table_rekey(work, account.integer, "", 0);
    if (admin->step == ADMIN_LAST) {
        while (erase_from_next_games(sql, admin->command)) continue;
        for (size_t i = 0; i < COUNT_OF(deletions); i++) SQL_RUN(sql, deletions[i], account);
    } else {
        admin->unfinished =
            erase_from_next_rooms(work, admin) || erase_from_next_games(sql, admin->command);
    }
}
