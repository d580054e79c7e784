/* A room: its seats, its current game and who is there. Nothing here tells anyone, or saves. */
#ifndef MEADOW_ROOM_H
#define MEADOW_ROOM_H

#include "accounts.h"
#include "ids.h"
#include "incident_list.h"

enum { ROOM_SECRET_SIZE = 33, ROOM_MAX_REMOVED = 100 };
/* A tally shows its leaders, and also counts for those who played last, so that they can climb. */
enum { ROOM_TALLY_LEADERS = 100, ROOM_MAX_TALLIED = 300 };

/* What the creator chose. */
struct terms {
    struct rules rules;
    uint32_t base_ms, increment_ms; /* A base of 0 is no clock. */
    uint32_t move_ms;               /* The limit for each move, or 0. */
    bool rated;
};

static inline bool terms_are_timed(const struct terms *terms) {
    return terms->base_ms || terms->move_ms;
}

/* A session in one room, as a player or a spectator. */
struct member {
    struct session *session;
    struct room *room;
    struct member *next_of_session, *prev, *next;
    struct reader reader;
    bool introduced; /* Its first State is in the outbox, or past it. */
    bool shown;      /* Its first State has been released. */
};

struct seat {
    struct person person;
    struct member *member; /* NULL while away, and for the server's bots. */
    uint64_t away_since_ms;
    uint64_t acting_since_ms; /* Counts only if it is later than the room's `turn_started_ms`. */
    uint64_t ticket;          /* Of the Play that got it, or 0. */
    uint32_t departure;       /* Orders those who are away: the lowest left first. */
    int8_t player;
    bool offers_draw, wants_again;
    bool busy; /* They have begun a timed game elsewhere since this one ended. */
    uint16_t rating;
    int16_t rating_change;
    uint16_t previous_ply, previous_move; /* As in StoredSeat. */
};

struct tallied {
    struct person person;
    uint64_t count;
    uint32_t season; /* The last that they played. */
};

/* What a contest keeps of each player, beside who they are. */
struct contestant {
    const char *forfeit; /* Why a bot plays on for them, or NULL. Static. */
    uint32_t clock_ms;   /* As of the start of their turn. */
    uint8_t rank;        /* 1 for the best. 0 until there is a result, or if it ranks no one. */
};

/* The pairing that a tournament's room is for. It has that one game, and those two seats. */
struct fixture {
    uint64_t tournament;
    uint32_t pairing;
    char name[TEXT_ROOM_SIZE]; /* The tournament's. */
};

/* What few rooms need, kept apart so that the others stay small. */
struct room_extras {
    char secret[ROOM_SECRET_SIZE], challenged[TEXT_NAME_SIZE];
    char reason[32]; /* Of a result that was loaded. */
    struct fixture fixture;
    uint32_t seasons;
    uint64_t tally[GAME_MAX_TALLIES];
    struct buffer tallied;          /* Of struct tallied, highest first. */
    struct buffer removed;          /* Of int64_t accounts. */
    struct incident_list incidents; /* Of the game in play. */
};

/* The players who have followed a room to this node, while it loads. */
struct party {
    struct handover handover;
    struct session *sessions[RULES_MAX_PLAYERS];
    size_t count;
    bool gathering; /* The store has yet to be asked for the room. */
};

/* Queues of rooms, each oldest first. */
enum room_queue { ROOMS_UNSAVED, ROOMS_JOURNALED, ROOMS_IDLE, ROOM_QUEUE_COUNT };

enum room_status { ROOM_LOADING, ROOM_READY, ROOM_GONE };

struct room {
    char name[TEXT_ROOM_SIZE], game_id_text[ID_TEXT_SIZE];
    uint8_t seat_count, player_count;
    uint8_t turn; /* The first seat that may move. It keeps its place while none may. */
    uint8_t thinker,
        bot_failures; /* The seat whose bot is `thinking`, and its refusals in a row. */
    uint8_t summoned; /* A bit for each seat whose move has been announced. */
    int8_t winner;
    bool seeking, seats_changed, rules_changed, thinking, refused;
    bool clocks_wait; /* For the players to come back after a fault that was not theirs. */
    enum room_status status;
    Meadow__Phase phase;
    const char *reason; /* Of the result. */
    uint64_t id, epoch, sequence, game_id, previous_game_id;
    struct terms terms;
    struct position position;
    /* Each has room for the most that the game allows. */
    struct seat *seats;
    struct person *players;
    struct contestant *contestants; /* By player. While a contest is in play, so are the seats. */

    uint32_t *ply_clocks_ms; /* With a clock: the mover's time after each move. */
    uint64_t held_since_ms, turn_started_ms, idle_since_ms, audience_due_ms;
    struct deadline deadline;

    struct stream stream;
    struct member *members;
    uint32_t spectators;
    uint32_t viewers;           /* The members who have asked for views. */
    uint32_t relayed;           /* The remote sessions that its stream must be broadcast for. */
    struct session *waiters;    /* While it loads. */
    struct party *party;        /* Likewise, if it was handed over. */
    struct fair_turn *bot_turn; /* While its bot waits to think. */
    struct search *search;      /* The lobby's, while the room is in its queue. */

    struct {
        struct room *prev, *next;
    } links[ROOM_QUEUE_COUNT];
    uint64_t journaled_from, journaled_at_ms; /* Of its first move since a checkpoint. */
    int64_t active_s, started_s;
    struct person host;
    struct room_extras *extras;
    char key[TEXT_ROOM_SIZE];
    UT_hash_handle hh;
};

static inline uint16_t room_ply(const struct room *room) {
    return position_ply(&room->position);
}

static inline bool room_is_full(const struct room *room) {
    return room->seat_count == room->terms.rules.max_players;
}

void room_set_terms(struct room *room, const struct terms *terms);
struct room_extras *room_extras(struct room *room);
void room_make_secret(struct core *core, char secret[ROOM_SECRET_SIZE]);
const char *room_secret(const struct room *room);            /* Empty if public. */
const char *room_challenged(const struct room *room);        /* Empty for no one. */
const struct fixture *room_fixture(const struct room *room); /* NULL outside a tournament. */
struct seat *room_seat_of(const struct room *room, int64_t account);
/* An index in `players`, or GAME_NO_PLAYER. */
int8_t room_player_of(const struct room *room, int64_t account);
bool room_has_removed(const struct room *room, int64_t account);
/* What the next to go gets as its `departure`. */
uint32_t room_next_departure(const struct room *room);
/* The first seat that may move, or NULL while none may. */
struct seat *room_turn(const struct room *room);
/* Whether a move is awaited from the seat, be it from a bot that plays on for it. */
bool seat_is_acting(const struct room *room, const struct seat *seat);
/* A bit for each such seat. */
uint32_t room_acting(const struct room *room);
/* Why the seat's player is out of the game in play, or NULL. */
const char *seat_forfeit_reason(const struct room *room, const struct seat *seat);
bool seat_is_played_by_bot(const struct room *room, const struct seat *seat);
/* Whether a move is awaited from the seat's own person. */
bool seat_is_asked(const struct room *room, const struct seat *seat);
bool room_is_contest_in_play(const struct room *room);
/* Whether everyone has moved. */
bool room_is_under_way(const struct room *room);
/* Not once it is under way, nor once a player might dislike their luck, nor in a tournament. */
bool room_can_be_aborted(const struct room *room);
/* Whether the game counts for ratings, or may yet. */
bool room_is_rated(const struct room *room);
/* The first seat for which one of the server's bots must move, or NULL. */
struct seat *room_awaits_house_bot(const struct room *room);
/* The first bot of that level that has no seat here. */
struct person room_new_bot(const struct room *room, enum ai_level level);
/* The static copy of a reason for which a player can forfeit, or NULL. */
const char *forfeit_reason_find(const char *reason);
/* Notes the mover's clock, once their move is on the board. */
void room_record_clock(struct room *room, uint32_t clock_ms);
bool seat_is_present(const struct room *room, const struct seat *seat);
/* Whether the next game may start with this seat: no clock starts on someone absent or busy. */
bool seat_is_ready(const struct room *room, const struct seat *seat);
struct member *session_member(const struct session *session, const struct room *room);
/* NULL for a spectator. */
struct seat *member_seat(const struct member *member);
/* Frees what the room holds, and leaves it ready for other terms. */
void room_empty(struct room *room);

#endif
