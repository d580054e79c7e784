/* A command with its arguments, from the command line or from a typed line. */
#ifndef MEADOW_CALL_H
#define MEADOW_CALL_H

#include "phrase.h"

enum { CALL_LINE_SIZE = 2048, CALL_MAX_ARGUMENTS = 2, CALL_MAX_LIMIT = 100 };

struct session;
struct call;

enum need { NEEDS_NOTHING, NEEDS_SERVER, NEEDS_ACCOUNT, NEEDS_ROOM, NEEDS_REPLAY };

enum takes {
    TAKES_SETUP = 1,  /* The last argument is a game, and the room options apply. */
    TAKES_PAGE = 2,   /* --limit, --after and --all */
    TAKES_SECRET = 4, /* --secret */
    TAKES_CODES = 8,  /* --link-code and --signup-code */
    TAKES_TEXT = 16,  /* The rest of the line is the one argument. */
    TAKES_ROOM = 32,  /* The argument may be an invite. */
    TAKES_GAME = 64,  /* The argument is a game. */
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
    const char *after, *secret, *link_code, *signup_code;
    uint32_t limit;
    bool all;
};

/* False, with a sentence in `error`, if `count` arguments are too few or too many. */
bool call_check_count(const struct command *command, size_t count, struct phrase *error);
/* Reads what follows the command's name on a typed line, and borrows from `text`. On failure gives
 * the error's code and fills `error`. Either way, free the call's setup. */
const char *call_read(struct call *call, char *text, struct phrase *error);
/* NULL, with a sentence in `error`, if there is no such game. */
const meadow_game *call_find_game(const char *name, struct phrase *error);

#endif
