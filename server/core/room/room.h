/* A room: its seats, its current game and who is there. The sections name the files behind them. */
#ifndef MEADOW_ROOM_H
#define MEADOW_ROOM_H

#include "deadlines.h"
#include "ids.h"
#include "journal.h"
#include "session.h"

enum { ROOM_SECRET_SIZE = 33, ROOM_MAX_REMOVED = 100, ROOM_MAX_TALLIED = 100 };

/* What the creator chose. */
struct terms {
    const struct game *game;
    struct game_options options;
    uint32_t base_ms, increment_ms; /* A base of 0 is untimed. */
    bool rated;
};

struct seat {
    struct person person;
    struct member *member; /* NULL while away, and for the server's bots. */
    uint64_t away_since_ms;
    uint64_t ticket;    /* Of the Play that got it, or 0. */
    uint32_t departure; /* Orders those who are away: the lowest left first. */
    int8_t player;
    bool offers_draw, wants_again;
    uint16_t rating;
    int16_t rating_change;
    uint16_t previous_ply, previous_move; /* As in StoredSeat. */
};

struct ply {
    game_move move;
    int8_t player;
};

struct tallied {
    struct person person;
    uint64_t count;
};

/* What few rooms need, kept apart so that the others stay small. */
struct room_extras {
    char secret[ROOM_SECRET_SIZE], challenged[TEXT_NAME_SIZE];
    char reason[32]; /* Of a result that was loaded. */
    uint32_t seasons;
    uint64_t tally[GAME_MAX_TALLIES];
    struct buffer tallied; /* Of struct tallied, highest first. */
    struct buffer removed; /* Of int64_t accounts. */
};

/* Queues of rooms in `core.lists`, each oldest first. */
enum room_list {
    ROOMS_UNSAVED,
    ROOMS_JOURNALED,
    ROOMS_SEEKING,
    ROOMS_AWAITING_BOT,
    ROOM_LIST_COUNT
};

enum room_status { ROOM_LOADING, ROOM_READY, ROOM_GONE };

struct room {
    char name[TEXT_ROOM_SIZE], game_id_text[ID_TEXT_SIZE];
    uint8_t seat_count, player_count;
    uint8_t turn; /* A seat. It keeps its place while no one may move. */
    int8_t winner;
    bool seeking, seats_changed, thinking, refused;
    bool clocks_wait; /* For the players to come back after a fault that was not theirs. */
    enum room_status status;
    Meadow__Phase phase;
    const char *reason; /* Of the result. */
    uint64_t id, epoch, sequence, game_id, previous_game_id;
    struct terms terms;
    struct game_state state;
    /* Each has room for the most that the game allows. */
    struct seat *seats;
    struct person *players;
    struct ply *plies;
    uint32_t *ply_clocks_ms; /* NULL if untimed. */

    uint32_t clocks_ms[2]; /* By player, as of the start of the turn. */
    uint64_t held_since_ms, turn_started_ms, idle_since_ms, audience_due_ms;
    struct deadline deadline;

    struct stream stream;
    struct member *members;
    uint32_t spectators;
    uint32_t relayed;                  /* The visitors that its stream must be broadcast for. */
    struct session *waiters, *creator; /* While it loads. */
    uint32_t owner;                    /* If it turned out to be elsewhere. */

    struct {
        struct room *prev, *next;
    } links[ROOM_LIST_COUNT];
    uint64_t journaled_from, journaled_at_ms; /* Of its first move since a checkpoint. */
    int64_t active_s;
    struct person host;
    struct room_extras *extras;
    char key[TEXT_ROOM_SIZE];
    UT_hash_handle hh;
};

/* room.c: the structure itself. */

void room_set_terms(struct room *room, const struct terms *terms);
struct room_extras *room_extras(struct room *room);
const char *room_secret(const struct room *room);     /* Empty if public. */
const char *room_challenged(const struct room *room); /* Empty for no one. */
struct seat *room_seat_of(const struct room *room, int64_t account);
/* An index in `players`, or GAME_NO_PLAYER. */
int8_t room_player_of(const struct room *room, int64_t account);
bool room_has_removed(const struct room *room, int64_t account);
/* What the next to go gets as its `departure`. */
uint32_t room_next_departure(const struct room *room);
/* NULL while no one may move. */
struct seat *room_turn(const struct room *room);
bool room_is_listed_in(const struct room *room, enum room_list list);
/* Adding a room that is in the list keeps its place. */
void room_set_listed(struct core *core, struct room *room, enum room_list list, bool listed);
/* Plays a move on the board and into the history. */
bool room_apply(struct room *room, int player, game_move move, struct game_error *error);
void room_empty(struct room *room);
void room_free(struct room *room);

/* seating.c: who is there. */

/* Takes the next seat, which must be free. */
struct seat *seat_add(struct core *core, struct room *room, const struct person *person,
                      uint16_t rating);
/* Its member, if any, goes too, and is not told. */
void seat_remove(struct core *core, struct room *room, struct seat *seat);
/* A bot stays only as long as a person has a seat. */
void seats_remove_lone_bots(struct core *core, struct room *room);
bool seat_is_present(const struct room *room, const struct seat *seat);
/* With a seat, takes it over from any other session. Follow with member_show. */
struct member *member_enter(struct core *core, struct session *session, struct room *room,
                            struct seat *seat);
/* Sends the State, and what is published after it. */
void member_show(struct core *core, struct member *member);
struct seat *member_seat(const struct member *member);
/* Keeps the seat, and tells the room. */
void member_exit(struct core *core, struct member *member);
/* Keeps the seat, and tells only the member, if `code` is not NULL. */
void member_expel(struct core *core, struct member *member, const char *code, const char *message,
                  const char *moved_to);
void room_count_spectators(struct core *core, struct room *room, int64_t change);

/* leaving.c */

/* Gives up the seat, resigning a game in play. The room may close. */
void seat_forfeit(struct core *core, struct room *room, struct seat *seat);

/* match.c: the course of a game. These publish what they change, unless they say otherwise. */

/* Clears the board for the next game, and starts it if it can. Follow with room_changed. */
void match_next(struct core *core, struct room *room);
/* The same, if everyone who must agree has. */
void match_next_if_agreed(struct core *core, struct room *room);
/* Starts the game if it has its players. Follow with room_changed. */
void match_start_if_ready(struct core *core, struct room *room);
/* Plays the move of the seat whose turn it is, or GAME_TICK. */
bool match_move(struct core *core, struct room *room, game_move move, struct game_error *error);
/* Ends a game for a reason that is not the game's own. */
void match_end(struct core *core, struct room *room, int winner, const char *reason);
/* Passes a shared game's turn to the next who is present. Follow with room_changed. */
void match_pass_turn(struct core *core, struct room *room);

/* clocks.c: what happens by itself. */

bool clock_is_running(const struct room *room);
uint32_t clock_left_ms(const struct core *core, const struct room *room, int player);
/* Charges the turn to its player, and adds the increment if a move ended it. */
void clock_stop(struct core *core, struct room *room, bool moved);
/* Whether the room must be in memory even with no one there. */
bool room_is_awake(const struct room *room);
/* When the game next changes by itself. */
uint64_t clocks_due_ms(const struct core *core, const struct room *room);
/* Makes that change if it is due. */
void clocks_expire(struct core *core, struct room *room);
/* Puts the clocks back to the last move, until both players are present or they have had time to
 * be.
 */
void clocks_hold(struct core *core, struct room *room);
/* Call before a seat is taken from its member. A player can be back before anyone knows that their
 * node has died, and is given back the time since it fell silent. */
void clocks_note_takeover(struct core *core, struct room *room, const struct seat *seat);
/* Call when an empty seat's player has come, before publishing. */
void clocks_note_presence(struct core *core, struct room *room, const struct seat *seat);

/* rooms.c: the table of rooms in memory. */

struct room *rooms_find(struct core *core, const char *name);
/* The room behind a row, without loading it: the one in memory, which is newer, or else `spare`,
 * which starts zeroed and needs room_empty afterwards. NULL if it is damaged. */
struct room *rooms_peek(struct core *core, const struct room_row *row, struct room *spare);
/* Loads a stored room, unless it is in memory or on its way. */
struct room *rooms_fetch(struct core *core, const char *name);
/* Adds a room that is ROOM_LOADING. Follow with rooms_create. */
struct room *rooms_add(struct core *core, const char *name);
/* Stores a new room, or loads the one that has its name. */
void rooms_create(struct core *core, struct room *room, struct session *creator);
/* Deletes a room for good, telling its members why. */
void rooms_close(struct core *core, struct room *room, const char *code, const char *message);
/* Takes a room out of memory without saving it, and hangs up on its members. */
void rooms_drop(struct core *core, struct room *room);
void rooms_expire_stored(struct core *core);
void rooms_run_deadlines(struct core *core);
/* Sends everyone the State. */
void room_publish(struct core *core, struct room *room);
/* Saves the room in this batch, and publishes it. */
void room_changed(struct core *core, struct room *room);
/* Brings its deadline, and its places in the queues, up to date. */
void room_settle(struct core *core, struct room *room);

/* checkpoints.c: to and from the store. */

void checkpoint_fill(struct core *core, struct room *room, struct op *op);
struct op *checkpoint_room(struct core *core, struct room *room);
/* The last one before the room leaves memory. */
void checkpoint_release(struct core *core, struct room *room);
void checkpoint_journal_move(struct core *core, struct room *room);
/* Adds the checkpoints that are due to the batch. */
void checkpoints_gather(struct core *core);
uint64_t checkpoints_due_ms(const struct core *core);

/* room_record.c: the stored form. */

struct bytes room_encode(const struct room *room, struct arena *scratch, struct arena *arena);
/* Fills an empty room. False if the row is damaged, or names a game that this server lacks. */
bool room_decode(struct room *room, const struct room_row *row, struct arena *scratch);

/* room_view.c: the forms that clients see. All but the record point into the room. */

Meadow__State *view_state(const struct core *core, const struct room *room, struct arena *arena);
Meadow__RoomSummary *view_summary(const struct core *core, const struct room *room, bool with_state,
                                  struct arena *arena);
Meadow__GameRecord *view_record(const struct core *core, const struct room *room,
                                struct arena *arena);
Meadow__Clock *view_clock(const struct terms *terms, struct arena *arena);
Meadow__Result *view_result(const struct room *room, struct arena *arena);
void view_publish_move(struct core *core, struct room *room);

/* house_bots.c: the server's own players. */

struct person house_bot(enum ai_level level);
bool house_bot_has_name(const char *skeleton);
bool house_bot_is_to_move(const struct room *room);
void house_bots_start_thinking(struct core *core);

/* pairing.c: finding opponents. */

/* Whether it is a name such as "garden-1", of a shared game that anyone may drop into. */
bool pairing_names_commons(const char *name);

enum { PAIRING_MAX_SEEKERS = 2000 };
/* The seeking room that suits the account best, which may be its own or still loading. */
struct room *pairing_find(struct core *core, const struct account *account,
                          const struct terms *terms);
/* Closes the room in which the account seeks, unless it is `except`. */
void pairing_withdraw(struct core *core, const struct account *account, const struct room *except);
void pairing_update(struct core *core, struct room *room);
/* Pairs those whose range of ratings has widened enough. */
void pairing_sweep(struct core *core);

#endif
