/* A command with its arguments, from the command line or from a typed line. */
#ifndef MEADOW_CALL_H
#define MEADOW_CALL_H

#include "cli.h"

enum { CALL_LINE_SIZE = 2048, CALL_MAX_ARGUMENTS = 2, CALL_MAX_LIMIT = 100 };

struct session;
struct call;

enum need { NEEDS_NOTHING, NEEDS_SERVER, NEEDS_ACCOUNT, NEEDS_ROOM, NEEDS_REPLAY };

enum takes {
    TAKES_SETUP = 1,      /* The last argument is a game, and the room options apply. */
    TAKES_PAGE = 2,       /* --limit, --cursor and --all */
    TAKES_SECRET = 4,     /* --secret */
    TAKES_CODES = 8,      /* --link-code and --signup-code */
    TAKES_TEXT = 16,      /* The rest of the line is the one argument. */
    TAKES_ROOM = 32,      /* The argument may be an invite. */
    TAKES_GAME = 64,      /* The argument is a game. */
    TAKES_OPPONENT = 128, /* The first argument stands for --opponent. */
    TAKES_GAMES = 256,    /* --games, on the command line */
    TAKES_FOLLOW = 512,   /* --follow, likewise */
};

struct command {
    const char *name;
    const char *arguments; /* Placeholders, one for each; an optional one is in brackets. */
    const char *help;
    void (*run)(struct session *session, const struct call *call);
    enum need needs;
    unsigned takes;
    bool stays; /* On the command line, the client goes on after it. */
};

struct call {
    const struct command *command;
    const char *arguments[CALL_MAX_ARGUMENTS]; /* NULL if not given. */
    meadow_setup *setup;                       /* Owned. */
    const char *room;                          /* The argument or --room, or NULL. */
    const char *cursor, *secret, *link_code, *signup_code;
    uint32_t limit;
    bool all;
};

/* Beside the shared groups. */
extern const struct cli_option call_command_line_options[];

/* Both start from a call that has only its command, and borrow from their input. Whatever comes of
 * it, free the call's setup. */

/* The first of the words is the command, or there are none, for the lobby. Wrong usage goes to
 * cli_refuse. False, with `error` filled, if a file that an option names is bad. */
bool call_read(struct call *call, struct cli *cli, char error[MEADOW_ERROR_SIZE]);
/* `line` starts with the command's name. Anything wrong goes to `report`. */
void call_read_line(struct call *call, char *line, struct cli_report *report);

#endif
