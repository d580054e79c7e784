/* The results of a league or a tournament, as a folder: standings.csv and games/GAME_ID.txt. Each
 * writer makes the folders that it needs, and a crash leaves its file whole or as it was. */
#ifndef MEADOW_STANDINGS_H
#define MEADOW_STANDINGS_H

#include "buffer.h"
#include "meadow.h"

#include <jansson.h>

struct place {
    uint32_t rank;
    const char *name;
    double points;
    uint32_t games, wins, draws, forfeits;
    bool has_elo; /* The same for every place of a table. */
    double elo, elo_error;
};

/* The `place` line of --json. */
json_t *place_json(const struct place *place);

/* Text that a spreadsheet would take for a formula, a number or a date gets an apostrophe first. */
void standings_print_cell(struct buffer *out, const char *text);
/* The columns are the fields of a `place` line. */
bool standings_write(const char *folder, const struct place *places, size_t count,
                     char error[MEADOW_ERROR_SIZE]);
/* `record` is the text. Refuses an id that could name a file elsewhere. */
bool standings_write_game(const char *folder, const char *game_id, const char *record,
                          char error[MEADOW_ERROR_SIZE]);
/* Any other file of the folder. */
bool standings_write_file(const char *folder, const char *name, const char *text,
                          char error[MEADOW_ERROR_SIZE]);

#endif
