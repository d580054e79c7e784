/* What the full-screen client remembers, and the views that draw it. A view draws into `body`,
 * and lists what can be picked in the screen's targets. */
#ifndef MEADOW_VIEWS_H
#define MEADOW_VIEWS_H

#include "editor.h"
#include "session.h"
#include "targets.h"

enum { SCREEN_LOG_LINES = 100, SCREEN_QUEUE_LINES = 8 };

/* The action of a button that does what Escape does. No line of input can hold it. */
#define ACTION_BACK "\033"

enum view { VIEW_NAME, VIEW_PAGE, VIEW_REPLAY, VIEW_LISTING, VIEW_ROOM, VIEW_LOBBY, VIEW_NONE };

enum pane { PANE_MINE, PANE_ROOMS, PANE_ONLINE, PANE_LEADERS, PANE_COUNT };

/* Starts zeroed. */
struct lobby {
    struct listing panes[PANE_COUNT];
    uint32_t requests[PANE_COUNT];
    int64_t refresh_at_ms;
};

struct screen {
    struct session *session;
    struct editor editor;
    struct targets targets;
    enum view view;
    /* Each view's focus is kept for coming back, unless the view then shows another scene. */
    struct {
        struct phrase scene;
        struct target focus;
    } visits[VIEW_NONE + 1];
    struct lobby lobby;

    struct log_line {
        enum tone tone;
        struct phrase text;
    } log[SCREEN_LOG_LINES]; /* A ring. */
    size_t logged;
    size_t logged_by_last_frame, logged_before_scene;
    const meadow_game *introduced; /* The game whose rules were last pointed out. */
    struct phrase refusal;         /* Until the next key. */

    char *page; /* Text that covers the view, or NULL. */
    struct phrase page_title;
    bool shows_listing;
    int scroll, log_scroll; /* Lines down from the top of a page, and up from the log's end. */

    char queue[SCREEN_QUEUE_LINES][EDITOR_SIZE]; /* Typed while another line was in hand. */
    size_t queued;
};

static inline struct area area_line(struct area area, int row) {
    return (struct area){area.top + row, area.left, 1, area.width};
}

/* Asks for the lists again if that is due. */
void lobby_refresh(struct lobby *lobby, struct session *session);
void lobby_take_reply(struct lobby *lobby, const struct session *session,
                      const meadow_event *reply);
void lobby_free(struct lobby *lobby);
void lobby_view(struct screen *screen, struct area body);
void name_view(struct screen *screen, struct area body);

bool room_awaits_a_friend(const meadow_room *room);
void room_view(struct screen *screen, struct area body);
void replay_view(struct screen *screen, struct area body);
/* The newest lines that fit. */
void log_view(struct screen *screen, struct area area);

void page_view(struct screen *screen, struct area body);
void listing_view(struct screen *screen, struct area body);

/* The whole screen: the header, the view that applies, and the input line. */
void frame_draw(struct screen *screen);
bool frame_shows_lobby(const struct screen *screen);

#endif
