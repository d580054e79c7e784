/* What the client knows, whichever front end shows it: one connection, at most one room, and one
 * line of input at a time, which gets exactly one answer. It prints nothing: see news.h. */
#ifndef MEADOW_SESSION_H
#define MEADOW_SESSION_H

#include "challenges.h"
#include "cli.h"
#include "following.h"
#include "listing.h"
#include "moves.h"
#include "news.h"
#include "replay.h"
#include "room_changes.h"
#include "rulebook.h"
#include "series.h"
#include "turns.h"

enum { SESSION_RETRY_MS = 250 };

enum line_stage {
    LINE_NONE,
    LINE_RUNNING,
    LINE_AWAITS_REPLY,
    LINE_AWAITS_ROOM,
    LINE_AWAITS_TURN,
    LINE_AWAITS_SIGN_IN,
    LINE_AWAITS_RETRY,
    LINE_AWAITS_OTHER_SERVER,
};

/* Of the command on the command line. It falls due again if the user had to choose a name first. */
enum startup_stage { STARTUP_NONE, STARTUP_DUE, STARTUP_UNDER_WAY, STARTUP_DONE };

/* How far `tournament export` has got. */
struct exporting {
    char folder[PATH_MAX];
    size_t pairing, written;
};

/* Starts zeroed but for the first group. */
struct session {
    meadow_config *config;
    enum startup_stage startup; /* STARTUP_NONE for the lobby. */
    bool ends_with_startup;
    bool ends_with_game; /* As `watch` does in a pipe. */
    bool attended;       /* A person is typing, and can put things right. */
    bool moves_wait;     /* A move is held until the player's turn. */
    bool guest_if_keyless, as_bot, no_exit_note;
    bool full_screen, json;    /* Which front end shows it, and so what is worth fetching. */
    bool standings_cover_room; /* On the full screen. */
    struct confirmation confirmation;
    uint32_t results_left; /* 0 without --games. */
    uint32_t page_size;    /* 0 for the server's. */

    meadow_client *client; /* NULL until a command needs the server. */
    bool is_guest, was_online;
    struct short_text name_trouble; /* Why the user must choose another name, or empty. */
    const char *name_trouble_code;  /* Static. */

    enum line_stage stage;
    bool line_is_startup;
    char line[SESSION_LINE_SIZE];
    uint32_t request;
    /* Set after session_await for one page of several: makes the request again. */
    void (*if_busy)(struct session *session);
    int64_t retry_at_ms;
    struct cli_time_limits asked_time;

    const meadow_room *room;
    char expected_room[ROOM_NAME_SIZE]; /* Entered, and its first state is on the way. */
    struct room_told told;
    struct series series;
    struct challenges challenges;
    struct listing listing;
    struct replay replay;
    struct {
        struct replay replay; /* Of a Lua game, while its views are on the way. */
        struct short_text secret, seat;
    } fetching;
    struct rulebook rulebook;
    struct turns turns;
    struct following following;
    struct tournament_report report; /* For the line in hand. */
    struct exporting exporting;
    struct news_queue news;

    bool closing; /* Done once the line in hand is answered. */
    int status;
    struct short_text failure; /* For stderr, once the terminal is back. */
};

void session_free(struct session *session);
bool session_is_starting(const struct session *session);
bool session_is_busy(const struct session *session);
bool session_is_done(const struct session *session);
/* Ends the session with exit status 1. */
void session_fail(struct session *session, const char *code, const char *text);

/* The line in hand. A command that neither refuses nor awaits has succeeded. */

void session_await(struct session *session, uint32_t request);
void session_refuse(struct session *session, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* `code` is NULL for success. */
void session_answer(struct session *session, const char *code, const char *text);

/* Whether the user came over ssh with no key, and so can never be more than a guest. */
bool session_is_keyless_visitor(void);
/* Opens a client for the session's user, who is a guest if that will do and they have no key. */
meadow_client *session_open(const struct session *session, meadow_config *config,
                            bool needs_account, bool *is_guest);
/* Connects unless connected already. A guest signs in if `needs_account`. */
void session_connect(struct session *session, bool needs_account);
void session_disconnect(struct session *session);
/* The `connection` line of a client that has signed in. */
json_t *session_online_json(const struct session *session);
/* Stops following the room. Keeps the seat only if there is a game to come back to. */
uint32_t session_step_out(struct session *session);
void session_forget_room(struct session *session);
void session_forget_tournament(struct session *session);

/* Asks for the page that `listing` describes. Give the reply to session_take_page. */
void session_list(struct session *session);
void session_take_page(struct session *session, const meadow_event *reply);
/* Goes to a position of the open replay, or refuses the line. */
void session_seek(struct session *session, long ply);

/* session_events.c */

/* Returns true, and leaves it to the command, if it is the success that the line awaits. */
bool session_take_event(struct session *session, const meadow_event *event);
/* INT64_MAX if no timer is set. */
int64_t session_next_timer_ms(const struct session *session);
/* False if none is due. */
bool session_run_timer(struct session *session);

#endif
