#include "screen.h"

#include "scenes.h"
#include "signals.h"
#include "ssh_command.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { LAST_BOARD_MS = 3000 }; /* How long a tournament's game stays up once it is over. */
enum { CLOCK_FRAME_MS = 100, IDLE_FRAME_MS = 1000, SCROLL_LINES = 10, LOG_SCROLL_LINES = 3 };

static void close_page(struct screen *screen) {
    free(screen->page);
    screen->page = NULL;
    screen->shows_qr_code = false;
    screen->scroll = 0;
}

static void note(struct screen *screen, enum tone tone, const char *text) {
    /* Entering a room empties the log, and a warning is about the room to come. */
    if (tone == TONE_WARNING) text_add(&screen->refusal, " ", "%s", text);
    if (tone == TONE_QUIET || tone == TONE_WARNING) return;
    if (tone == TONE_URGENT) canvas_bell();
    screen->log[screen->logged++ % SCREEN_LOG_LINES] = (struct log_line){tone, text_of("%s", text)};
}

static void enter_room(struct screen *screen) {
    struct session *session = screen->session;
    screen->shows_listing = session->standings_cover_room = false;
    screen->standings_at_ms = 0;
    /* No key brought the user to a tournament's game, so none has cleared this. */
    if (*meadow_room_tournament(session->room)) screen->refusal.text[0] = '\0';
    screen->logged = screen->logged_by_last_frame = 0;
    screen->visits[SCENE_ROOM].subject.text[0] = '\0';
    /* On the way back, the lobby must not show this game as it was. */
    screen->lobby.refresh_at_ms = 0;
    const char *game = meadow_room_game_name(session->room);
    if (!meadow_board_has_rules(meadow_room_board(session->room)) &&
        !meadow_room_script(session->room)) {
        note(screen, TONE_NEWS, "This game is newer than this client, so it looks bare.");
        return;
    }
    struct listing_query *leaders = &screen->lobby.panes[PANE_LEADERS].query;
    snprintf(leaders->subject, sizeof leaders->subject, "%s", game);
    if (meadow_room_my_seat(session->room) == MEADOW_NOBODY) return;
    struct short_text tip =
        text_of("New to %s? Press ? for the rules. To chat, type say and your words.",
                meadow_room_game_title(session->room));
    if (strcmp(game, screen->introduced.text) != 0) note(screen, TONE_NEWS, tip.text);
    screen->introduced = text_of("%s", game);
    if (room_awaits_a_friend(session->room) && meadow_room_link(session->room))
        note(screen, TONE_NEWS, "Pick Invite for the link and its QR code.");
    if (room_awaits_a_friend(session->room) && meadow_client_invites_are_local(session->client))
        note(
            screen, TONE_NEWS,
            "The invite works only on this machine, or through a tunnel: its address is loopback.");
}

/* The log runs on through a rematch. */
static void mark_new_game(struct screen *screen, bool entered) {
    const char *game_id = meadow_room_game_id(screen->session->room);
    if (!entered && screen->logged && meadow_room_script(screen->session->room) &&
        strcmp(game_id, screen->logged_game.text) != 0)
        note(screen, TONE_NEWS, "This is a new game.");
    screen->logged_game = text_of("%s", game_id);
}

static void open_tournament(struct screen *screen) {
    replay_close(&screen->session->replay);
    screen->shows_listing = false;
    screen->tournament_is_home = true;
    screen->session->standings_cover_room = screen->session->room;
}

static void show_standings_between_games(struct screen *screen) {
    struct session *session = screen->session;
    const meadow_room *room = session->room;
    if (!room || meadow_room_phase(room) != MEADOW_PHASE_OVER ||
        meadow_room_my_seat(room) == MEADOW_NOBODY ||
        !following_is(&session->following, meadow_room_tournament(room)))
        return;
    if (!screen->standings_at_ms) screen->standings_at_ms = lib_now_ms() + LAST_BOARD_MS;
    if (lib_now_ms() < screen->standings_at_ms) return;
    screen->standings_at_ms = INT64_MAX;
    screen->tournament_is_home = session->standings_cover_room = true;
}

static void take_news(struct screen *screen, const struct news *news) {
    struct session *session = screen->session;
    enum news_kind kind = news->kind;
    const char *code = news_field(news, "code");
    bool is_page = kind == NEWS_PAGE || kind == NEWS_TABLE;
    if (is_page || kind == NEWS_ENTERED || kind == NEWS_LISTING || kind == NEWS_REPLAY)
        close_page(screen);
    if (kind == NEWS_ENTERED || kind == NEWS_STATE) mark_new_game(screen, kind == NEWS_ENTERED);
    if (kind == NEWS_NOTE) {
        note(screen, news->tone, news->text.text);
        if (strcmp(news_field(news, "type"), "turn_elsewhere") == 0)
            screen->lobby.refresh_at_ms = 0;
    } else if (kind == NEWS_TOURNAMENT) {
        open_tournament(screen);
    } else if (is_page) {
        lib_set_text(&screen->page, news_field(news, "text"));
        screen->page_title = news->text;
        screen->page_game = text_of("%s", news_field(news, "game"));
        screen->page_link = text_of("%s", news_field(news, "link"));
    } else if (kind == NEWS_ANSWER && *code) {
        if (strcmp(code, "no_more") != 0) screen->refusal = news->text;
        if (!session->listing.headings) screen->shows_listing = false;
    } else if (kind == NEWS_ENTERED) {
        enter_room(screen);
    } else if (kind == NEWS_YOUR_TURN) {
        picking_restart(&screen->picking);
        canvas_bell();
    } else if (kind == NEWS_LISTING) {
        replay_close(&session->replay);
        screen->shows_listing = true;
    } else if (kind == NEWS_REPLY) {
        lobby_take_reply(&screen->lobby, session, news->reply);
    }
}

/* False if the line cannot be taken now. */
static bool enqueue(struct screen *screen, const char *line) {
    struct session *session = screen->session;
    /* A move that waited out an outage might meet another position than the one it was for. */
    bool stuck = session_is_busy(session) && session->client &&
                 meadow_client_status(session->client) == MEADOW_STATUS_RECONNECTING;
    if (stuck || screen->queued == SCREEN_QUEUE_LINES) {
        screen->refusal = text_of("Still waiting for the server. Ctrl-C quits.");
        return false;
    }
    snprintf(screen->queue[screen->queued++], sizeof *screen->queue, "%s", line);
    return true;
}

/* Takes all the news, and submits each queued line once the session is free for it. */
static void catch_up(struct screen *screen) {
    for (;;) {
        for (const struct news *news; (news = interpreter_next(screen->interpreter));)
            take_news(screen, news);
        if (!screen->queued || session_is_busy(screen->session) || screen->session->closing) return;
        const char *line = screen->queue[0];
        close_page(screen);
        if (strcasecmp(line, "lobby") == 0) screen->shows_listing = false;
        if (strcasecmp(line, "lobby") == 0 && screen->scene == SCENE_TOURNAMENT)
            screen->tournament_is_home = false;
        interpreter_submit(screen->interpreter, line, strlen(line));
        memmove(screen->queue, screen->queue + 1, --screen->queued * sizeof *screen->queue);
    }
}

static void go_back(struct screen *screen) {
    struct session *session = screen->session;
    const meadow_room *room = session->room;
    if (screen->page) {
        close_page(screen);
    } else if (session->replay.board) {
        replay_close(&session->replay);
    } else if (screen->shows_listing) {
        screen->shows_listing = false;
    } else if (screen->scene == SCENE_TOURNAMENT) {
        screen->tournament_is_home = room;
        session->standings_cover_room = false;
    } else if (moves_unconfirmed(session)) {
        moves_drop_unconfirmed(session);
    } else if (room && !picking_restart(&screen->picking)) {
        /* One Escape too many must not walk out of a game. */
        if (meadow_room_phase(room) != MEADOW_PHASE_PLAYING ||
            meadow_room_my_seat(room) == MEADOW_NOBODY)
            enqueue(screen, "lobby");
    }
    /* The replay of a file has no lobby behind it. */
    if (!session->client && !session->replay.board && !session->name_trouble.text[0])
        session->closing = true;
}

static struct view_scroll *shown_view(struct screen *screen) {
    return screen->scene == SCENE_REPLAY ? &screen->replay_scroll : &screen->room_scroll;
}

static void pick(struct screen *screen, const char *action) {
    struct session *session = screen->session;
    if (screen->scene != SCENE_ROOM) return;
    const char *move = picking_act(&screen->picking, session->room, action);
    if (move)
        enqueue(screen, text_of("move %s", move).text);
    else
        moves_drop_unconfirmed(session);
}

static void act(struct screen *screen, const char *action) {
    if (strcmp(action, ACTION_BACK) == 0)
        go_back(screen);
    else if (strcmp(action, ACTION_QR_CODE) == 0)
        screen->shows_qr_code = true;
    else if (strcmp(action, ACTION_FLIP) == 0)
        shown_view(screen)->flipped ^= true;
    else if (picking_owns(action))
        pick(screen, action);
    else if (action[strlen(action) - 1] != ' ')
        enqueue(screen, action);
    else if (!screen->editor.text[0])
        editor_set(&screen->editor, action);
}

static void send_line(struct screen *screen) {
    bool is_name = screen->session->name_trouble.text[0];
    /* A move must not be played behind a list. */
    if (screen->session->room) screen->shows_listing = false;
    if (screen->session->room && meadow_room_is_my_turn(screen->session->room))
        screen->session->standings_cover_room = false;
    if (enqueue(screen,
                is_name ? text_of("name %s", screen->editor.text).text : screen->editor.text))
        editor_set(&screen->editor, "");
}

static bool scroll(struct screen *screen, enum press_kind kind) {
    int pages = (kind == PRESS_PAGE_DOWN) - (kind == PRESS_PAGE_UP);
    int lines = screen->page ? (kind == PRESS_DOWN) - (kind == PRESS_UP) : 0;
    /* A view that does not fit scrolls first, and the log comes back first. */
    struct view_scroll *view = shown_view(screen);
    bool view_moves = screen->scene != SCENE_LOBBY &&
                      (pages < 0 ? view->rows : view->rows_below && !screen->log_scroll);
    if (screen->page || screen->shows_listing || screen->scene == SCENE_TOURNAMENT)
        screen->scroll += pages * SCROLL_LINES + lines;
    else if (view_moves)
        view->rows += pages * SCROLL_LINES;
    else
        screen->log_scroll -= pages * LOG_SCROLL_LINES;
    return pages || lines;
}

static const char *shortcut(const struct screen *screen, struct press press) {
    const struct session *session = screen->session;
    bool replaying = session->replay.board && !screen->page;
    if (press.kind == PRESS_ESCAPE) return ACTION_BACK;
    if (press.kind == PRESS_CONTROL && press.character == 'D') return "quit";
    if (press.kind == PRESS_TEXT && press.character == '?' && !session->name_trouble.text[0])
        return screen->page ? ACTION_BACK : session->room || replaying ? "rules" : "help";
    if (replaying && press.kind == PRESS_LEFT) return "back";
    if (replaying && press.kind == PRESS_RIGHT) return "next";
    if (replaying && press.kind == PRESS_HOME) return "first";
    if (replaying && press.kind == PRESS_END) return "last";
    return NULL;
}

static void take_press(struct screen *screen, struct press press) {
    bool typing = screen->editor.text[0];
    if (press.kind == PRESS_OTHER) return;
    if (screen->shows_qr_code) {
        screen->shows_qr_code = false;
        return;
    }
    screen->refusal.text[0] = '\0';
    if (press.kind == PRESS_CONTROL && press.character == 'L') canvas_resize();
    const char *action = typing ? NULL : shortcut(screen, press);
    if (action) {
        act(screen, action);
    } else if (typing && press.kind == PRESS_ENTER) {
        send_line(screen);
    } else if (!input_line_press(&screen->editor, press) && !scroll(screen, press.kind)) {
        action = targets_press(&screen->targets, press);
        if (action) act(screen, action);
    }
}

/* False for a signal that asks the client to end. */
static bool take_signals(void) {
    for (enum signal_kind kind; (kind = signals_next());) {
        if (kind == SIGNAL_END) return false;
        if (kind == SIGNAL_SUSPEND) canvas_suspend();
        canvas_resize();
    }
    return true;
}

static void loop(struct screen *screen) {
    struct session *session = screen->session;
    for (;;) {
        catch_up(screen);
        if (session_is_done(session)) return;
        if (window_shows_lobby(screen)) lobby_refresh(&screen->lobby, session);
        if (window_shows_lobby(screen)) session->turns.room.text[0] = '\0';
        show_standings_between_games(screen);
        window_draw(screen);
        bool ticking = session->room && room_time_is_running(session->room);
        struct pollfd inputs[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                                  {.fd = signals_fd(), .events = POLLIN}};
        interpreter_wait(screen->interpreter, inputs, COUNT_OF(inputs),
                         ticking ? CLOCK_FRAME_MS : IDLE_FRAME_MS);
        catch_up(screen);
        if (!take_signals() || inputs[0].revents & (POLLHUP | POLLERR | POLLNVAL)) return;
        for (struct press press; !session->closing && canvas_read(&press);) {
            /* A key means what the screen shows now, which an event or the key before may have
             * changed. Plain typing means the same everywhere. */
            if (press.kind != PRESS_TEXT || !screen->editor.text[0]) window_draw(screen);
            take_press(screen, press);
            catch_up(screen);
        }
    }
}

static void say_way_back(const struct session *session, const char *lead, const char *command,
                         const char *subject) {
    const char *name = meadow_client_name(session->client);
    if (visitor_here())
        printf("%s To come back: %s %s %s\n", lead, ssh_command(session->client, name).text,
               command, subject);
    else
        printf("%s To come back: meadow %s %s --name %s --server %s\n", lead, command, subject,
               name, meadow_client_server(session->client));
}

/* The full screen vanishes, so leave behind what the user may need. */
static void say_goodbye(const struct session *session) {
    const meadow_room *room = session->room;
    if (session->status || session->no_exit_note) return;
    if (following_plays_on(&session->following))
        say_way_back(session, "You are still entered, and forfeit the games that you miss.",
                     "tournament join", meadow_data_text(session->following.facts, "name"));
    if (!room) return;
    char *status = meadow_room_status_text(room);
    if (meadow_room_phase(room) == MEADOW_PHASE_OVER)
        printf("%s\n", status);
    else if (meadow_room_my_seat(room) != MEADOW_NOBODY && !meadow_room_is_seeking(room))
        say_way_back(session, "Your seat is kept.", "join", meadow_room_name(room));
    free(status);
}

bool screen_run(struct interpreter *interpreter) {
    /* Before ncurses starts, so that it installs no handlers of its own. */
    if (!signals_open()) return false;
    bool usable = canvas_open();
    if (usable) {
        struct screen *screen = allocate(sizeof *screen);
        screen->interpreter = interpreter;
        screen->session = &interpreter->session;
        screen->session->full_screen = true;
        loop(screen);
        canvas_close();
        say_goodbye(screen->session);
        lobby_free(&screen->lobby);
        close_page(screen);
        free(screen);
    }
    signals_close();
    return usable;
}
