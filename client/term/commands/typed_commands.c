#include "commands.h"
#include "session.h"

#include <stdlib.h>
#include <string.h>

static bool turn_will_come(const meadow_room *room) {
    int seat = meadow_room_my_seat(room);
    if (seat == MEADOW_NOBODY || meadow_room_is_my_turn(room)) return false;
    return meadow_room_phase(room) != MEADOW_PHASE_OVER || meadow_seat_wants_again(room, seat);
}

void words_move(struct session *session, const char *move) {
    const meadow_room *room = session->room;
    bool between_rooms = session->expected_room[0];
    bool between_games = room && session->series.results_left &&
                         meadow_room_phase(room) == MEADOW_PHASE_OVER &&
                         meadow_room_my_seat(room) != MEADOW_NOBODY;
    if (!room && !between_rooms)
        session_refuse(session, "not_seated",
                       "\"%.40s\" is not a command, and you are in no room; type help", move);
    else if (room && !meadow_game_is_move(meadow_room_game(room), move))
        session_refuse(session, "bad_move", "\"%.40s\" is not a move. %s Or type help.", move,
                       meadow_game_move_help(meadow_room_game(room)));
    else if (!room || (session->moves_wait && (between_games || turn_will_come(room))))
        session->stage = LINE_AWAITS_TURN;
    else
        session_await(session, meadow_move(session->client, room, move), NULL);
}

static void resign(struct session *session, const struct call *call) {
    (void)call;
    session_await(session, meadow_resign(session->client, session->room), NULL);
}

static void draw(struct session *session, const struct call *call) {
    (void)call;
    session_await(session, meadow_draw(session->client, session->room), NULL);
}

static void again(struct session *session, const struct call *call) {
    (void)call;
    session_await(session, meadow_again(session->client, session->room), NULL);
}

static void say(struct session *session, const struct call *call) {
    session_await(session, meadow_say(session->client, session->room, call->arguments[0]), NULL);
}

static void add_bot(struct session *session, const struct call *call) {
    const char *level = call->arguments[0] ? call->arguments[0] : "normal";
    session_await(session, meadow_add_bot(session->client, session->room, level), NULL);
}

static void invite(struct session *session, const struct call *call) {
    (void)call;
    session_show(
        session,
        json_pack("{ss ss}", "type", "invite", "invite", meadow_room_invite(session->room)),
        "Invite", room_news_invitation(session).text);
}

static void tell_removed(struct session *session, const meadow_event *reply) {
    (void)reply;
    session_tell(session, TONE_NEWS, json_pack("{ss}", "type", "removed"),
                 "They are out of this room for good.");
}

static void remove_person(struct session *session, const struct call *call) {
    session_await(session, meadow_remove(session->client, session->room, call->arguments[0]),
                  tell_removed);
}

static void mute(struct session *session, const struct call *call) {
    const char *name = call->arguments[0];
    bool muted = strcmp(call->command->name, "mute") == 0;
    if (meadow_mute(session->client, name, muted))
        session_tell(session, TONE_NEWS,
                     json_pack("{ss ss sb}", "type", "muted", "name", name, "muted", muted),
                     "%s is %s.", name, muted ? "muted until you quit" : "no longer muted");
    else
        session_refuse(session, "bad_name", "\"%.40s\" is not a name, or too many are muted", name);
}

static void tell_out(struct session *session, const meadow_event *reply) {
    (void)reply;
    session_forget_room(session);
    session_tell(session, TONE_QUIET, json_pack("{ss}", "type", "lobby"),
                 "You are in the lobby. Type play GAME, games, help or quit.");
}

static void leave(struct session *session, const struct call *call) {
    (void)call;
    session_await(session, meadow_leave(session->client, session->room), tell_out);
}

static void lobby(struct session *session, const struct call *call) {
    (void)call;
    replay_close(&session->replay);
    if (session->room) session_await(session, session_step_out(session), tell_out);
}

static void more(struct session *session, const struct call *call) {
    (void)call;
    if (session->client && listing_turn_page(&session->listing))
        session_list(session);
    else
        session_refuse(session, "no_more", "there is no further page");
}

static void seek(struct session *session, long ply) {
    if (replay_seek(&session->replay, ply))
        session->front->replay(session);
    else
        session_refuse(session, "no_more", "this game runs from move 0 to move %u",
                       replay_length(&session->replay));
}

static void next(struct session *session, const struct call *call) {
    (void)call;
    seek(session, (long)meadow_board_ply(session->replay.board) + 1);
}

static void back(struct session *session, const struct call *call) {
    (void)call;
    seek(session, (long)meadow_board_ply(session->replay.board) - 1);
}

static void first(struct session *session, const struct call *call) {
    (void)call;
    seek(session, 0);
}

static void last(struct session *session, const struct call *call) {
    (void)call;
    seek(session, replay_length(&session->replay));
}

static void go_to(struct session *session, const struct call *call) {
    char *end = NULL;
    long ply = strtol(call->arguments[0], &end, 10);
    seek(session, *end ? -1 : ply);
}

static void choose_name(struct session *session, const struct call *call) {
    const char *name = call->arguments[0], *problem = text_check_name(name, strlen(name));
    if (problem) {
        session_refuse(session, "bad_name", "%s", problem);
        return;
    }
    meadow_config_set(session->config, MEADOW_SETTING_NAME, name);
    meadow_config_set(session->config, MEADOW_SETTING_LINK_CODE, call->link_code);
    if (call->signup_code)
        meadow_config_set(session->config, MEADOW_SETTING_SIGNUP_CODE, call->signup_code);
    session_disconnect(session);
    session_connect(session, true);
    session->stage = LINE_AWAITS_SIGN_IN;
}

static void append(struct buffer *text, const char *more_text) {
    buffer_append(text, more_text, strlen(more_text));
}

static void help(struct session *session, const struct call *call) {
    (void)call;
    struct buffer text = {0};
    if (session->room)
        append(&text,
               phrase_of("%s\n\n", meadow_game_move_help(meadow_room_game(session->room))).text);
    append(&text, "Words:\n");
    commands_describe(words, &text);
    append(&text, "\nCommands, with options as on the command line:\n");
    commands_describe(commands, &text);
    buffer_append(&text, "", 1);
    session_show(session, json_pack("{ss}", "type", "help"), "Help", (char *)text.data);
    buffer_free(&text);
}

static void quit(struct session *session, const struct call *call) {
    (void)call;
    session->closing = true;
}

/* clang-format off */
const struct command words[] = {
    {"resign", "", "give the game up", resign, NEEDS_ROOM, 0, false},
    {"draw", "", "offer a draw, or accept one", draw, NEEDS_ROOM, 0, false},
    {"again", "", "ask for another game, or agree to one", again, NEEDS_ROOM, 0, false},
    {"say", "TEXT", "talk to the room", say, NEEDS_ROOM, TAKES_TEXT, false},
    {"bot", "[LEVEL]", "give the open seat to an easy, normal or hard bot", add_bot, NEEDS_ROOM, 0,
     false},
    {"invite", "", "show how a friend joins", invite, NEEDS_ROOM, 0, false},
    {"mute", "NAME", "hide someone's chat until you quit", mute, NEEDS_SERVER, 0, false},
    {"unmute", "NAME", "show it again", mute, NEEDS_SERVER, 0, false},
    {"remove", "NAME", "as the host, put someone out of the room", remove_person, NEEDS_ROOM, 0,
     false},
    {"leave", "", "give up your seat, resigning a game in play", leave, NEEDS_ROOM, 0, false},
    {"lobby", "", "step out, keeping your seat in an unfinished game", lobby, NEEDS_NOTHING, 0,
     false},
    {"more", "", "show the next page of a list", more, NEEDS_NOTHING, 0, false},
    {"next", "", "in a replay, go forward a move", next, NEEDS_REPLAY, 0, false},
    {"back", "", "go back a move", back, NEEDS_REPLAY, 0, false},
    {"first", "", "go to the start", first, NEEDS_REPLAY, 0, false},
    {"last", "", "go to the end", last, NEEDS_REPLAY, 0, false},
    {"goto", "N", "go to move N", go_to, NEEDS_REPLAY, 0, false},
    {"name", "NAME", "sign in under another name", choose_name, NEEDS_NOTHING, TAKES_CODES, false},
    {"help", "", "show this", help, NEEDS_NOTHING, 0, false},
    {"quit", "", "exit, keeping your seat", quit, NEEDS_NOTHING, 0, false},
    {0},
};
/* clang-format on */
