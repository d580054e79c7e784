#include "describe.h"

#include <stdio.h>
#include <time.h>

struct phrase phrase_of_list(const char *format, va_list arguments) {
    struct phrase phrase;
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    return phrase;
}

struct phrase phrase_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct phrase phrase = phrase_of_list(format, arguments);
    va_end(arguments);
    return phrase;
}

void phrase_add(struct phrase *phrase, const char *separator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct phrase more = phrase_of_list(format, arguments);
    va_end(arguments);
    *phrase = phrase_of("%s%s%s", phrase->text, phrase->text[0] ? separator : "", more.text);
}

struct phrase phrase_clock(uint32_t base_ms, uint32_t increment_ms) {
    if (!base_ms) return phrase_of("untimed");
    return phrase_of("%.4g+%.4g", base_ms / 60000.0, increment_ms / 1000.0);
}

struct phrase phrase_time_left(uint32_t left_ms) {
    unsigned seconds = left_ms / 1000 + (left_ms % 1000 > 0);
    return phrase_of("%u:%02u", seconds / 60, seconds % 60);
}

struct phrase phrase_date(int64_t unix_s) {
    struct phrase phrase = {"?"};
    time_t time = (time_t)unix_s;
    struct tm parts;
    if (localtime_r(&time, &parts)) strftime(phrase.text, sizeof phrase.text, "%Y-%m-%d", &parts);
    return phrase;
}

struct phrase phrase_clock_of(const meadow_data *data) {
    const meadow_data *clock = meadow_data_part(data, "clock");
    return phrase_clock((uint32_t)meadow_data_number(clock, "base_ms"),
                        (uint32_t)meadow_data_number(clock, "increment_ms"));
}

const char *phrase_winner(const meadow_data *record) {
    size_t place = (size_t)meadow_data_number(meadow_data_part(record, "result"), "winner");
    if (!place) return NULL;
    return meadow_data_text(meadow_data_part_at(record, "players", place - 1), "name");
}

struct phrase phrase_result(const meadow_data *record) {
    const char *reason = meadow_data_text(meadow_data_part(record, "result"), "reason");
    const char *winner = phrase_winner(record);
    const meadow_game *game = meadow_game_find(meadow_data_text(record, "game"));
    if (!*reason) return phrase_of("unfinished");
    if (winner) return phrase_of("%s wins (%s)", winner, reason);
    return phrase_of(game && meadow_game_is_contest(game) ? "drawn (%s)" : "%s", reason);
}

struct phrase phrase_move(const meadow_game *game, const char *move) {
    const char *name = meadow_game_move_name(game, move);
    return name ? phrase_of("%s %s", move, name) : phrase_of("%s", move);
}

struct phrase phrase_move_help(const meadow_board *board) {
    struct phrase text = phrase_of("%s", meadow_game_move_help(meadow_board_game(board)));
    for (size_t i = 0; !meadow_board_has_rules(board) && i < meadow_board_legal_count(board); i++)
        phrase_add(&text, i ? ", " : " They are: ", "%s", meadow_board_legal(board, i));
    return text;
}

struct phrase phrase_room(const meadow_room *room) {
    const meadow_game *game = meadow_room_game(room);
    bool known = meadow_board_has_rules(meadow_room_board(room));
    struct phrase text =
        phrase_of("%s in %s", known ? meadow_game_title(game) : meadow_room_game_name(room),
                  meadow_room_name(room));
    uint32_t base_ms = 0, increment_ms = 0;
    if (meadow_room_clock(room, &base_ms, &increment_ms))
        phrase_add(&text, ", ", "%s", phrase_clock(base_ms, increment_ms).text);
    if (meadow_game_is_contest(game))
        phrase_add(&text, ", ", "%s", meadow_room_is_rated(room) ? "rated" : "casual");
    for (size_t i = 0; i < meadow_game_option_count(game); i++) {
        const char *name = meadow_game_option_name(game, i);
        const char *value = meadow_board_option(meadow_room_board(room), name);
        if (value && meadow_game_is_contest(game) && !meadow_game_option_is_cells(game, i))
            phrase_add(&text, ", ", "%s %s", name, value);
    }
    return text;
}
