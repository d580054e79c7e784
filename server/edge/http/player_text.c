#include "player_text.h"

#include "mirror_output.h"

#include <inttypes.h>
#include <time.h>

static void print_day(struct buffer *out, int64_t unix_s) {
    char day[16] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){unix_s}, &parts)) strftime(day, sizeof day, "%F", &parts);
    buffer_print(out, "%s", day);
}

static void print_standing(struct buffer *out, const Meadow__Standing *standing) {
    if (standing->rating)
        buffer_print(out, "%s: rated %u; won %u, drew %u, lost %u\n", standing->game,
                     standing->rating, standing->wins, standing->draws,
                     standing->games - standing->wins - standing->draws);
    else
        buffer_print(out, "%s: grew %" PRIu64 " in %u season%s\n", standing->game, standing->tally,
                     standing->games, standing->games == 1 ? "" : "s");
}

static void print_game(struct buffer *out, const Meadow__GameRecord *record) {
    print_day(out, record->ended_unix);
    buffer_print(out, "  /games/%s  %s:", record->game_id, record->game);
    for (size_t i = 0; i < record->n_players; i++)
        buffer_print(out, "%s %s%s", i ? "," : "", record->players[i]->name,
                     record->result->winner == i + 1 ? " (won)" : "");
    buffer_print(out, "%s\n",
                 mirror_is_called_off(record->result->reason) && !record->result->winner
                     ? "; called off"
                     : "");
}

void player_text(struct buffer *out, const Meadow__Profile *profile,
                 const Meadow__GameList *games) {
    buffer_print(out, "%s%s, here since ", profile->name, profile->bot ? " (a bot)" : "");
    print_day(out, profile->joined_unix);
    buffer_print(out, "%s\n", profile->online ? ", online now" : "");
    for (size_t i = 0; i < profile->n_standings; i++) print_standing(out, profile->standings[i]);
    buffer_print(out, "\n%s", games->n_games ? "" : "No finished public games.\n");
    for (size_t i = 0; i < games->n_games; i++) print_game(out, games->games[i]);
    if (*games->next)
        buffer_print(out, "More: /players/%s?cursor=%s\n", profile->name, games->next);
}
