/* libmeadow: play, watch and look things up on a Meadow server. This header is only ever added to.
 *
 * A client signs in, keeps a copy of each room that it is in, and mends a broken connection by
 * itself. It never calls back or waits on the network: you make requests, and take events one at a
 * time.
 *
 *     meadow_client *client = meadow_open(NULL);
 *     meadow_join(client, "lawn");
 *     for (const meadow_event *event; (event = meadow_wait(client, -1));) {
 *         const meadow_room *room = meadow_event_room(event);
 *         if (meadow_event_type(event) == MEADOW_EVENT_YOUR_TURN)
 *             meadow_move(client, room, meadow_board_legal(meadow_room_board(room), 0));
 *     }
 *     meadow_close(client);
 *
 * Throughout:
 * - Text is UTF-8. Whatever came from the server is already safe to print on a terminal.
 * - Text is never NULL unless its function says so. An index out of range gives NULL, 0 or false.
 * - A `const` result is borrowed. What a client lends lasts until the next meadow_next or
 *   meadow_wait on it, unless its function says longer. A `char *` result is yours to free().
 * - Enums and codes may gain values: ignore those that you do not know.
 * - A client, with all that it lends, is for one thread at a time. Clients share nothing.
 * - A client does not survive fork: a program that becomes a daemon opens its clients afterwards.
 * - Running out of memory ends the process. */
#ifndef MEADOW_H
#define MEADOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct meadow_game meadow_game;     /* The description of a game. Static. */
typedef struct meadow_setup meadow_setup;   /* A game with its options, and whom to play. */
typedef struct meadow_board meadow_board;   /* A position, and the moves that led to it. */
typedef struct meadow_config meadow_config; /* Where to connect, and as whom. */
typedef struct meadow_client meadow_client;
typedef struct meadow_event meadow_event;
typedef struct meadow_room meadow_room; /* The client's copy of a room. */
typedef struct meadow_data meadow_data; /* Named fields: a list, a profile, a record. */

enum {
    MEADOW_NOBODY = -1,      /* In place of a seat or a player. */
    MEADOW_ERROR_SIZE = 512, /* Of an `error` buffer, which gets one line on failure. */
};

/* Such as "0.2.0". */
const char *meadow_version(void);

/* ------------------------------------------------------------------------------------- Games */

size_t meadow_game_count(void);
const meadow_game *meadow_game_at(size_t index);
/* Ignores case. NULL if there is none. */
const meadow_game *meadow_game_find(const char *name);

const char *meadow_game_name(const meadow_game *game);      /* "graze" */
const char *meadow_game_title(const meadow_game *game);     /* "Graze" */
const char *meadow_game_rules(const meadow_game *game);     /* Lines of at most 72 columns. */
const char *meadow_game_move_help(const meadow_game *game); /* How to type a move. */
int meadow_game_min_players(const meadow_game *game);
int meadow_game_max_players(const meadow_game *game);
/* False for a shared pastime, which has no winner, clock, resignation, draw or rating. */
bool meadow_game_is_contest(const meadow_game *game);
/* Such as "X". NULL if players have no mark of their own. */
const char *meadow_game_player_label(const meadow_game *game, int player);
/* What announces a round that the server plays. NULL if the game has none. */
const char *meadow_game_tick_notice(const meadow_game *game);
/* A word for a move that no cell makes: "rose" for "2". NULL if it has none. */
const char *meadow_game_move_name(const meadow_game *game, const char *move);
/* Whether `text` reads as a move of this game as this library knows it, legal or not. */
bool meadow_game_is_move(const meadow_game *game, const char *text);

size_t meadow_game_option_count(const meadow_game *game);
const char *meadow_game_option_name(const meadow_game *game, size_t option);
const char *meadow_game_option_help(const meadow_game *game, size_t option);
/* True for a set of cells, written as a compact board. False for a number. */
bool meadow_game_option_is_cells(const meadow_game *game, size_t option);
uint32_t meadow_game_option_min(const meadow_game *game, size_t option);
uint32_t meadow_game_option_max(const meadow_game *game, size_t option);
uint32_t meadow_game_option_default(const meadow_game *game, size_t option);

/* ------------------------------------------------------------------------------------ Setups */

/* Default options, untimed, public, casual, against whoever the server finds. */
meadow_setup *meadow_setup_new(const meadow_game *game);
/* The same for any game that a server may host. If it is not built in, such as one played by a Lua
 * file, its game is the stand-in called "unknown", and the server checks the name and options. */
meadow_setup *meadow_setup_new_named(const char *game);
void meadow_setup_free(meadow_setup *setup);
const meadow_game *meadow_setup_game(const meadow_setup *setup);
const char *meadow_setup_game_name(const meadow_setup *setup);
/* How many seats start the game, or 0 for its least. As below, a server may be too old for it. */
void meadow_setup_set_players(meadow_setup *setup, uint32_t players);
bool meadow_setup_set_option(meadow_setup *setup, const char *name, const char *value,
                             char error[MEADOW_ERROR_SIZE]);
void meadow_setup_set_clock(meadow_setup *setup, uint32_t base_ms, uint32_t increment_ms);
/* A limit for each move, the first included, with or without a clock. 0 for none. A server that is
 * too old for it is not asked: meadow_play fails with "old_server". */
void meadow_setup_set_move_time(meadow_setup *setup, uint32_t move_ms);
void meadow_setup_set_private(meadow_setup *setup, bool is_private);
void meadow_setup_set_rated(meadow_setup *setup, bool rated);
/* These three copy their text, and take NULL for none. */
void meadow_setup_set_room(meadow_setup *setup, const char *room); /* A name or an invite. */
void meadow_setup_set_bot_level(meadow_setup *setup,
                                const char *level); /* "easy", "normal", "hard" */
void meadow_setup_set_opponent(meadow_setup *setup, const char *name); /* Sends a challenge. */

/* ------------------------------------------------------------------------------------ Boards */

/* Players are numbered from 0 in the order that they first move. A board needs no server, so these
 * also serve to replay a record or to look ahead. */
meadow_board *meadow_board_new(const meadow_setup *setup);
/* The position after the first `ply` moves of `board`, or after all if it has fewer. */
meadow_board *meadow_board_copy(const meadow_board *board, uint32_t ply);
void meadow_board_free(meadow_board *board);
/* Takes a move as a player types it. "" by MEADOW_NOBODY is a round that the server plays. */
bool meadow_board_play(meadow_board *board, int player, const char *move,
                       char error[MEADOW_ERROR_SIZE]);

/* False if the server plays a Lua game, or a game or variant that is newer than this library. The
 * board then has only what the server sent: options, history, legal moves, and the compact form,
 * which is also its text. Its game is called "unknown", its grid is empty, it has no turn, score or
 * result, meadow_board_play fails, a suggestion is random, and an earlier copy has no position. */
bool meadow_board_has_rules(const meadow_board *board);

/* A Lua game's board also has a view and a log, and its text is the view's. The legal moves are
 * your own. In its history a secret move is "?", and one that the server left out is "". */

/* blocks[title, and one of text, row{items[]} or grid{rows[items[]], row_labels[], column_labels[],
 * chequered}], data. An item has text, colour, shape, mark, label and pick. view.proto explains
 * them, but names are already filled in. No blocks until the game starts. NULL unless it is a Lua
 * game. */
const meadow_data *meadow_board_view(const meadow_board *board);
/* The latest of what the game has said to you, oldest first. Each line has: text, ply, is_private.
 */
size_t meadow_board_log_count(const meadow_board *board);
const meadow_data *meadow_board_log(const meadow_board *board, size_t index);

/* Text from a board lasts until the board changes. */
const meadow_game *meadow_board_game(const meadow_board *board);
/* NULL for an unknown option, or a set of cells that is empty. */
const char *meadow_board_option(const meadow_board *board, const char *name);
const char *meadow_board_text(const meadow_board *board); /* Each line ends in a newline. */
const char *meadow_board_compact(const meadow_board *board);
uint32_t meadow_board_ply(const meadow_board *board);
/* The history, for `index` below the ply, with moves and players as in meadow_board_play. */
const char *meadow_board_move(const meadow_board *board, size_t index);
int meadow_board_mover(const meadow_board *board, size_t index);
size_t meadow_board_legal_count(const meadow_board *board);
const char *meadow_board_legal(const meadow_board *board, size_t index);
/* These four go by the rules alone. A room also knows of seats, clocks and resignations. */
int meadow_board_turn(const meadow_board *board); /* MEADOW_NOBODY if over, or not a contest. */
int meadow_board_score(const meadow_board *board, int player);
const char *meadow_board_reason(const meadow_board *board); /* NULL until the game is over. */
int meadow_board_winner(const meadow_board *board);
/* The move of a bot at `level`, which may think for a moment. NULL if there is no legal move or no
 * such level. The same seed gives the same move. */
const char *meadow_board_suggest(const meadow_board *board, const char *level, uint64_t seed);
/* "threw away a win" or "threw away a draw" if the move at `index` did so against perfect play,
 * which may take a moment to find out. Static. NULL if not, or if the game is too long to solve. */
const char *meadow_board_mistake(const meadow_board *board, size_t index);

enum meadow_colour {
    MEADOW_COLOUR_PLAIN,
    MEADOW_COLOUR_RED,
    MEADOW_COLOUR_BLUE,
    MEADOW_COLOUR_GREEN,
    MEADOW_COLOUR_YELLOW,
    MEADOW_COLOUR_MAGENTA,
    MEADOW_COLOUR_WHITE,
};

enum meadow_mark {
    MEADOW_MARK_LAST = 1,    /* The last move played here. */
    MEADOW_MARK_REMOVED = 2, /* The last move took a token from here. */
    MEADOW_MARK_SCORED = 4,  /* Part of what the last move completed. */
    MEADOW_MARK_EMPTY = 8,   /* A cell with nothing on it. */
};

/* Any board as a grid to draw. */
int meadow_board_row_count(const meadow_board *board);
int meadow_board_column_count(const meadow_board *board);
/* One character for each row or column, or NULL. */
const char *meadow_board_row_labels(const meadow_board *board);
const char *meadow_board_column_labels(const meadow_board *board);
/* As in the board text. A space where the board has no cell. */
char meadow_cell_glyph(const meadow_board *board, int row, int column);
enum meadow_colour meadow_cell_colour(const meadow_board *board, int row, int column);
unsigned meadow_cell_marks(const meadow_board *board, int row, int column); /* Of meadow_mark. */
/* One word for screen readers, such as "rose". */
const char *meadow_cell_label(const meadow_board *board, int row, int column);
/* The move that picking the cell makes, legal or not. NULL if it makes none. */
const char *meadow_cell_move(const meadow_board *board, int row, int column);
/* An outline, such as a square that the last move completed. False past the last one. */
bool meadow_board_box(const meadow_board *board, size_t index, int *top, int *left, int *bottom,
                      int *right);

/* -------------------------------------------------------------------------------- Connecting */

enum meadow_setting {
    /* HOST:PORT, or an invite, whose key the server must then have. Default: the last one used,
     * then 127.0.0.1:7337. */
    MEADOW_SETTING_SERVER,
    /* Holds a key for each name, and the pinned keys of servers. Default: $XDG_DATA_HOME/meadow. */
    MEADOW_SETTING_HOME,
    MEADOW_SETTING_NAME,        /* Default: the last one used, then the login name. */
    MEADOW_SETTING_LINK_CODE,   /* From meadow_make_link_code: adds this key to the account. */
    MEADOW_SETTING_SIGNUP_CODE, /* Where sign-up is not open. */
    /* Derives the key from this text and the name, instead of keeping one. Whoever can guess the
     * seed has the account. */
    MEADOW_SETTING_KEY_SEED,
    /* For a gateway that the server lists in server.proxy_from: the line of the PROXY protocol that
     * starts each connection, with its CRLF. */
    MEADOW_SETTING_PROXY_HEADER,
    MEADOW_SETTING_SOURCE, /* The numeric address to connect from. Default: the system chooses. */
};

enum meadow_flag {
    MEADOW_FLAG_GUEST,        /* No account: can only watch and look up. */
    MEADOW_FLAG_BOT,          /* Labels a new account as a bot. */
    MEADOW_FLAG_THROWAWAY,    /* Touches no home: the key and the pin last as long as the client. */
    MEADOW_FLAG_NO_RECONNECT, /* A broken connection stops the client. */
    MEADOW_FLAG_NO_SAVE_LAST, /* Does not save this name and server as the last ones used. */
};

meadow_config *meadow_config_new(void);
void meadow_config_free(meadow_config *config);
/* Copies `value`. NULL restores the default. False if this library is older than the setting. */
bool meadow_config_set(meadow_config *config, enum meadow_setting setting, const char *value);
/* What was set, or NULL. */
const char *meadow_config_get(const meadow_config *config, enum meadow_setting setting);
/* False if this library is older than the flag. */
bool meadow_config_set_flag(meadow_config *config, enum meadow_flag flag, bool on);

/* Whether the home of `config` already has a key for its name. Makes none. */
bool meadow_has_key(const meadow_config *config);
/* Whether `text` is meant as an invite, meadow://HOST:PORT/ROOM?key=FINGERPRINT[&secret=SECRET], or
 * as a room's link, which works wherever an invite does. */
bool meadow_is_invite(const char *text);
/* Drops the pinned key of HOST:PORT from the home of `config`. Fails if there is none. */
bool meadow_forget(const meadow_config *config, const char *server, char error[MEADOW_ERROR_SIZE]);

/* Starts to connect. `config` is copied, and may be NULL for the defaults. Never returns NULL: any
 * failure, that of the first connection included, comes as MEADOW_EVENT_STOPPED. Requests can be
 * made at once. A host name is looked up on a short-lived thread, which takes no signals. */
meadow_client *meadow_open(const meadow_config *config);
/* Keeps any seats. Requests not yet answered may or may not take effect. */
void meadow_close(meadow_client *client);
/* Drops the connection and makes a new one, as after a change of network. */
void meadow_reconnect(meadow_client *client);

enum meadow_status {
    MEADOW_STATUS_CONNECTING,
    MEADOW_STATUS_ONLINE,
    MEADOW_STATUS_RECONNECTING,
    MEADOW_STATUS_STOPPED
};

enum meadow_status meadow_client_status(const meadow_client *client);
const char *meadow_client_name(const meadow_client *client);   /* "" for a guest. */
const char *meadow_client_server(const meadow_client *client); /* HOST:PORT as dialled. */
/* The fingerprint of the server's key. "" until it is known. */
const char *meadow_client_server_fingerprint(const meadow_client *client);
/* Whether invites carry a loopback address, and so work only on this machine. */
bool meadow_client_invites_are_local(const meadow_client *client);
/* The HOST:PORT at which the server's operator offers play over ssh, or NULL. */
const char *meadow_client_ssh(const meadow_client *client);
/* Whether a browser can take a seat from a room's link, and not only watch. */
bool meadow_client_has_web_play(const meadow_client *client);
/* How many requests still await their MEADOW_EVENT_REPLY. */
size_t meadow_client_unanswered_count(const meadow_client *client);
size_t meadow_client_room_count(const meadow_client *client);
const meadow_room *meadow_client_room_at(const meadow_client *client, size_t index);
/* Ignores case. NULL if the client is not in the room. */
const meadow_room *meadow_client_room(const meadow_client *client, const char *name);
/* The names that the account has blocked. NULL past the last one. */
const char *meadow_client_blocked_at(const meadow_client *client, size_t index);
/* Drops chat from `name` for the life of this client. False past 256 names, or for a bad one. */
bool meadow_mute(meadow_client *client, const char *name, bool muted);

/* ---------------------------------------------------------------------------- The event loop */

/* In your own loop: poll meadow_fd for meadow_poll_events, for at most meadow_timeout_ms; call
 * meadow_process; then call meadow_next until it gives NULL. Ask for all three again each time. */
int meadow_fd(const meadow_client *client);            /* -1 between connections. */
short meadow_poll_events(const meadow_client *client); /* POLLIN and POLLOUT. */
int meadow_timeout_ms(const meadow_client *client);    /* -1 for none. */
/* Rises with each new socket, which may reuse the old number. For epoll and the like. */
uint32_t meadow_fd_serial(const meadow_client *client);
/* Reads, writes and runs timers. Harmless to call early. */
void meadow_process(meadow_client *client);
/* NULL if no event is ready. Rooms change only here, so each event shows its own moment. */
const meadow_event *meadow_next(meadow_client *client);

/* The whole loop in one call. NULL after `timeout_ms` (-1 for no limit), when a signal handler
 * ran, or once MEADOW_EVENT_STOPPED has been taken. */
const meadow_event *meadow_wait(meadow_client *client, int timeout_ms);

/* ------------------------------------------------------------------------------------ Events */

enum meadow_event_type {
    MEADOW_EVENT_CONNECTED,    /* Signed in, for the first time or again. */
    MEADOW_EVENT_DISCONNECTED, /* code, text. Once for each outage; the client is reconnecting. */
    /* code, text. For good, after every request has been answered. Beside the server's codes:
     * "unreachable", "refused", "key_changed", "wrong_key", "bad_address", "bad_invite",
     * "bad_name", "bad_home", "bad_server" and "disconnected". */
    MEADOW_EVENT_STOPPED,
    MEADOW_EVENT_REPLY, /* request; code and text if refused, else any data and room. */
    MEADOW_EVENT_STATE, /* room: entered, or changed by something other than one move. */
    /* room: one more move. If it was missed, or the library does not know all the room's rules, a
     * STATE comes instead, and may follow the reply to the move. */
    MEADOW_EVENT_MOVED,
    /* room. Follows STATE or MOVED, once for each move that is yours, whatever the connection does.
     * It comes again for the same ply only if the turn was passed on and came back. Where several
     * act at once, others' moves bring it again only if your legal moves change. */
    MEADOW_EVENT_YOUR_TURN,
    /* room. Follows STATE or MOVED, once for each game that ends after you entered. */
    MEADOW_EVENT_RESULT,
    MEADOW_EVENT_AUDIENCE, /* room: the number of spectators changed. */
    MEADOW_EVENT_CHAT,     /* room, from, text. data: spectator. */
    /* room, code, text: put out of the room, whose handle ends with this event. If no STATE came
     * first, the room has only its name. The codes include "seat_taken", "removed", "declined",
     * "closed", "not_seated", and "bad_room" if the library cannot follow it. With "paired", the
     * STATE of the new room follows. data, if any: moved_to. */
    MEADOW_EVENT_LEFT,
    /* from. data: room, game, clock{base_ms, increment_ms, move_ms}, rated. Join to accept. */
    MEADOW_EVENT_CHALLENGE,
    /* code, text. From the server: "announcement", "paused", "resumed" and "offer_declined". From
     * the library: "refused" while reconnecting; and, with a room, "out_of_step" if a move breaks
     * the rules, and "moves_lost" after a STATE that lacks moves or a result that were shown. */
    MEADOW_EVENT_NOTICE,
    /* from, and data as for CHALLENGE: that challenge can no longer be accepted. */
    MEADOW_EVENT_WITHDRAWN,
    /* data: a tournament that the client follows, as it is now. It follows the reply that begins
     * that, each change, and each reconnect. With code and text instead, the tournament is gone,
     * and `from` is its name. */
    MEADOW_EVENT_TOURNAMENT,
    /* data: one of your rooms, as meadow_list_rooms gives it, which this client is not in and where
     * it has become your move. It is not repeated after an outage. */
    MEADOW_EVENT_TURN_ELSEWHERE,
};

enum meadow_event_type meadow_event_type(const meadow_event *event);
/* The id of the request that a REPLY answers, else 0. */
uint32_t meadow_event_request(const meadow_event *event);
/* For programs, such as "not_your_turn". NULL if there is none, as when a request succeeded. */
const char *meadow_event_code(const meadow_event *event);
/* Whether a REPLY's refusal, such as "rate_limited", will pass, so that asking again soon can
 * succeed. */
bool meadow_event_is_temporary(const meadow_event *event);
const char *meadow_event_text(const meadow_event *event); /* For people. One line. */
const char *meadow_event_from(const meadow_event *event);
const meadow_room *meadow_event_room(const meadow_event *event); /* Or NULL. */
const meadow_data *meadow_event_data(const meadow_event *event); /* Or NULL. */

/* ---------------------------------------------------------------------------------- Requests */

/* Each returns an id, and gets exactly one MEADOW_EVENT_REPLY with that id, in the order asked. The
 * exception is 0: nothing was asked, because the client has stopped or 1,024 requests are waiting.
 * A request outlives a broken connection and takes effect once, except that meadow_say,
 * meadow_make_link_code and meadow_revoke_key fail with "disconnected" if they were under way.
 * What a request does to a room that you are in comes before its reply. */

/* `room` is a name, or an invite to this server. The reply has the data: room, secret, seated.
 * The room's first MEADOW_EVENT_STATE follows it, or else MEADOW_EVENT_LEFT. */
uint32_t meadow_play(meadow_client *client, const meadow_setup *setup);
uint32_t meadow_join(meadow_client *client, const char *room);
uint32_t meadow_watch(meadow_client *client, const char *room);
uint32_t meadow_decline(meadow_client *client, const char *room); /* Turns down a challenge. */

/* These refer to the game and position that `room` shows now. */
uint32_t meadow_move(meadow_client *client, const meadow_room *room, const char *move);
uint32_t meadow_resign(meadow_client *client, const meadow_room *room);
/* Resigns for a program that has failed. `cause` becomes the game's reason: "illegal_move",
 * "crashed", or on your turn "timeout". The record keeps 200 bytes of `detail`, which may be NULL.
 * A server that is too old takes it as a plain resignation. */
uint32_t meadow_forfeit(meadow_client *client, const meadow_room *room, const char *cause,
                        const char *detail);
uint32_t meadow_draw(meadow_client *client, const meadow_room *room); /* Offers or accepts. */
uint32_t meadow_again(meadow_client *client, const meadow_room *room);
/* Turns down the other's offer of a draw or of another game. */
uint32_t meadow_decline_offer(meadow_client *client, const meadow_room *room);
/* Ends a contest with no winner and no rating, until everyone has moved. */
uint32_t meadow_abort(meadow_client *client, const meadow_room *room);
uint32_t meadow_say(meadow_client *client, const meadow_room *room, const char *text);
uint32_t meadow_add_bot(meadow_client *client, const meadow_room *room, const char *level);
uint32_t meadow_remove(meadow_client *client, const meadow_room *room, const char *name);
/* Leaving gives up the seat, and resigns a game in play, or aborts a timed one until everyone has
 * moved. Detaching keeps the seat. If either succeeds, the room's handle ends with the reply. */
uint32_t meadow_leave(meadow_client *client, const meadow_room *room);
uint32_t meadow_detach(meadow_client *client, const meadow_room *room);

/* The fields of each reply's data are listed as name[a list] and name{a part}; meadow.proto
 * explains them. `cursor` is NULL for the first page, then the field `next` of the page before,
 * which is "" on the last. `limit` is at most 100, or 0 for 50. */

enum meadow_rooms_flag {
    MEADOW_ROOMS_MINE = 1,        /* Your unfinished games, those awaiting your move first. */
    MEADOW_ROOMS_WITH_STATES = 2, /* Adds `state`, for meadow_data_board. At most 24 a page. */
};

/* next, rooms[room, game, seats[], phase, ply, turn, open_seats, spectators, rated,
 * clock{base_ms, increment_ms, move_ms}, state{}]. `turn` is 1 + an index in `seats`, or 0. */
uint32_t meadow_list_rooms(meadow_client *client, unsigned flags, const char *cursor,
                           uint32_t limit);
/* next, total, players[name, bot] */
uint32_t meadow_list_online(meadow_client *client, const char *cursor, uint32_t limit);
/* name, bot, joined_unix, online, standings[game, rating, deviation, games, wins, draws, tally] */
uint32_t meadow_get_profile(meadow_client *client, const char *name);
/* next, standings[rank, name, bot, and the fields above] */
uint32_t meadow_get_leaderboard(meadow_client *client, const char *game, const char *cursor,
                                uint32_t limit);
/* game_id, game, room, options[name, value], clock{}, rated, ended_unix, result{winner, reason},
 * players[name, bot, score, rating, rating_change], history{moves[], movers[], clocks_ms[]}.
 * Also started_unix, and incidents{left_out, list[time_unix, ply, player, kind, detail]}.
 * `winner` and the history's `movers` are 1 + an index in `players`, or 0. `secret` is NULL, or
 * the private room's secret or invite. A Lua game's adds script{}, plies, result{ranks[]} and
 * players[forfeit]. However long a record is, it comes whole. */
uint32_t meadow_get_game(meadow_client *client, const char *game_id, const char *secret);
/* plies, frames[ply, acting[]]: as many positions of a finished Lua game as fit, from `first_ply`
 * on, as `player` saw them, or a spectator for MEADOW_NOBODY. See meadow_frame_board. */
uint32_t meadow_get_replay(meadow_client *client, const char *game_id, const char *secret,
                           uint32_t first_ply, int player);
/* next, games[game, title, rules, min_players, max_players, contest, script{hidden, bots_guess},
 * options[name, help, default_value, min, max]]: what the server hosts, or only `game` unless
 * that is NULL. `rules` has several lines, and only a Lua game has `script`. */
uint32_t meadow_get_rules(meadow_client *client, const char *game, const char *cursor,
                          uint32_t limit);
/* next, games[as above, without history] */
uint32_t meadow_list_games(meadow_client *client, const char *name, const char *cursor,
                           uint32_t limit);
/* names[]: all who are now blocked. */
uint32_t meadow_block(meadow_client *client, const char *name, bool blocked);
/* code, valid_s */
uint32_t meadow_make_link_code(meadow_client *client);
/* keys[fingerprint, added_unix, current] */
uint32_t meadow_list_keys(meadow_client *client);
uint32_t meadow_revoke_key(meadow_client *client, const char *fingerprint);

/* ------------------------------------------------------------------------------- Tournaments */

/* These are requests too. `tournament` is a name, or a private one's invite or link, or
 * NAME#secret=SECRET. Unless one says otherwise, its reply has the data: name, game, format, phase,
 * round, rounds, entrants, organiser, secret, options[], clock{}, rated, cancelled, pairings and
 * playing; and about you: entry, room and bye. `phase` is a meadow_phase. */

enum meadow_entry {
    MEADOW_ENTRY_NONE,
    MEADOW_ENTRY_ENTERED,
    MEADOW_ENTRY_LEFT,
    MEADOW_ENTRY_REMOVED,
};

enum meadow_outcome {
    MEADOW_OUTCOME_OPEN,
    MEADOW_OUTCOME_FIRST_WON,
    MEADOW_OUTCOME_SECOND_WON,
    MEADOW_OUTCOME_DRAWN,
    MEADOW_OUTCOME_NEITHER, /* No points for either. */
};

enum meadow_tournament_part {
    /* places[rank, name, bot, entrant, entry, points, tiebreak, games, wins, draws, forfeits,
     * byes], best first. Read `points` and `tiebreak` with meadow_data_decimal. */
    MEADOW_TOURNAMENT_PLACES,
    /* pairings[number, round, first, second, outcome, reason, corrected, game_id, room]. `first`
     * and `second` are as a place's `entrant`, and `second` is 0 for a bye. */
    MEADOW_TOURNAMENT_PAIRINGS,
    MEADOW_TOURNAMENT_ACTS, /* acts[kind, done_unix, subject, message]: what the organiser did. */
};

/* Also follows it. `format` is "round-robin" or "swiss", and `rounds` may be 0 for the usual. Of
 * `setup`, the game, its options, the time limits, privacy and rating count. */
uint32_t meadow_create_tournament(meadow_client *client, const char *name, const char *format,
                                  uint32_t rounds, const meadow_setup *setup);
/* Brings MEADOW_EVENT_TOURNAMENT, across reconnects, until it is unfollowed. */
uint32_t meadow_follow_tournament(meadow_client *client, const char *tournament);
uint32_t meadow_unfollow_tournament(meadow_client *client, const char *tournament);
/* Enters, or comes back, and follows it. The client then takes your seat in each game by itself:
 * the event that names a new `room` is followed by that room's STATE, or else by LEFT. A game can
 * be over by its first STATE, and then has no RESULT. Leave each room once its game is over. */
uint32_t meadow_enter_tournament(meadow_client *client, const char *tournament);
/* Forfeits a game in play. */
uint32_t meadow_leave_tournament(meadow_client *client, const char *tournament);
/* These four are for the organiser. `pairing` is a pairing's `number`. */
uint32_t meadow_start_tournament(meadow_client *client, const char *tournament);
uint32_t meadow_cancel_tournament(meadow_client *client, const char *tournament);
uint32_t meadow_remove_entrant(meadow_client *client, const char *tournament, const char *name);
uint32_t meadow_correct_result(meadow_client *client, const char *tournament, uint32_t pairing,
                               enum meadow_outcome outcome);
/* tournament{}, next, and one page of `part`. `skip` is 0, then `next`, which is 0 on the last. */
uint32_t meadow_get_tournament(meadow_client *client, const char *tournament,
                               enum meadow_tournament_part part, uint32_t skip);
/* next, tournaments[]: the public ones, newest first, with nothing about you. */
uint32_t meadow_list_tournaments(meadow_client *client, const char *cursor, uint32_t limit);

/* From a tournament's data. The link is its web address, or NULL if the server has no HTTP side. */
char *meadow_tournament_invite(const meadow_client *client, const meadow_data *tournament);
char *meadow_tournament_link(const meadow_client *client, const meadow_data *tournament);

/* -------------------------------------------------------------------------------------- Data */

/* A missing field, or NULL for `data`, reads as "", 0 or NULL. A flag reads as 0 or 1. */
const char *meadow_data_text(const meadow_data *data, const char *field);
int64_t meadow_data_number(const meadow_data *data, const char *field);
double meadow_data_decimal(const meadow_data *data, const char *field); /* Keeps a fraction. */
const meadow_data *meadow_data_part(const meadow_data *data, const char *field);
/* The same for a field that is a list. */
size_t meadow_data_count(const meadow_data *data, const char *field);
const char *meadow_data_text_at(const meadow_data *data, const char *field, size_t index);
int64_t meadow_data_number_at(const meadow_data *data, const char *field, size_t index);
const meadow_data *meadow_data_part_at(const meadow_data *data, const char *field, size_t index);
/* Every field, as one JSON object on one line. */
char *meadow_data_json(const meadow_data *data);
/* The last position of a game's record or a room's `state`, to free with meadow_board_free. NULL
 * for a record whose game is unknown or whose moves break its rules. */
meadow_board *meadow_data_board(const meadow_data *data, char error[MEADOW_ERROR_SIZE]);
/* Likewise, one of the `frames` of a Lua game whose record this is. It has that move and its lines
 * of the log, and the last frame has all the moves. NULL for any other data. */
meadow_board *meadow_frame_board(const meadow_data *record, const meadow_data *frame);
/* A game's record as readable text, which ends in a newline. NULL for any other data. */
char *meadow_record_text(const meadow_data *record);
/* Reads such text from a file, and checks it against the rules. Free with meadow_data_free. NULL
 * on failure, and `error` names the file, the line and the cause. */
meadow_data *meadow_record_read(const char *path, char error[MEADOW_ERROR_SIZE]);
/* Keeps data beyond its event. */
meadow_data *meadow_data_copy(const meadow_data *data);
void meadow_data_free(meadow_data *data);

/* ------------------------------------------------------------------------------------- Rooms */

/* A room's handle, with that of its board, stays the same across games and reconnects: from its
 * first MEADOW_EVENT_STATE to MEADOW_EVENT_LEFT, the reply to leaving or detaching, or
 * meadow_close. */

enum meadow_phase { MEADOW_PHASE_WAITING, MEADOW_PHASE_PLAYING, MEADOW_PHASE_OVER };

const char *meadow_room_name(const meadow_room *room);
const char *meadow_room_invite(const meadow_room *room);
/* The room's web address. NULL if the server has no HTTP side. */
const char *meadow_room_link(const meadow_room *room);
/* For a Lua game, or one that is newer than this library, a stand-in called "unknown". */
const meadow_game *meadow_room_game(const meadow_room *room);
const char *meadow_room_game_name(const meadow_room *room); /* As the server has it. */
const char *meadow_room_game_title(const meadow_room *room);
const char *meadow_room_game_id(const meadow_room *room);
const meadow_board *meadow_room_board(const meadow_room *room);
enum meadow_phase meadow_room_phase(const meadow_room *room);
const char *meadow_room_host(const meadow_room *room);
bool meadow_room_is_private(const meadow_room *room);
bool meadow_room_is_rated(const meadow_room *room);
bool meadow_room_is_seeking(const meadow_room *room); /* The server is finding an opponent. */
const char *meadow_room_challenged(const meadow_room *room); /* Whom a seat is kept for, or "". */
const char *meadow_room_tournament(const meadow_room *room); /* That it is part of, or "". */
uint32_t meadow_room_spectator_count(const meadow_room *room);
/* False if the players have no clocks. There may still be a limit for each move. */
bool meadow_room_clock(const meadow_room *room, uint32_t *base_ms, uint32_t *increment_ms);
bool meadow_room_clock_running(const meadow_room *room);    /* Those of the seats that may act. */
uint32_t meadow_room_move_time_ms(const meadow_room *room); /* The limit for each move, or 0. */
/* What is left now for the move that is due, by that limit or the server's for a first move. -1 if
 * it has no limit. */
int64_t meadow_room_move_left_ms(const meadow_room *room);
/* Why the game ended, such as "line", "resigned" or "aborted". NULL until then. */
const char *meadow_room_reason(const meadow_room *room);
const char *meadow_room_winner_name(const meadow_room *room); /* A name, or NULL. */
/* seasons, kinds[name, count], players[name, count]. NULL if the game keeps no tally. */
const meadow_data *meadow_room_tally(const meadow_room *room);

/* title, hidden, bots_guess. NULL unless the game is played by a Lua file. */
const meadow_data *meadow_room_script(const meadow_room *room);
/* In hex: the hash of a Lua game's seed from its start, and the seed from its end. Else "". */
const char *meadow_room_seed_hash(const meadow_room *room);
const char *meadow_room_seed(const meadow_room *room);
/* How many lines at the end of the board's log came with the room's last STATE or MOVED. No line
 * counts twice, whatever the connection does. */
size_t meadow_room_new_log_count(const meadow_room *room);

/* Seats are those who sit in the room now, in order. */
int meadow_room_seat_count(const meadow_room *room);
int meadow_room_my_seat(const meadow_room *room);      /* MEADOW_NOBODY for a spectator. */
int meadow_room_seats_wanted(const meadow_room *room); /* How many start the game. */
/* A seat, or MEADOW_NOBODY. Where several may act it is one of them, and yours if you may. */
int meadow_room_turn(const meadow_room *room);
bool meadow_room_is_my_turn(const meadow_room *room); /* False while it catches up on a move. */
const char *meadow_seat_name(const meadow_room *room, int seat);
bool meadow_seat_may_act(const meadow_room *room, int seat);
bool meadow_seat_is_bot(const meadow_room *room, int seat);
bool meadow_seat_is_connected(const meadow_room *room, int seat);
bool meadow_seat_offers_draw(const meadow_room *room, int seat);
bool meadow_seat_wants_again(const meadow_room *room, int seat);
uint32_t meadow_seat_rating(const meadow_room *room, int seat); /* 0 in a casual room. */
int meadow_seat_rating_change(const meadow_room *room, int seat);
int meadow_seat_score(const meadow_room *room, int seat);
int64_t meadow_seat_clock_ms(const meadow_room *room, int seat); /* As of now. -1 with no clock. */
int meadow_seat_player(const meadow_room *room, int seat); /* MEADOW_NOBODY if it has none yet. */

/* Players are those who take part in this game, as the board numbers them, even if they left. */
int meadow_room_player_count(const meadow_room *room);
const char *meadow_player_name(const meadow_room *room, int player);
int meadow_player_score(const meadow_room *room, int player);
/* In a Lua game that has a result: 1 for the best, and equal for ties. Else 0. */
int meadow_player_rank(const meadow_room *room, int player);
/* With three or more: why they went early, such as "resigned", and left a bot to play. Else "". */
const char *meadow_player_forfeit(const meadow_room *room, int player);

/* The block of lines that `meadow watch` streams: the last move, the board text, the scores and
 * clocks, and whose turn it is or the result. */
char *meadow_room_text(const meadow_room *room);
/* Its last line alone, without the newline, such as "Game over: north wins by line." */
char *meadow_room_status_text(const meadow_room *room);
/* The `state` object of `meadow --json`, on one line without a newline. */
char *meadow_room_json(const meadow_room *room);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
