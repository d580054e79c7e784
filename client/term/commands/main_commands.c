/* The commands that work both on the command line and typed. */
#include "client.h"
#include "commands.h"
#include "list_commands.h"
#include "offers.h"
#include "record_commands.h"
#include "ssh_command.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static void await_room(struct session *session, const meadow_event *reply) {
    const char *room = meadow_data_text(meadow_event_data(reply), "room");
    snprintf(session->expected_room, sizeof session->expected_room, "%s", room);
    challenges_drop(&session->challenges, room);
    session->stage = LINE_AWAITS_ROOM;
}

static void play(struct session *session, const struct invocation *given) {
    session->asked_time = cli_time_asked(given->setup);
    session_await(session, meadow_play(session->client, given->setup));
}

static void ask(struct session *session, const struct invocation *given) {
    session_await(session, given->command->request(session->client, given->argument));
}

static void answer_offer(struct session *session, enum offer offer, bool declines) {
    session_await(session, declines ? meadow_decline_offer(session->client, session->room)
                           : offer == OFFER_DRAW ? meadow_draw(session->client, session->room)
                                                 : meadow_again(session->client, session->room));
}

/* A waiting challenge comes first, and then an offer in the room. */
static void answer(struct session *session, const struct invocation *given) {
    struct challenges *challenges = &session->challenges;
    const char *which = given->argument;
    const struct challenge *challenge = challenges_find(challenges, which);
    enum offer offer = offers_find(session->room, which);
    struct short_text gone = text_of("%s", challenges->withdrawn_by);
    challenges->withdrawn_by[0] = '\0';
    if (gone.text[0] && (!which || (!challenge && strcasecmp(which, gone.text) == 0))) {
        session_refuse(session, "no_challenge", "the challenge from %s was withdrawn", gone.text);
    } else if (!challenge && offer) {
        answer_offer(session, offer, given->command->undoes);
    } else if (!challenge && which && session->room && offers_named(which)) {
        session_refuse(session, "no_challenge", "no one has offered that");
    } else if (challenge || (which && *which)) {
        /* With no such challenge on record, `which` may name the room of an earlier one. */
        struct short_text room = text_of("%s", challenge ? challenge->room : which);
        challenges_drop(challenges, room.text);
        session_await(session, given->command->request(session->client, room.text));
    } else {
        session_refuse(session, "no_challenge",
                       "no one has challenged you, or offered a draw or a rematch");
    }
}

static void after_accepting(struct session *session, const meadow_event *reply) {
    if (meadow_event_data(reply)) await_room(session, reply);
}

static void rules(struct session *session, const struct invocation *given) {
    rulebook_open(session, given->argument);
}

static void tell_blocked(struct session *session, const meadow_event *reply) {
    (void)reply;
    struct short_text names = {""};
    json_t *list = json_array();
    const char *name = NULL;
    for (size_t i = 0; (name = meadow_client_blocked_at(session->client, i)); i++) {
        text_add(&names, ", ", "%s", name);
        json_array_append_new(list, json_string(name));
    }
    news_tell(&session->news, TONE_NEWS, json_pack("{ss so}", "type", "blocked", "names", list),
              "Blocked: %s.", names.text[0] ? names.text : "no one");
}

static void block(struct session *session, const struct invocation *given) {
    /* The list comes with signing in, which any reply shows to be done. */
    const char *name = given->argument;
    session_await(session, name ? meadow_block(session->client, name, !given->command->undoes)
                                : meadow_list_online(session->client, NULL, 1));
}

static void show_link_code(struct session *session, const meadow_event *reply) {
    const meadow_data *data = meadow_event_data(reply);
    const meadow_client *client = session->client;
    const char *name = meadow_client_name(client), *code = meadow_data_text(data, "code");
    struct short_text text = text_of(
        "On the other device, within %lld minutes, run:\n\n"
        "meadow --server %s --name %s --link-code %s\n",
        (long long)meadow_data_number(data, "valid_s") / 60,
        visitor_here() ? client_invite_address(client) : meadow_client_server(client), name, code);
    struct short_text ssh = ssh_command(client, name);
    if (ssh.text[0]) text_add(&text, "", "or: %s -- --link-code %s\n", ssh.text, code);
    json_t *fields = describe_as_json("link_code", data);
    if (client->has_web_play && client->web_url) {
        struct short_text link = text_of("%s/account#name=%s&code=%s", client->web_url, name, code);
        text_add(&text, "", "or, in a browser, open: %s\n", link.text);
        json_object_set_new(fields, "link", json_string(link.text));
    }
    text_add(&text, "\n", "The code works once.\n");
    news_page(&session->news, fields, "Link another device", text.text);
}

static void link_device(struct session *session, const struct invocation *given) {
    (void)given;
    session_await(session, meadow_make_link_code(session->client));
}

static void tell_revoked(struct session *session, const meadow_event *reply) {
    (void)reply;
    news_tell(&session->news, TONE_NEWS, json_pack("{ss}", "type", "revoked"),
              "The key is revoked.");
}

static void forget(struct session *session, const struct invocation *given) {
    char error[MEADOW_ERROR_SIZE];
    const char *server = given->argument;
    if (meadow_forget(session->config, server, error))
        news_tell(&session->news, TONE_NEWS,
                  json_pack("{ss ss}", "type", "forgotten", "server", server),
                  "Forgot the key of %s. The next connection pins a new one.", server);
    else
        session_refuse(session, "not_pinned", "%s", error);
}

#define LIST(kind, needs, takes) list_now, needs, takes, session_take_page, .listing = kind

/* clang-format off */
const struct command main_commands[] = {
    {"play", "GAME", "find an opponent, or use --bot LEVEL or --room NAME", play, NEEDS_ACCOUNT,
     TAKES_SETUP | TAKES_GAMES, await_room, .stays = true, .over_ssh = true},
    {"join", "ROOM", "take a seat, or take yours back", ask, NEEDS_ACCOUNT,
     TAKES_ROOM | TAKES_GAMES, await_room, .stays = true, .request = meadow_join, .over_ssh = true},
    {"watch", "ROOM", "follow a game as a spectator", ask, NEEDS_SERVER,
     TAKES_ROOM | TAKES_GAMES | TAKES_FOLLOW, await_room, .stays = true, .request = meadow_watch,
     .over_ssh = true},
    {"challenge", "NAME GAME", "offer a game; a timed one needs them online", play, NEEDS_ACCOUNT,
     TAKES_SETUP | TAKES_OPPONENT | TAKES_GAMES, await_room, .stays = true, .over_ssh = true},
    {"accept", "[ROOM]", "accept a challenge, or else a draw or a rematch", answer, NEEDS_ACCOUNT,
     TAKES_ROOM | TAKES_GAMES, after_accepting, .stays = true, .request = meadow_join,
     .over_ssh = true},
    {"decline", "[ROOM]", "turn one of those down", answer, NEEDS_ACCOUNT, TAKES_ROOM,
     .request = meadow_decline, .undoes = true, .over_ssh = true},
    {"rooms", "", "list the public rooms", LIST(LISTING_ROOMS, NEEDS_SERVER, TAKES_PAGE),
     .over_ssh = true},
    {"games", "", "list your unfinished games", LIST(LISTING_MY_ROOMS, NEEDS_ACCOUNT, TAKES_PAGE),
     .over_ssh = true},
    {"wait", "", "list them once it is your move in any", list_on_turn, NEEDS_ACCOUNT, TAKES_PAGE,
     turns_take_list, .listing = LISTING_MY_ROOMS, .over_ssh = true},
    {"who", "", "list who is online", LIST(LISTING_ONLINE, NEEDS_SERVER, TAKES_PAGE),
     .over_ssh = true},
    {"profile", "[NAME]", "show a player's ratings", LIST(LISTING_PROFILE, NEEDS_SERVER, 0),
     .over_ssh = true},
    {"history", "[NAME]", "list a player's finished games",
     LIST(LISTING_HISTORY, NEEDS_SERVER, TAKES_PAGE), .over_ssh = true},
    {"leaderboard", "GAME", "list the best players",
     LIST(LISTING_LEADERS, NEEDS_SERVER, TAKES_PAGE), .over_ssh = true},
    {"export", "GAME_ID", "print a finished game's record", record_fetch, NEEDS_SERVER,
     TAKES_SECRET, .then = record_print, .over_ssh = true},
    {"replay", "GAME_ID|FILE", "step through a finished game", record_open_replay, NEEDS_NOTHING,
     TAKES_SECRET | TAKES_SEAT, record_take_replay, .stays = true, .over_ssh = true},
    {"rules", "[GAME]", "explain a game, or all that the server has", rules, .takes = TAKES_GAME,
     .then = rulebook_take_page, .otherwise = rulebook_do_without, .over_ssh = true},
    {"block", "[NAME]", "stop a player's chat, challenges and pairings", block, NEEDS_ACCOUNT,
     .then = tell_blocked, .over_ssh = true},
    {"unblock", "NAME", "undo that", block, NEEDS_ACCOUNT, .then = tell_blocked, .undoes = true,
     .over_ssh = true},
    {"link", "", "make a code that signs another device in", link_device, NEEDS_ACCOUNT,
     .then = show_link_code, .over_ssh = true},
    {"keys", "", "list the keys of your devices", LIST(LISTING_KEYS, NEEDS_ACCOUNT, 0),
     .over_ssh = true},
    {"revoke", "FINGERPRINT", "sign a device out for good", ask, NEEDS_ACCOUNT,
     .then = tell_revoked, .request = meadow_revoke_key, .over_ssh = true},
    {"forget", "HOST:PORT", "drop a pinned server key", forget, .needs = NEEDS_NOTHING},
    {"tournament", .actions = tournament_commands},
    {0},
};
/* clang-format on */

const struct command *commands_find(const struct command *table, const char *name, size_t length) {
    for (; table->name; table++)
        if (text_matches(table->name, name, length)) return table;
    return NULL;
}

static void describe(const struct command *command, struct buffer *text, int width) {
    struct short_text usage = text_of("%s %s", command->name, command->arguments);
    if (visitor_may_use(command->over_ssh))
        buffer_print(text, "  %-*s %s\n", width, usage.text, command->help);
}

void commands_describe(const struct command *table, struct buffer *text) {
    enum { WIDTH = 21, ACTION_WIDTH = 38 };
    for (; table->name; table++) {
        if (!table->actions) describe(table, text, WIDTH);
        for (const struct command *action = table->actions; action && action->name; action++)
            describe(action, text, ACTION_WIDTH);
    }
}
