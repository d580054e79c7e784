#include "record.h"
#include "record_incident.h"
#include "record_player.h"
#include "record_spelling.h"

#include <strings.h>

static void print_field(struct buffer *out, const char *key, const char *text) {
    buffer_print(out, "%s: ", key);
    record_print_word(out, text, false);
    buffer_print(out, "\n");
}

static void print_date(struct buffer *out, const char *key, int64_t unix_s) {
    char date[RECORD_DATE_SIZE];
    record_format_date(unix_s, date);
    buffer_print(out, "%s: %s\n", key, date);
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

/* Release 0.1.0 takes a timeout only with a clock and a time after each move. Where the game had
 * just a move time, that stands in for both. */
static bool has_stand_in_clock(const Meadow__GameRecord *record) {
    return !record->script && record->clock && record->clock->move_ms && !record->clock->base_ms &&
           record->result && strcmp(record->result->reason, "timeout") == 0;
}

static void print_clock(struct buffer *out, const Meadow__GameRecord *record) {
    const Meadow__Clock *clock = record->clock;
    bool stand_in = has_stand_in_clock(record);
    if (clock->base_ms || !clock->move_ms || stand_in) {
        buffer_print(out, "clock: ");
        record_print_time(out, clock->base_ms);
        buffer_print(out, " + ");
        record_print_time(out, stand_in ? clock->move_ms : clock->increment_ms);
        buffer_print(out, "\n");
    }
    if (!clock->move_ms) return;
    buffer_print(out, "move_time: ");
    record_print_time(out, clock->move_ms);
    buffer_print(out, "\n");
}

static void print_setup(struct buffer *out, const Meadow__GameRecord *record) {
    print_field(out, "game", record->game);
    if (*record->game_id) print_field(out, "game_id", record->game_id);
    if (*record->room) print_field(out, "room", record->room);
    if (*record->tournament) print_field(out, "tournament", record->tournament);
    if (record->started_unix) print_date(out, "started", record->started_unix);
    if (record->ended_unix) print_date(out, "ended", record->ended_unix);
    for (size_t i = 0; i < record->n_options; i++) {
        buffer_print(out, "option: ");
        record_print_word(out, record->options[i]->name, false);
        buffer_print(out, " ");
        record_print_word(out, record->options[i]->value, false);
        buffer_print(out, "\n");
    }
    if (record->clock) print_clock(out, record);
    buffer_print(out, "rated: %s\n", record->rated ? "yes" : "no");
}

static void print_hex(struct buffer *out, const char *key, ProtobufCBinaryData bytes) {
    buffer_print(out, "%s: ", key);
    for (size_t i = 0; i < bytes.len; i++) buffer_print(out, "%02x", bytes.data[i]);
    buffer_print(out, "\n");
}

static void print_script(struct buffer *out, const Meadow__GameRecord *record) {
    const Meadow__Script *script = record->script;
    buffer_print(out, "title: ");
    record_print_word(out, script->title, true);
    buffer_print(out, "\nhidden: %s\n", script->hidden ? "yes" : "no");
    buffer_print(out, "bots_guess: %s\n", script->bots_guess ? "yes" : "no");
    print_hex(out, "rules_hash", script->rules_hash);
    print_hex(out, "seed_hash", script->seed_hash);
    if (record->result) print_hex(out, "seed", record->result->seed);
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

static void print_incidents(struct buffer *out, const Meadow__GameRecord *record) {
    const Meadow__Incidents *incidents = record->incidents;
    if (incidents->left_out) buffer_print(out, "incidents_left_out: %u\n", incidents->left_out);
    for (size_t i = 0; i < incidents->n_list; i++) {
        struct buffer who = {0};
        if (incidents->list[i]->player)
            print_who(&who, record, incidents->list[i]->player);
        else
            buffer_print(&who, RECORD_SERVER);
        buffer_append(&who, "", 1);
        record_print_incident(out, incidents->list[i], (char *)who.data);
        buffer_free(&who);
    }
}

static size_t moves_before(const Meadow__GameRecord *record) {
    return record->script && record->history ? record->history->first_ply : 0;
}

static void print_move(struct buffer *out, const Meadow__GameRecord *record, size_t index) {
    const Meadow__History *history = record->history;
    uint32_t player = index < history->n_movers ? history->movers[index] : 0;
    size_t number = moves_before(record) + index + 1;
    buffer_print(out, "%s%zu. ", number > 1 ? "" : "\n", number);
    if (player)
        print_who(out, record, player);
    else
        buffer_print(out, RECORD_TICK);
    if (player || *history->moves[index]) {
        buffer_print(out, " ");
        record_print_word(out, history->moves[index], true);
    }
    bool stand_in = has_stand_in_clock(record);
    if (index < history->n_clocks_ms || stand_in) {
        buffer_print(out, " [");
        record_print_time(out, stand_in ? record->clock->move_ms : history->clocks_ms[index]);
        buffer_print(out, "]");
    }
    buffer_print(out, "\n");
}

static size_t moves_here(const Meadow__GameRecord *record) {
    return record->history ? record->history->n_moves : 0;
}

static void print_fields(struct buffer *out, const Meadow__GameRecord *record) {
    buffer_print(out, RECORD_TITLE " " RECORD_VERSION "\n");
    print_setup(out, record);
    if (record->script) print_script(out, record);
    for (size_t i = 0; i < record->n_players; i++) record_print_player(out, record, i);
    if (record->result) print_result(out, record);
    if (record->incidents) print_incidents(out, record);
    buffer_print(out, "moves: %zu\n", record->script ? record->plies : moves_here(record));
}

char *record_format(struct arena *arena, const Meadow__GameRecord *record) {
    struct buffer out = {0};
    if (!moves_before(record)) print_fields(&out, record);
    for (size_t i = 0; i < moves_here(record); i++) print_move(&out, record, i);
    char *text = arena_text(arena, out.size ? (const char *)out.data : "");
    buffer_free(&out);
    return text;
}

uint32_t record_next_page(const Meadow__GameRecord *record) {
    size_t end = moves_before(record) + moves_here(record);
    return record->script && moves_here(record) && end < record->plies ? (uint32_t)end : 0;
}
