#include "room.h"

#include "games.h"
#include "grid_view.h"
#include "mirror_message.h"
#include "mirror_output.h"
#include "support.h"
#include "view_json.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)MEADOW_PHASE_OVER == (int)MEADOW__PHASE__PHASE_OVER &&
                   (int)MEADOW_NOBODY == (int)MIRROR_NO_SEAT,
               "meadow.h repeats these values");

meadow_room *lib_room_new(const char *name) {
    meadow_room *room = allocate(sizeof *room);
    text_clean(room->name, sizeof room->name, name, strlen(name));
    mirror_accept_state(&room->mirror, &(Meadow__State)MEADOW__STATE__INIT, NULL);
    room->board = (meadow_board){.game = &room->mirror.board, .given = room->mirror.given};
    room->my_seat = MEADOW_NOBODY;
    return room;
}

void lib_room_free(meadow_room *room) {
    if (!room) return;
    lib_board_changed(&room->board);
    mirror_free(&room->mirror);
    free(room->invite);
    free(room->link);
    free(room->seed_hash);
    free(room->seed);
    free(room->loss);
    free(room);
}

static void note_seeds(meadow_room *room) {
    const Meadow__State *given = room->mirror.given;
    char hex[MESSAGE_HEX_SIZE];
    bool scripted = mirror_script(&room->mirror);
    lib_set_text(&room->seed_hash, scripted ? message_hex(given->script->seed_hash, hex) : NULL);
    lib_set_text(&room->seed,
                 scripted && given->result ? message_hex(given->result->seed, hex) : NULL);
}

/* Whether the move that was ours at `ply`, if one was, is still the one to make. Others' moves
 * leave it so only in a Lua game, and only while they leave us the same choice. */
static bool same_move_is_due(meadow_room *room, uint32_t ply) {
    const struct mirror *mirror = &room->mirror;
    if (!mirror_script(mirror)) return ply == mirror_ply(mirror);
    uint32_t digest = 0;
    for (size_t i = 0; i < mirror->given->n_legal; i++)
        digest = lib_digest(digest, mirror->given->legal[i]);
    bool same = ply <= mirror_ply(mirror) &&
                (digest == room->legal_digest || (!digest && ply == mirror_ply(mirror)));
    if (digest) room->legal_digest = digest;
    for (; same && ply < mirror_ply(mirror); ply++) {
        int mover = meadow_board_mover(&room->board, ply);
        same = mover != MEADOW_NOBODY && mover != meadow_seat_player(room, room->my_seat);
    }
    return same;
}

static void note_change(meadow_room *room, bool new_game, uint32_t former_ply) {
    int turn = room->mirror.turn;
    bool same_move = same_move_is_due(room, former_ply) && !new_game;
    /* A pause in which no one may move does not make the same move ours twice. */
    if (!same_move || (turn != MEADOW_NOBODY && turn != room->my_seat)) room->turn_told = false;
    if (room->mirror.timed || room->mirror.move_left_ms) room->updated_ms = lib_now_ms();
    lib_board_changed(&room->board);
}

enum mirror_outcome room_take_state(meadow_room *room, const Meadow__State *state, const char *me,
                                    struct game_error *error) {
    bool new_game = strncmp(room->mirror.game_id, state->game_id, MIRROR_WORD_SIZE - 1) != 0;
    uint32_t former_ply = mirror_ply(&room->mirror);
    enum mirror_outcome outcome = mirror_accept_state(&room->mirror, state, error);
    if (outcome != MIRROR_APPLIED) return outcome;
    room->my_seat = room->seated ? mirror_seat_of(&room->mirror, me) : MEADOW_NOBODY;
    if (new_game || !room->mirror.reason[0])
        room->result_told = !room->shown && room->mirror.reason[0];
    text_clean(room->tournament, sizeof room->tournament, state->tournament,
               strlen(state->tournament));
    room->shown = true;
    room->behind = room->returning = false;
    room->board.given = room->mirror.given;
    note_change(room, new_game, former_ply);
    note_seeds(room);
    return outcome;
}

enum mirror_outcome room_take_move(meadow_room *room, const Meadow__Moved *moved,
                                   struct game_error *error) {
    enum mirror_outcome outcome = mirror_apply_moved(&room->mirror, moved, error);
    room->behind = outcome != MIRROR_APPLIED;
    if (room->behind) return outcome;
    note_change(room, false, moved->ply - 1);
    if (moved->result) note_seeds(room);
    return outcome;
}

static uint64_t elapsed_ms(const meadow_room *room) {
    return (uint64_t)(lib_now_ms() - room->updated_ms);
}

static bool has_seat(const meadow_room *room, int seat) {
    return seat >= 0 && seat < room->mirror.seat_count;
}

static bool has_player(const meadow_room *room, int player) {
    return player >= 0 && player < room->mirror.player_count;
}

const char *meadow_room_name(const meadow_room *room) {
    return room->name;
}

const char *meadow_room_invite(const meadow_room *room) {
    return room->invite ? room->invite : "";
}

const char *meadow_room_link(const meadow_room *room) {
    return room->link;
}

const meadow_game *meadow_room_game(const meadow_room *room) {
    return lib_game_handle(mirror_game(&room->mirror));
}

const char *meadow_room_game_name(const meadow_room *room) {
    return mirror_game_name(&room->mirror);
}

const char *meadow_room_game_title(const meadow_room *room) {
    return mirror_game_title(&room->mirror);
}

const char *meadow_room_game_id(const meadow_room *room) {
    return room->mirror.game_id;
}

const meadow_board *meadow_room_board(const meadow_room *room) {
    return &room->board;
}

enum meadow_phase meadow_room_phase(const meadow_room *room) {
    return (enum meadow_phase)room->mirror.phase;
}

const char *meadow_room_host(const meadow_room *room) {
    return room->mirror.host;
}

bool meadow_room_is_private(const meadow_room *room) {
    return room->mirror.is_private;
}

bool meadow_room_is_rated(const meadow_room *room) {
    return room->mirror.rated;
}

bool meadow_room_is_seeking(const meadow_room *room) {
    return room->mirror.seeking;
}

const char *meadow_room_challenged(const meadow_room *room) {
    return room->mirror.challenged;
}

const char *meadow_room_tournament(const meadow_room *room) {
    return room->tournament;
}

uint32_t meadow_room_spectator_count(const meadow_room *room) {
    return room->mirror.spectators;
}

bool meadow_room_clock(const meadow_room *room, uint32_t *base_ms, uint32_t *increment_ms) {
    *base_ms = room->mirror.base_ms;
    *increment_ms = room->mirror.increment_ms;
    return room->mirror.timed;
}

bool meadow_room_clock_running(const meadow_room *room) {
    return room->mirror.clock_running;
}

uint32_t meadow_room_move_time_ms(const meadow_room *room) {
    return room->mirror.move_ms;
}

int64_t meadow_room_move_left_ms(const meadow_room *room) {
    return mirror_move_left_ms(&room->mirror, elapsed_ms(room));
}

const char *meadow_room_reason(const meadow_room *room) {
    return room->mirror.reason[0] ? room->mirror.reason : NULL;
}

const char *meadow_room_winner_name(const meadow_room *room) {
    return meadow_player_name(room, room->mirror.winner);
}

const meadow_data *meadow_room_tally(const meadow_room *room) {
    return (const meadow_data *)room->mirror.tally;
}

const meadow_data *meadow_room_script(const meadow_room *room) {
    return (const meadow_data *)mirror_script(&room->mirror);
}

const char *meadow_room_seed_hash(const meadow_room *room) {
    return room->seed_hash ? room->seed_hash : "";
}

const char *meadow_room_seed(const meadow_room *room) {
    return room->seed ? room->seed : "";
}

size_t meadow_room_new_log_count(const meadow_room *room) {
    return room->mirror.new_log_lines;
}

int meadow_room_seats_wanted(const meadow_room *room) {
    const struct mirror *mirror = &room->mirror;
    return mirror->seats_wanted ? mirror->seats_wanted : mirror_game(mirror)->min_players;
}

int meadow_room_seat_count(const meadow_room *room) {
    return room->mirror.seat_count;
}

int meadow_room_my_seat(const meadow_room *room) {
    return room->my_seat;
}

int meadow_room_turn(const meadow_room *room) {
    return room->mirror.turn;
}

bool meadow_room_is_my_turn(const meadow_room *room) {
    const struct mirror *mirror = &room->mirror;
    /* A seat that has forfeited still acts, but a bot makes its moves. */
    return !room->behind && mirror_may_act(mirror, room->my_seat) &&
           !*mirror_forfeit(mirror, mirror->seats[room->my_seat].player);
}

bool meadow_seat_may_act(const meadow_room *room, int seat) {
    return mirror_may_act(&room->mirror, seat);
}

const char *meadow_seat_name(const meadow_room *room, int seat) {
    return has_seat(room, seat) ? room->mirror.seats[seat].name : NULL;
}

bool meadow_seat_is_bot(const meadow_room *room, int seat) {
    return has_seat(room, seat) && room->mirror.seats[seat].bot;
}

bool meadow_seat_is_connected(const meadow_room *room, int seat) {
    return has_seat(room, seat) && room->mirror.seats[seat].connected;
}

bool meadow_seat_offers_draw(const meadow_room *room, int seat) {
    return has_seat(room, seat) && room->mirror.seats[seat].offers_draw;
}

bool meadow_seat_wants_again(const meadow_room *room, int seat) {
    return has_seat(room, seat) && room->mirror.seats[seat].wants_again;
}

uint32_t meadow_seat_rating(const meadow_room *room, int seat) {
    return has_seat(room, seat) ? room->mirror.seats[seat].rating : 0;
}

int meadow_seat_rating_change(const meadow_room *room, int seat) {
    return has_seat(room, seat) ? room->mirror.seats[seat].rating_change : 0;
}

int meadow_seat_score(const meadow_room *room, int seat) {
    return has_seat(room, seat) ? mirror_seat_score(&room->mirror, seat) : 0;
}

int64_t meadow_seat_clock_ms(const meadow_room *room, int seat) {
    if (!room->mirror.timed || !has_seat(room, seat)) return -1;
    return mirror_seat_clock_ms(&room->mirror, seat, elapsed_ms(room));
}

int meadow_seat_player(const meadow_room *room, int seat) {
    return has_seat(room, seat) ? room->mirror.seats[seat].player : MEADOW_NOBODY;
}

int meadow_room_player_count(const meadow_room *room) {
    return room->mirror.player_count;
}

const char *meadow_player_name(const meadow_room *room, int player) {
    return has_player(room, player) ? room->mirror.players[player].name : NULL;
}

int meadow_player_score(const meadow_room *room, int player) {
    return has_player(room, player) ? room->mirror.players[player].score : 0;
}

int meadow_player_rank(const meadow_room *room, int player) {
    return (int)mirror_rank(&room->mirror, player);
}

const char *meadow_player_forfeit(const meadow_room *room, int player) {
    return has_player(room, player) ? mirror_forfeit(&room->mirror, player) : NULL;
}

char *meadow_room_text(const meadow_room *room) {
    return mirror_text(&room->mirror, elapsed_ms(room));
}

char *meadow_room_status_text(const meadow_room *room) {
    return mirror_status(&room->mirror);
}

/* A built-in game's view comes from the rules here. */
json_t *room_grid_json(const meadow_room *room) {
    const struct mirror_board *board = &room->mirror.board;
    json_t *state = json_object();
    struct arena arena = {0};
    struct bytes encoded = mirror_has_rules(board)
                               ? grid_view_encode(board->game, &board->state, &arena)
                               : (struct bytes){0};
    const Meadow__View *view = encoded.size ? view_read(&arena, encoded.data, encoded.size) : NULL;
    json_object_set_new(state, "view",
                        view ? view_json_blocks(view, &(struct view_seats){0}) : json_array());
    json_object_set_new(state, "data", json_null());
    arena_free(&arena);
    return state;
}

json_t *room_json_without_grid(const meadow_room *room) {
    json_t *state = mirror_json(&room->mirror, elapsed_ms(room), room->my_seat, room->invite);
    if (room->link) json_object_set_new(state, "link", json_string(room->link));
    if (room->tournament[0])
        json_object_set_new(state, "tournament", json_string(room->tournament));
    return state;
}

char *meadow_room_json(const meadow_room *room) {
    json_t *state = room_json_without_grid(room);
    if (!mirror_script(&room->mirror)) json_object_update_new(state, room_grid_json(room));
    return lib_json_line(state);
}

json_t *room_your_turn_json(const meadow_room *room) {
    const meadow_board *board = &room->board;
    json_t *legal = json_array();
    for (size_t i = 0; i < meadow_board_legal_count(board); i++)
        json_array_append_new(legal, json_string(meadow_board_legal(board, i)));
    return json_pack("{ss si so}", "type", "your_turn", "ply", meadow_board_ply(board), "legal",
                     legal);
}
