#include "mirror_message.h"
#include "mirror_output.h"
#include "view_json.h"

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
    const char *magnitude = value + (*value == '-');
    size_t digits = strspn(magnitude, "0123456789");
    bool number = digits > 0 && digits <= MAX_DIGITS && !magnitude[digits];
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

static json_t *hex_or_null(ProtobufCBinaryData bytes) {
    char hex[MESSAGE_HEX_SIZE];
    return text_or_null(message_hex(bytes, hex));
}

void mirror_set_ranks_json(json_t *object, const Meadow__Result *result) {
    json_t *ranks = result->n_ranks ? json_array() : json_null();
    for (size_t i = 0; i < result->n_ranks; i++)
        json_array_append_new(ranks, json_integer(result->ranks[i]));
    json_object_set_new(object, "ranks", ranks);
}

static json_t *result_json(const struct mirror *mirror) {
    if (!mirror->reason[0]) return json_null();
    const char *winner =
        mirror->winner == GAME_NO_PLAYER ? NULL : mirror->players[mirror->winner].name;
    json_t *result = json_pack("{s:s?, s:s}", "winner", winner, "reason", mirror->reason);
    if (mirror_script(mirror)) mirror_set_ranks_json(result, mirror->given->result);
    return result;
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

void mirror_set_view_json(json_t *object, const Meadow__State *state) {
    struct arena arena = {0};
    struct buffer text = {0};
    struct view_seats names = scripted_state_names(state);
    const Meadow__View *view = scripted_state_view(state, &arena);
    scripted_state_print_view(&text, state);
    json_object_set_new(object, "board", json_string((char *)text.data));
    json_object_set_new(object, "view", view ? view_json_blocks(view, &names) : json_array());
    json_object_set_new(object, "data", view ? view_json_data(view) : json_null());
    if (view && view->n_scores == state->n_players)
        json_object_set_new(object, "scores", view_json_scores(view));
    buffer_free(&text);
    arena_free(&arena);
}

/* A Lua game's lists go by the rules' seats, as its ranks and its `data` do, even if some have
 * left. */
static void list_players(json_t *state, const struct mirror *mirror, uint64_t elapsed_ms) {
    json_t *names = json_array(), *scores = json_array(), *forfeits = json_array();
    json_t *clocks = mirror->timed ? json_array() : json_null();
    for (int player = 0; player < mirror->player_count; player++) {
        json_array_append_new(names, json_string(mirror->players[player].name));
        json_array_append_new(scores, json_integer(mirror->players[player].score));
        json_array_append_new(forfeits, text_or_null(mirror_forfeit(mirror, player)));
        if (mirror->timed)
            json_array_append_new(clocks,
                                  json_integer(mirror_player_clock_ms(mirror, player, elapsed_ms)));
    }
    json_object_update_new(state, json_pack("{so so so so}", "players", names, "scores", scores,
                                            "clocks_ms", clocks, "forfeit_reasons", forfeits));
}

static void add_script(json_t *state, const struct mirror *mirror, uint64_t elapsed_ms) {
    const Meadow__Script *script = mirror_script(mirror);
    const Meadow__Result *result = mirror->given->result;
    if (mirror->phase != MEADOW__PHASE__PHASE_WAITING) list_players(state, mirror, elapsed_ms);
    mirror_set_view_json(state, mirror->given);
    json_object_set_new(state, "title", json_string(mirror_game_title(mirror)));
    json_object_set_new(state, "hidden", json_boolean(script->hidden));
    json_object_set_new(state, "bots_guess", json_boolean(script->bots_guess));
    json_object_set_new(state, "seats_wanted", json_integer(mirror->seats_wanted));
    json_object_set_new(state, "seed_hash", hex_or_null(script->seed_hash));
    json_object_set_new(state, "seed", result ? hex_or_null(result->seed) : json_null());
}

static json_t *acting_json(const struct mirror *mirror) {
    json_t *names = json_array();
    for (int seat = 0; seat < mirror->seat_count; seat++)
        if (mirror_may_act(mirror, seat)) json_array_append_new(names, seat_name(mirror, seat));
    return names;
}

json_t *mirror_line_json(const Meadow__LogLine *line, const struct view_seats *names) {
    struct buffer text = {0};
    view_print_named(&text, line->text, names);
    json_t *json = json_pack("{ss ss sI sb}", "type", "log", "text", (char *)text.data, "ply",
                             (json_int_t)line->ply, "private", line->is_private);
    buffer_free(&text);
    return json;
}

json_t *mirror_log_json(const struct mirror *mirror, size_t line) {
    struct view_seats names = scripted_state_names(mirror->given);
    return mirror_line_json(mirror->given->log[line], &names);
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
    json_object_set_new(state, "acting", acting_json(mirror));
    add_extras(state, mirror, elapsed_ms);
    if (mirror_script(mirror)) add_script(state, mirror, elapsed_ms);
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
    json_t *room =
        json_pack("{s:s, s:s, s:o, s:s, s:s?, s:I, s:I, s:I, s:o, s:b}", "room", summary->room,
                  "game", summary->game, "players", players, "phase", phase_name(summary->phase),
                  "turn", has_turn ? summary->seats[summary->turn - 1] : NULL, "ply",
                  (json_int_t)summary->ply, "open_seats", (json_int_t)summary->open_seats,
                  "spectators", (json_int_t)summary->spectators, "clock",
                  message_json((const ProtobufCMessage *)summary->clock), "rated", summary->rated);
    json_t *acting = json_array();
    for (size_t i = 0; i < summary->n_acting; i++)
        json_array_append(acting, json_array_get(players, summary->acting[i] - 1));
    if (summary->n_acting) json_object_set(room, "acting", acting);
    json_decref(acting);
    return room;
}
