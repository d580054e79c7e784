#include "archive_admin.h"

#include "admin_table.h"
#include "ids.h"

#include <string.h>

static void add_time(struct admin_table *table, int64_t unix_s) {
    if (unix_s)
        admin_table_time(table, unix_s);
    else
        admin_table_nothing(table);
}

static void add_game(struct admin_table *table, const Meadow__GameRecord *record, bool is_private) {
    uint32_t winner = record->result->winner;
    admin_table_text(table, record->game_id);
    admin_table_text(table, record->game);
    admin_table_text(table, record->room);
    admin_table_flag(table, is_private);
    add_time(table, record->started_unix);
    add_time(table, record->ended_unix);
    if (winner && winner <= record->n_players)
        admin_table_text(table, record->players[winner - 1]->name);
    else
        admin_table_nothing(table);
    admin_table_text(table, record->result->reason);
    admin_table_names(table, record->n_players);
    for (size_t i = 0; i < record->n_players; i++)
        admin_table_name(table, record->players[i]->name);
}

void table_admin_history(struct work *work, struct op_admin *admin) {
    static const char *const columns[] = {"game_id", "game",   "room",   "private", "started",
                                          "ended",   "winner", "reason", "players", NULL};
    const Meadow__AdminCommand *command = admin->command;
    struct sql *sql = work->sql;
    struct admin_table table =
        admin_table_start(work->arena, admin->reply, columns, command->count);
    struct sql_value rows = sql_int(command->count + 1);
    if (command->account)
        SQL_RUN(sql,
                "SELECT secret, record FROM played JOIN games ON id = game WHERE account = ?2"
                " ORDER BY game DESC LIMIT ?1",
                rows, sql_int(command->account));
    else
        SQL_RUN(sql, "SELECT secret, record FROM games ORDER BY id DESC LIMIT ?1", rows);
    struct arena scratch = {0};
    while (sql_row(sql) && admin_table_has_space(&table)) {
        bool is_private = sql_get_blob(sql, 0).size != 0;
        struct bytes stored = sql_get_blob(sql, 1);
        arena_reset(&scratch);
        const Meadow__GameRecord *record =
            arena_decode(&scratch, &meadow__game_record__descriptor, stored.data, stored.size);
        if (record && record->result) add_game(&table, record, is_private);
    }
    arena_free(&scratch);
}

void table_admin_export(struct work *work, struct op_admin *admin) {
    const char *id = admin->command->name;
    SQL_RUN(work->sql, "SELECT record FROM games WHERE id = ?1",
            sql_id(id_parse((const uint8_t *)id, strlen(id))));
    if (!sql_row(work->sql)) {
        admin_fail(work->arena, admin->reply, "No finished game has the id %s.", id);
        return;
    }
    struct bytes stored = sql_copy_blob(work->sql, 0, work->arena);
    admin->reply->record = (ProtobufCBinaryData){stored.size, stored.data};
}
