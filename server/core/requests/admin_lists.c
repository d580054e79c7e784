/* What an operator can look at. */
#include "admin.h"
#include "admin_table.h"
#include "listings.h"

void admin_list_status(struct core *core, struct arena *arena, struct op_admin *admin) {
    static const char *const columns[] = {"state",
                                          "version",
                                          "connections",
                                          "players_online",
                                          "rooms_in_memory",
                                          "seekers",
                                          "moves",
                                          "games_finished",
                                          "bots_thinking",
                                          "commit_backlog_bytes",
                                          "signup",
                                          "uptime_s",
                                          NULL};
    const struct core_stats *stats = &core->stats;
    struct admin_table table = admin_table_start(arena, admin->reply, columns, 1);
    admin_table_text(&table, core->stopping          ? "stopping"
                             : core->commits->paused ? "paused"
                                                     : "serving");
    admin_table_text(&table, MEADOW_VERSION);
    admin_table_number(&table, stats->sessions);
    admin_table_number(&table, stats->accounts);
    admin_table_number(&table, stats->rooms);
    admin_table_number(&table, stats->seekers);
    admin_table_number(&table, stats->moves);
    admin_table_number(&table, stats->games_finished);
    admin_table_number(&table, stats->bots_thinking);
    admin_table_number(&table, commit_backlog_bytes(core));
    admin_table_text(&table, core->settings->signup == CORE_SIGNUP_CODE ? "code" : "open");
    admin_table_number(&table, (core->real_ms - core->started_ms) / 1000);
}

static void list_rooms_of(const struct core *core, struct admin_table *table,
                          const struct session *session) {
    size_t away = 0;
    while (core->neighbours && core->neighbours->room_away(session, away)) away++;
    admin_table_names(table, session->member_count + away);
    for (const struct member *member = session->members; member; member = member->next_of_session)
        admin_table_name(table, member->room->name);
    for (size_t i = 0; i < away; i++)
        admin_table_name(table, core->neighbours->room_away(session, i));
}

void admin_list_sessions(struct core *core, struct arena *arena, struct op_admin *admin) {
    static const char *const columns[] = {"name", "address", "bot", "muted", "rooms", NULL};
    struct admin_table table =
        admin_table_start(arena, admin->reply, columns, admin->command->count);
    for (const struct session *session = core->sessions->all; session; session = session->next) {
        const struct account *account = session->account;
        if (!session->greeted || session->closed || session->kind != SESSION_CLIENT) continue;
        if (!admin_table_has_space(&table)) break;
        if (account)
            admin_table_text(&table, account->person.name);
        else
            admin_table_nothing(&table);
        admin_table_range(&table, session->peer.address, 128);
        admin_table_flag(&table, account && account->person.bot);
        admin_table_flag(&table, account && account->muted_until_s > core->unix_s);
        list_rooms_of(core, &table, session);
    }
}

static void list_room(struct admin_table *table, const struct room *room, const char *name) {
    admin_table_text(table, room ? room->name : name);
    admin_table_text(table, room ? room->terms.rules.name : "");
    admin_table_text(table, !room                                         ? "damaged"
                            : room->phase == MEADOW__PHASE__PHASE_OVER    ? "over"
                            : room->phase == MEADOW__PHASE__PHASE_PLAYING ? "playing"
                                                                          : "waiting");
    admin_table_number(table, room ? room_ply(room) : 0);
    admin_table_number(table, room ? room->spectators : 0);
    admin_table_flag(table, room && *room_secret(room));
    size_t seats = room ? room->seat_count : 0;
    admin_table_names(table, seats);
    for (size_t i = 0; i < seats; i++) admin_table_name(table, room->seats[i].person.name);
}

void admin_list_rooms(struct core *core, struct arena *arena, struct op_admin *admin) {
    static const char *const columns[] = {"room",       "game",    "phase",   "ply",
                                          "spectators", "private", "players", NULL};
    struct admin_table table =
        admin_table_start(arena, admin->reply, columns, admin->command->count);
    listing_decode(&admin->rooms, core->host.rulebook, arena);
    for (size_t i = 0; i < admin->rooms.count && admin_table_has_space(&table); i++)
        list_room(&table, listing_room(core, &admin->rooms, i), admin->rooms.rows[i].key);
    listing_free(&admin->rooms);
}
