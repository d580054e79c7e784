#include "report.h"

#include "elo.h"
#include "support.h"

#include <math.h>
#include <utf8proc.h>

enum { AVERAGE_ELO = 1500 };

static double points_of(const struct outcome *outcome, int seat) {
    return outcome->winner == MEADOW_NOBODY ? 0.5 : outcome->winner == seat;
}

static void count_game(struct place *place, const struct outcome *outcome, int seat) {
    place->games++;
    if (outcome->both_lost) return; /* As in a tournament. Elo still finds the two equal. */
    place->points += points_of(outcome, seat);
    place->wins += outcome->winner == seat;
    place->draws += outcome->winner == MEADOW_NOBODY;
    place->forfeits += outcome->forfeit && outcome->winner != seat;
}

static int by_points(const void *first, const void *second) {
    const struct place *one = first, *other = second;
    if (one->points != other->points) return one->points > other->points ? -1 : 1;
    return strcmp(one->name, other->name);
}

void report_rank(const struct league *league, const struct outcome *outcomes,
                 struct place *places) {
    const struct entrant *list = league->entrants.list;
    size_t count = league->entrants.count, games = league_game_count(league);
    struct encounter *encounters = allocate(games / SEATS * sizeof *encounters);
    for (size_t i = 0; i < count; i++)
        places[i] = (struct place){.name = list[i].name, .has_elo = true};
    for (size_t number = 0; number < games; number++) {
        struct fixture fixture = league_fixture(league, number);
        const struct outcome *outcome = &outcomes[number];
        size_t one = (size_t)(fixture.seats[0] - list), other = (size_t)(fixture.seats[1] - list);
        count_game(&places[one], outcome, 0);
        count_game(&places[other], outcome, 1);
        if (number % SEATS == 0)
            encounters[fixture.encounter] = (struct encounter){
                one, other, SEATS, points_of(outcome, 0) + points_of(outcome + 1, 1)};
    }
    struct rating ratings[MAX_ENTRANTS];
    elo_fit(encounters, games / SEATS, count, ratings);
    free(encounters);
    for (size_t i = 0; i < count; i++) {
        places[i].elo = AVERAGE_ELO + ratings[i].elo;
        places[i].elo_error = ratings[i].error;
    }
    qsort(places, count, sizeof *places, by_points);
    for (uint32_t i = 0; i < count; i++)
        places[i].rank = i && places[i].points == places[i - 1].points ? places[i - 1].rank : i + 1;
}

/* In a terminal's columns. The text is clean. */
static int width_of(const char *text) {
    int width = 0;
    for (utf8proc_int32_t character; *text; width += utf8proc_charwidth(character))
        text += utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &character);
    return width;
}

static void print_table(const struct place *places, size_t count) {
    int width = width_of("Name");
    for (size_t i = 0; i < count; i++)
        if (width_of(places[i].name) > width) width = width_of(places[i].name);
    printf("Rank  %-*s  Points  Games  Wins  Draws  Forfeits    Elo  95%% error\n", width, "Name");
    for (const struct place *place = places; place < places + count; place++)
        printf("%4u  %s%*s  %6.1f  %5u  %4u  %5u  %8u  %5ld  +/- %ld\n", place->rank, place->name,
               width - width_of(place->name), "", place->points, place->games, place->wins,
               place->draws, place->forfeits, lround(place->elo), lround(place->elo_error));
}

static void print_forfeits(const struct league *league, const struct outcome *outcomes,
                           const char *name, const char *cause) {
    size_t count = 0, first = 0;
    for (size_t number = league_game_count(league); number-- > 0;) {
        const struct outcome *outcome = &outcomes[number];
        if (!outcome->forfeit || strcmp(outcome->reason, cause) != 0 ||
            league_fixture(league, number).seats[1 - outcome->winner]->name != name)
            continue;
        count++;
        first = number;
    }
    if (!count) return;
    struct fixture fixture = league_fixture(league, first);
    printf("%s: %s in %zu %s %s\n    %s\n", name, cause, count,
           count == 1 ? "game," : "games, first in", fixture.id, outcomes[first].forfeit);
}

void report_print(const struct league *league, const struct outcome *outcomes,
                  const struct place *places) {
    static const char *const causes[] = {"crashed", "illegal_move", "timeout"};
    const char *heading = "\nForfeits\n";
    print_table(places, league->entrants.count);
    for (const struct place *place = places; place < places + league->entrants.count; place++) {
        if (!place->forfeits) continue;
        fputs(heading, stdout);
        heading = "";
        for (size_t i = 0; i < COUNT_OF(causes); i++)
            print_forfeits(league, outcomes, place->name, causes[i]);
    }
}

void report_print_json(const struct league *league, const struct place *places) {
    for (size_t i = 0; i < league->entrants.count; i++) {
        char *line = lib_json_line(place_json(&places[i]));
        puts(line);
        free(line);
    }
}

static void print_game(struct buffer *out, const struct fixture *fixture,
                       const struct outcome *outcome) {
    const char *cells[] = {
        fixture->seats[0]->name,
        fixture->seats[1]->name,
        outcome->winner == MEADOW_NOBODY ? "" : fixture->seats[outcome->winner]->name,
        outcome->reason,
        outcome->forfeit ? outcome->forfeit : "",
    };
    buffer_print(out, "%s,%zu", fixture->id, fixture->round + 1);
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        buffer_print(out, ",");
        standings_print_cell(out, cells[i]);
    }
    buffer_print(out, "\n");
}

bool report_write(const char *folder, const struct league *league, const struct outcome *outcomes,
                  const struct place *places, char error[MEADOW_ERROR_SIZE]) {
    struct buffer out = {0};
    buffer_print(&out, "game_id,round,first,second,winner,reason,forfeit\n");
    for (size_t number = 0; number < league_game_count(league); number++) {
        struct fixture fixture = league_fixture(league, number);
        print_game(&out, &fixture, &outcomes[number]);
    }
    bool written = standings_write_file(folder, "games.csv", (char *)out.data, error);
    buffer_free(&out);
    return written && standings_write(folder, places, league->entrants.count, error);
}
