/* What surrounds every scene: the header, the message lines, the input line and a hint. */
#include "qr_drawing.h"
#include "scenes.h"

#include <string.h>

enum { MIN_ROWS = 19, MIN_COLUMNS = 52, FOOTER_ROWS = 4, LISTING_MARGIN_ROWS = 9 };

static const struct {
    void (*draw)(struct screen *screen, struct area body);
    const char *keys;
} scenes[] = {
    [SCENE_NAME] = {draw_name_scene, "Ctrl-C quits"},
    [SCENE_PAGE] = {draw_page_scene, "Up, Down scroll  Esc closes"},
    [SCENE_REPLAY] = {draw_replay_scene, "Left, Right step  Esc closes"},
    [SCENE_LISTING] = {draw_listing_scene, "Arrows move  Esc closes"},
    [SCENE_TOURNAMENT] = {draw_tournament_scene, "Arrows move  Esc closes"},
    [SCENE_ROOM] = {draw_room_scene, "Arrows move  Tab buttons  ? rules"},
    [SCENE_LOBBY] = {draw_lobby_scene, "Arrows move  ? help"},
    [SCENE_NONE] = {NULL, "Ctrl-C quits"},
};

static enum scene current_scene(const struct screen *screen) {
    const struct session *session = screen->session;
    if (session->name_trouble.text[0]) return SCENE_NAME;
    if (screen->page) return SCENE_PAGE;
    if (session->replay.board) return SCENE_REPLAY;
    if (screen->shows_listing) return SCENE_LISTING;
    if (session->following.facts &&
        (session->room ? session->standings_cover_room : screen->tournament_is_home))
        return SCENE_TOURNAMENT;
    if (session->room) return SCENE_ROOM;
    bool on_the_way = session_is_starting(session) || session->expected_room[0];
    return on_the_way || !session->was_online ? SCENE_NONE : SCENE_LOBBY;
}

bool window_shows_lobby(const struct screen *screen) {
    return current_scene(screen) == SCENE_LOBBY;
}

static void draw_header(const struct screen *screen, struct area line, enum scene scene) {
    static const char *const statuses[] = {[MEADOW_STATUS_CONNECTING] = "connecting...",
                                           [MEADOW_STATUS_ONLINE] = "online",
                                           [MEADOW_STATUS_RECONNECTING] = "RECONNECTING...",
                                           [MEADOW_STATUS_STOPPED] = "offline"};
    const struct session *session = screen->session;
    const meadow_client *client = session->client;
    enum meadow_status status = client ? meadow_client_status(client) : MEADOW_STATUS_STOPPED;
    unsigned bar =
        (status == MEADOW_STATUS_RECONNECTING ? MEADOW_COLOUR_RED : MEADOW_COLOUR_GREEN) |
        STYLE_REVERSE;
    canvas_fill(line, 0, bar, " ");
    int column = canvas_print(line, 0, 1, bar | STYLE_BOLD, "Meadow  ");
    if (session->room && scene != SCENE_ROOM && meadow_room_is_my_turn(session->room))
        canvas_print(line, 0, column, bar | STYLE_BOLD, "It is your move: press Esc");
    else if (session->replay.board)
        canvas_print(line, 0, column, bar, "Replay of %s %s", replay_title(&session->replay),
                     meadow_data_text(session->replay.record, "game_id"));
    else if (session->room)
        canvas_print(line, 0, column, bar, "%s", describe_room(session->room).text);
    else if (client)
        canvas_print(line, 0, column, bar, "%s", meadow_client_server(client));
    if (!client) return;
    struct short_text right = text_of(
        "  %s, %s ", session->is_guest ? "guest" : meadow_client_name(client), statuses[status]);
    column = line.width - (int)strlen(right.text);
    canvas_print(line, 0, column, bar, "%s", right.text);
    if (!session->turns.room.text[0]) return;
    struct short_text sign = text_of(" Your move in %.16s ", session->turns.room.text);
    canvas_print(line, 0, column - (int)strlen(sign.text),
                 MEADOW_COLOUR_YELLOW | STYLE_BOLD | STYLE_REVERSE, "%s", sign.text);
}

/* Edge to edge and unbroken, so that it can be copied. */
static void draw_unbroken(struct area area, unsigned style, const char *text) {
    struct area wide = {area.top, 0, area.height, area.width + 2};
    for (int row = 0; row * wide.width < (int)strlen(text); row++)
        canvas_print(wide, row, 0, style, "%s", text + row * wide.width);
}

/* The hash while the game opens, and the seed at the end, under its hash if both fit. */
static void draw_seed(const meadow_room *room, struct area area) {
    bool opening =
        meadow_board_ply(meadow_room_board(room)) <= (uint32_t)meadow_room_player_count(room);
    struct short_text hash = text_of(" Seed's hash: %s", meadow_room_seed_hash(room));
    struct short_text seed = text_of(" Seed:        %s", meadow_room_seed(room));
    bool ended = *meadow_room_seed(room), both = ended && (int)strlen(hash.text) <= area.width + 1;
    if (both || (!ended && opening && *meadow_room_seed_hash(room)))
        draw_unbroken(area, STYLE_DIM, hash.text);
    if (ended) draw_unbroken(area_below(area, both), STYLE_DIM, seed.text);
}

static void draw_messages(struct screen *screen, struct area area, enum scene scene) {
    const meadow_room *room = screen->session->room;
    if (screen->refusal.text[0]) {
        canvas_paragraph(area, 0, MEADOW_COLOUR_RED | STYLE_BOLD, screen->refusal.text);
    } else if (scene == SCENE_ROOM && room_awaits_a_friend(room)) {
        struct short_text text =
            text_of("A friend runs: meadow join '%s'", meadow_room_invite(room));
        if (meadow_room_link(room) && meadow_client_has_web_play(screen->session->client))
            text = text_of("A friend opens %s", meadow_room_link(room));
        if ((int)strlen(text.text) > (area.width + 2) * area.height)
            text = text_of(" Pick Invite to see how a friend joins.");
        draw_unbroken(area, MEADOW_COLOUR_BLUE, text.text);
    } else if (scene == SCENE_ROOM && screen->log_is_crowded_out &&
               meadow_board_ply(meadow_room_board(room))) {
        draw_log(screen, area);
    } else if (scene == SCENE_ROOM) {
        draw_seed(room, area);
    } else if (screen->logged > screen->logged_before_scene) {
        const struct log_line *last = &screen->log[(screen->logged - 1) % SCREEN_LOG_LINES];
        canvas_paragraph(area, 0, MEADOW_COLOUR_BLUE, last->text.text);
    }
}

static void draw_hint(const struct screen *screen, struct area line, enum scene scene) {
    const char *hint = screen->targets.focus.hint;
    int end = 0;
    if (screen->editor.text[0])
        end = canvas_print(line, 0, 0, STYLE_DIM, "Enter sends the line, and Esc clears it");
    else if (hint[0])
        end = canvas_print(line, 0, 0, STYLE_DIM, "Enter: %s", hint);
    int start = line.width - (int)strlen(scenes[scene].keys);
    if (start >= end + 2) canvas_print(line, 0, start, STYLE_DIM, "%s", scenes[scene].keys);
}

/* A chequered board is drawn from the first player's side. */
static bool sits_opposite(const meadow_room *room) {
    return meadow_room_player_count(room) == 2 &&
           meadow_seat_player(room, meadow_room_my_seat(room)) == 1;
}

static void note_scene(struct screen *screen, enum scene scene) {
    const struct session *session = screen->session;
    struct short_text subject = text_of("%d", scene);
    if (scene == SCENE_ROOM)
        text_add(&subject, " ", "%s %d", meadow_room_game_id(session->room),
                 meadow_room_phase(session->room));
    if (scene == SCENE_REPLAY)
        text_add(&subject, " ", "%s", meadow_data_text(session->replay.record, "game_id"));
    if (scene == SCENE_TOURNAMENT)
        text_add(&subject, " ", "%s", meadow_data_text(session->following.facts, "name"));
    if (scene == SCENE_PAGE) text_add(&subject, " ", "%s", screen->page_title.text);
    if (scene == SCENE_LISTING) text_add(&subject, " ", "%d", session->listing.query.kind);
    screen->visits[screen->scene].focus = screen->targets.focus;
    bool same_subject = strcmp(subject.text, screen->visits[scene].subject.text) == 0;
    screen->targets.focus = same_subject ? screen->visits[scene].focus : (struct target){0};
    if (!same_subject || scene != screen->scene)
        screen->logged_before_scene = screen->logged_by_last_frame;
    if (!same_subject && scene == SCENE_ROOM)
        screen->room_scroll = (struct view_scroll){.flipped = sits_opposite(session->room)};
    if (!same_subject && scene == SCENE_REPLAY)
        screen->replay_scroll = (struct view_scroll){.flipped = session->replay.viewer == 1};
    screen->visits[scene].subject = subject;
    screen->scene = scene;
    screen->logged_by_last_frame = screen->logged;
}

/* Returns the input line's caret, as an area of no size. */
static struct area draw(struct screen *screen, enum scene scene) {
    struct area whole = canvas_clear();
    struct area inner = {0, 1, whole.height, whole.width - 2};
    struct area body = {1, inner.left, whole.height - 1 - FOOTER_ROWS, inner.width};
    int page_size = whole.height - LISTING_MARGIN_ROWS;
    screen->session->page_size = page_size < 1                  ? 1
                                 : page_size > LISTING_MAX_ROWS ? LISTING_MAX_ROWS
                                                                : (uint32_t)page_size;
    targets_begin_frame(&screen->targets);
    if (whole.height < MIN_ROWS || whole.width < MIN_COLUMNS) {
        canvas_paragraph(
            whole, 0, STYLE_BOLD,
            text_of("Meadow needs a window of at least %dx%d, or --plain.", MIN_COLUMNS, MIN_ROWS)
                .text);
        return (struct area){.top = -1};
    }
    if (screen->shows_qr_code) {
        qr_draw_window(screen->page_link.text, whole);
        return (struct area){.top = -1};
    }
    draw_header(screen, area_line(whole, 0), scene);
    if (scenes[scene].draw) scenes[scene].draw(screen, body);
    draw_messages(screen, (struct area){whole.height - 4, inner.left, 2, inner.width}, scene);
    draw_hint(screen, area_line(inner, whole.height - 1), scene);
    struct area input = area_line(inner, whole.height - 2);
    int prompt = canvas_print(input, 0, 0, STYLE_BOLD, scene == SCENE_NAME ? "Your name: " : "> ");
    input.left += prompt;
    input.width -= prompt;
    return (struct area){.top = input.top, .left = input_line_draw(&screen->editor, input)};
}

void window_draw(struct screen *screen) {
    enum scene scene = current_scene(screen);
    note_scene(screen, scene);
    struct area caret = draw(screen, scene);
    if (targets_end_frame(&screen->targets)) caret = draw(screen, scene);
    canvas_show(caret.top, caret.left);
}
