/* What surrounds every view: the header, the message lines, the input line and a hint. */
#include "scenes.h"

#include <string.h>

enum { MIN_ROWS = 19, MIN_COLUMNS = 52, FOOTER_ROWS = 4, LISTING_MARGIN_ROWS = 9 };

static const struct {
    void (*draw)(struct screen *screen, struct area body);
    const char *keys;
} views[] = {
    [VIEW_NAME] = {name_view, "Ctrl-C quits"},
    [VIEW_PAGE] = {page_view, "Up, Down scroll  Esc closes"},
    [VIEW_REPLAY] = {replay_view, "Left, Right step  Esc closes"},
    [VIEW_LISTING] = {listing_view, "Arrows move  Esc closes"},
    [VIEW_ROOM] = {room_view, "Arrows move  Tab buttons  ? rules"},
    [VIEW_LOBBY] = {lobby_view, "Arrows move  ? help"},
    [VIEW_NONE] = {NULL, "Ctrl-C quits"},
};

static enum view current_view(const struct screen *screen) {
    const struct session *session = screen->session;
    if (session->name_trouble.text[0]) return VIEW_NAME;
    if (screen->page) return VIEW_PAGE;
    if (session->replay.board) return VIEW_REPLAY;
    if (screen->shows_listing) return VIEW_LISTING;
    if (session->room) return VIEW_ROOM;
    bool on_the_way = (session->opening && !session->opened) || session->expected_room[0];
    return on_the_way || !session->was_online ? VIEW_NONE : VIEW_LOBBY;
}

bool frame_shows_lobby(const struct screen *screen) {
    return current_view(screen) == VIEW_LOBBY;
}

static void draw_header(const struct screen *screen, struct area line, enum view view) {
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
    if (session->room && view != VIEW_ROOM && meadow_room_is_my_turn(session->room))
        canvas_print(line, 0, column, bar | STYLE_BOLD, "It is your move: press Esc");
    else if (session->replay.board)
        canvas_print(line, 0, column, bar, "Replay of %s %s",
                     meadow_game_title(meadow_board_game(session->replay.board)),
                     meadow_data_text(session->replay.record, "game_id"));
    else if (session->room)
        canvas_print(line, 0, column, bar, "%s", phrase_room(session->room).text);
    else if (client)
        canvas_print(line, 0, column, bar, "%s", meadow_client_server(client));
    if (!client) return;
    struct phrase right = phrase_of(
        "  %s, %s ", session->is_guest ? "guest" : meadow_client_name(client), statuses[status]);
    canvas_print(line, 0, line.width - (int)strlen(right.text), bar, "%s", right.text);
}

static void draw_messages(struct screen *screen, struct area area, enum view view) {
    const meadow_room *room = screen->session->room;
    if (screen->refusal.text[0]) {
        canvas_paragraph(area, 0, MEADOW_COLOUR_RED | STYLE_BOLD, screen->refusal.text);
    } else if (view == VIEW_ROOM && room_awaits_a_friend(room)) {
        /* Edge to edge and unbroken, so that it can be copied. */
        struct area wide = {area.top, 0, area.height, area.width + 2};
        struct phrase text = phrase_of("A friend runs: meadow join '%s'", meadow_room_invite(room));
        if ((int)strlen(text.text) > wide.width * wide.height)
            text = phrase_of(" Pick Invite to see how a friend joins.");
        for (int row = 0; row * wide.width < (int)strlen(text.text); row++)
            canvas_print(wide, row, 0, MEADOW_COLOUR_BLUE, "%s", text.text + row * wide.width);
    } else if (view != VIEW_ROOM && screen->logged > screen->logged_before_scene) {
        const struct log_line *last = &screen->log[(screen->logged - 1) % SCREEN_LOG_LINES];
        canvas_paragraph(area, 0, MEADOW_COLOUR_BLUE, last->text.text);
    }
}

static void draw_hint(const struct screen *screen, struct area line, enum view view) {
    const char *hint = screen->targets.focus.hint;
    int end = 0;
    if (screen->editor.text[0])
        end = canvas_print(line, 0, 0, STYLE_DIM, "Enter sends the line, and Esc clears it");
    else if (hint[0])
        end = canvas_print(line, 0, 0, STYLE_DIM, "Enter: %s", hint);
    int start = line.width - (int)strlen(views[view].keys);
    if (start >= end + 2) canvas_print(line, 0, start, STYLE_DIM, "%s", views[view].keys);
}

static void note_scene(struct screen *screen, enum view view) {
    const struct session *session = screen->session;
    struct phrase scene = phrase_of("%d", view);
    if (view == VIEW_ROOM)
        phrase_add(&scene, " ", "%s %d", meadow_room_game_id(session->room),
                   meadow_room_phase(session->room));
    if (view == VIEW_REPLAY)
        phrase_add(&scene, " ", "%s", meadow_data_text(session->replay.record, "game_id"));
    if (view == VIEW_LISTING) phrase_add(&scene, " ", "%d", session->listing.query.kind);
    screen->visits[screen->view].focus = screen->targets.focus;
    bool same_scene = strcmp(scene.text, screen->visits[view].scene.text) == 0;
    screen->targets.focus = same_scene ? screen->visits[view].focus : (struct target){0};
    if (!same_scene || view != screen->view)
        screen->logged_before_scene = screen->logged_by_last_frame;
    screen->visits[view].scene = scene;
    screen->view = view;
    screen->logged_by_last_frame = screen->logged;
}

/* Returns the input line's caret, as an area of no size. */
static struct area draw(struct screen *screen, enum view view) {
    struct area whole = canvas_clear();
    struct area inner = {0, 1, whole.height, whole.width - 2};
    struct area body = {1, inner.left, whole.height - 1 - FOOTER_ROWS, inner.width};
    int page_size = whole.height - LISTING_MARGIN_ROWS;
    screen->session->page_size = page_size < 1                ? 1
                                 : page_size > CALL_MAX_LIMIT ? CALL_MAX_LIMIT
                                                              : (uint32_t)page_size;
    targets_begin_frame(&screen->targets);
    if (whole.height < MIN_ROWS || whole.width < MIN_COLUMNS) {
        canvas_paragraph(
            whole, 0, STYLE_BOLD,
            phrase_of("Meadow needs a window of at least %dx%d, or --plain.", MIN_COLUMNS, MIN_ROWS)
                .text);
        return (struct area){.top = -1};
    }
    draw_header(screen, area_line(whole, 0), view);
    if (views[view].draw) views[view].draw(screen, body);
    draw_messages(screen, (struct area){whole.height - 4, inner.left, 2, inner.width}, view);
    draw_hint(screen, area_line(inner, whole.height - 1), view);
    struct area input = area_line(inner, whole.height - 2);
    int prompt = canvas_print(input, 0, 0, STYLE_BOLD, view == VIEW_NAME ? "Your name: " : "> ");
    input.left += prompt;
    input.width -= prompt;
    return (struct area){.top = input.top, .left = editor_draw(&screen->editor, input)};
}

void frame_draw(struct screen *screen) {
    enum view view = current_view(screen);
    note_scene(screen, view);
    struct area caret = draw(screen, view);
    if (targets_end_frame(&screen->targets)) caret = draw(screen, view);
    canvas_show(caret.top, caret.left);
}
