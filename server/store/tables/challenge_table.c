#include "challenge_table.h"

#include "stored.pb-c.h"

#include <string.h>

#define UNBLOCKED_CHALLENGES                                                                       \
    CHALLENGES_TO("?1")                                                                            \
    " AND NOT EXISTS (SELECT 1 FROM blocks"                                                        \
    " WHERE (blocker = ?1 AND blocked = creator) OR (blocker = creator AND blocked = ?1))"

void table_read_challenges(struct work *work, struct op_login *login) {
    login->challenges =
        arena_messages(work->arena, &meadow__challenge__descriptor, BATCH_MAX_CHALLENGES);
    SQL_RUN(work->sql,
            "SELECT record FROM (SELECT id, active_s, record FROM " UNBLOCKED_CHALLENGES
            " AND expires_s >= ?2 ORDER BY active_s DESC, id DESC LIMIT ?3) AS newest"
            " ORDER BY active_s, id",
            sql_int(login->account), sql_int(work->batch->unix_s), sql_int(BATCH_MAX_CHALLENGES));
    while (sql_row(work->sql)) {
        struct bytes record = sql_get_blob(work->sql, 0);
        const Meadow__StoredRoom *room =
            arena_decode(work->arena, &meadow__stored_room__descriptor, record.data, record.size);
        if (!room || !room->host || strcmp(room->challenged, login->name) != 0) continue;
        Meadow__Challenge *challenge = login->challenges[login->challenge_count++];
        challenge->from = room->host->name;
        challenge->room = room->name;
        challenge->game = room->game;
        challenge->rated = room->rated;
    }
}

bool table_is_over_challenged(struct work *work, const struct op_room *room) {
    if (!room->opponent_is_away) return false;
    SQL_RUN(work->sql,
            "SELECT (SELECT count(*) FROM " CHALLENGES_TO(
                "?1") " AND creator = ?2) >= ?3"
                      " OR (SELECT count(*) FROM " UNBLOCKED_CHALLENGES ") >= ?4",
            sql_int(room->opponent), sql_int(room->creator), sql_int(BATCH_MAX_CHALLENGES_FROM_ONE),
            sql_int(BATCH_MAX_CHALLENGES));
    return sql_next_int(work->sql);
}
