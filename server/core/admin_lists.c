/* What an operator can look at. */
#include "admin_table.h"
#include "moderation.h"

#include <stdio.h>

void admin_list_status(struct core *core, struct arena *arena, struct op_admin *admin) {
    static const char *const columns[] = {
        "state", "version",        "connections",   "players",       "rooms_in_memory", "seeking",
        "moves", "games_finished", "bots_thinking", "unsaved_bytes", "signup",          "uptime_s",
        NULL};
    const struct core_stats *stats = core_stats(core);
    struct admin_table table = admin_table_start(arena, admin->reply, columns, 1);
    admin_table_text(&table, core->stopping ? "stopping" : core->paused ? "paused" : "serving");
    admin_table_text(&table, MEADOW_VERSION);
    admin_table_number(&table, stats->sessions);
    admin_table_number(&table, stats->accounts);
    admin_table_number(&table, stats->rooms);
    admin_table_number(&table, stats->seekers);
    admin_table_number(&table, stats->moves);
    admin_table_number(&table, stats->games_finished);
    admin_table_number(&table, stats->bots_thinking);
    admin_table_number(&table, core_backlog_bytes(core));
    admin_table_text(&table, core->settings->signup == CORE_SIGNUP_CODE ? "code" : "open");
    admin_table_number(&table, (core->real_ms - core->started_real_ms) / 1000);
}

enum { JOINED_SIZE = 400 };

static void join(char joined[JOINED_SIZE], const char *name) {
    size_t used = strlen(joined);
    if (used + TEXT_ROOM_SIZE + sizeof ",..." < JOINED_SIZE)
        snprintf(joined + used, JOINED_SIZE - used, "%s%s", used ? "," : "", name);
    else if (joined[used - 1] != '.')
        snprintf(joined + used, JOINED_SIZE - used, ",...");
}

/* The HTTP side's own guests come from no address. */
static bool is_relay(const struct session *session) {
    static const uint8_t nowhere[sizeof session->peer.address];
    return !session->account && memcmp(session->peer.address, nowhere, sizeof nowhere) == 0;
}

void admin_list_sessions(struct core *core, struct arena *arena, struct op_admin *admin) {
    static const char *const columns[] = {"name", "address", "bot", "muted", "rooms", NULL};
    struct admin_table table =
        admin_table_start(arena, admin->reply, columns, admin->command->count);
    for (const struct session *session = core->sessions; session; session = session->next) {
        const struct account *account = session->account;
        if (!session->greeted || session->closed || is_relay(session) || session->outlet.visitor)
            continue;
        if (!admin_table_has_space(&table)) break;
        char rooms[JOINED_SIZE] = "";
        for (const struct member *member = session->members; member;
             member = member->next_of_session)
            join(rooms, member->room->name);
        const char *away;
        for (size_t i = 0; core->neighbours && (away = core->neighbours->room_away(session, i));
             i++)
            join(rooms, away);
        admin_table_text(&table, account ? account->person.name : "(guest)");
        admin_table_range(&table, session->peer.address, 128);
        admin_table_flag(&table, account && account->person.bot);
        admin_table_flag(&table, account && account->muted_until_s > core->unix_s);
        admin_table_text(&table, rooms);
    }
}

static void list_room(struct admin_table *table, const struct room *room, const char *name) {
    char players[JOINED_SIZE] = "";
    for (size_t i = 0; room && i < room->seat_count; i++) join(players, room->seats[i].person.name);
    admin_table_text(table, room ? room->name : name);
    admin_table_text(table, room ? room->terms.game->name : "");
    admin_table_text(table, !room                                         ? "damaged"
                            : room->phase == MEADOW__PHASE__PHASE_OVER    ? "over"
                            : room->phase == MEADOW__PHASE__PHASE_PLAYING ? "playing"
                                                                          : "waiting");
    admin_table_number(table, room ? room->state.ply : 0);
    admin_table_number(table, room ? room->spectators : 0);
    admin_table_flag(table, room && *room_secret(room));
    admin_table_text(table, players);
}

void admin_list_rooms(struct core *core, struct arena *arena, struct op_admin *admin) {
    static const char *const columns[] = {"room",       "game",    "phase",   "ply",
                                          "spectators", "private", "players", NULL};
    struct admin_table table =
        admin_table_start(arena, admin->reply, columns, admin->command->count);
    for (size_t i = 0; i < admin->rooms.count && admin_table_has_space(&table); i++) {
        const struct room_row *row = &admin->rooms.rows[i];
        struct room stored = {0}, *room = rooms_find(core, row->key);
        arena_reset(&core->scratch);
        if (!room || room->status != ROOM_READY)
            room = room_decode(&stored, row, &core->scratch) ? &stored : NULL;
        list_room(&table, room, row->key);
        room_empty(&stored);
    }
}

bool core_can_load_room(const struct room_row *row, struct arena *scratch) {
    struct room room = {0};
    bool sound = room_decode(&room, row, scratch);
    room_empty(&room);
    return sound;
}
