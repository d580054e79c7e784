/* What an author should know, though it stops no game. */
#ifndef MEADOW_WARNINGS_H
#define MEADOW_WARNINGS_H

#include "cli.h"
#include "script_match.h"

/* Gives each warning once. Starts zeroed but for `cli`. */
struct warnings {
    const struct cli *cli;
    struct buffer given;
    char idle_pick[VIEW_MAX_MOVE_BYTES + 1]; /* The first that was seen. */
    bool some_pick_fits;
};

void warnings_free(struct warnings *warnings);

void warn_of_rules(const struct warnings *warnings, const struct script_rules *rules);
/* Of moves that start with one of the client's commands. */
void warn_of_clashes(struct warnings *warnings, const struct script_position *position);
/* For script_engine_audit, with the warnings as its context. */
void warn_of_lost_change(void *context, const char *variable);
/* Note each seat's encoded view with its moves, and at the end warn if nothing could be picked. */
void warnings_note_picks(struct warnings *warnings, const struct buffer *view,
                         const struct script_moves *moves);
void warn_of_idle_picks(const struct warnings *warnings);

#endif
