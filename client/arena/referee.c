#include "referee.h"

#include "levels.h"
#include "program.h"
#include "results.h"
#include "support.h"

struct side {
    const meadow_room *room;
    struct program *program; /* NULL for a level. */
    uint32_t request;        /* The one that awaits its reply, or 0. */
    bool has_answered;       /* That request is its program's move. */
};

struct table {
    const struct league *league;
    const struct venue *venue;
    const struct fixture *fixture;
    meadow_client *clients[SEATS];
    struct side sides[SEATS];
    struct levels levels;
    struct start start;
    bool refused; /* The last request, for which a program is to blame. */
    char *error;  /* Empty until something fails. */
};

/* ---------------------------------------------------------------- The two clients */

static void take_reply(struct table *table, struct side *side, const meadow_event *reply) {
    const meadow_data *data = meadow_event_data(reply);
    bool is_refusal = meadow_event_code(reply);
    side->request = 0;
    table->refused = is_refusal && side->has_answered && program_take_refusal(side->program, reply);
    side->has_answered = false;
    if (is_refusal && !table->refused) lib_fail(table->error, "%s", meadow_event_text(reply));
    if (meadow_data_part(data, "result"))
        results_write_record(table->venue->folder, table->fixture, data, table->error);
}

static void take_event(struct table *table, struct side *side, const meadow_event *event) {
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_STATE:
    case MEADOW_EVENT_MOVED:
        side->room = meadow_event_room(event);
        if (side->program) program_show(side->program, side->room);
        return;
    case MEADOW_EVENT_REPLY:
        take_reply(table, side, event);
        return;
    case MEADOW_EVENT_LEFT:
    case MEADOW_EVENT_STOPPED:
        lib_fail(table->error, "%s", meadow_event_text(event));
        return;
    default:
        return;
    }
}

/* Returns false once something has failed. */
static bool wait_for_news(struct table *table, const struct program *thinker) {
    program_wait(thinker, table->clients, SEATS, -1);
    for (int seat = 0; seat < SEATS; seat++)
        for (const meadow_event *event; (event = meadow_next(table->clients[seat]));)
            take_event(table, &table->sides[seat], event);
    return !*table->error;
}

static bool await_reply(struct table *table, int seat, uint32_t request) {
    table->sides[seat].request = request;
    while (table->sides[seat].request)
        if (!wait_for_news(table, NULL)) return false;
    return true;
}

static bool is_over(const meadow_room *room) {
    return meadow_room_phase(room) == MEADOW_PHASE_OVER;
}

static uint32_t ply_of(const meadow_room *room) {
    return meadow_board_ply(meadow_room_board(room));
}

static bool has_reached(const meadow_room *room, uint32_t ply) {
    return room && meadow_room_phase(room) != MEADOW_PHASE_WAITING &&
           (ply_of(room) >= ply || is_over(room));
}

/* Until both seats have seen that ply, or the end. */
static bool await_ply(struct table *table, uint32_t ply) {
    while (!has_reached(table->sides[0].room, ply) || !has_reached(table->sides[1].room, ply))
        if (!wait_for_news(table, NULL)) return false;
    return true;
}

/* ---------------------------------------------------------------- Taking seats */

static meadow_client *sign_in(const struct venue *venue, const struct entrant *entrant) {
    meadow_config *config = meadow_config_new();
    meadow_config_set(config, MEADOW_SETTING_SERVER, venue->server);
    meadow_config_set(config, MEADOW_SETTING_NAME, entrant->account);
    meadow_config_set(config, MEADOW_SETTING_KEY_SEED, venue->key);
    meadow_config_set_flag(config, MEADOW_FLAG_BOT, true);
    meadow_config_set_flag(config, MEADOW_FLAG_THROWAWAY, true);
    meadow_client *client = meadow_open(config);
    meadow_config_free(config);
    return client;
}

static bool start_program(struct table *table, int seat) {
    const struct league *league = table->league;
    const struct entrant *entrant = table->fixture->seats[seat];
    char path[PATH_MAX];
    if (entrant->level) return true;
    results_clear_stderr(table->venue->folder, table->fixture, entrant, path);
    struct program_terms terms = {{entrant->command, path, .memory_mib = league->memory_mib},
                                  league->move_ms,
                                  league->start_ms};
    table->sides[seat].program = program_start(&terms, table->error);
    return table->sides[seat].program;
}

static bool rules_failed(struct table *table) {
    char text[TEXT_PROBLEM_SIZE];
    text_describe_problem(&table->levels.news.problem, cli_value(table->league->cli, "rules"),
                          text);
    return lib_fail_on_file(table->error, text);
}

/* An encounter's two rooms have the same name up to the dash, and so get the same dice. */
static bool take_seats(struct table *table) {
    const struct fixture *fixture = table->fixture;
    char room[TEXT_ROOM_SIZE];
    uint8_t seed[DICE_SEED_BYTES];
    snprintf(room, sizeof room, "match%zu-%zu", fixture->encounter + 1,
             fixture->number % SEATS + 1);
    dice_seed_by_key(table->venue->dice_key, room, seed);
    meadow_setup_set_room(table->league->setup, room);
    for (int seat = 0; seat < SEATS; seat++)
        table->clients[seat] = sign_in(table->venue, fixture->seats[seat]);
    return (levels_start(&table->levels, table->league, fixture, seed) || rules_failed(table)) &&
           start_program(table, 0) && start_program(table, 1) &&
           await_reply(table, 0, meadow_play(table->clients[0], table->league->setup)) &&
           await_reply(table, 1, meadow_join(table->clients[1], room)) && await_ply(table, 0);
}

/* ---------------------------------------------------------------- Playing */

static bool forfeit(struct table *table, int seat) {
    const struct side *side = &table->sides[seat];
    return await_reply(table, seat,
                       meadow_forfeit(table->clients[seat], side->room,
                                      program_cause(side->program),
                                      program_detail(side->program))) &&
           await_ply(table, UINT32_MAX);
}

/* `move` must outlast the clients' events. */
static bool play(struct table *table, int seat, const char *move) {
    const meadow_room *room = table->sides[seat].room;
    uint32_t ply = ply_of(room);
    if (!await_reply(table, seat, meadow_move(table->clients[seat], room, move))) return false;
    if (table->refused) return forfeit(table, seat);
    return (levels_follow(&table->levels, seat, move) || rules_failed(table)) &&
           await_ply(table, ply + 1);
}

static bool ask_program(struct table *table, int seat) {
    struct side *side = &table->sides[seat];
    enum program_status status;
    program_ask(side->program, side->room);
    while ((status = program_step(side->program)) == PROGRAM_THINKING)
        if (!wait_for_news(table, side->program)) return false;
    if (status == PROGRAM_FAILED) return forfeit(table, seat);
    side->has_answered = true;
    return play(table, seat, program_move(side->program));
}

/* Where both may act, they are asked one after the other. */
static bool take_turn(struct table *table) {
    int seat = meadow_room_is_my_turn(table->sides[0].room) ? 0 : 1;
    const struct side *side = &table->sides[seat];
    const meadow_board *board = meadow_room_board(side->room);
    char *move = NULL;
    if (meadow_board_ply(board) < table->league->random_moves) {
        size_t choice = start_choose(&table->start, meadow_board_legal_count(board));
        lib_set_text(&move, meadow_board_legal(board, choice));
    } else if (side->program) {
        return ask_program(table, seat);
    } else {
        move = levels_choose(&table->levels, table->fixture->seats[seat]->level, side->room);
    }
    bool played = play(table, seat, move);
    free(move);
    return played;
}

bool referee_game(const struct league *league, const struct venue *venue,
                  const struct fixture *fixture, char error[MEADOW_ERROR_SIZE]) {
    struct table table = {league, venue, fixture, .start = league_start(league, fixture),
                          .error = error};
    *error = '\0';
    bool going = take_seats(&table);
    while (going && !is_over(table.sides[0].room)) going = take_turn(&table);
    /* First, so that a game's record is never there without the whole of its stderr. */
    for (int seat = 0; seat < SEATS; seat++) {
        program_stop(table.sides[seat].program);
        table.sides[seat].program = NULL;
    }
    const char *game_id = going ? meadow_room_game_id(table.sides[0].room) : NULL;
    going = going && await_reply(&table, 0, meadow_get_game(table.clients[0], game_id, NULL));
    for (int seat = 0; seat < SEATS; seat++) meadow_close(table.clients[seat]);
    levels_free(&table.levels);
    return going;
}
