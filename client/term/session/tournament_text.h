/* Puts a tournament and its lists into words and JSON. `facts` is a tournament's data. */
#ifndef MEADOW_TOURNAMENT_TEXT_H
#define MEADOW_TOURNAMENT_TEXT_H

#include "news.h"
#include "standings.h"
#include "tournament_report.h"

#define TOURNAMENT_PLACE_HEADINGS                                                                  \
    "RANK  NAME                        POINTS  GAMES  WINS  DRAWS  FORFEITS"

bool tournament_is_in(const meadow_data *facts, enum meadow_phase phase);
/* "waiting", "round 2 of 3", "over" or "cancelled" */
struct short_text tournament_stage(const meadow_data *facts);
/* "cup: graze, swiss, 60s a move, 4 entrants, round 2 of 3" */
struct short_text tournament_heading(const meadow_data *facts);
/* What the reader is waiting for, as a sentence, or empty. */
struct short_text tournament_prospect(const meadow_data *facts);
/* The heading and the prospect together. */
struct short_text tournament_sentence(const meadow_data *facts);
/* How someone enters, in lines. */
struct short_text tournament_invitation(const meadow_client *client, const meadow_data *facts);
/* The `tournament` line. With a `client`, it has the invite and the link. */
json_t *tournament_json(const meadow_client *client, const meadow_data *facts);
json_t *tournament_act_json(const meadow_data *act);

/* Borrows from `place`. */
struct place tournament_place(const meadow_data *place);
/* Lines up with TOURNAMENT_PLACE_HEADINGS. */
struct short_text tournament_place_text(const meadow_data *data);
/* "north - south  1-0 (line)" */
struct short_text tournament_pairing_text(const struct tournament_report *report,
                                          const meadow_data *pairing);
/* Reads "1-0", "0-1", "draw" or "0-0". MEADOW_OUTCOME_OPEN for anything else. */
enum meadow_outcome tournament_read_outcome(const char *text);

/* The `tournament` line, the places and the acts. */
void tournament_tell_standings(struct news_queue *news, const meadow_client *client,
                               const struct tournament_report *report);
/* For people only: the first `most` places, and the reader's own. */
void tournament_tell_leaders(struct news_queue *news, const meadow_client *client,
                             const struct tournament_report *report, size_t most);
void tournament_tell_games(struct news_queue *news, const struct tournament_report *report);

#endif
