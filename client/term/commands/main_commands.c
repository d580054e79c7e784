#include "commands.h"

#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void await_room(struct session *session, const meadow_event *reply) {
    const char *room = meadow_data_text(meadow_event_data(reply), "room");
    snprintf(session->expected_room, sizeof session->expected_room, "%s", room);
    challenges_drop(&session->challenges, room);
    session->stage = LINE_AWAITS_ROOM;
}

static void play(struct session *session, const struct call *call) {
    session_await(session, meadow_play(session->client, call->setup), await_room);
}

static void join(struct session *session, const struct call *call) {
    session_await(session, meadow_join(session->client, call->arguments[0]), await_room);
}

static void watch(struct session *session, const struct call *call) {
    session_await(session, meadow_watch(session->client, call->arguments[0]), await_room);
}

/* With no such challenge on record, `which` may still name a room that one came from earlier. */
static bool take_challenge(struct session *session, const char *which, struct phrase *room) {
    const struct challenge *challenge = challenges_find(&session->challenges, which);
    *room = phrase_of("%s", challenge ? challenge->room : which ? which : "");
    challenges_drop(&session->challenges, room->text);
    if (!room->text[0]) session_refuse(session, "no_challenge", "no one has challenged you");
    return room->text[0];
}

static void accept_challenge(struct session *session, const struct call *call) {
    struct phrase room;
    if (take_challenge(session, call->arguments[0], &room))
        session_await(session, meadow_join(session->client, room.text), await_room);
}

static void decline_challenge(struct session *session, const struct call *call) {
    struct phrase room;
    if (take_challenge(session, call->arguments[0], &room))
        session_await(session, meadow_decline(session->client, room.text), NULL);
}

static void list(struct session *session, const struct call *call, enum listing_kind kind) {
    struct listing_query query = {.kind = kind, .all = call->all};
    query.limit = call->limit ? call->limit : call->all ? CALL_MAX_LIMIT : session->page_size;
    const char *subject = call->arguments[0];
    if (!subject && (kind == LISTING_PROFILE || kind == LISTING_HISTORY)) {
        session_connect(session, true);
        subject = meadow_client_name(session->client);
    }
    snprintf(query.subject, sizeof query.subject, "%s", subject ? subject : "");
    snprintf(query.cursor, sizeof query.cursor, "%s", call->cursor ? call->cursor : "");
    listing_clear(&session->listing);
    session->listing.query = query;
    session_list(session);
}

static void rooms(struct session *session, const struct call *call) {
    list(session, call, LISTING_ROOMS);
}

static void games(struct session *session, const struct call *call) {
    list(session, call, LISTING_MY_ROOMS);
}

static void who(struct session *session, const struct call *call) {
    list(session, call, LISTING_ONLINE);
}

static void profile(struct session *session, const struct call *call) {
    list(session, call, LISTING_PROFILE);
}

static void history(struct session *session, const struct call *call) {
    list(session, call, LISTING_HISTORY);
}

static void leaderboard(struct session *session, const struct call *call) {
    list(session, call, LISTING_LEADERS);
}

static void keys(struct session *session, const struct call *call) {
    list(session, call, LISTING_KEYS);
}

static void fetch_record(struct session *session, const struct call *call, reply_handler *then) {
    const char *id = call->arguments[0], *secret = call->secret;
    if (session->room && strcmp(id, meadow_room_game_id(session->room)) == 0 && !secret)
        secret = meadow_room_invite(session->room);
    session_connect(session, false);
    session_await(session, meadow_get_game(session->client, id, secret), then);
}

static void print_record(struct session *session, const meadow_event *reply) {
    char *text = meadow_record_text(meadow_event_data(reply));
    session_show(session,
                 json_pack("{ss ss}", "type", "record", "game_id",
                           meadow_data_text(meadow_event_data(reply), "game_id")),
                 "Record", text);
    free(text);
}

static void export(struct session *session, const struct call *call) {
    fetch_record(session, call, print_record);
}

static void open_replay(struct session *session, meadow_data *record) {
    char error[MEADOW_ERROR_SIZE];
    if (replay_open(&session->replay, record, error))
        session->front->replay(session);
    else
        session_refuse(session, "bad_record", "%s", error);
}

static void replay_reply(struct session *session, const meadow_event *reply) {
    open_replay(session, meadow_data_copy(meadow_event_data(reply)));
}

static void replay(struct session *session, const struct call *call) {
    const char *source = call->arguments[0];
    if (!strpbrk(source, "./") && access(source, F_OK) != 0) {
        fetch_record(session, call, replay_reply);
        return;
    }
    char error[MEADOW_ERROR_SIZE];
    meadow_data *record = meadow_record_read(source, error);
    if (record)
        open_replay(session, record);
    else
        session_refuse(session, "bad_record", "%s", error);
}

static void rules(struct session *session, const struct call *call) {
    const meadow_game *shown = session->replay.board ? meadow_board_game(session->replay.board)
                               : session->room       ? meadow_room_game(session->room)
                                                     : NULL;
    if (call->arguments[0]) shown = meadow_game_find(call->arguments[0]);
    struct buffer text = {0};
    for (size_t i = 0; i < (shown ? 1 : meadow_game_count()); i++) {
        const meadow_game *game = shown ? shown : meadow_game_at(i);
        struct phrase title = phrase_of("%s%s\n\n", text.size ? "\n" : "", meadow_game_title(game));
        const char *parts[] = {shown ? "" : title.text, meadow_game_rules(game), "\n",
                               meadow_game_move_help(game), "\n"};
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            buffer_append(&text, parts[part], strlen(parts[part]));
    }
    buffer_append(&text, "", 1);
    session_show(session, json_pack("{ss}", "type", "rules"),
                 phrase_of("The rules of %s", shown ? meadow_game_title(shown) : "each game").text,
                 (char *)text.data);
    buffer_free(&text);
}

static void tell_blocked(struct session *session, const meadow_event *reply) {
    (void)reply;
    struct phrase names = {""};
    json_t *list = json_array();
    const char *name = NULL;
    for (size_t i = 0; (name = meadow_client_blocked_at(session->client, i)); i++) {
        phrase_add(&names, ", ", "%s", name);
        json_array_append_new(list, json_string(name));
    }
    session_tell(session, TONE_NEWS, json_pack("{ss so}", "type", "blocked", "names", list),
                 "Blocked: %s.", names.text[0] ? names.text : "no one");
}

static void block(struct session *session, const struct call *call) {
    /* The list comes with signing in, which any reply shows to be done. */
    const char *name = call->arguments[0];
    session_await(session,
                  name ? meadow_block(session->client, name, true)
                       : meadow_list_online(session->client, NULL, 1),
                  tell_blocked);
}

static void unblock(struct session *session, const struct call *call) {
    session_await(session, meadow_block(session->client, call->arguments[0], false), tell_blocked);
}

static void show_link_code(struct session *session, const meadow_event *reply) {
    const meadow_data *data = meadow_event_data(reply);
    struct phrase text = phrase_of(
        "On the other device, within %lld minutes, run:\n\n"
        "meadow --server %s --name %s --link-code %s\n\nThe code works once.\n",
        (long long)meadow_data_number(data, "valid_s") / 60, meadow_client_server(session->client),
        meadow_client_name(session->client), meadow_data_text(data, "code"));
    session_show(session, listing_json("link_code", data), "Link another device", text.text);
}

static void link_device(struct session *session, const struct call *call) {
    (void)call;
    session_await(session, meadow_make_link_code(session->client), show_link_code);
}

static void tell_revoked(struct session *session, const meadow_event *reply) {
    (void)reply;
    session_tell(session, TONE_NEWS, json_pack("{ss}", "type", "revoked"), "The key is revoked.");
}

static void revoke_key(struct session *session, const struct call *call) {
    session_await(session, meadow_revoke_key(session->client, call->arguments[0]), tell_revoked);
}

static void forget(struct session *session, const struct call *call) {
    char error[MEADOW_ERROR_SIZE];
    const char *server = call->arguments[0];
    if (meadow_forget(session->config, server, error))
        session_tell(session, TONE_NEWS,
                     json_pack("{ss ss}", "type", "forgotten", "server", server),
                     "Forgot the key of %s. The next connection pins a new one.", server);
    else
        session_refuse(session, "not_pinned", "%s", error);
}

/* clang-format off */
const struct command commands[] = {
    {"play", "GAME", "find an opponent, or use --bot LEVEL or --room NAME", play, NEEDS_ACCOUNT,
     TAKES_SETUP | TAKES_GAMES, true},
    {"join", "ROOM", "take a seat, or take yours back", join, NEEDS_ACCOUNT,
     TAKES_ROOM | TAKES_GAMES, true},
    {"watch", "ROOM", "follow a game as a spectator", watch, NEEDS_SERVER,
     TAKES_ROOM | TAKES_GAMES | TAKES_FOLLOW, true},
    {"challenge", "NAME GAME", "offer a game to a player who is online", play, NEEDS_ACCOUNT,
     TAKES_SETUP | TAKES_OPPONENT | TAKES_GAMES, true},
    {"accept", "[ROOM]", "accept a challenge", accept_challenge, NEEDS_ACCOUNT,
     TAKES_ROOM | TAKES_GAMES, true},
    {"decline", "[ROOM]", "turn a challenge down", decline_challenge, NEEDS_ACCOUNT, TAKES_ROOM,
     false},
    {"rooms", "", "list the public rooms", rooms, NEEDS_SERVER, TAKES_PAGE, false},
    {"games", "", "list your unfinished games", games, NEEDS_ACCOUNT, TAKES_PAGE, false},
    {"who", "", "list who is online", who, NEEDS_SERVER, TAKES_PAGE, false},
    {"profile", "[NAME]", "show a player's ratings", profile, NEEDS_SERVER, 0, false},
    {"history", "[NAME]", "list a player's finished games", history, NEEDS_SERVER, TAKES_PAGE,
     false},
    {"leaderboard", "GAME", "list the best players", leaderboard, NEEDS_SERVER,
     TAKES_PAGE, false},
    {"export", "GAME_ID", "print a finished game's record", export, NEEDS_SERVER, TAKES_SECRET,
     false},
    {"replay", "GAME_ID|FILE", "step through a finished game", replay, NEEDS_NOTHING, TAKES_SECRET,
     true},
    {"rules", "[GAME]", "explain a game", rules, NEEDS_NOTHING, TAKES_GAME, false},
    {"block", "[NAME]", "stop a player's chat, challenges and pairings", block, NEEDS_ACCOUNT, 0,
     false},
    {"unblock", "NAME", "undo that", unblock, NEEDS_ACCOUNT, 0, false},
    {"link", "", "make a code that signs another device in", link_device, NEEDS_ACCOUNT, 0, false},
    {"keys", "", "list the keys of your devices", keys, NEEDS_ACCOUNT, 0, false},
    {"revoke", "FINGERPRINT", "sign a device out for good", revoke_key, NEEDS_ACCOUNT, 0, false},
    {"forget", "HOST:PORT", "drop a pinned server key", forget, NEEDS_NOTHING, 0, false},
    {0},
};
/* clang-format on */

const struct command *commands_find(const struct command *table, const char *name, size_t length) {
    for (; table->name; table++)
        if (text_matches(table->name, name, length)) return table;
    return NULL;
}

void commands_describe(const struct command *table, struct buffer *text) {
    for (; table->name; table++) {
        struct phrase usage = phrase_of("%s %s", table->name, table->arguments);
        struct phrase line = phrase_of("  %-21s %s\n", usage.text, table->help);
        buffer_append(text, line.text, strlen(line.text));
    }
}

static bool names_a_web_page(const struct call *call) {
    const char *room = call->room ? call->room : "";
    return strncmp(room, "http://", 7) == 0 || strncmp(room, "https://", 8) == 0;
}

void commands_run(struct session *session, const struct call *call) {
    if (names_a_web_page(call)) {
        session_refuse(session, "bad_invite",
                       "that address is for a browser or curl; give an invite, which starts with "
                       "meadow://, or the room's name");
        return;
    }
    if (trip_is_needed(session, call)) {
        trip_start(session, call);
        return;
    }
    enum need needs = call->command->needs;
    if (needs == NEEDS_SERVER || needs == NEEDS_ACCOUNT)
        session_connect(session, needs == NEEDS_ACCOUNT);
    if (needs == NEEDS_ROOM && !session->room)
        session_refuse(session, "not_seated", "you are in no room; play, join or watch first");
    else if (needs == NEEDS_REPLAY && !session->replay.board)
        session_refuse(session, "no_replay", "no replay is open; type replay GAME_ID first");
    else
        call->command->run(session, call);
}

static void warn(void *session, const char *warning) {
    session_tell(session, TONE_WARNING, json_pack("{ss}", "type", "warning"), "Warning: %s",
                 warning);
}

/* Without the blanks around it. A command copied from a page may have no-break spaces. */
static void copy_trimmed(char text[CALL_LINE_SIZE], const char *line) {
    size_t length = 0, end = 0;
    for (; *line && length < CALL_LINE_SIZE - 1; line++) {
        bool no_break = strncmp(line, "\xc2\xa0", 2) == 0;
        bool blank = no_break || *line == ' ' || *line == '\t';
        if (length || !blank) text[length++] = (char)(blank ? ' ' : *line);
        if (!blank) end = length;
        line += no_break;
    }
    text[end] = '\0';
}

void commands_run_line(struct session *session, const char *line) {
    char text[CALL_LINE_SIZE];
    copy_trimmed(text, line);
    if (!text[0] && session->replay.board) snprintf(text, sizeof text, "next");
    if (!text[0]) return;

    size_t name_length = strcspn(text, " \t");
    struct call call = {.command = commands_find(words, text, name_length)};
    if (!call.command) call.command = commands_find(commands, text, name_length);
    if (!call.command) {
        words_move(session, text);
        return;
    }
    struct cli_report report = {.warn = warn, .context = session};
    call_read_line(&call, text, &report);
    if (report.code)
        session_refuse(session, report.code, "%s", report.text);
    else
        commands_run(session, &call);
    if (call.setup) meadow_setup_free(call.setup);
}
