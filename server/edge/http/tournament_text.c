#include "tournament_text.h"

#include <string.h>

static void print_heading(struct buffer *out, const Meadow__Tournament *tournament) {
    buffer_print(out, "%s: %s, %s, run by %s. ", tournament->name, tournament->game,
                 tournament->format, tournament->organiser);
    if (tournament->phase == MEADOW__PHASE__PHASE_PLAYING)
        buffer_print(out, "Round %u of %u.\n", tournament->round, tournament->rounds);
    else if (tournament->phase == MEADOW__PHASE__PHASE_WAITING)
        buffer_print(out, "Open for entries.\n");
    else
        buffer_print(out, tournament->cancelled ? "Cancelled.\n" : "Finished.\n");
}

static void print_places(struct buffer *out, const Meadow__TournamentPage *page) {
    size_t width = strlen("name");
    for (size_t i = 0; i < page->n_places; i++)
        if (strlen(page->places[i]->name) > width) width = strlen(page->places[i]->name);
    buffer_print(out, "\nrank  %-*s  points  tiebreak  games  wins  draws  forfeits\n", (int)width,
                 "name");
    for (size_t i = 0; i < page->n_places; i++) {
        const Meadow__Place *place = page->places[i];
        buffer_print(out, "%4u  %-*s  %6.1f  %8.2f  %5u  %4u  %5u  %8u%s\n", place->rank,
                     (int)width, place->name, place->points, place->tiebreak, place->games,
                     place->wins, place->draws, place->forfeits,
                     place->entry == MEADOW__ENTRY__ENTRY_LEFT      ? "  left"
                     : place->entry == MEADOW__ENTRY__ENTRY_REMOVED ? "  removed"
                                                                    : "");
    }
}

void tournament_text(struct buffer *out, const Meadow__TournamentPage *places,
                     const Meadow__TournamentPage *acts) {
    print_heading(out, places->tournament);
    if (places->n_places)
        print_places(out, places);
    else
        buffer_print(out, "\nNo one has entered.\n");
    for (size_t i = 0; i < acts->n_acts; i++)
        buffer_print(out, "%s%s\n", i ? "" : "\n", acts->acts[i]->message);
}
