/* Everything that a user can ask for, each as one entry in a table. Keys and clicks in the
 * full-screen client stand for typed lines. */
#ifndef MEADOW_COMMANDS_H
#define MEADOW_COMMANDS_H

#include "cli.h"
#include "session.h"

enum need { NEEDS_NOTHING, NEEDS_SERVER, NEEDS_ACCOUNT, NEEDS_ROOM, NEEDS_REPLAY };

enum takes {
    TAKES_SETUP = 1,         /* The last argument is a game, and the room options apply. */
    TAKES_PAGE = 2,          /* --limit, --cursor and --all */
    TAKES_SECRET = 4,        /* --secret */
    TAKES_CODES = 8,         /* --link-code and --signup-code */
    TAKES_TEXT = 16,         /* The rest of the line is the one argument. */
    TAKES_ROOM = 32,         /* The argument may be an invite. */
    TAKES_GAME = 64,         /* The argument is a game. */
    TAKES_OPPONENT = 128,    /* The first argument stands for --opponent. */
    TAKES_GAMES = 256,       /* --games, on the command line */
    TAKES_FOLLOW = 512,      /* --follow, likewise */
    TAKES_SEAT = 1024,       /* --seat */
    TAKES_FORMAT = 2048,     /* --format and --rounds */
    TAKES_TOURNAMENT = 4096, /* The first argument is one's name, invite or link; and --secret. */
};

/* A command as the user gave it. Borrows from the command line or the typed line. */
struct invocation {
    const struct command *command;
    struct cli cli;       /* For its options, which have been checked. */
    const char *argument; /* The first, or NULL. */
    const char *room;     /* The argument or --room, or NULL. */
    meadow_setup *setup;  /* Owned. NULL without TAKES_SETUP. */
    uint32_t limit;       /* 0 without --limit. */
    uint32_t rounds;      /* 0 without --rounds. */
};

struct command {
    const char *name;
    const char *arguments; /* Placeholders, one for each; an optional one is in brackets. */
    const char *help;
    void (*run)(struct session *session, const struct invocation *given);
    enum need needs;
    unsigned takes;
    /* Optional: takes the successful reply that `run` awaited, and may await something more. */
    void (*then)(struct session *session, const meadow_event *reply);
    /* Optional: takes a refusal instead, and returns whether it has dealt with it. */
    bool (*otherwise)(struct session *session, const meadow_event *reply);
    bool stays;    /* On the command line, the client goes on after it. */
    bool over_ssh; /* Open to a visitor, so it names no file, home, server or other player's key. */

    /* What tells apart the commands that share a `run`. */
    uint32_t (*request)(meadow_client *client, const char *argument);
    uint32_t (*room_request)(meadow_client *client, const meadow_room *room);
    enum listing_kind listing;
    bool undoes;

    /* Instead of the rest: a table whose names have a second word, which chooses among them. */
    const struct command *actions;
};

/* The first work on the command line and typed, the second only typed. Each table ends with an
 * entry that has no name. */
extern const struct command main_commands[], typed_commands[], tournament_commands[];

/* Ignores case. NULL if `table` has no such entry. */
const struct command *commands_find(const struct command *table, const char *name, size_t length);
/* Appends a line of help for each entry that the user may use. */
void commands_describe(const struct command *table, struct buffer *text);

#endif
