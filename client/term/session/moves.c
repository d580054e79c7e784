#include "moves.h"

#include "session.h"

#include <string.h>

static bool turn_will_come(const meadow_room *room) {
    int seat = meadow_room_my_seat(room);
    if (seat == MEADOW_NOBODY || meadow_room_is_my_turn(room)) return false;
    return meadow_room_phase(room) != MEADOW_PHASE_OVER || meadow_seat_wants_again(room, seat);
}

const char *moves_unconfirmed(const struct session *session) {
    const char *move = session->confirmation.move.text;
    return *move && session->room && meadow_room_is_my_turn(session->room) ? move : NULL;
}

void moves_drop_unconfirmed(struct session *session) {
    session->confirmation.move.text[0] = '\0';
}

static void send_or_ask(struct session *session, const char *move) {
    struct short_text clean;
    text_clean(clean.text, sizeof clean.text, move, strlen(move));
    if (!session->confirmation.wanted || !meadow_room_is_my_turn(session->room) ||
        strcmp(clean.text, session->confirmation.move.text) == 0) {
        session_await(session, meadow_move(session->client, session->room, move));
        moves_drop_unconfirmed(session);
        return;
    }
    session->confirmation.move = clean;
    news_tell(&session->news, TONE_QUIET,
              json_pack("{ss ss?}", "type", "confirm", "move", clean.text),
              "Play %s? Type confirm, or another move.", clean.text);
}

void moves_play(struct session *session, const char *move) {
    const meadow_room *room = session->room;
    bool more_games = session->moves_wait && following_plays_on(&session->following);
    bool between_rooms = session->expected_room[0] || more_games;
    bool between_games = room && (session->results_left || more_games) &&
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
        send_or_ask(session, move);
}
