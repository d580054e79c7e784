/* A game in play and a replay, which share a layout: the board on the left, players and moves on
 * the right, and below them a status line and buttons. */
#include "board.h"
#include "board_drawing.h"
#include "game_side.h"
#include "offers.h"
#include "qr_drawing.h"

#include <stdlib.h>
#include <string.h>

enum {
    BOARD_MIN_WIDTH = 32,
    SIDE_MIN_WIDTH = 20,
    SIDE_EASY_WIDTH = 34,
    SIDE_MAX_WIDTH = 60,
    MAX_WORD_ROWS = 3
};

/* Tab goes through these in turn. */
enum { GROUP_BOARD, GROUP_WORDS, GROUP_CONFIRM, GROUP_BUTTONS };

struct layout {
    struct area board, side, legend, status, buttons;
};

/* A view takes what the side can spare, and more only for a grid that needs it. */
static int width_for(const Meadow__View *view, struct area body) {
    struct area easy = body, widest = body;
    easy.width -= SIDE_EASY_WIDTH + 2;
    widest.width -= SIDE_MIN_WIDTH + 2;
    if (easy.width < BOARD_MIN_WIDTH)
        return widest.width < BOARD_MIN_WIDTH ? widest.width : BOARD_MIN_WIDTH;
    int usual = body.width * 3 / 5 < easy.width ? body.width * 3 / 5 : easy.width;
    int needed = view_grid_width(view, easy);
    return needed < usual ? usual : needed < widest.width ? needed : widest.width;
}

/* `view` is NULL for a built-in game. */
static struct layout lay_out(struct area body, const Meadow__View *view, int legend_rows) {
    int height = body.height - 2 - legend_rows, width = body.width * 12 / 25;
    if (width < BOARD_MIN_WIDTH) width = BOARD_MIN_WIDTH;
    if (view) width = width_for(view, (struct area){.height = height, .width = body.width});
    int side_width = body.width - width - 2;
    return (struct layout){
        .board = {body.top, body.left, height, width},
        .side = {body.top + 1, body.left + width + 2, height - 1,
                 side_width < SIDE_MAX_WIDTH ? side_width : SIDE_MAX_WIDTH},
        .legend = {body.top + height, body.left, legend_rows, body.width},
        .status = area_line(body, body.height - 2),
        .buttons = area_line(body, body.height - 1),
    };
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
    int players = meadow_room_player_count(room);
    const char *forfeit =
        meadow_player_forfeit(room, meadow_seat_player(room, meadow_room_my_seat(room)));
    if (forfeit && *forfeit) return;
    if (offered || players == 2 || !meadow_room_script(room))
        targets_button(targets, line, offered ? "Accept draw" : "Offer draw", "draw",
                       "a draw needs both players");
    if (offered) targets_button(targets, line, "Decline", "decline draw", "play on");
    if (meadow_board_ply(meadow_room_board(room)) < (uint32_t)meadow_room_seat_count(room) &&
        !meadow_data_number(meadow_room_script(room), "hidden") && !*meadow_room_tournament(room))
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
        targets_button(targets, line, "Play a bot", "bot", "give each open seat to a bot");
        if (told->seeking && !told->offer_bot_at_ms) targets_prefer_last(targets);
    } else if (phase == MEADOW_PHASE_OVER) {
        if (*meadow_room_tournament(room)) return;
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

static void draw_flip_button(struct targets *targets, struct area *line,
                             const meadow_board *board) {
    if (view_can_flip(lib_board_view(board)))
        targets_button(targets, line, "Flip", ACTION_FLIP, "see the board from the other side");
}

static void draw_buttons(struct screen *screen, struct area line) {
    struct targets *targets = &screen->targets;
    const meadow_room *room = screen->session->room;
    int seats = meadow_room_script(room) ? meadow_room_seats_wanted(room)
                                         : meadow_game_max_players(meadow_room_game(room));
    const char *tournament = meadow_room_tournament(room);
    targets->group = GROUP_BUTTONS;
    if (meadow_room_my_seat(room) != MEADOW_NOBODY)
        draw_player_buttons(screen, &line);
    else if (meadow_room_seat_count(room) < seats && !*tournament)
        targets_button(targets, &line, "Sit down", text_of("join %s", meadow_room_name(room)).text,
                       "take the open seat");
    if (*tournament)
        targets_button(targets, &line, "Standings", text_of("tournament show %s", tournament).text,
                       "see the tournament");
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
    draw_flip_button(targets, &line, meadow_room_board(room));
}

/* Draws it at the end of the line, and returns the rest. */
static struct area draw_move_time(const meadow_room *room, struct area line) {
    int64_t left_ms = meadow_room_move_left_ms(room);
    if (left_ms < 0) return line;
    struct short_text text = text_of(" %s to move ", describe_time_left((uint32_t)left_ms).text);
    int column = line.width - (int)strlen(text.text);
    canvas_print(line, 0, column, side_time_style(left_ms) | STYLE_REVERSE, "%s", text.text);
    line.width = column - 1;
    return line;
}

static void draw_confirmation(struct targets *targets, const char *move, struct area line) {
    int column = canvas_print(line, 0, 0, MEADOW_COLOUR_YELLOW | STYLE_BOLD, "Play %s? ", move);
    line.left += column;
    line.width -= column;
    targets->group = GROUP_CONFIRM;
    targets_button(targets, &line, "Confirm", "confirm", text_of("play %s", move).text);
    targets_button(targets, &line, "Cancel", ACTION_BACK, "choose another move");
    canvas_print(line, 0, 0, STYLE_DIM, "or pick it again");
}

static void draw_status(struct screen *screen, struct area line) {
    const struct session *session = screen->session;
    const meadow_room *room = session->room;
    const char *so_far = screen->picking.so_far, *unconfirmed = moves_unconfirmed(session);
    if (session->stage == LINE_AWAITS_REPLY &&
        meadow_client_status(session->client) == MEADOW_STATUS_RECONNECTING) {
        canvas_print(line, 0, 0, STYLE_BOLD, "Waiting for the server to take: %s", session->line);
    } else if (unconfirmed) {
        draw_confirmation(&screen->targets, unconfirmed, line);
    } else if (meadow_room_is_my_turn(room)) {
        int column = canvas_print(line, 0, 0, MEADOW_COLOUR_YELLOW | STYLE_BOLD, "Your move. ");
        struct short_text help = text_of("%s", meadow_game_move_help(meadow_room_game(room)));
        if (*so_far)
            help = text_of("So far: %s", so_far);
        else if (meadow_room_script(room) && meadow_board_legal_count(meadow_room_board(room)))
            help = text_of("Pick it, or type one such as %s",
                           meadow_board_legal(meadow_room_board(room), 0));
        if (column + (int)strlen(help.text) <= line.width)
            canvas_print(line, 0, column, MEADOW_COLOUR_PLAIN, "%s", help.text);
    } else {
        char *status = meadow_room_status_text(room);
        canvas_print(line, 0, 0,
                     meadow_room_phase(room) == MEADOW_PHASE_OVER ? STYLE_BOLD
                                                                  : MEADOW_COLOUR_PLAIN,
                     "%s", status);
        free(status);
    }
}

static bool is_playing(const meadow_room *room) {
    return meadow_room_phase(room) == MEADOW_PHASE_PLAYING &&
           meadow_room_my_seat(room) != MEADOW_NOBODY;
}

/* In a large window, the code takes the board's place until the friend comes. */
static bool draw_qr_code(const meadow_room *room, struct area area) {
    return room_awaits_a_friend(room) && meadow_room_link(room) &&
           qr_draw(meadow_room_link(room), area_below(area, 1)).width;
}

static struct layout draw_built_in_game(struct screen *screen, struct area body) {
    const meadow_room *room = screen->session->room;
    const meadow_board *board = meadow_room_board(room);
    struct layout layout = lay_out(body, NULL, 1);
    if (draw_qr_code(room, layout.board)) return layout;
    bool moves_on_cells =
        board_draw(board, layout.board, is_playing(room) ? &screen->targets : NULL,
                   meadow_room_is_my_turn(room));
    if (is_playing(room) && !moves_on_cells)
        draw_choices(&screen->targets, room, layout.legend);
    else
        board_draw_legend(board, layout.legend);
    return layout;
}

static struct layout draw_lua_game(struct screen *screen, struct area body) {
    const meadow_room *room = screen->session->room;
    const Meadow__View *view = lib_board_view(meadow_room_board(room));
    struct targets *targets = &screen->targets;
    struct arena arena = {0};
    struct picks picks = picking_find(&screen->picking, room, targets, &arena);
    int word_rows = picking_button_rows(&picks, body.width, MAX_WORD_ROWS);
    struct layout layout = lay_out(body, view, word_rows ? word_rows : 1);
    if (meadow_room_phase(room) == MEADOW_PHASE_WAITING && !draw_qr_code(room, layout.board))
        canvas_paragraph(layout.board, 1, STYLE_DIM, "The game starts once its seats are filled.");
    view_draw(view, layout.board, is_playing(room) ? &picks : NULL, targets, &screen->room_scroll);
    targets->group = GROUP_WORDS;
    if (word_rows)
        picking_draw_buttons(&screen->picking, &picks, targets, layout.legend);
    else
        view_draw_legend(view, layout.legend);
    arena_free(&arena);
    return layout;
}

void draw_room_scene(struct screen *screen, struct area body) {
    const meadow_room *room = screen->session->room;
    struct layout layout =
        meadow_room_script(room) ? draw_lua_game(screen, body) : draw_built_in_game(screen, body);
    side_draw_room(screen, layout.side);
    draw_status(screen, draw_move_time(room, layout.status));
    draw_buttons(screen, layout.buttons);
}

void draw_replay_scene(struct screen *screen, struct area body) {
    const struct replay *replay = &screen->session->replay;
    const Meadow__View *view = lib_board_view(replay->board);
    struct targets *targets = &screen->targets;
    struct layout layout = lay_out(body, view, 1);
    canvas_print(layout.status, 0, 0, STYLE_BOLD, "%s", replay_caption(replay).text);
    targets_button(targets, &layout.buttons, "First", "first", "go to the start");
    targets_button(targets, &layout.buttons, "Previous", "back", "go back a move");
    targets_button(targets, &layout.buttons, "Next", "next", "go forward a move");
    targets_prefer_last(targets);
    targets_button(targets, &layout.buttons, "Last", "last", "go to the end");
    targets_button(targets, &layout.buttons, "Close", ACTION_BACK, "close the replay");
    draw_flip_button(targets, &layout.buttons, replay->board);
    targets->group++;
    side_draw_replay(screen, layout.side);
    targets->group++;
    if (view) {
        view_draw(view, layout.board, NULL, targets, &screen->replay_scroll);
        view_draw_legend(view, layout.legend);
    } else {
        board_draw(replay->board, layout.board, NULL, false);
        board_draw_legend(replay->board, layout.legend);
    }
}

bool room_awaits_a_friend(const meadow_room *room) {
    return meadow_room_phase(room) == MEADOW_PHASE_WAITING && !meadow_room_is_seeking(room) &&
           !*meadow_room_challenged(room) && meadow_room_my_seat(room) != MEADOW_NOBODY;
}
