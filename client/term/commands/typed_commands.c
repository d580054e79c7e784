/* The commands that are only typed: those for a room, a list or a replay in hand. */
#include "commands.h"
#include "ssh_command.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void ask_in_room(struct session *session, const struct invocation *given) {
    session_await(session, given->command->room_request(session->client, session->room));
}

static void move(struct session *session, const struct invocation *given) {
    moves_play(session, given->argument);
}

static void confirm(struct session *session, const struct invocation *given) {
    const char *choice = given->argument, *waiting = moves_unconfirmed(session);
    bool on = choice && strcasecmp(choice, "on") == 0;
    if (!choice && waiting) {
        moves_play(session, text_of("%s", waiting).text);
    } else if (on || (choice && strcasecmp(choice, "off") == 0)) {
        session->confirmation = (struct confirmation){.wanted = on};
        news_tell(&session->news, TONE_NEWS, json_pack("{ss sb}", "type", "confirming", "on", on),
                  on ? "Each move now waits for you to confirm it."
                     : "Moves are now sent at once.");
    } else {
        session_refuse(session, "bad_command", "%stype confirm on or confirm off",
                       choice ? "" : "no move is waiting; ");
    }
}

static void say(struct session *session, const struct invocation *given) {
    session_await(session, meadow_say(session->client, session->room, given->argument));
}

static void add_bot(struct session *session, const struct invocation *given) {
    const char *level = given->argument ? given->argument : "normal";
    session_await(session, meadow_add_bot(session->client, session->room, level));
}

static void invite(struct session *session, const struct invocation *given) {
    (void)given;
    struct short_text ssh = ssh_invitation(session->client, session->room);
    news_page(&session->news,
              json_pack("{ss ss* ss ss*}", "type", "invite", "link",
                        meadow_room_link(session->room), "invite",
                        meadow_room_invite(session->room), "ssh", ssh.text[0] ? ssh.text : NULL),
              "Invite", describe_invitation(session->client, session->room).text);
}

static void tell_removed(struct session *session, const meadow_event *reply) {
    (void)reply;
    news_tell(&session->news, TONE_NEWS, json_pack("{ss}", "type", "removed"),
              "They are out of this room for good.");
}

static void remove_person(struct session *session, const struct invocation *given) {
    session_await(session, meadow_remove(session->client, session->room, given->argument));
}

static void mute(struct session *session, const struct invocation *given) {
    const char *name = given->argument;
    bool muted = !given->command->undoes;
    if (meadow_mute(session->client, name, muted))
        news_tell(&session->news, TONE_NEWS,
                  json_pack("{ss ss sb}", "type", "muted", "name", name, "muted", muted),
                  "%s is %s.", name, muted ? "muted until you quit" : "no longer muted");
    else
        session_refuse(session, "bad_name", "\"%.40s\" is not a name, or too many are muted", name);
}

static void tell_out(struct session *session, const meadow_event *reply) {
    (void)reply;
    session_forget_room(session);
    news_tell(&session->news, TONE_QUIET, json_pack("{ss}", "type", "lobby"),
              "You are in the lobby. Type play GAME, games, help or quit.");
}

static void lobby(struct session *session, const struct invocation *given) {
    (void)given;
    replay_close(&session->replay);
    if (session->room) session_await(session, session_step_out(session));
}

static void more(struct session *session, const struct invocation *given) {
    (void)given;
    if (session->client && listing_turn_page(&session->listing))
        session_list(session);
    else
        session_refuse(session, "no_more", "there is no further page");
}

static void next(struct session *session, const struct invocation *given) {
    (void)given;
    session_seek(session, (long)meadow_board_ply(session->replay.board) + 1);
}

static void back(struct session *session, const struct invocation *given) {
    (void)given;
    session_seek(session, (long)meadow_board_ply(session->replay.board) - 1);
}

static void first(struct session *session, const struct invocation *given) {
    (void)given;
    session_seek(session, 0);
}

static void last(struct session *session, const struct invocation *given) {
    (void)given;
    session_seek(session, replay_length(&session->replay));
}

static void go_to(struct session *session, const struct invocation *given) {
    char *end = NULL;
    long ply = strtol(given->argument, &end, 10);
    session_seek(session, *end ? -1 : ply);
}

static void choose_name(struct session *session, const struct invocation *given) {
    const char *name = given->argument, *problem = text_check_name(name, strlen(name));
    if (problem) {
        session_refuse(session, "bad_name", "%s", problem);
        return;
    }
    meadow_config_set(session->config, MEADOW_SETTING_NAME, name);
    meadow_config_set(session->config, MEADOW_SETTING_LINK_CODE,
                      cli_value(&given->cli, "link-code"));
    const char *signup_code = cli_value(&given->cli, "signup-code");
    if (signup_code) meadow_config_set(session->config, MEADOW_SETTING_SIGNUP_CODE, signup_code);
    session_disconnect(session);
    session_connect(session, true);
    session->stage = LINE_AWAITS_SIGN_IN;
}

static void help(struct session *session, const struct invocation *given) {
    (void)given;
    struct buffer text = {0};
    if (session->room)
        buffer_print(&text, "%s\n\n", meadow_game_move_help(meadow_room_game(session->room)));
    buffer_print(&text, "Words:\n");
    commands_describe(typed_commands, &text);
    buffer_print(&text, "\nCommands, with options as on the command line:\n");
    commands_describe(main_commands, &text);
    news_page(&session->news, json_pack("{ss}", "type", "help"), "Help", (char *)text.data);
    buffer_free(&text);
}

static void quit(struct session *session, const struct invocation *given) {
    (void)given;
    session->closing = true;
}

/* clang-format off */
const struct command typed_commands[] = {
    {"move", "TEXT", "make a move, even one that is also a word here", move, .takes = TAKES_TEXT,
     .over_ssh = true},
    {"confirm", "[on|off]", "send the move that waits, or have each move wait", confirm,
     .over_ssh = true},
    {"resign", "", "give the game up", ask_in_room, NEEDS_ROOM, .room_request = meadow_resign,
     .over_ssh = true},
    {"abort", "", "call the game off, until both have moved", ask_in_room, NEEDS_ROOM,
     .room_request = meadow_abort, .over_ssh = true},
    {"draw", "", "offer a draw, or accept one", ask_in_room, NEEDS_ROOM,
     .room_request = meadow_draw, .over_ssh = true},
    {"again", "", "ask for another game, or agree to one", ask_in_room, NEEDS_ROOM,
     .room_request = meadow_again, .over_ssh = true},
    {"rematch", "", "the same", ask_in_room, NEEDS_ROOM, .room_request = meadow_again,
     .over_ssh = true},
    {"say", "TEXT", "talk to the room", say, NEEDS_ROOM, .takes = TAKES_TEXT, .over_ssh = true},
    {"bot", "[LEVEL]", "give the open seats to easy, normal or hard bots", add_bot,
     .needs = NEEDS_ROOM, .over_ssh = true},
    {"invite", "", "show how a friend joins", invite, .needs = NEEDS_ROOM, .over_ssh = true},
    {"mute", "NAME", "hide someone's chat until you quit", mute, .needs = NEEDS_SERVER,
     .over_ssh = true},
    {"unmute", "NAME", "show it again", mute, NEEDS_SERVER, .undoes = true, .over_ssh = true},
    {"remove", "NAME", "as the host, put someone out of the room", remove_person, NEEDS_ROOM,
     .then = tell_removed, .over_ssh = true},
    {"leave", "", "give up your seat, resigning or aborting a game in play", ask_in_room, NEEDS_ROOM,
     .then = tell_out, .room_request = meadow_leave, .over_ssh = true},
    {"lobby", "", "step out, keeping your seat in an unfinished game", lobby, .then = tell_out,
     .over_ssh = true},
    {"more", "", "show the next page of a list", more, .then = session_take_page, .over_ssh = true},
    {"next", "", "in a replay, go forward a move", next, .needs = NEEDS_REPLAY, .over_ssh = true},
    {"back", "", "go back a move", back, .needs = NEEDS_REPLAY, .over_ssh = true},
    {"first", "", "go to the start", first, .needs = NEEDS_REPLAY, .over_ssh = true},
    {"last", "", "go to the end", last, .needs = NEEDS_REPLAY, .over_ssh = true},
    {"goto", "N", "go to move N", go_to, .needs = NEEDS_REPLAY, .over_ssh = true},
    {"name", "NAME", "sign in under another name", choose_name, .takes = TAKES_CODES},
    {"help", "", "show this", help, .needs = NEEDS_NOTHING, .over_ssh = true},
    {"quit", "", "exit, keeping your seat", quit, .needs = NEEDS_NOTHING, .over_ssh = true},
    {"exit", "", "the same", quit, .needs = NEEDS_NOTHING, .over_ssh = true},
    {0},
};
/* clang-format on */
