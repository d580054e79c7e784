/* What the client does, whichever front end shows it: one connection, at most one room, and one
 * line of input at a time, which gets exactly one answer. */
#ifndef MEADOW_SESSION_H
#define MEADOW_SESSION_H

#include "invocation.h"
#include "challenges.h"
#include "listing.h"
#include "replay.h"
#include "room_changes.h"
#include "series.h"
#include "other_server.h"

#include <poll.h>

enum { SESSION_MAX_POLLED = 3, SESSION_RETRY_MS = 250 };

struct session;

enum tone { TONE_NEWS, TONE_CHAT, TONE_URGENT, TONE_WARNING, TONE_QUIET };

/* A way to show a session. Everything is borrowed for the call. */
struct front {
    /* One thing that happened: as a JSON line, and as a sentence. */
    void (*note)(struct session *session, enum tone tone, json_t *fields, const char *text);
    /* Several lines, such as the rules. */
    void (*page)(struct session *session, json_t *fields, const char *title, const char *text);
    /* `code` is NULL for success. */
    void (*answer)(struct session *session, const char *line, const char *code, const char *text);
    /* The `state` object of the session's room has changed. */
    void (*room)(struct session *session, json_t *state, bool entered);
    void (*your_turn)(struct session *session);
    void (*listing)(struct session *session);
    void (*replay)(struct session *session);
    /* Optional: a reply that the session was not waiting for. */
    void (*reply)(struct session *session, const meadow_event *event);
    /* Optional: the client is about to exit with a failure. */
    void (*failure)(struct session *session, const char *code, const char *text);
};

/* Takes a successful reply. The line is then answered, unless the handler awaits something more. */
typedef void reply_handler(struct session *session, const meadow_event *reply);

enum line_stage {
    LINE_NONE,
    LINE_RUNNING,
    LINE_AWAITS_REPLY,
    LINE_AWAITS_ROOM,
    LINE_AWAITS_TURN,
    LINE_AWAITS_SIGN_IN,
    LINE_AWAITS_RETRY,
    LINE_AWAITS_TRIP,
};

/* Starts zeroed but for the first group. */
struct session {
    const struct front *front;
    void *view; /* The front end's own. */
    meadow_config *config;
    const struct call *opening; /* The command on the command line, or NULL for the lobby. */
    bool attended;              /* A person is typing, and can put things right. */
    bool moves_wait;            /* A move is held until the player's turn. */
    bool ends_with_game;        /* As `watch` does in a pipe. */
    bool guest_if_keyless, as_bot;
    struct series series;
    uint32_t page_size; /* 0 for the server's. */

    meadow_client *client; /* NULL until a command needs the server. */
    bool is_guest, was_online;
    struct phrase name_trouble;    /* Why the user must choose another name, or empty. */
    const char *name_trouble_code; /* Static. */

    enum line_stage stage;
    bool line_is_opening, opened;
    char line[CALL_LINE_SIZE];
    uint32_t request;
    reply_handler *on_reply;
    bool repeats_if_busy; /* The request is for a page of a whole list. */
    int64_t retry_at_ms;
    struct trip trip;

    const meadow_room *room;
    char expected_room[ROOM_NAME_SIZE]; /* Entered, and its first state is on the way. */
    struct room_news news;
    struct challenges challenges;
    struct listing listing;
    struct replay replay;

    bool closing; /* Done once the line in hand is answered. */
    int status;
    struct phrase failure; /* For stderr, once the terminal is back. */
};

/* For front ends. */

/* Runs the opening command, or enters the lobby. */
void session_start(struct session *session);
void session_free(struct session *session);
bool session_is_busy(const struct session *session);
bool session_is_done(const struct session *session);
/* Only while not busy. */
void session_submit(struct session *session, const char *line);
/* Waits for the server, one of `others` or `timeout_ms` (-1 for no limit), and handles whatever the
 * server sent. */
void session_wait(struct session *session, struct pollfd *others, size_t count, int timeout_ms);
/* Ends the session with exit status 1. */
void session_fail(struct session *session, const char *code, const char *text);
int64_t session_now_ms(void);

/* For commands. One that neither refuses nor awaits has succeeded. */

/* Connects unless connected already. A guest signs in if `needs_account`. */
void session_connect(struct session *session, bool needs_account);
void session_disconnect(struct session *session);
void session_await(struct session *session, uint32_t request, reply_handler *on_reply);
void session_refuse(struct session *session, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Takes `fields`. */
void session_tell(struct session *session, enum tone tone, json_t *fields, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Takes `fields`, and adds the text to them. */
void session_show(struct session *session, json_t *fields, const char *title, const char *text);
/* Asks for the page that `listing` describes, and shows it. */
void session_list(struct session *session);
/* Stops following the room. Keeps the seat only if there is a game to come back to. */
uint32_t session_step_out(struct session *session);
void session_forget_room(struct session *session);

#endif
