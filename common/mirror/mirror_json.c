#include "mirror_message.h"
#include "mirror_output.h"

#include <stdlib.h>
#include <string.h>

static const char *phase_name(Meadow__Phase phase) {
    static const char *const names[] = {"waiting", "playing", "over"};
    return (unsigned)phase < COUNT_OF(names) ? names[phase] : "unknown";
}

static json_t *text_or_null(const char *text) {
    return text && text[0] ? json_string(text) : json_null();
}

static json_t *seat_name(const struct mirror *mirror, int seat) {
    return seat == MIRROR_NO_SEAT ? json_null() : json_string(mirror->seats[seat].name);
}

static json_t *last_move(const struct mirror *mirror) {
    char buffer[GAME_MOVE_SIZE];
    uint32_t ply = mirror_ply(mirror);
    return text_or_null(ply ? mirror_move_at(&mirror->board, mirror->given, ply - 1, buffer)
                            : NULL);
}

/* The wire has only text, so of an option that is not known, digits count as a number. */
static json_t *given_value(const char *value) {
    enum { MAX_DIGITS = 10 };
    size_t digits = strspn(value, "0123456789");
    bool number = digits > 0 && digits <= MAX_DIGITS && !value[digits];
    return number ? json_integer(strtoll(value, NULL, 10)) : json_string(value);
}

static json_t *options_json(const struct mirror *mirror) {
    const struct mirror_board *board = &mirror->board;
    json_t *options = json_object();
    for (size_t i = 0; mirror->given && i < mirror->given->n_options; i++) {
        const Meadow__Option *option = mirror->given->options[i];
        json_object_set_new(options, option->name, given_value(option->value));
    }
    for (size_t i = 0; i < game_option_count(board->game); i++) {
        const struct game_option *option = &board->game->options[i];
        char value[GAME_COMPACT_SIZE];
        if (option->kind == GAME_OPTION_NUMBER)
            json_object_set_new(options, option->name, json_integer(board->options.numbers[i]));
        else if (game_option_format(board->game, &board->options, i, value))
            json_object_set_new(options, option->name, json_string(value));
    }
    return options;
}

static json_t *result_json(const struct mirror *mirror) {
    if (!mirror->reason[0]) return json_null();
    const char *winner =
        mirror->winner == GAME_NO_PLAYER ? NULL : mirror->players[mirror->winner].name;
    return json_pack("{s:s?, s:s}", "winner", winner, "reason", mirror->reason);
}

static json_t *seat_json(const struct mirror_seat *seat) {
    return json_pack("{s:s, s:b, s:b, s:b, s:b, s:I, s:i}", "name", seat->name, "bot", seat->bot,
                     "connected", seat->connected, "offers_draw", seat->offers_draw, "wants_again",
                     seat->wants_again, "rating", (json_int_t)seat->rating, "rating_change",
                     seat->rating_change);
}

static json_t *clock_json(const struct mirror *mirror) {
    Meadow__Clock clock = MEADOW__CLOCK__INIT;
    clock.base_ms = mirror->base_ms;
    clock.increment_ms = mirror->increment_ms;
    clock.move_ms = mirror->move_ms;
    return mirror->timed || mirror->move_ms ? message_json(&clock.base) : json_null();
}

static void add_extras(json_t *state, const struct mirror *mirror, uint64_t elapsed_ms) {
    int64_t move_left_ms = mirror_move_left_ms(mirror, elapsed_ms);
    json_t *seats = json_array();
    for (int seat = 0; seat < mirror->seat_count; seat++)
        json_array_append_new(seats, seat_json(&mirror->seats[seat]));
    json_object_set_new(state, "phase", json_string(phase_name(mirror->phase)));
    json_object_set_new(state, "seats", seats);
    json_object_set_new(state, "host", text_or_null(mirror->host));
    json_object_set_new(state, "spectators", json_integer(mirror->spectators));
    json_object_set_new(state, "rated", json_boolean(mirror->rated));
    json_object_set_new(state, "private", json_boolean(mirror->is_private));
    json_object_set_new(state, "clock_running", json_boolean(mirror->clock_running));
    json_object_set_new(state, "clock", clock_json(mirror));
    json_object_set_new(state, "move_left_ms",
                        move_left_ms < 0 ? json_null() : json_integer(move_left_ms));
    if (mirror->tally) json_object_set_new(state, "tally", message_json(&mirror->tally->base));
}

json_t *mirror_json(const struct mirror *mirror, uint64_t elapsed_ms, int you, const char *invite) {
    const struct mirror_board *board = &mirror->board;
    char compact[GAME_COMPACT_SIZE];
    board->game->compact(&board->state, compact);
    json_t *players = json_array(), *scores = json_array();
    json_t *clocks = mirror->timed ? json_array() : json_null();
    for (int seat = 0; seat < mirror->seat_count; seat++) {
        json_array_append_new(players, seat_name(mirror, seat));
        json_array_append_new(scores, json_integer(mirror_seat_score(mirror, seat)));
        if (mirror->timed)
            json_array_append_new(clocks,
                                  json_integer(mirror_seat_clock_ms(mirror, seat, elapsed_ms)));
    }
    json_t *state = json_object();
    json_object_set_new(state, "type", json_string("state"));
    json_object_set_new(state, "room", json_string(mirror->room));
    json_object_set_new(state, "game", json_string(mirror_game_name(mirror)));
    json_object_set_new(state, "game_id", json_string(mirror->game_id));
    json_object_set_new(state, "ply", json_integer(mirror_ply(mirror)));
    json_object_set_new(state, "board",
                        json_string(mirror->given ? mirror->given->board : compact));
    json_object_set_new(state, "last", last_move(mirror));
    json_object_set_new(state, "players", players);
    json_object_set_new(state, "you", seat_name(mirror, you));
    json_object_set_new(state, "turn", seat_name(mirror, mirror->turn));
    json_object_set_new(state, "scores", scores);
    json_object_set_new(state, "clocks_ms", clocks);
    json_object_set_new(state, "options", options_json(mirror));
    json_object_set_new(state, "result", result_json(mirror));
    json_object_set_new(state, "invite", text_or_null(invite));
    add_extras(state, mirror, elapsed_ms);
    return state;
}

json_t *mirror_lasting_json(json_t *state) {
    /* These run by themselves, or have lines of their own. */
    static const char *const passing[] = {"clocks_ms",  "clock_running", "move_left_ms", "seats",
                                          "spectators", "host",          "tally"};
    json_t *lasting = json_copy(state);
    for (size_t i = 0; i < COUNT_OF(passing); i++) json_object_del(lasting, passing[i]);
    return lasting;
}

json_t *mirror_summary_json(const Meadow__RoomSummary *summary) {
    json_t *players = json_array();
    for (size_t i = 0; i < summary->n_seats; i++)
        json_array_append_new(players, json_string(summary->seats[i]));
    bool has_turn = summary->turn > 0 && summary->turn <= summary->n_seats;
    return json_pack("{s:s, s:s, s:o, s:s, s:s?, s:I, s:I, s:I, s:o, s:b}", "room", summary->room,
                     "game", summary->game, "players", players, "phase", phase_name(summary->phase),
                     "turn", has_turn ? summary->seats[summary->turn - 1] : NULL, "ply",
                     (json_int_t)summary->ply, "open_seats", (json_int_t)summary->open_seats,
                     "spectators", (json_int_t)summary->spectators, "clock",
                     message_json((const ProtobufCMessage *)summary->clock), "rated",
                     summary->rated);
}
