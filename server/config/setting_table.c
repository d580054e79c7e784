#include "settings.h"

#define ROW(name, type, field, value, text, ...)                                                   \
    {                                                                                              \
        .key = (name), .kind = (type), .offset = offsetof(struct settings, field),                 \
        .preset = (value), .help = (text), __VA_ARGS__                                             \
    }
#define NUMBER(key, field, preset, low, high, help)                                                \
    ROW(key, SETTING_NUMBER, field, preset, help, .min = (low), .max = (high))
#define NUMBER_ONCE(key, field, preset, low, high, help)                                           \
    ROW(key, SETTING_NUMBER, field, preset, help, .min = (low), .max = (high), .read_once = true)
/* These are named for the unit of the field and its bounds. An operator may write any. */
#define SECONDS(key, field, preset, low, high, help)                                               \
    ROW(key, SETTING_DURATION, field, preset, help, .min = (low), .max = (high), .unit_ms = 1000)
#define MILLIS(key, field, preset, low, high, help)                                                \
    ROW(key, SETTING_DURATION, field, preset, help, .min = (low), .max = (high), .unit_ms = 1)
#define CHOICE(key, field, preset, names, help)                                                    \
    ROW(key, SETTING_CHOICE, field, preset, help, .choices = (names))
#define PLAIN(key, kind, field, preset, help) ROW(key, kind, field, preset, help, .choices = NULL)

const struct setting setting_table[] = {
    PLAIN("server.data", SETTING_PATH, data, "",
          "The directory for the database and the server's key. Empty for $XDG_DATA_HOME/meadowd."),
    PLAIN("server.rules", SETTING_PATH, rules, "",
          "A folder of games in Lua to host too. `meadowctl reload` reads its files again."),
    PLAIN("server.listen", SETTING_ADDRESS, listen, "127.0.0.1:7337",
          "Where players connect. Port 0 picks a free port, and [::] takes IPv4 and IPv6 alike."),
    PLAIN("server.advertise", SETTING_ADDRESS, advertise, "",
          "The address in invites. Empty for the one that each client dialled."),
    PLAIN("server.ssh", SETTING_ADDRESS, ssh, "",
          "The public address of meadow-ssh, which invites then show. Empty if there is none."),
    PLAIN("server.trust", SETTING_RANGES, net.trusted, "",
          "Addresses exempt from the rate, per-address, sign-up and room limits, for load tests."),
    PLAIN("server.proxy_from", SETTING_RANGES, net.proxies, "",
          "Load balancers. Their connections to the players' port must start with a PROXY header."),
    CHOICE("server.signup", core.signup, "open", "open|code",
           "With code, a new account needs one from `meadowctl signup-code`."),

    NUMBER("limits.frame_bytes", net.frame_bytes, "4096", 1024, 65535,
           "The largest frame that a client may send."),
    SECONDS("limits.handshake_timeout", net.handshake_s, "10s", 1, 600,
            "How long a connection may take to sign in."),
    SECONDS("limits.silence_timeout", net.silence_s, "25s", 1, 3600,
            "How long a client may send nothing. Clients send a heartbeat every 10 seconds."),
    NUMBER("limits.connections", net.connections, "100000", 1, 10000000,
           "Connections in all. The limit on open files lowers it."),
    NUMBER("limits.signing_in", net.signing_in, "12000", 1, 10000000,
           "Connections that have yet to sign in."),
    NUMBER("limits.connections_per_address", net.connections_per_address, "1000", 1, 10000000,
           "Connections from one IPv4 address or IPv6 /64."),
    NUMBER("limits.new_accounts_per_hour", core.new_accounts_per_hour, "500", 1, 10000000,
           "Sign-ups and tries at a code from one address. All may come at once."),
    NUMBER("limits.rooms_per_account", core.rooms_per_account, "100", 1, 1000000,
           "Unfinished rooms that one account has made. Also the gardens that it may ever found."),
    NUMBER("limits.rooms_per_connection", core.rooms_per_connection, "256", 1, 10000,
           "Rooms that one connection is in."),
    NUMBER("limits.rooms_in_memory", core.rooms_in_memory, "500000", 1, 100000000,
           "Rooms in use at once."),
    NUMBER(
        "limits.requests_per_second", core.requests_per_second, "200", 1, 100000,
        "For each connection. Five seconds' worth may come at once, and a move counts as a tenth."),
    NUMBER("limits.chats_per_minute", core.chats_per_minute, "30", 1, 1000000,
           "Lines of chat from one account. All may come at once."),
    NUMBER("limits.output_backlog_bytes", net.output_backlog_bytes, "262144", 1024, 1073741824,
           "Unsent bytes at which a connection is closed. It can reconnect and resume."),
    NUMBER("limits.commit_backlog_bytes", core.commit_backlog_bytes, "16777216", 1024, 1073741824,
           "Bytes waiting for the disk at which the server stops reading requests."),
    NUMBER_ONCE("limits.bots_thinking", core.bots_thinking, "2", 1, 128,
                "The server's bots that may think at once, one for each account. The others wait "
                "their turn."),

    MILLIS("rooms.lag_allowance", core.lag_allowance_ms, "100ms", 0, 5000,
           "The part of each turn that is not charged to the clock."),
    MILLIS("rooms.first_move_timeout", core.first_move_ms, "30s", 100, 86400000,
           "How long a player of a timed game has for their first move before it is aborted."),
    MILLIS("rooms.away_timeout", core.away_ms, "1m", 100, 86400000,
           "How long a player may be away from a timed game, and clocks wait after a restart."),
    MILLIS("rooms.garden_idle_timeout", core.garden_idle_ms, "1m", 100, 86400000,
           "How long a gardener may keep another waiting."),
    MILLIS("rooms.idle_timeout", core.room_idle_ms, "30s", 1, 86400000,
           "How long an empty room stays in memory. It comes back on demand."),
    SECONDS("rooms.unplayed_expiry", core.unplayed_expiry_s, "1d", 1, 315360000,
            "How long an empty room is kept if no move was ever made in it."),
    SECONDS("rooms.finished_expiry", core.finished_expiry_s, "30d", 1, 315360000,
            "How long an empty room is kept after its last game. Its games, and gardens, stay."),
    PLAIN("rooms.dice_key", SETTING_SECRET, dice_key, "",
          "For meadow-arena's own server. Rooms whose names match up to the first dash then always "
          "roll the same dice, which anyone who knows the key can foresee."),

    PLAIN("http.listen", SETTING_ADDRESS, http.listen, "",
          "Where the page, watch streams, JSON, metrics and probes are served. Empty for nowhere."),
    PLAIN("http.metrics_listen", SETTING_ADDRESS, http.metrics, "",
          "Serves /metrics here alone, with the probes, so that http.listen can be public."),
    ROW("http.web_play", SETTING_CHOICE, core.web_play, "off",
        "With on, browsers can play as well as watch.", .choices = "off|on", .read_once = true),
    PLAIN("http.url", SETTING_WEB_ADDRESS, http.url, "",
          "The start of links, such as https://meadow.example.org. Empty to go by http.listen."),
    PLAIN("http.proxy_from", SETTING_RANGES, http.proxies, "",
          "Proxies, whose X-Forwarded-For gives each visitor's address for bans and limits."),
    NUMBER_ONCE("http.connections", http.connections, "20000", 2, 10000000,
                "HTTP connections in all, up to a third of the limit on open files."),
    NUMBER("http.connections_per_address", http.connections_per_address, "200", 1, 10000000,
           "From one IPv4 address or IPv6 /64, other than 127.0.0.1, ::1, server.trust and "
           "a proxy's own."),
    NUMBER("http.requests_per_second", http.requests_per_second, "50", 1, 100000,
           "From one such address. Five seconds' worth may come at once; all but lookups count a "
           "tenth."),
    NUMBER_ONCE("http.header_bytes", http.header_bytes, "16384", 4096, 1048576,
                "Memory for one request's line and headers."),
    SECONDS("http.request_timeout", http.request_s, "10s", 1, 600,
            "How long a request may take to arrive, to be answered, and to be read."),
    SECONDS("http.stall_timeout", http.stalled_s, "1m", 1, 86400,
            "How long a spectator may leave its stream unread."),

    CHOICE("log.level", log.level, "info", "debug|info|warning|error",
           "The least serious lines to write. Operators' actions are always written."),
    CHOICE("log.format", log.format, "text", "text|json",
           "With json, each line is an object with time, level and message."),
    NUMBER("log.repeats_per_minute", log.repeats_per_minute, "30", 1, 1000000,
           "Lines of one kind in a minute. The rest are counted, and the count is written."),

    PLAIN("cluster.postgres", SETTING_SECRET, cluster.postgres, "",
          "The libpq URI of the database that the nodes share. Empty for one server on SQLite."),
    PLAIN("cluster.nats", SETTING_SECRET, cluster.nats, "",
          "The nodes' NATS servers, as nats://USER:PASSWORD@HOST:PORT or tls://..., with commas "
          "between."),
    PLAIN("cluster.nats_credentials", SETTING_PATH, cluster.nats_credentials, "",
          "A NATS credentials file, instead of a password."),
    PLAIN("cluster.nats_ca", SETTING_PATH, cluster.nats_ca, "",
          "The PEM certificates to check NATS against. Setting it requires TLS."),
    PLAIN("cluster.nats_certificate", SETTING_PATH, cluster.nats_certificate, "",
          "A PEM client certificate to show NATS."),
    PLAIN("cluster.nats_key", SETTING_PATH, cluster.nats_key, "", "That certificate's PEM key."),
    ROW("cluster.lease", SETTING_DURATION, cluster.lease_ms, "2s",
        "How long a silent node keeps its rooms. The same on every node.", .min = 1000,
        .max = 60000, .unit_ms = 1, .read_once = true),
};

const size_t setting_count = COUNT_OF(setting_table);
_Static_assert(COUNT_OF(setting_table) <= SETTING_MAX_COUNT, "raise SETTING_MAX_COUNT");
