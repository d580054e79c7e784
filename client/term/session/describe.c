#include "describe.h"

#include "board.h"
#include "mirror_output.h"
#include "ssh_command.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { TALLY_NAMES_SHOWN = 5, MOVES_SHOWN_BYTES = 600 };

static struct short_text describe_clock(uint32_t base_ms, uint32_t increment_ms, uint32_t move_ms) {
    enum { MINUTE_MS = 60000 };
    struct short_text text = {""};
    if (base_ms % MINUTE_MS)
        text = text_of("%.10gs+%.10g", base_ms / 1000.0, increment_ms / 1000.0);
    else if (base_ms)
        text = text_of("%u+%.10g", base_ms / MINUTE_MS, increment_ms / 1000.0);
    if (move_ms) text_add(&text, ", ", "%.10gs a move", move_ms / 1000.0);
    return text.text[0] ? text : text_of("untimed");
}

static bool sits_at(const meadow_data *room, int64_t seat, const char *name) {
    return seat && strcasecmp(meadow_data_text_at(room, "seats", (size_t)seat - 1), name) == 0;
}

bool describe_is_turn_of(const meadow_data *room, const char *name) {
    for (size_t i = 0; i < meadow_data_count(room, "acting"); i++)
        if (sits_at(room, meadow_data_number_at(room, "acting", i), name)) return true;
    return sits_at(room, meadow_data_number(room, "turn"), name);
}

struct short_text describe_time_left(uint32_t left_ms) {
    unsigned seconds = left_ms / 1000 + (left_ms % 1000 > 0);
    return text_of("%u:%02u", seconds / 60, seconds % 60);
}

struct short_text describe_date(int64_t unix_s) {
    struct short_text date = {"?"};
    time_t time = (time_t)unix_s;
    struct tm parts;
    if (localtime_r(&time, &parts)) strftime(date.text, sizeof date.text, "%Y-%m-%d", &parts);
    return date;
}

struct short_text describe_clock_in(const meadow_data *data) {
    const meadow_data *clock = meadow_data_part(data, "clock");
    return describe_clock((uint32_t)meadow_data_number(clock, "base_ms"),
                          (uint32_t)meadow_data_number(clock, "increment_ms"),
                          (uint32_t)meadow_data_number(clock, "move_ms"));
}

static const char *name_of(const meadow_data *record, size_t player) {
    return meadow_data_text(meadow_data_part_at(record, "players", player), "name");
}

static const char *winner_of(const meadow_data *record) {
    size_t winner = (size_t)meadow_data_number(meadow_data_part(record, "result"), "winner");
    return winner ? name_of(record, winner - 1) : NULL;
}

struct short_text describe_result(const meadow_data *record) {
    const char *reason = meadow_data_text(meadow_data_part(record, "result"), "reason");
    const char *winner = winner_of(record);
    const meadow_game *game = meadow_game_find(meadow_data_text(record, "game"));
    if (!*reason) return text_of("unfinished");
    if (winner) return text_of("%s wins (%s)", winner, reason);
    const meadow_data *result = meadow_data_part(record, "result");
    struct short_text winners = {""};
    size_t first = 0, ranked = meadow_data_count(result, "ranks");
    for (size_t i = 0; i < ranked; i++) {
        if (meadow_data_number_at(result, "ranks", i) != 1) continue;
        text_add(&winners, " and ", "%s", name_of(record, i));
        first++;
    }
    if (first && first < ranked) return text_of("%s win (%s)", winners.text, reason);
    if (!first && ranked)
        return text_of("%s loses (%s)", ranked == 1 ? name_of(record, 0) : "everyone", reason);
    bool drawn = first || (game && meadow_game_is_contest(game) && !mirror_is_called_off(reason));
    return text_of(drawn ? "drawn (%s)" : "%s", reason);
}

struct short_text describe_move(const meadow_game *game, const char *move) {
    const char *name = meadow_game_move_name(game, move);
    return name ? text_of("%s %s", move, name) : text_of("%s", move);
}

struct short_text describe_move_help(const meadow_board *board) {
    struct short_text text = text_of("%s", meadow_game_move_help(meadow_board_game(board)));
    size_t count = meadow_board_has_rules(board) ? 0 : meadow_board_legal_count(board), shown = 0;
    for (; shown < count && strlen(text.text) < MOVES_SHOWN_BYTES; shown++)
        text_add(&text, shown ? ", " : " They are: ", "%s", meadow_board_legal(board, shown));
    if (shown < count)
        text_add(&text, " ", "and %zu more, up to %s", count - shown,
                 meadow_board_legal(board, count - 1));
    return text;
}

struct short_text describe_view_score(const meadow_board *board, int player) {
    const Meadow__View *view = lib_board_view(board);
    bool has_score = view && (size_t)player < view->n_scores;
    return has_score ? text_of("%.10g", view->scores[player]) : (struct short_text){""};
}

struct short_text describe_room(const meadow_room *room) {
    const meadow_game *game = meadow_room_game(room);
    const meadow_board *board = meadow_room_board(room);
    bool known = meadow_board_has_rules(board) || meadow_room_script(room);
    struct short_text text =
        text_of("%s in %s", known ? meadow_room_game_title(room) : meadow_room_game_name(room),
                meadow_room_name(room));
    uint32_t base_ms = 0, increment_ms = 0, move_ms = meadow_room_move_time_ms(room);
    if (meadow_room_clock(room, &base_ms, &increment_ms) || move_ms)
        text_add(&text, ", ", "%s", describe_clock(base_ms, increment_ms, move_ms).text);
    if (meadow_game_is_contest(game))
        text_add(&text, ", ", "%s", meadow_room_is_rated(room) ? "rated" : "casual");
    for (size_t i = 0; i < meadow_game_option_count(game); i++) {
        const char *name = meadow_game_option_name(game, i);
        const char *value = meadow_board_option(board, name);
        if (value && meadow_game_is_contest(game) && !meadow_game_option_is_cells(game, i))
            text_add(&text, ", ", "%s %s", name, value);
    }
    for (size_t i = 0; meadow_room_script(room) && i < board->given->n_options; i++)
        text_add(&text, ", ", "%s %s", board->given->options[i]->name,
                 board->given->options[i]->value);
    return text;
}

static void add_counts(struct short_text *text, const char *lead, const meadow_data *tally,
                       const char *list) {
    for (size_t i = 0; i < meadow_data_count(tally, list) && i < TALLY_NAMES_SHOWN; i++) {
        const meadow_data *count = meadow_data_part_at(tally, list, i);
        text_add(text, i ? ", " : lead, "%s %lld", meadow_data_text(count, "name"),
                 (long long)meadow_data_number(count, "count"));
    }
}

struct short_text describe_tally(const meadow_room *room) {
    const meadow_data *tally = meadow_room_tally(room);
    long long seasons = meadow_data_number(tally, "seasons");
    if (!seasons) return (struct short_text){""};
    struct short_text text = text_of("Tally of %lld season%s", seasons, seasons == 1 ? "" : "s");
    add_counts(&text, ": ", tally, "kinds");
    add_counts(&text, "; ", tally, "players");
    return text;
}

struct short_text describe_invitation(const meadow_client *client, const meadow_room *room) {
    struct short_text text =
        text_of("A friend joins with: meadow join '%s'\n%s", meadow_room_invite(room),
                meadow_client_invites_are_local(client) ? DESCRIBE_LOOPBACK : "");
    if (meadow_room_link(room))
        text_add(&text, "", "%s in a browser: %s\n",
                 meadow_client_has_web_play(client) ? "Or" : "Or watches", meadow_room_link(room));
    struct short_text ssh = ssh_invitation(client, room);
    if (ssh.text[0]) text_add(&text, "", "Or with nothing to install: %s\n", ssh.text);
    return text;
}

json_t *describe_fields(const meadow_data *data) {
    char *text = meadow_data_json(data);
    json_t *fields = json_loads(text, JSON_DECODE_ANY, NULL);
    free(text);
    return fields;
}

json_t *describe_as_json(const char *type, const meadow_data *data) {
    json_t *line = json_pack("{ss}", "type", type);
    json_object_update_new(line, describe_fields(data));
    return line;
}

json_t *describe_clock_json(const meadow_data *data) {
    return describe_fields(meadow_data_part(data, "clock"));
}

json_t *describe_result_json(const meadow_data *record) {
    const meadow_data *result = meadow_data_part(record, "result");
    json_t *json = json_pack("{ss? ss}", "winner", winner_of(record), "reason",
                             meadow_data_text(result, "reason"));
    if (result && meadow_data_part(record, "script"))
        mirror_set_ranks_json(json, (const Meadow__Result *)result);
    return json;
}

json_t *describe_log_json(const meadow_data *line) {
    return mirror_line_json((const Meadow__LogLine *)line, &(struct view_seats){0});
}
