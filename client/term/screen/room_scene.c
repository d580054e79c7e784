/* A game in play and a replay, which share a layout: the board on the left, players and moves on
 * the right, and below them a status line and buttons. */
#include "board_drawing.h"
#include "offers.h"
#include "scenes.h"

#include <stdlib.h>
#include <string.h>

enum { MOVE_WIDTH = 9, LOW_TIME_MS = 10000, SIDE_MAX_WIDTH = 60 };

struct layout {
    struct area board, side, legend, status, buttons;
};

static struct layout lay_out(struct area body) {
    int height = body.height - 3, width = body.width * 12 / 25;
    if (width < 32) width = 32;
    int side_width = body.width - width - 2;
    return (struct layout){
        .board = {body.top, body.left, height, width},
        .side = {body.top + 1, body.left + width + 2, height - 1,
                 side_width < SIDE_MAX_WIDTH ? side_width : SIDE_MAX_WIDTH},
        .legend = area_line(body, height),
        .status = area_line(body, height + 1),
        .buttons = area_line(body, height + 2),
    };
}

static struct area below(struct area area, int rows) {
    return (struct area){area.top + rows, area.left, area.height - rows, area.width};
}

static void draw_player(struct area line, const meadow_board *board, int player, bool to_move,
                        const char *name, const char *figures) {
    const char *label = meadow_game_player_label(meadow_board_game(board), player);
    int column = canvas_print(line, 0, 0, MEADOW_COLOUR_YELLOW | STYLE_BOLD, "%s ",
                              to_move ? canvas_symbol("▶", ">") : " ");
    if (label)
        column = canvas_print(line, 0, column, board_player_style(board, player) | STYLE_BOLD,
                              "%s ", label);
    canvas_print(line, 0, column, to_move ? STYLE_BOLD : MEADOW_COLOUR_PLAIN, "%s", name);
    canvas_print(line, 0, line.width - (int)strlen(figures), STYLE_BOLD, "%s", figures);
}

static unsigned time_style(int64_t left_ms) {
    return left_ms < LOW_TIME_MS ? MEADOW_COLOUR_RED | STYLE_BOLD : MEADOW_COLOUR_PLAIN;
}

static void draw_seat(const meadow_room *room, int seat, struct area line) {
    bool to_move = meadow_room_turn(room) == seat;
    struct short_text name = text_of("%s", meadow_seat_name(room, seat));
    if (meadow_room_my_seat(room) == seat) text_add(&name, " ", "(you)");
    if (meadow_seat_is_bot(room, seat)) text_add(&name, " ", "(bot)");
    if (!meadow_seat_is_connected(room, seat)) text_add(&name, " ", "(away)");
    if (meadow_seat_rating(room, seat)) text_add(&name, " ", "%u", meadow_seat_rating(room, seat));
    if (meadow_seat_rating_change(room, seat))
        text_add(&name, " ", "%+d", meadow_seat_rating_change(room, seat));
    int64_t left_ms = meadow_seat_clock_ms(room, seat);
    if (left_ms >= 0) {
        struct short_text time = text_of(" %5s ", describe_time_left((uint32_t)left_ms).text);
        line.width -= (int)strlen(time.text) + 1;
        unsigned style =
            time_style(left_ms) | (to_move && meadow_room_clock_running(room) ? STYLE_REVERSE : 0);
        canvas_print((struct area){line.top, line.left + line.width + 1, 1, 12}, 0, 0, style, "%s",
                     time.text);
    }
    int player = meadow_seat_player(room, seat);
    draw_player(line, meadow_room_board(room), player == MEADOW_NOBODY ? seat : player, to_move,
                name.text, text_of(" %d", meadow_seat_score(room, seat)).text);
}

static void draw_move(const meadow_board *board, uint32_t index, struct area cell, unsigned style,
                      const char *lost) {
    const char *move = meadow_board_move(board, index);
    const char *name = meadow_game_move_name(meadow_board_game(board), move);
    int column = canvas_print(cell, 0, 0, STYLE_DIM, "%2u. ", index + 1);
    column = canvas_print(cell, 0, column, style, "%s", name ? name : *move ? move : "...");
    if (lost) canvas_print(cell, 0, column, MEADOW_COLOUR_RED | STYLE_BOLD, " ?? %s lost", lost);
}

/* Lists moves `across` to a row, and keeps move number `current` in view. In a replay, moves can be
 * picked, and mistakes are marked. */
static void draw_moves(struct screen *screen, const meadow_board *board, uint32_t current,
                       struct area area, int across) {
    const struct replay *replay = &screen->session->replay;
    canvas_heading(area, 0, "Moves");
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

static void draw_side(struct screen *screen, struct area side) {
    const meadow_room *room = screen->session->room;
    const meadow_board *board = meadow_room_board(room);
    int row = 0;
    for (; row < meadow_room_seat_count(room); row++) draw_seat(room, row, area_line(side, row));
    for (; row < meadow_game_min_players(meadow_room_game(room)); row++)
        canvas_print(side, row, 2, STYLE_DIM, "(open seat)");
    row = canvas_paragraph(side, row, STYLE_DIM, describe_tally(room).text) + 1;

    struct area moves = below(side, row);
    moves.height = moves.height * 2 / 5;
    bool short_moves = meadow_game_is_contest(meadow_room_game(room));
    if (moves.height >= 2)
        draw_moves(screen, board, meadow_board_ply(board), moves,
                   short_moves && side.width >= 4 * MOVE_WIDTH ? 4 : 2);
    struct area chat = below(side, row + (moves.height >= 2 ? moves.height : 0));
    uint32_t watching = meadow_room_spectator_count(room);
    canvas_heading(chat, 0, watching ? text_of("Chat, %u watching", watching).text : "Chat");
    draw_log(screen, below(chat, 1));
}

/* For a game whose moves are not made on cells. */
static void draw_choices(struct targets *targets, const meadow_room *room, struct area line) {
    const meadow_board *board = meadow_room_board(room);
    for (size_t i = 0; i < meadow_board_legal_count(board); i++) {
        const char *move = meadow_board_legal(board, i);
        struct short_text label = describe_move(meadow_board_game(board), move);
        targets_button(targets, &line, label.text, move,
                       meadow_room_is_my_turn(room) ? text_of("play %s", label.text).text : "");
        if (i + 1 == meadow_board_legal_count(board) / 2) targets_prefer_last(targets);
    }
}

bool room_time_is_running(const meadow_room *room) {
    return meadow_room_clock_running(room) || meadow_room_move_left_ms(room) >= 0;
}

static void draw_contest_buttons(struct targets *targets, struct area *line,
                                 const meadow_room *room) {
    bool offered = offers_find(room, NULL) == OFFER_DRAW;
    targets_button(targets, line, offered ? "Accept draw" : "Offer draw", "draw",
                   "a draw needs both players");
    if (offered) targets_button(targets, line, "Decline", "decline draw", "play on");
    if (meadow_board_ply(meadow_room_board(room)) < (uint32_t)meadow_room_seat_count(room))
        targets_button(targets, line, "Abort", "abort ", "no one wins; Enter again confirms it");
    else
        targets_button(targets, line, "Resign", "resign ", "give up; Enter again confirms it");
}

static void draw_player_buttons(struct screen *screen, struct area *line) {
    struct targets *targets = &screen->targets;
    const struct room_told *told = &screen->session->told;
    const meadow_room *room = screen->session->room;
    enum meadow_phase phase = meadow_room_phase(room);
    /* Leaving a game that the client does not know might resign it, with no second Enter. */
    bool contest = meadow_game_is_contest(meadow_room_game(room)) ||
                   !meadow_board_has_rules(meadow_room_board(room));
    if (phase == MEADOW_PHASE_WAITING) {
        targets_button(targets, line, "Play a bot", "bot", "give the open seat to a bot");
        if (told->seeking && !told->offer_bot_at_ms) targets_prefer_last(targets);
    } else if (phase == MEADOW_PHASE_OVER) {
        targets_button(targets, line, "Play again", "again", "ask for another game");
        targets_prefer_last(targets);
        if (offers_find(room, NULL))
            targets_button(targets, line, "Decline", "decline rematch", "play no more");
    } else if (contest) {
        draw_contest_buttons(targets, line, room);
    }
    if (phase == MEADOW_PHASE_WAITING || !contest) {
        targets_button(targets, line, "Invite", "invite", "show how a friend joins");
        targets_button(targets, line, "Leave", "leave", "give up your seat");
    }
}

static void draw_buttons(struct screen *screen, struct area line) {
    struct targets *targets = &screen->targets;
    const meadow_room *room = screen->session->room;
    targets->group = 1;
    if (meadow_room_my_seat(room) != MEADOW_NOBODY)
        draw_player_buttons(screen, &line);
    else if (meadow_room_seat_count(room) < meadow_game_max_players(meadow_room_game(room)))
        targets_button(targets, &line, "Sit down", text_of("join %s", meadow_room_name(room)).text,
                       "take the open seat");
    if (meadow_room_phase(room) == MEADOW_PHASE_OVER)
        targets_button(targets, &line, "Replay",
                       text_of("replay %s", meadow_room_game_id(room)).text,
                       "step through this game");
    targets_button(targets, &line, "Chat", "say ", "talk to the room");
    targets_button(targets, &line, "Rules", "rules", "read the rules");
    targets_button(targets, &line, "Lobby", "lobby",
                   room_time_is_running(room) && meadow_room_my_seat(room) != MEADOW_NOBODY
                       ? "step out; your clock runs on, and a minute away forfeits"
                       : "step out; an unfinished game keeps your seat");
}

/* Draws it at the end of the line, and returns the rest. */
static struct area draw_move_time(const meadow_room *room, struct area line) {
    int64_t left_ms = meadow_room_move_left_ms(room);
    if (left_ms < 0) return line;
    struct short_text text = text_of(" %s to move ", describe_time_left((uint32_t)left_ms).text);
    int column = line.width - (int)strlen(text.text);
    canvas_print(line, 0, column, time_style(left_ms) | STYLE_REVERSE, "%s", text.text);
    line.width = column - 1;
    return line;
}

static void draw_status(const meadow_room *room, struct area line) {
    const meadow_game *game = meadow_room_game(room);
    if (meadow_room_is_my_turn(room)) {
        int column = canvas_print(line, 0, 0, MEADOW_COLOUR_YELLOW | STYLE_BOLD, "Your move. ");
        const char *help = meadow_game_move_help(game);
        if (column + (int)strlen(help) <= line.width)
            canvas_print(line, 0, column, MEADOW_COLOUR_PLAIN, "%s", help);
        return;
    }
    char *status = meadow_room_status_text(room);
    canvas_print(line, 0, 0,
                 meadow_room_phase(room) == MEADOW_PHASE_OVER ? STYLE_BOLD : MEADOW_COLOUR_PLAIN,
                 "%s", status);
    free(status);
}

void draw_room_scene(struct screen *screen, struct area body) {
    const meadow_room *room = screen->session->room;
    const meadow_board *board = meadow_room_board(room);
    struct layout layout = lay_out(body);
    bool playing = meadow_room_phase(room) == MEADOW_PHASE_PLAYING &&
                   meadow_room_my_seat(room) != MEADOW_NOBODY;
    bool moves_on_cells = board_draw(board, layout.board, playing ? &screen->targets : NULL,
                                     meadow_room_is_my_turn(room));
    if (playing && !moves_on_cells)
        draw_choices(&screen->targets, room, layout.legend);
    else
        board_draw_legend(board, layout.legend);
    draw_side(screen, layout.side);
    draw_status(room, draw_move_time(room, layout.status));
    draw_buttons(screen, layout.buttons);
}

void draw_replay_scene(struct screen *screen, struct area body) {
    const struct replay *replay = &screen->session->replay;
    struct targets *targets = &screen->targets;
    struct layout layout = lay_out(body);
    board_draw(replay->board, layout.board, NULL, false);
    board_draw_legend(replay->board, layout.legend);
    canvas_print(layout.status, 0, 0, STYLE_BOLD, "%s", replay_caption(replay).text);
    targets_button(targets, &layout.buttons, "First", "first", "go to the start");
    targets_button(targets, &layout.buttons, "Previous", "back", "go back a move");
    targets_button(targets, &layout.buttons, "Next", "next", "go forward a move");
    targets_prefer_last(targets);
    targets_button(targets, &layout.buttons, "Last", "last", "go to the end");
    targets_button(targets, &layout.buttons, "Close", ACTION_BACK, "close the replay");

    int players = replay_players(replay);
    for (int player = 0; player < players; player++)
        draw_player(area_line(layout.side, player), replay->whole, player,
                    meadow_board_turn(replay->board) == player, replay_player(replay, player),
                    text_of(" %d", meadow_board_score(replay->board, player)).text);
    targets->group = 1;
    draw_moves(screen, replay->whole, meadow_board_ply(replay->board),
               below(layout.side, players + 1), 2);
}

bool room_awaits_a_friend(const meadow_room *room) {
    return meadow_room_phase(room) == MEADOW_PHASE_WAITING && !meadow_room_is_seeking(room) &&
           !*meadow_room_challenged(room) && meadow_room_my_seat(room) != MEADOW_NOBODY;
}
