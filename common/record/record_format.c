#include "record.h"
#include "record_spelling.h"

#include <strings.h>

static void print_field(struct buffer *out, const char *key, const char *text) {
    buffer_print(out, "%s: ", key);
    record_print_word(out, text, false);
    buffer_print(out, "\n");
}

/* By name, or as @N when the name does not tell the players apart. */
static void print_who(struct buffer *out, const Meadow__GameRecord *record, uint32_t player) {
    const char *name = player <= record->n_players ? record->players[player - 1]->name : NULL;
    size_t namesakes = 0;
    for (size_t i = 0; name && i < record->n_players; i++)
        namesakes += strcasecmp(record->players[i]->name, name) == 0;
    if (namesakes == 1)
        record_print_word(out, name, false);
    else
        buffer_print(out, "@%u", player);
}

static void print_setup(struct buffer *out, const Meadow__GameRecord *record) {
    print_field(out, "game", record->game);
    if (*record->game_id) print_field(out, "game_id", record->game_id);
    if (*record->room) print_field(out, "room", record->room);
    if (record->ended_unix) {
        char date[RECORD_DATE_SIZE];
        record_format_date(record->ended_unix, date);
        buffer_print(out, "ended: %s\n", date);
    }
    for (size_t i = 0; i < record->n_options; i++) {
        buffer_print(out, "option: ");
        record_print_word(out, record->options[i]->name, false);
        buffer_print(out, " ");
        record_print_word(out, record->options[i]->value, false);
        buffer_print(out, "\n");
    }
    if (record->clock) {
        buffer_print(out, "clock: ");
        record_print_time(out, record->clock->base_ms);
        buffer_print(out, " + ");
        record_print_time(out, record->clock->increment_ms);
        buffer_print(out, "\n");
    }
    buffer_print(out, "rated: %s\n", record->rated ? "yes" : "no");
}

static void print_player(struct buffer *out, const Meadow__Player *player) {
    buffer_print(out, "player: ");
    record_print_word(out, player->name, false);
    buffer_print(out, "%s, score %d", player->bot ? ", bot" : "", player->score);
    if (player->rating || player->rating_change)
        buffer_print(out, ", rating %u, change %+d", player->rating, player->rating_change);
    buffer_print(out, "\n");
}

static void print_result(struct buffer *out, const Meadow__GameRecord *record) {
    buffer_print(out, "winner: ");
    if (record->result->winner)
        print_who(out, record, record->result->winner);
    else
        buffer_print(out, RECORD_NO_WINNER);
    buffer_print(out, "\n");
    print_field(out, "reason", record->result->reason);
}

static void print_move(struct buffer *out, const Meadow__GameRecord *record, size_t index) {
    const Meadow__History *history = record->history;
    uint32_t player = index < history->n_movers ? history->movers[index] : 0;
    buffer_print(out, "%s%zu. ", index ? "" : "\n", index + 1);
    if (player)
        print_who(out, record, player);
    else
        buffer_print(out, RECORD_TICK);
    if (player || *history->moves[index]) {
        buffer_print(out, " ");
        record_print_word(out, history->moves[index], true);
    }
    if (index < history->n_clocks_ms) {
        buffer_print(out, " [");
        record_print_time(out, history->clocks_ms[index]);
        buffer_print(out, "]");
    }
    buffer_print(out, "\n");
}

char *record_format(struct arena *arena, const Meadow__GameRecord *record) {
    struct buffer out = {0};
    size_t moves = record->history ? record->history->n_moves : 0;
    buffer_print(&out, RECORD_TITLE " " RECORD_VERSION "\n");
    print_setup(&out, record);
    for (size_t i = 0; i < record->n_players; i++) print_player(&out, record->players[i]);
    if (record->result) print_result(&out, record);
    buffer_print(&out, "moves: %zu\n", moves);
    for (size_t i = 0; i < moves; i++) print_move(&out, record, i);
    char *text = arena_text(arena, (const char *)out.data);
    buffer_free(&out);
    return text;
}
