/* What the full-screen client remembers, and the scenes that draw it. A scene draws into `body`,
 * and lists what can be picked in the screen's targets. */
#ifndef MEADOW_SCENES_H
#define MEADOW_SCENES_H

#include "editor.h"
#include "interpreter.h"
#include "view_drawing.h"

enum { SCREEN_LOG_LINES = 100, SCREEN_QUEUE_LINES = 8 };

/* The action of a button that does what Escape does. No line of input can hold it. */
#define ACTION_BACK "\033"
/* Likewise, that of one which fills the window with the QR code of the page's link. */
#define ACTION_QR_CODE "\034"
/* And that of one which turns the board round. */
#define ACTION_FLIP "\035"

enum scene {
    SCENE_NAME,
    SCENE_PAGE,
    SCENE_REPLAY,
    SCENE_LISTING,
    SCENE_TOURNAMENT,
    SCENE_ROOM,
    SCENE_LOBBY,
    SCENE_NONE
};

enum pane { PANE_MINE, PANE_ROOMS, PANE_ONLINE, PANE_LEADERS, PANE_COUNT };

/* Starts zeroed. */
struct lobby {
    struct listing panes[PANE_COUNT];
    uint32_t requests[PANE_COUNT];
    int64_t refresh_at_ms;
    meadow_data *rules; /* The first page of the server's games, or NULL. */
    uint32_t rules_request;
    int64_t rules_at_ms;
};

struct screen {
    struct interpreter *interpreter;
    struct session *session; /* The interpreter's. */
    struct editor editor;
    struct targets targets;
    enum scene scene;
    /* Each scene's focus is kept for coming back, unless the scene then shows another subject. */
    struct {
        struct short_text subject;
        struct target focus;
    } visits[SCENE_NONE + 1];
    struct lobby lobby;

    struct log_line {
        enum tone tone;
        struct short_text text;
    } log[SCREEN_LOG_LINES]; /* A ring. */
    size_t logged;
    bool log_is_crowded_out; /* Of its place beside the board, by the players. */
    size_t logged_by_last_frame, logged_before_scene;
    struct short_text logged_game;
    struct short_text introduced; /* The game whose rules were last pointed out. */
    struct short_text refusal;    /* Until the next key. */

    char *page; /* Text that covers the scene, or NULL. */
    struct short_text page_title;
    struct short_text page_game, page_link; /* What it is about, if either. */
    bool shows_qr_code;
    struct picking picking;
    struct view_scroll room_scroll, replay_scroll;
    bool shows_listing;
    bool tournament_is_home; /* It shows in place of the lobby. */
    int64_t standings_at_ms; /* When they are to follow a game that has ended, or 0. */
    int scroll, log_scroll;  /* Lines down from the top of a page, and up from the log's end. */

    char queue[SCREEN_QUEUE_LINES][SESSION_LINE_SIZE]; /* Typed while another line was in hand. */
    size_t queued;
};

static inline struct area area_line(struct area area, int row) {
    return (struct area){area.top + row, area.left, 1, area.width};
}

static inline struct area area_below(struct area area, int rows) {
    return (struct area){area.top + rows, area.left, area.height - rows, area.width};
}

/* Asks for the lists again if that is due. */
void lobby_refresh(struct lobby *lobby, struct session *session);
void lobby_take_reply(struct lobby *lobby, const struct session *session,
                      const meadow_event *reply);
void lobby_free(struct lobby *lobby);
/* The ways to start a game. Shortens `line`. */
void lobby_draw_play_buttons(struct targets *targets, struct area *line, const char *name);
void draw_lobby_scene(struct screen *screen, struct area body);
void draw_name_scene(struct screen *screen, struct area body);

bool room_awaits_a_friend(const meadow_room *room);
bool room_time_is_running(const meadow_room *room);
void draw_room_scene(struct screen *screen, struct area body);
void draw_replay_scene(struct screen *screen, struct area body);
/* The newest lines that fit. */
void draw_log(struct screen *screen, struct area area);

void draw_tournament_scene(struct screen *screen, struct area body);
/* Keeps `scroll` within a text, and returns it. */
int clamp_scroll(int *scroll, int lines, int height);
void draw_page_scene(struct screen *screen, struct area body);
void draw_listing_scene(struct screen *screen, struct area body);

/* Whether it took the key. An empty line leaves arrows, space and Escape to the scene. */
bool input_line_press(struct editor *editor, struct press press);
/* Draws the part of the line around the caret, and returns the caret's column on the screen. */
int input_line_draw(const struct editor *editor, struct area area);

/* The whole screen: the header, the scene that applies, and the input line. */
void window_draw(struct screen *screen);
bool window_shows_lobby(const struct screen *screen);

#endif
