/* What an author should know, though it stops no game. */
#ifndef MEADOW_WARNINGS_H
#define MEADOW_WARNINGS_H

#include "cli.h"
#include "script_match.h"

void warn_of_rules(const struct cli *cli, const struct script_rules *rules);
/* Of moves that start with one of the client's commands. `warned` starts empty, and keeps the
 * commands that have had their warning. */
void warn_of_clashes(const struct cli *cli, const struct script_position *position,
                     struct buffer *warned);

#endif
