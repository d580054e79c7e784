#include "game_side.h"

#include "board_drawing.h"

#include <string.h>

enum { MOVE_WIDTH = 9, LOW_TIME_MS = 10000, MOVES_MEASURED = 40, LOG_MIN_ROWS = 3 };

struct player_line {
    int player, rank; /* A rank of 0 is not shown. */
    bool to_move;
    struct short_text name, score;
};

static void draw_player(struct area line, const meadow_board *board,
                        const struct player_line *shown) {
    const char *label = meadow_game_player_label(meadow_board_game(board), shown->player);
    struct short_text sign = shown->rank
                                 ? text_of("%d.", shown->rank)
                                 : text_of("%s", shown->to_move ? canvas_symbol("▶", ">") : " ");
    int column = canvas_print(line, 0, 0, MEADOW_COLOUR_YELLOW | STYLE_BOLD, "%s ", sign.text);
    if (label)
        column = canvas_print(line, 0, column,
                              board_player_style(board, shown->player) | STYLE_BOLD, "%s ", label);
    canvas_print(line, 0, column, shown->to_move ? STYLE_BOLD : MEADOW_COLOUR_PLAIN, "%s",
                 shown->name.text);
    if (shown->score.text[0])
        canvas_print(line, 0, line.width - (int)strlen(shown->score.text) - 1, STYLE_BOLD, " %s",
                     shown->score.text);
}

unsigned side_time_style(int64_t left_ms) {
    return left_ms < LOW_TIME_MS ? MEADOW_COLOUR_RED | STYLE_BOLD : MEADOW_COLOUR_PLAIN;
}

/* Draws it at the end of the line, and returns the rest. */
static struct area draw_clock(const meadow_room *room, int seat, struct area line) {
    int64_t left_ms = meadow_seat_clock_ms(room, seat);
    if (left_ms < 0) return line;
    struct short_text time = text_of(" %5s ", describe_time_left((uint32_t)left_ms).text);
    line.width -= (int)strlen(time.text) + 1;
    bool runs = meadow_seat_may_act(room, seat) && meadow_room_clock_running(room);
    canvas_print((struct area){line.top, line.left + line.width + 1, 1, 12}, 0, 0,
                 side_time_style(left_ms) | (runs ? STYLE_REVERSE : 0), "%s", time.text);
    return line;
}

/* A Lua game lists its players, who may have left their seats. Any other lists its seats. */
static void draw_person(const meadow_room *room, int seat, int player, struct area line) {
    const meadow_board *board = meadow_room_board(room);
    bool scripted = meadow_room_script(room);
    const char *forfeit = player == MEADOW_NOBODY ? "" : meadow_player_forfeit(room, player);
    struct player_line shown = {.player = player == MEADOW_NOBODY ? seat : player,
                                .rank = meadow_player_rank(room, player),
                                .to_move = meadow_seat_may_act(room, seat),
                                .name = text_of("%s", seat == MEADOW_NOBODY || *forfeit
                                                          ? meadow_player_name(room, player)
                                                          : meadow_seat_name(room, seat)),
                                .score = scripted ? describe_view_score(board, player)
                                                  : text_of("%d", meadow_seat_score(room, seat))};
    struct short_text *name = &shown.name;
    if (seat != MEADOW_NOBODY && meadow_room_my_seat(room) == seat) text_add(name, " ", "(you)");
    if (*forfeit) {
        text_add(name, " ", "(%s)", forfeit);
    } else {
        if (meadow_seat_is_bot(room, seat)) text_add(name, " ", "(bot)");
        if (!meadow_seat_is_connected(room, seat)) text_add(name, " ", "(away)");
    }
    if (meadow_seat_rating(room, seat)) text_add(name, " ", "%u", meadow_seat_rating(room, seat));
    if (meadow_seat_rating_change(room, seat))
        text_add(name, " ", "%+d", meadow_seat_rating_change(room, seat));
    draw_player(draw_clock(room, seat, line), board, &shown);
}

static int seat_of(const meadow_room *room, int player) {
    int seat = meadow_room_seat_count(room) - 1;
    while (seat >= 0 && meadow_seat_player(room, seat) != player) seat--;
    return seat;
}

/* Returns the rows taken. */
static int draw_people(const meadow_room *room, struct area side) {
    int row = 0;
    if (meadow_room_script(room) && meadow_room_phase(room) != MEADOW_PHASE_WAITING) {
        for (; row < meadow_room_player_count(room); row++)
            draw_person(room, seat_of(room, row), row, area_line(side, row));
        return row;
    }
    for (; row < meadow_room_seat_count(room); row++)
        draw_person(room, row, meadow_seat_player(room, row), area_line(side, row));
    for (; row < meadow_room_seats_wanted(room); row++)
        canvas_print(side, row, 2, STYLE_DIM, "(open seat)");
    return row;
}

static void draw_move(const meadow_board *board, uint32_t index, struct area cell, unsigned style,
                      const char *lost) {
    const char *move = meadow_board_move(board, index);
    const char *name = meadow_game_move_name(meadow_board_game(board), move);
    int column = canvas_print(cell, 0, 0, STYLE_DIM, "%2u. ", index + 1);
    column = canvas_print(cell, 0, column, style, "%s", name ? name : *move ? move : "...");
    if (lost) canvas_print(cell, 0, column, MEADOW_COLOUR_RED | STYLE_BOLD, " ?? %s lost", lost);
}

/* Halves `across` until the moves about `current` fit. */
static int fit_across(const meadow_board *board, uint32_t current, int width, int across) {
    uint32_t index = current > MOVES_MEASURED ? current - MOVES_MEASURED : 0;
    for (; index < current + MOVES_MEASURED && index < meadow_board_ply(board); index++) {
        int length =
            (int)strlen(text_of("%2u. %s ", index + 1, meadow_board_move(board, index)).text);
        while (across > 1 && length > width / across) across /= 2;
    }
    return across;
}

/* Lists moves up to `across` to a row, and keeps move number `current` in view. In a replay, moves
 * can be picked, and mistakes are marked. */
static void draw_moves(struct screen *screen, const meadow_board *board, uint32_t current,
                       struct area area, int across) {
    const struct replay *replay = &screen->session->replay;
    canvas_heading(area, 0, "Moves");
    if (meadow_board_view(board)) across = fit_across(board, current, area.width, 2);
    int width = area.width / across;
    int hidden_rows = ((int)current + across - 1) / across - (area.height - 1);
    uint32_t first = hidden_rows > 0 ? (uint32_t)(hidden_rows * across) : 0;
    for (uint32_t index = first; index < meadow_board_ply(board); index++) {
        int shown = (int)(index - first), row = 1 + shown / across;
        if (row >= area.height) break;
        struct area cell = {area.top + row, area.left + shown % across * width, 1, width};
        unsigned style = index + 1 != current ? 0 : replay->board ? STYLE_REVERSE : STYLE_BOLD;
        if (replay->board && targets_add(&screen->targets, cell, text_of("goto %u", index + 1).text,
                                         "go to this move"))
            style |= STYLE_UNDERLINE;
        draw_move(board, index, cell, style, replay_thrown_away(replay, index + 1));
    }
}

void side_draw_room(struct screen *screen, struct area side) {
    const meadow_room *room = screen->session->room;
    const meadow_board *board = meadow_room_board(room);
    int row =
        canvas_paragraph(side, draw_people(room, side), STYLE_DIM, describe_tally(room).text) + 1;

    /* A game that keeps a log tells its story there, and secret moves are not worth listing. */
    bool has_log =
        meadow_board_log_count(board) || meadow_data_number(meadow_room_script(room), "hidden");
    struct area moves = area_below(side, row);
    moves.height = has_log ? 0 : moves.height * 2 / 5;
    bool short_moves = meadow_game_is_contest(meadow_room_game(room));
    if (moves.height >= 2)
        draw_moves(screen, board, meadow_board_ply(board), moves,
                   short_moves && side.width >= 4 * MOVE_WIDTH ? 4 : 2);
    struct area chat = area_below(side, row + (moves.height >= 2 ? moves.height : 0));
    struct short_text title = text_of(has_log ? "Log and chat" : "Chat");
    if (meadow_room_spectator_count(room))
        text_add(&title, ", ", "%u watching", meadow_room_spectator_count(room));
    screen->log_is_crowded_out = chat.height < LOG_MIN_ROWS;
    if (screen->log_is_crowded_out) return;
    canvas_heading(chat, 0, title.text);
    draw_log(screen, area_below(chat, 1));
}

/* Returns the rows taken, which are at most two thirds of them. */
static int draw_frame_log(const meadow_board *board, struct area area) {
    int row = 0;
    area.height = area.height * 2 / 3;
    for (size_t i = 0; i < meadow_board_log_count(board); i++)
        row = canvas_paragraph(area, row, MEADOW_COLOUR_PLAIN,
                               meadow_data_text(meadow_board_log(board, i), "text"));
    return row < area.height ? row : area.height;
}

void side_draw_replay(struct screen *screen, struct area side) {
    const struct replay *replay = &screen->session->replay;
    int players = replay_players(replay);
    for (int player = 0; player < players && player < side.height; player++)
        draw_player(area_line(side, player), replay->whole,
                    &(struct player_line){.player = player,
                                          .to_move = replay_may_act(replay, player),
                                          .name = text_of("%s", replay_player(replay, player)),
                                          .score = replay_score(replay, player)});
    struct area rest = area_below(side, players + 1);
    draw_moves(screen, replay->whole, meadow_board_ply(replay->board),
               area_below(rest, draw_frame_log(replay->board, rest)), 2);
}
