/* Flags are the integers 0 and 1. `orders` holds shared commands, and `nodes.linked` is whether a
 * node is connected to the others. */
#include "work.h"

/* The arguments are the dialect's spellings: a key that the database assigns and never reuses, a
 * key that we give, bytes, and what makes a table live in its primary key's index. */
#define FIRST_TABLES(SERIAL_KEY, GIVEN_KEY, BYTES, CLUSTERED)                                      \
    "CREATE TABLE server (boots BIGINT NOT NULL, orders BIGINT NOT NULL);"                         \
    "INSERT INTO server (boots, orders) VALUES (0, 0);"                                            \
    "CREATE TABLE orders (number " GIVEN_KEY ", node BIGINT NOT NULL, given_s BIGINT NOT NULL,"    \
    " command " BYTES " NOT NULL);"                                                                \
                                                                                                   \
    "CREATE TABLE nodes (id BIGINT PRIMARY KEY, linked BIGINT NOT NULL, batches BIGINT NOT NULL,"  \
    " renewed_ms BIGINT NOT NULL, expires_ms BIGINT NOT NULL, steady_since_ms BIGINT NOT NULL);"   \
    "CREATE TABLE departed_nodes (id BIGINT PRIMARY KEY, batches BIGINT NOT NULL,"                 \
    " departed_ms BIGINT NOT NULL);"                                                               \
                                                                                                   \
    "CREATE TABLE accounts (id " SERIAL_KEY ", name TEXT NOT NULL,"                                \
    " skeleton TEXT NOT NULL UNIQUE, bot BIGINT NOT NULL, joined_s BIGINT NOT NULL,"               \
    " link_code TEXT NOT NULL DEFAULT '', link_expires_s BIGINT NOT NULL DEFAULT 0);"              \
    "CREATE TABLE keys (key " BYTES " PRIMARY KEY, account BIGINT NOT NULL,"                       \
    " added_s BIGINT NOT NULL)" CLUSTERED ";"                                                      \
    "CREATE INDEX keys_by_account ON keys (account);"                                              \
    "CREATE TABLE blocks (blocker BIGINT NOT NULL, blocked BIGINT NOT NULL,"                       \
    " PRIMARY KEY (blocker, blocked))" CLUSTERED ";"                                               \
                                                                                                   \
    "CREATE TABLE sanctions (account BIGINT NOT NULL, kind TEXT NOT NULL,"                         \
    " until_s BIGINT NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (account, kind))" CLUSTERED ";"   \
    "CREATE TABLE address_bans (address " BYTES " NOT NULL, bits BIGINT NOT NULL,"                 \
    " until_s BIGINT NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (address, bits))" CLUSTERED ";"   \
    "CREATE TABLE signup_codes (code TEXT PRIMARY KEY, uses BIGINT NOT NULL,"                      \
    " expires_s BIGINT NOT NULL)" CLUSTERED ";"                                                    \
                                                                                                   \
    "CREATE TABLE rooms (id " GIVEN_KEY ", key TEXT NOT NULL UNIQUE, epoch BIGINT NOT NULL,"       \
    " active_s BIGINT NOT NULL, expires_s BIGINT NOT NULL, creator BIGINT NOT NULL,"               \
    " unfinished BIGINT NOT NULL, listed BIGINT NOT NULL, awake BIGINT NOT NULL,"                  \
    " in_lobby BIGINT NOT NULL, owner BIGINT NOT NULL,"                                            \
    " record " BYTES " NOT NULL, tail " BYTES " NOT NULL);"                                        \
    "CREATE INDEX rooms_listed ON rooms (active_s, id) WHERE listed = 1;"                          \
    "CREATE INDEX rooms_expiring ON rooms (expires_s) WHERE expires_s > 0;"                        \
    "CREATE INDEX rooms_awake ON rooms (awake, id) WHERE awake = 1;"                               \
    "CREATE TABLE seats (room BIGINT NOT NULL, account BIGINT NOT NULL,"                           \
    " PRIMARY KEY (room, account))" CLUSTERED ";"                                                  \
    "CREATE INDEX seats_by_account ON seats (account);"                                            \
    "CREATE TABLE journal (position " GIVEN_KEY ", entries " BYTES " NOT NULL);"                   \
                                                                                                   \
    "CREATE TABLE games (id " GIVEN_KEY ", secret " BYTES " NOT NULL,"                             \
    " record " BYTES " NOT NULL);"                                                                 \
    "CREATE TABLE played (account BIGINT NOT NULL, game BIGINT NOT NULL,"                          \
    " public BIGINT NOT NULL, PRIMARY KEY (account, game))" CLUSTERED ";"                          \
    "CREATE TABLE standings (account BIGINT NOT NULL, game TEXT NOT NULL,"                         \
    " points BIGINT NOT NULL, rating DOUBLE PRECISION NOT NULL DEFAULT 0,"                         \
    " deviation DOUBLE PRECISION NOT NULL DEFAULT 0,"                                              \
    " volatility DOUBLE PRECISION NOT NULL DEFAULT 0, games BIGINT NOT NULL,"                      \
    " wins BIGINT NOT NULL DEFAULT 0, draws BIGINT NOT NULL DEFAULT 0,"                            \
    " played_s BIGINT NOT NULL, PRIMARY KEY (account, game))" CLUSTERED ";"                        \
    "CREATE INDEX standings_ranked ON standings (game, points, account);"

/* A seat is `live` if its room may be unfinished, so an account's games are found without passing
 * its past. `nodes.version` is the schema version that the node knows. `scripts` keeps every rules
 * file that a game has been played by. */
#define SECOND_STEP(BYTES, EMPTY_BYTES)                                                            \
    "ALTER TABLE nodes ADD COLUMN version BIGINT NOT NULL DEFAULT 1;"                              \
    "ALTER TABLE accounts ADD COLUMN address " EMPTY_BYTES ";"                                     \
    "ALTER TABLE rooms ADD COLUMN founder BIGINT NOT NULL DEFAULT 0;"                              \
    "CREATE INDEX rooms_by_founder ON rooms (founder) WHERE founder > 0;"                          \
    "ALTER TABLE seats ADD COLUMN live BIGINT NOT NULL DEFAULT 1;"                                 \
    "UPDATE seats SET live = 0 WHERE room IN (SELECT id FROM rooms WHERE unfinished = 0);"         \
    "CREATE INDEX seats_live ON seats (account, live);"                                            \
    "CREATE INDEX blocks_by_blocked ON blocks (blocked);"                                          \
    "CREATE TABLE scripts (hash " BYTES " PRIMARY KEY, source " BYTES " NOT NULL);"                \
    "ALTER TABLE rooms ADD COLUMN script " EMPTY_BYTES ";"                                         \
    "ALTER TABLE rooms ADD COLUMN challenged BIGINT NOT NULL DEFAULT 0;"                           \
    "CREATE INDEX rooms_by_challenged ON rooms (challenged) WHERE challenged > 0;"                 \
    "CREATE TABLE tournaments (id BIGINT PRIMARY KEY, key TEXT NOT NULL UNIQUE,"                   \
    " owner BIGINT NOT NULL, organiser BIGINT NOT NULL, phase BIGINT NOT NULL,"                    \
    " listed BIGINT NOT NULL, active_s BIGINT NOT NULL, record " BYTES " NOT NULL);"               \
    "CREATE INDEX tournaments_listed ON tournaments (id) WHERE listed = 1;"                        \
    "CREATE INDEX tournaments_in_play ON tournaments (id) WHERE phase = 1;"                        \
    "CREATE INDEX tournaments_waiting ON tournaments (active_s) WHERE phase = 0;"                  \
    "CREATE INDEX tournaments_by_organiser ON tournaments (organiser, phase, active_s);"           \
    "CREATE TABLE entrants (tournament BIGINT NOT NULL, number BIGINT NOT NULL,"                   \
    " account BIGINT NOT NULL, entry BIGINT NOT NULL, took_part BIGINT NOT NULL,"                  \
    " PRIMARY KEY (tournament, number));"                                                          \
    "CREATE TABLE pairings (tournament BIGINT NOT NULL, number BIGINT NOT NULL,"                   \
    " round BIGINT NOT NULL, first_seat BIGINT NOT NULL, second_seat BIGINT NOT NULL,"             \
    " game BIGINT NOT NULL, outcome BIGINT NOT NULL, reason TEXT NOT NULL,"                        \
    " corrected BIGINT NOT NULL, PRIMARY KEY (tournament, number));"                               \
    "CREATE TABLE acts (tournament BIGINT NOT NULL, number BIGINT NOT NULL, kind BIGINT NOT NULL," \
    " subject BIGINT NOT NULL, outcome BIGINT NOT NULL, done_s BIGINT NOT NULL,"                   \
    " PRIMARY KEY (tournament, number));"                                                          \
    "DROP INDEX seats_by_account;"

/* `rooms.prominence` orders the public list. `games.listed_as` is the kind of a game that is in the
 * list of recent ones, and is otherwise empty. Without `public` among its columns, SQLite would
 * pass over `played_in_public` for the primary key. */
#define PUBLIC_LISTS(KINDS)                                                                        \
    "ALTER TABLE rooms ADD COLUMN prominence BIGINT NOT NULL DEFAULT 0;"                           \
    "UPDATE rooms SET prominence = active_s WHERE listed = 1;"                                     \
    "CREATE INDEX rooms_by_prominence ON rooms (prominence, id) WHERE listed = 1;"                 \
    "DROP INDEX rooms_listed;"                                                                     \
    "ALTER TABLE games ADD COLUMN listed_as TEXT NOT NULL DEFAULT '';"                             \
    "ALTER TABLE games ADD COLUMN ended_s BIGINT NOT NULL DEFAULT 0;"                              \
    "UPDATE games SET listed_as = CASE" KINDS " ELSE '' END WHERE length(secret) = 0;"             \
    "CREATE INDEX games_recent ON games (ended_s, id) WHERE listed_as <> '';"                      \
    "CREATE INDEX games_recent_by_kind ON games (listed_as, ended_s, id) WHERE listed_as <> '';"   \
    "CREATE INDEX played_in_public ON played (account, public, game) WHERE public = 1;"

/* The first release kept the kind only in the record, as its second field: a tag, a length and the
 * name. */
#define FIRST_KINDS(WHEN)                                                                          \
    WHEN("\x12\x05", "graze") WHEN("\x12\x06", "sboard") WHEN("\x12\x06", "garden")
#define SQLITE_WHEN(head, kind)                                                                    \
    " WHEN instr(substr(record, 1, 24), CAST('" head kind "' AS BLOB)) > 0 THEN '" kind "'"
#define POSTGRES_WHEN(head, kind)                                                                  \
    " WHEN position('" head kind "'::bytea IN substr(record, 1, 24)) > 0 THEN '" kind "'"

/* To change the tables, add a step at the end; never edit one that has been released. A step may
 * only add, and a new column needs a default, because a cluster's older nodes keep running on it.
 */
static const struct schema_step steps[] = {
    {{
        [SQL_SQLITE] = FIRST_TABLES("INTEGER PRIMARY KEY AUTOINCREMENT", "INTEGER PRIMARY KEY",
                                    "BLOB", " WITHOUT ROWID"),
        [SQL_POSTGRES] = "CREATE TABLE identity (secret BYTEA NOT NULL);" FIRST_TABLES(
            "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY", "BIGINT PRIMARY KEY", "BYTEA",
            ""),
    }},
    {{[SQL_SQLITE] =
          SECOND_STEP("BLOB", "BLOB NOT NULL DEFAULT x''") PUBLIC_LISTS(FIRST_KINDS(SQLITE_WHEN)),
      [SQL_POSTGRES] = SECOND_STEP("BYTEA", "BYTEA NOT NULL DEFAULT ''")
          PUBLIC_LISTS(FIRST_KINDS(POSTGRES_WHEN))}},
};

const struct schema schema_current = {steps, COUNT_OF(steps)};
