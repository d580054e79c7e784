/* For the routes of tournaments: what each asks the core, and how it words the answer. */
#ifndef MEADOW_HTTP_TOURNAMENT_QUESTIONS_H
#define MEADOW_HTTP_TOURNAMENT_QUESTIONS_H

#include "lookup.h"

/* The first gives what the text needs, and the second what the JSON does. */
lookup_question ask_for_standings, ask_for_tournament, ask_for_tournaments;
lookup_answer answer_standings_text, answer_tournament_json, answer_tournaments;

#endif
