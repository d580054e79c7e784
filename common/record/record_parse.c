#include "record.h"
#include "record_incident.h"
#include "record_player.h"
#include "record_spelling.h"
#include "text.h"

#include <sodium.h>
#include <stdarg.h>
#include <strings.h>

enum field {
    GAME,
    ID,
    ROOM,
    TOURNAMENT,
    STARTED,
    ENDED,
    INCIDENT,
    LEFT_OUT,
    OPTION,
    CLOCK,
    MOVE_TIME,
    RATED,
    PLAYER,
    WINNER,
    REASON,
    MOVES,
    /* The rest are only a Lua game's. */
    RULES_HASH,
    SEED_HASH,
    SEED,
    TITLE,
    HIDDEN,
    BOTS_GUESS,
    FIELDS
};

static const char *const field_names[FIELDS] = {
    [GAME] = "game",
    [ID] = "game_id",
    [ROOM] = "room",
    [TOURNAMENT] = "tournament",
    [STARTED] = "started",
    [ENDED] = "ended",
    [INCIDENT] = "incident",
    [LEFT_OUT] = "incidents_left_out",
    [OPTION] = "option",
    [CLOCK] = "clock",
    [RATED] = "rated",
    [PLAYER] = "player",
    [WINNER] = "winner",
    [REASON] = "reason",
    [MOVES] = "moves",
    [MOVE_TIME] = "move_time",
    [RULES_HASH] = "rules_hash",
    [SEED_HASH] = "seed_hash",
    [SEED] = "seed",
    [TITLE] = "title",
    [HIDDEN] = "hidden",
    [BOTS_GUESS] = "bots_guess",
};

/* What a record of one kind of game may have. */
struct limits {
    size_t fields, options, players, plies;
};

static const struct limits built_in_limits = {RULES_HASH, GAME_MAX_OPTIONS, GAME_MAX_PLAYERS,
                                              GAME_MAX_PLIES},
                           script_limits = {FIELDS, RECORD_MAX_OPTIONS, RECORD_MAX_PLAYERS,
                                            RECORD_MAX_PLIES};

struct parser {
    struct arena *arena;
    struct text_file *file;
    struct text_problem *problem;
    struct limits max;
    Meadow__GameRecord *record;
    char *winner; /* As written: the players may follow it. */
    struct {
        char *who; /* Likewise. */
        size_t line;
    } incidents[RECORD_MAX_INCIDENTS];
    int64_t declared_moves;
    /* Where each thing stood, or 0. */
    size_t field_lines[FIELDS], option_lines[RECORD_MAX_OPTIONS], player_lines[RECORD_MAX_PLAYERS],
        *move_lines;
};

__attribute__((format(printf, 3, 4))) static bool fail_at(struct parser *parser, size_t line,
                                                          const char *format, ...) {
    char raw[TEXT_CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    parser->problem->line = line;
    text_clean(parser->problem->cause, sizeof parser->problem->cause, raw, strlen(raw));
    return false;
}

static bool fail(struct parser *parser, const char *cause) {
    return fail_at(parser, parser->file->line, "%s", cause);
}

/* The next line that has anything, without its comment and with single spaces for its blanks. */
static char *next_line(struct parser *parser) {
    for (char *line; (line = text_file_next(parser->file)) != NULL;) {
        char *out = line;
        for (const char *at = line; *at && *at != '#';) {
            size_t blanks = text_blank_span(at);
            at += blanks;
            if (*at == '#') break;
            if (blanks) *out++ = ' ';
            *out++ = *at++;
        }
        *out = '\0';
        if (*line) return line;
    }
    return NULL;
}

static bool keep_word(struct parser *parser, const char *word, char **kept) {
    *kept = arena_text(parser->arena, word);
    if (record_parse_word(*kept)) return true;
    return fail(parser, "has a % that is not followed by two hex digits, from 01 to FF");
}

static bool keep_only_word(struct parser *parser, char *value, char **kept) {
    if (!*value || strchr(value, ' ')) return fail(parser, "needs exactly one word as its value");
    return keep_word(parser, value, kept);
}

/* Finds the player, from 1, that a name or @N stands for. */
static bool find_player(struct parser *parser, size_t line, char *word, uint32_t *player) {
    const Meadow__GameRecord *record = parser->record;
    int64_t number = 0;
    if (*word == '@' && record_parse_number(word + 1, 1, (int64_t)record->n_players, &number)) {
        *player = (uint32_t)number;
        return true;
    }
    size_t matches = 0, candidates = record_parse_word(word) ? record->n_players : 0;
    for (size_t i = 0; i < candidates; i++) {
        if (strcasecmp(record->players[i]->name, word) != 0) continue;
        *player = (uint32_t)i + 1;
        matches++;
    }
    if (matches > 1)
        return fail_at(parser, line, "several players are called \"%.40s\"; use @1 for the first",
                       word);
    return matches || fail_at(parser, line, "\"%.40s\" is not one of the players", word);
}

static bool parse_option(struct parser *parser, char *value) {
    Meadow__GameRecord *record = parser->record;
    if (record->n_options == parser->max.options) return fail(parser, "is one option too many");
    Meadow__Option *option = record->options[record->n_options];
    const char *name = record_take(&value, " ");
    if (!*value || strchr(value, ' '))
        return fail(parser, "expected a name and a value, such as \"option: target 10\"");
    if (!keep_word(parser, name, &option->name) || !keep_word(parser, value, &option->value))
        return false;
    for (size_t i = 0; i < record->n_options; i++)
        if (strcasecmp(record->options[i]->name, option->name) == 0)
            return fail_at(parser, parser->file->line, "repeats the option on line %zu",
                           parser->option_lines[i]);
    parser->option_lines[record->n_options++] = parser->file->line;
    return true;
}

static Meadow__Clock *clock_of(struct parser *parser) {
    Meadow__GameRecord *record = parser->record;
    if (!record->clock) record->clock = arena_message(parser->arena, &meadow__clock__descriptor);
    return record->clock;
}

static bool parse_clock(struct parser *parser, char *value) {
    Meadow__Clock *clock = clock_of(parser);
    if (record_parse_time(record_take(&value, " +"), &clock->base_ms) &&
        record_parse_time(value, &clock->increment_ms))
        return true;
    return fail(parser, "expected a time and an increment, such as \"clock: 5:00 + 0:02\"");
}

static bool parse_player(struct parser *parser, char *value) {
    Meadow__GameRecord *record = parser->record;
    if (record->n_players == parser->max.players) return fail(parser, "is one player too many");
    size_t index = record->n_players++;
    parser->player_lines[index] = parser->file->line;
    char *first = record_take(&value, ",");
    if (!keep_word(parser, record_take(&first, " "), &record->players[index]->name)) return false;
    return record_parse_player(parser->arena, record, index, first, value) ||
           fail(parser, record->script
                            ? "expected a line such as \"player: north, bot, score 3, rank 2, "
                              "forfeit resigned\""
                            : "expected a line such as \"player: north, bot, score 3, rating 1500, "
                              "change +12\", where the name is one word and only it and the score "
                              "are needed");
}

static Meadow__Incidents *incidents_of(struct parser *parser) {
    Meadow__GameRecord *record = parser->record;
    if (record->incidents) return record->incidents;
    record->incidents = arena_message(parser->arena, &meadow__incidents__descriptor);
    record->incidents->list =
        arena_messages(parser->arena, &meadow__incident__descriptor, RECORD_MAX_INCIDENTS);
    return record->incidents;
}

static bool parse_incident(struct parser *parser, char *value) {
    Meadow__Incidents *incidents = incidents_of(parser);
    if (incidents->n_list == RECORD_MAX_INCIDENTS) return fail(parser, "is one incident too many");
    size_t index = incidents->n_list++;
    parser->incidents[index].line = parser->file->line;
    return record_parse_incident(parser->arena, value, incidents->list[index],
                                 &parser->incidents[index].who) ||
           fail(parser, "expected a line such as \"incident: 2026-03-31 18:05:00 UTC, ply 3, "
                        "north, offered_draw\"");
}

static bool find_players_of_incidents(struct parser *parser) {
    const Meadow__Incidents *incidents = parser->record->incidents;
    for (size_t i = 0; incidents && i < incidents->n_list; i++)
        if (strcasecmp(parser->incidents[i].who, RECORD_SERVER) != 0 &&
            !find_player(parser, parser->incidents[i].line, parser->incidents[i].who,
                         &incidents->list[i]->player))
            return false;
    return true;
}

static bool parse_yes_or_no(struct parser *parser, enum field field, const char *value,
                            protobuf_c_boolean *answer) {
    *answer = strcasecmp(value, "yes") == 0;
    return *answer || strcasecmp(value, "no") == 0 ||
           fail_at(parser, parser->file->line, "expected \"%s: yes\" or \"%s: no\"",
                   field_names[field], field_names[field]);
}

static bool parse_hex(struct parser *parser, const char *value, size_t size,
                      ProtobufCBinaryData *bytes) {
    bytes->data = arena_take(parser->arena, size);
    return (sodium_hex2bin(bytes->data, size, value, strlen(value), NULL, &bytes->len, NULL) == 0 &&
            bytes->len == size) ||
           fail_at(parser, parser->file->line, "expected %zu hex digits", 2 * size);
}

static bool parse_value(struct parser *parser, enum field field, char *value) {
    Meadow__GameRecord *record = parser->record;
    switch (field) {
    case GAME:
        return keep_only_word(parser, value, &record->game);
    case ID:
        return keep_only_word(parser, value, &record->game_id);
    case ROOM:
        return keep_only_word(parser, value, &record->room);
    case TOURNAMENT:
        return keep_only_word(parser, value, &record->tournament);
    case STARTED:
    case ENDED:
        return record_parse_date(value,
                                 field == ENDED ? &record->ended_unix : &record->started_unix) ||
               fail_at(parser, parser->file->line,
                       "expected a date such as \"%s: 2026-03-31 18:05:00 UTC\"",
                       field_names[field]);
    case INCIDENT:
        return parse_incident(parser, value);
    case LEFT_OUT:
        return text_parse_number(value, UINT32_MAX, &incidents_of(parser)->left_out) ||
               fail(parser, "expected a number, such as \"incidents_left_out: 3\"");
    case OPTION:
        return parse_option(parser, value);
    case CLOCK:
        return parse_clock(parser, value);
    case MOVE_TIME:
        return (record_parse_time(value, &clock_of(parser)->move_ms) && record->clock->move_ms) ||
               fail(parser, "expected a time above zero, such as \"move_time: 0:10\"");
    case RATED:
        return parse_yes_or_no(parser, field, value, &record->rated);
    case PLAYER:
        return parse_player(parser, value);
    case WINNER:
        parser->winner = value;
        return true;
    case REASON:
        return keep_only_word(parser, value, &record->result->reason);
    case RULES_HASH:
        return parse_hex(parser, value, RECORD_HASH_BYTES, &record->script->rules_hash);
    case SEED_HASH:
        return parse_hex(parser, value, RECORD_HASH_BYTES, &record->script->seed_hash);
    case SEED:
        return parse_hex(parser, value, RECORD_SEED_BYTES, &record->result->seed);
    case TITLE:
        return keep_word(parser, value, &record->script->title);
    case HIDDEN:
        return parse_yes_or_no(parser, field, value, &record->script->hidden);
    case BOTS_GUESS:
        return parse_yes_or_no(parser, field, value, &record->script->bots_guess);
    default:
        return record_parse_number(value, 0, (int64_t)parser->max.plies, &parser->declared_moves) ||
               fail(parser, "expected the number of moves, such as \"moves: 12\"");
    }
}

static bool parse_field(struct parser *parser, char *line) {
    char *colon = strchr(line, ':');
    size_t length = colon ? (size_t)(colon - line) - (colon > line && colon[-1] == ' ') : 0;
    if (!colon || !record_could_be_name(line, length))
        return fail(parser, "expected a field, such as \"game: graze\", or a numbered move");
    for (enum field field = GAME; field < parser->max.fields; field++) {
        if (!text_matches(field_names[field], line, length)) continue;
        if (parser->field_lines[field] && field != OPTION && field != PLAYER && field != INCIDENT)
            return fail_at(parser, parser->file->line, "repeats the \"%s\" of line %zu",
                           field_names[field], parser->field_lines[field]);
        parser->field_lines[field] = parser->file->line;
        return parse_value(parser, field, colon + 1 + (colon[1] == ' '));
    }
    return true; /* A field of a later version. */
}

/* Cuts the bracketed time, if there is one, off the end of a move's line. */
static bool parse_move_time(struct parser *parser, char *line) {
    Meadow__History *history = parser->record->history;
    char *bracket = strchr(line, '[');
    if (!bracket)
        return !history->n_clocks_ms || fail(parser, "has no time left, as earlier moves do");
    if (history->n_clocks_ms != history->n_moves)
        return fail(parser, "has a time left, which earlier moves do not");
    char *rest = bracket;
    const char *time = record_take(&rest, "[ ]");
    if (*rest || !record_parse_time(time, &history->clocks_ms[history->n_clocks_ms++]))
        return fail(parser, "expected the time left in a form such as [4:59.250]");
    *(bracket[-1] == ' ' ? bracket - 1 : bracket) = '\0';
    return true;
}

static bool parse_move(struct parser *parser, char *line) {
    Meadow__History *history = parser->record->history;
    size_t index = history->n_moves, here = parser->file->line;
    if (index == parser->max.plies) return fail(parser, "is more moves than any game has");
    if (!parse_move_time(parser, line)) return false;
    size_t digits = strspn(line, "0123456789");
    if (line[digits] != '.' || strtoull(line, NULL, 10) != index + 1)
        return fail_at(parser, here, "expected move %zu, starting \"%zu.\"", index + 1, index + 1);
    line += digits + 1;
    char *who = record_take(&line, " ");
    if (strcasecmp(who, RECORD_TICK) != 0) {
        if (!*line) return fail(parser, "expected a player and a move, such as \"1. north 1b\"");
        if (!find_player(parser, here, who, &history->movers[index])) return false;
    }
    parser->move_lines[index] = here;
    history->n_movers = history->n_moves = index + 1;
    return keep_word(parser, line, &history->moves[index]);
}

/* Skips whatever stands above the title, such as the start of the message that it was pasted in. */
static bool parse_title(struct parser *parser) {
    const char *title = RECORD_TITLE " ";
    for (const char *line; (line = next_line(parser)) != NULL;) {
        int64_t version;
        if (strncasecmp(line, title, strlen(title)) != 0) continue;
        line += strlen(title);
        if (!record_parse_number(line, 0, INT64_MAX, &version)) continue;
        return strcmp(line, RECORD_VERSION) == 0 ||
               fail(parser, "this program reads only version " RECORD_VERSION " of the format");
    }
    return fail_at(parser, 0,
                   "is not a game record: it has no line \"" RECORD_TITLE " " RECORD_VERSION "\"");
}

static bool check_whole(struct parser *parser) {
    static const enum field required[] = {GAME, WINNER, REASON, MOVES, RULES_HASH, SEED_HASH, SEED};
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (required[i] < parser->max.fields && !parser->field_lines[required[i]])
            return fail_at(parser, parser->file->line, "the record ends without a \"%s:\" line",
                           field_names[required[i]]);
    size_t moves = parser->record->history->n_moves;
    if (moves != (size_t)parser->declared_moves)
        return fail_at(parser, parser->field_lines[MOVES], "promises %d moves, but there are %zu%s",
                       (int)parser->declared_moves, moves,
                       moves < (size_t)parser->declared_moves ? "; was the file cut short?" : "");
    return strcasecmp(parser->winner, RECORD_NO_WINNER) == 0 ||
           find_player(parser, parser->field_lines[WINNER], parser->winner,
                       &parser->record->result->winner);
}

static size_t line_of_fault(const struct parser *parser, const struct record_fault *fault) {
    switch (fault->part) {
    case RECORD_OPTION:
        return parser->option_lines[fault->index];
    case RECORD_PLAYER:
        return parser->player_lines[fault->index];
    case RECORD_MOVE:
        return parser->move_lines[fault->index];
    case RECORD_WINNER:
        return parser->field_lines[WINNER];
    case RECORD_REASON:
        return parser->field_lines[REASON];
    case RECORD_RULES_HASH:
        return parser->field_lines[RULES_HASH];
    case RECORD_SEED:
        return parser->field_lines[SEED];
    default:
        return parser->field_lines[GAME];
    }
}

static bool fail_for(struct parser *parser, const struct record_fault *fault) {
    return fail_at(parser, line_of_fault(parser, fault), "%s", fault->cause);
}

/* record_format.c says why a game with only a move time may be written with a clock. */
static void drop_stand_in_clock(Meadow__GameRecord *record) {
    if (!record->clock || !record->clock->move_ms || record->clock->base_ms) return;
    record->clock->increment_ms = 0;
    record->history->n_clocks_ms = 0;
}

/* Checks the record against the rules, and respells its keywords and moves as the server would. */
static bool check_rules(struct parser *parser) {
    Meadow__GameRecord *record = parser->record;
    text_lower_all(record->game);
    text_lower_all(record->result->reason);
    for (size_t i = 0; i < record->n_options; i++) text_lower_all(record->options[i]->name);
    struct record_replay replay;
    if (record->script) {
        record->plies = (uint32_t)record->history->n_moves;
        return record_check_form(record, &replay.fault) || fail_for(parser, &replay.fault);
    }
    drop_stand_in_clock(record);
    if (!record_replay(record, &replay, NULL)) return fail_for(parser, &replay.fault);
    for (size_t i = 0; i < replay.plies; i++) {
        char move[GAME_MOVE_SIZE];
        game_format_move(replay.game, replay.states[i + 1].last, move);
        record->history->moves[i] = arena_text(parser->arena, move);
    }
    return true;
}

/* Fields come in any order, so the one that marks a Lua game is looked for first. */
static bool has_rules_hash(const char *text) {
    size_t length = strlen(field_names[RULES_HASH]);
    for (; *text; text += strcspn(text, "\n")) {
        text += text_blank_span(text);
        if (strncasecmp(text, field_names[RULES_HASH], length) == 0 &&
            text[length + text_blank_span(text + length)] == ':')
            return true;
    }
    return false;
}

/* Empty, with room for the largest game of its kind. */
static void start_record(struct parser *parser) {
    struct arena *arena = parser->arena;
    Meadow__GameRecord *record = arena_message(arena, &meadow__game_record__descriptor);
    if (has_rules_hash(parser->file->next))
        record->script = arena_message(arena, &meadow__script__descriptor);
    struct limits max = parser->max = record->script ? script_limits : built_in_limits;
    record->options = arena_messages(arena, &meadow__option__descriptor, max.options);
    record->players = arena_messages(arena, &meadow__player__descriptor, max.players);
    record->result = arena_message(arena, &meadow__result__descriptor);
    record->result->ranks = arena_take(arena, max.players * sizeof(uint32_t));
    record->history = arena_message(arena, &meadow__history__descriptor);
    record->history->moves = arena_take(arena, max.plies * sizeof(char *));
    record->history->movers = arena_take(arena, max.plies * sizeof(uint32_t));
    record->history->clocks_ms = arena_take(arena, max.plies * sizeof(uint32_t));
    parser->move_lines = arena_take(arena, max.plies * sizeof(size_t));
    parser->record = record;
}

static bool parse_lines(struct parser *parser) {
    if (!parse_title(parser)) return false;
    start_record(parser);
    for (char *line; (line = next_line(parser)) != NULL;) {
        if (strcasecmp(line, RECORD_TITLE " " RECORD_VERSION) == 0)
            return fail(parser, "starts a second record; keep one game in each file");
        bool is_move = *line >= '0' && *line <= '9';
        if (!(is_move ? parse_move(parser, line) : parse_field(parser, line))) return false;
    }
    return check_whole(parser) && find_players_of_incidents(parser) && check_rules(parser);
}

/* Closes the file. `check` may be NULL. */
static Meadow__GameRecord *parse_file(struct arena *arena, struct text_file *file,
                                      record_check *check, void *context,
                                      struct text_problem *problem) {
    struct parser parser = {.arena = arena, .file = file, .problem = problem};
    struct record_fault fault;
    bool good = parse_lines(&parser) &&
                (!check || check(context, parser.record, &fault) || fail_for(&parser, &fault));
    text_file_close(file);
    return good ? parser.record : NULL;
}

Meadow__GameRecord *record_parse(struct arena *arena, const void *bytes, size_t size,
                                 struct text_problem *problem) {
    struct text_file file;
    if (!text_file_from_bytes_up_to(&file, bytes, size, RECORD_MAX_MIB, problem)) return NULL;
    return parse_file(arena, &file, NULL, NULL, problem);
}

Meadow__GameRecord *record_read_checked(struct arena *arena, const char *path, record_check *check,
                                        void *context, char error[TEXT_PROBLEM_SIZE]) {
    struct text_file file;
    struct text_problem problem;
    Meadow__GameRecord *record = text_file_open_up_to(&file, path, RECORD_MAX_MIB, &problem)
                                     ? parse_file(arena, &file, check, context, &problem)
                                     : NULL;
    if (!record) text_describe_problem(&problem, path, error);
    return record;
}

Meadow__GameRecord *record_read(struct arena *arena, const char *path,
                                char error[TEXT_PROBLEM_SIZE]) {
    return record_read_checked(arena, path, NULL, NULL, error);
}
