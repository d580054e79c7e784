#include "admin_tables.h"

#include "account_tables.h"
#include "admin_table.h"
#include "archive_admin.h"
#include "cluster_tables.h"
#include "erase_tables.h"
#include "room_tables.h"

#include <ctype.h>
#include <strings.h>

static void fail(struct work *work, struct op_admin *admin, const char *what) {
    admin_fail(work->arena, admin->reply, "%s %s.",
               admin->command->range ? "That address" : admin->command->name, what);
}

static bool find_account(struct work *work, struct op_admin *admin) {
    Meadow__AdminCommand *command = admin->command;
    char skeleton[TEXT_NAME_SIZE];
    text_name_skeleton(command->name, skeleton);
    SQL_RUN(work->sql, "SELECT id, name FROM accounts WHERE skeleton = ?1", sql_text(skeleton));
    if (!sql_row(work->sql)) {
        /* An erasure that a crash cut short may have only its compaction left to do. */
        if (command->action == MEADOW__ACTION__ACTION_ERASE)
            command->action = MEADOW__ACTION__ACTION_COMPACT;
        else
            admin_fail(work->arena, admin->reply, "No account is called %s.", command->name);
        return false;
    }
    char *name = sql_copy_text(work->sql, 1, work->arena);
    if (strcasecmp(name, command->name) != 0) {
        admin_fail(work->arena, admin->reply, "No account is called %s. Did you mean %s?",
                   command->name, name);
        return false;
    }
    command->account = sql_get_int(work->sql, 0);
    command->name = name;
    return true;
}

static void set_address_ban(struct work *work, struct op_admin *admin) {
    const Meadow__AdminCommand *command = admin->command;
    struct sql *sql = work->sql;
    struct sql_value address = sql_blob(command->range->address.data, command->range->address.len);
    struct sql_value bits = sql_int(command->range->bits);
    SQL_RUN(sql, "DELETE FROM address_bans WHERE until_s <= ?1", sql_int(work->batch->unix_s));
    SQL_RUN(sql, "DELETE FROM address_bans WHERE address = ?1 AND bits = ?2", address, bits);
    if (!command->until_unix) {
        if (!sql_changes(sql)) fail(work, admin, "has no ban; give it just as `bans` lists it");
        return;
    }
    sql_run(sql, "SELECT count(*) FROM address_bans");
    if (sql_next_int(sql) >= BATCH_MAX_ADDRESS_BANS)
        fail(work, admin, "is one ban too many; replace some with a wider range");
    else
        SQL_RUN(sql,
                "INSERT INTO address_bans (address, bits, until_s, reason) VALUES (?1, ?2, ?3, ?4)"
                " ON CONFLICT (address, bits) DO UPDATE SET until_s = ?3, reason = ?4",
                address, bits, sql_int(command->until_unix), sql_text(command->text));
}

static void set_sanction(struct work *work, struct op_admin *admin, bool ban) {
    const Meadow__AdminCommand *command = admin->command;
    struct sql_value account = sql_int(command->account), kind = sql_text(ban ? "ban" : "mute");
    SQL_RUN(work->sql, "DELETE FROM sanctions WHERE until_s <= ?1", sql_int(work->batch->unix_s));
    if (command->until_unix) {
        SQL_RUN(work->sql,
                "INSERT INTO sanctions (account, kind, until_s, reason) VALUES (?1, ?2, ?3, ?4)"
                " ON CONFLICT (account, kind) DO UPDATE SET until_s = ?3, reason = ?4",
                account, kind, sql_int(command->until_unix), sql_text(command->text));
        return;
    }
    SQL_RUN(work->sql, "DELETE FROM sanctions WHERE account = ?1 AND kind = ?2", account, kind);
    if (!sql_changes(work->sql)) fail(work, admin, ban ? "is not banned" : "is not muted");
}

/* One home has a whole IPv6 /64. */
static bool add_last_address(struct work *work, struct op_admin *admin) {
    static const uint8_t ipv4_prefix[12] = {[10] = 0xff, 0xff};
    SQL_RUN(work->sql, "SELECT address FROM accounts WHERE id = ?1",
            sql_int(admin->command->account));
    struct bytes address =
        sql_row(work->sql) ? sql_copy_blob(work->sql, 0, work->arena) : (struct bytes){0};
    if (address.size != 16) {
        fail(work, admin,
             "has not signed in since 0.1.0, so has no known address; no one is banned");
        return false;
    }
    Meadow__AddressRange *range = arena_message(work->arena, &meadow__address_range__descriptor);
    range->address = (ProtobufCBinaryData){address.size, address.data};
    range->bits = memcmp(address.data, ipv4_prefix, sizeof ipv4_prefix) == 0 ? 128 : 64;
    if (range->bits == 64) memset(address.data + 8, 0, 8);
    admin->command->range = range;
    admin->command->action = MEADOW__ACTION__ACTION_BAN;
    return true;
}

static void set_ban(struct work *work, struct op_admin *admin) {
    const Meadow__AdminCommand *command = admin->command;
    if (command->range) set_address_ban(work, admin);
    if (command->account && !*admin->reply->error) set_sanction(work, admin, true);
}

static bool read_address_ban(struct work *work, struct address_ban *ban) {
    while (sql_row(work->sql)) {
        Meadow__AddressRange wire = MEADOW__ADDRESS_RANGE__INIT;
        wire.bits = (uint32_t)sql_get_int(work->sql, 1);
        ban->until_s = sql_get_int(work->sql, 2);
        struct bytes address = sql_get_blob(work->sql, 0);
        wire.address = (ProtobufCBinaryData){address.size, address.data};
        if (address_range_from_wire(&wire, &ban->range)) return true;
    }
    return false;
}

static void select_address_bans(struct work *work) {
    SQL_RUN(work->sql,
            "SELECT address, bits, until_s, reason FROM address_bans WHERE until_s > ?1"
            " ORDER BY address, bits",
            sql_int(work->batch->unix_s));
}

void table_address_bans(struct work *work, struct op *op) {
    struct op_bans *list = &op->bans;
    select_address_bans(work);
    for (struct address_ban ban;
         list->count < BATCH_MAX_ADDRESS_BANS && read_address_ban(work, &ban);) {
        if (!list->count) list->bans = arena_take(work->arena, BATCH_MAX_ADDRESS_BANS * sizeof ban);
        list->bans[list->count++] = ban;
    }
}

static void list_bans(struct work *work, struct op_admin *admin) {
    static const char *const columns[] = {"kind", "target", "until", "reason", NULL};
    struct sql *sql = work->sql;
    struct admin_table table =
        admin_table_start(work->arena, admin->reply, columns, admin->command->count);
    SQL_RUN(sql,
            "SELECT kind, name, until_s, reason FROM sanctions JOIN accounts ON id = account"
            " WHERE until_s > ?1 ORDER BY kind, name",
            sql_int(work->batch->unix_s));
    while (sql_row(sql) && admin_table_has_space(&table)) {
        admin_table_text(&table, sql_copy_text(sql, 0, work->arena));
        admin_table_text(&table, sql_copy_text(sql, 1, work->arena));
        admin_table_time(&table, sql_get_int(sql, 2));
        admin_table_text(&table, sql_copy_text(sql, 3, work->arena));
    }
    select_address_bans(work);
    for (struct address_ban ban; read_address_ban(work, &ban) && admin_table_has_space(&table);) {
        admin_table_text(&table, "ban");
        admin_table_range(&table, ban.range.address, ban.range.bits);
        admin_table_time(&table, ban.until_s);
        admin_table_text(&table, sql_copy_text(sql, 3, work->arena));
    }
}

static void find_room(struct work *work, struct op_admin *admin) {
    char *key = arena_text(work->arena, admin->command->name);
    for (char *c = key; *c; c++) *c = (char)tolower((unsigned char)*c);
    SQL_RUN(work->sql, "SELECT " BARE_ROW_COLUMNS " FROM rooms WHERE key = ?1", sql_text(key));
    if (sql_row(work->sql))
        admin->command->room_id = table_read_room(work).id;
    else
        admin_fail(work->arena, admin->reply, "No room is called %s.", admin->command->name);
}

static void add_signup_code(struct work *work, struct op_admin *admin) {
    const Meadow__AdminCommand *command = admin->command;
    SQL_RUN(work->sql, "DELETE FROM signup_codes WHERE uses <= 0 OR expires_s <= ?1",
            sql_int(work->batch->unix_s));
    SQL_RUN(work->sql, "INSERT INTO signup_codes (code, uses, expires_s) VALUES (?1, ?2, ?3)",
            sql_text(admin->code), sql_int(command->count ? command->count : 1),
            sql_int(command->until_unix));
}

static void run_first_step(struct work *work, struct op_admin *admin) {
    const Meadow__AdminCommand *command = admin->command;
    bool names_account = *command->name && command->action != MEADOW__ACTION__ACTION_CLOSE &&
                         command->action != MEADOW__ACTION__ACTION_EXPORT;
    if (names_account && !find_account(work, admin)) return;
    switch (command->action) {
    case MEADOW__ACTION__ACTION_ROOMS:
        SQL_RUN(work->sql,
                "SELECT " ROW_COLUMNS " FROM rooms ORDER BY active_s DESC, id DESC LIMIT ?1",
                sql_int(command->count + 1));
        table_read_rooms(work, &admin->rooms);
        break;
    case MEADOW__ACTION__ACTION_BANS:
        list_bans(work, admin);
        break;
    case MEADOW__ACTION__ACTION_HISTORY:
        table_admin_history(work, admin);
        break;
    case MEADOW__ACTION__ACTION_EXPORT:
        table_admin_export(work, admin);
        break;
    case MEADOW__ACTION__ACTION_MUTE:
    case MEADOW__ACTION__ACTION_UNMUTE:
        set_sanction(work, admin, false);
        break;
    case MEADOW__ACTION__ACTION_BAN:
    case MEADOW__ACTION__ACTION_UNBAN:
        set_ban(work, admin);
        break;
    case MEADOW__ACTION__ACTION_BAN_WITH_ADDRESS:
        if (add_last_address(work, admin)) set_ban(work, admin);
        break;
    case MEADOW__ACTION__ACTION_CLOSE:
        find_room(work, admin);
        break;
    case MEADOW__ACTION__ACTION_REKEY:
        table_rekey(work, command->account, admin->code, command->until_unix);
        break;
    case MEADOW__ACTION__ACTION_SIGNUP_CODE:
        add_signup_code(work, admin);
        break;
    case MEADOW__ACTION__ACTION_REVOKE_CODES:
        sql_run(work->sql, "DELETE FROM signup_codes");
        break;
    default:
        break;
    }
}

static void list_rooms_to_change(struct work *work, struct op_admin *admin) {
    const Meadow__AdminCommand *command = admin->command;
    if (command->action == MEADOW__ACTION__ACTION_CLOSE)
        SQL_RUN(work->sql, "SELECT " BARE_ROW_COLUMNS " FROM rooms WHERE id = ?1",
                sql_id(command->room_id));
    else if (command->action == MEADOW__ACTION__ACTION_BAN && command->account)
        SQL_RUN(work->sql,
                "SELECT " BARE_ROW_COLUMNS " FROM seats JOIN rooms ON id = room"
                " WHERE account = ?1 AND live = 1 AND unfinished = 1",
                sql_int(command->account));
    else
        return;
    table_read_rooms(work, &admin->rooms);
}

void table_admin(struct work *work, struct op *op) {
    struct op_admin *admin = &op->admin;
    admin->reply = arena_message(work->arena, &meadow__admin_reply__descriptor);
    /* A copy is filled in, so that a retry starts from the command as it was given. */
    admin->command = memcpy(arena_take(work->arena, sizeof *admin->command), admin->command,
                            sizeof *admin->command);
    admin->compacts = admin->step == ADMIN_COMPACTING;
    if (admin->step == ADMIN_FIRST) run_first_step(work, admin);
    if (*admin->reply->error || admin->compacts) return;
    Meadow__Action action = admin->command->action;
    if (action == MEADOW__ACTION__ACTION_ERASE) table_erase_account(work, admin);
    if (admin->step != ADMIN_LAST) list_rooms_to_change(work, admin);
    /* Lists end at their first step, so whatever gets further has an effect. */
    if (work->node && admin->step != ADMIN_FIRST) table_share_command(work, admin->command);
    if (admin->step != ADMIN_LAST) return;
    /* Closing the room in memory has deleted it, unless it was too damaged to load. Another node's
     * room is for that node to close, once it has the command. */
    if (action == MEADOW__ACTION__ACTION_CLOSE) table_discard_room(work, admin->command->room_id);
    admin->compacts =
        action == MEADOW__ACTION__ACTION_ERASE || action == MEADOW__ACTION__ACTION_COMPACT;
}

/* One step serves every command that is waiting. */
void table_compact_if_asked(struct work *work) {
    struct sql *sql = work->sql;
    bool asked = false, afresh = false;
    for (struct op *op = work->batch->first; op; op = op->next) {
        if (op->kind != OP_ADMIN || !op->admin.compacts) continue;
        asked = true;
        afresh |= op->admin.step == ADMIN_LAST;
    }
    if (!asked || !sql->driver->compact) return;
    char problem[STORE_PROBLEM_SIZE];
    enum compaction progress = sql->driver->compact(sql, afresh, problem);
    for (struct op *op = work->batch->first; op; op = op->next) {
        if (op->kind != OP_ADMIN || !op->admin.compacts) continue;
        op->admin.unfinished = progress == COMPACTION_UNFINISHED;
        if (progress == COMPACTION_FAILED)
            admin_fail(work->arena, op->admin.reply, ADMIN_NOT_COMPACTED, problem);
    }
}
