/* Who plays in a league, from the words of the command line. */
#ifndef MEADOW_ENTRANTS_H
#define MEADOW_ENTRANTS_H

#include "cli.h"
#include "text.h"

enum { MAX_ENTRANTS = 200, ENTRANT_NAME_SIZE = 101 };

struct entrant {
    char name[ENTRANT_NAME_SIZE]; /* Any clean text. */
    char account[TEXT_NAME_SIZE]; /* As near to that as a server allows. */
    const char *level;            /* NULL for a program. */
    bool is_named_for_file;
    char *command; /* As for launch.h. */
};

/* Starts zeroed. */
struct entrants {
    struct entrant list[MAX_ENTRANTS];
    size_t count;
};

/* Takes a level, a file, a folder of files or NAME=COMMAND. Anything else is wrong usage. */
void entrants_add(struct entrants *entrants, const struct cli *cli, const char *word);
/* Puts them in the order of their names and gives them accounts. Too few is wrong usage. */
void entrants_close(struct entrants *entrants, const struct cli *cli);
void entrants_free(struct entrants *entrants);

#endif
