/* For the routes that read what is stored: what each asks the core, and how it words the answer. */
#ifndef MEADOW_HTTP_QUESTIONS_H
#define MEADOW_HTTP_QUESTIONS_H

#include "lookup.h"

/* A shortcut that refuses a bad ?limit= or ?from=. */
bool refuse_bad_paging(struct lookup *lookup);

/* Borrows `text`. */
ProtobufCBinaryData question_bytes(const char *text);
/* Reads ?from=, or gives 0 if there is none. */
bool question_read_from(const struct lookup *lookup, uint32_t *first);
/* From ?cursor= and ?limit=. */
Meadow__Page question_page(const struct lookup *lookup);
void answer_page(struct lookup *lookup, const char *next, struct json_list list);

lookup_question ask_to_watch, ask_for_rooms, ask_for_leaderboard, ask_for_games, ask_for_player,
    ask_for_record, ask_for_replay;
lookup_answer answer_rooms, answer_leaderboard, answer_games, answer_player_json,
    answer_player_text, answer_record_text, answer_replay;

#endif
