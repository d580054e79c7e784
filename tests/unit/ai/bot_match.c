/* Plays each bot level against the one below it. Exits 1 if one takes under 70% of the points. */
#include "match.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const struct game *game = argc > 1 ? game_find(argv[1], strlen(argv[1]), NULL) : NULL;
    int games = argc > 2 ? atoi(argv[2]) : 200;
    if (!game || game->open_seats || games <= 0 || argc > 4) {
        fputs("Usage: bot_match GAME [GAMES [SEED]], for a game that has a winner\n", stderr);
        return 2;
    }
    int status = 0;
    for (enum ai_level level = AI_NORMAL; level < AI_LEVEL_COUNT; level++) {
        struct match match = {.game = game,
                              .level = level,
                              .rival = level - 1,
                              .games = games,
                              .seed = argc > 3 ? strtoull(argv[3], NULL, 10) : 1};
        double share = match_play(&match);
        printf("%s, %s against %s: won %d, drew %d, lost %d, %.1f%% of the points; "
               "%.2f ms a move, longest %.1f ms\n",
               game->name, ai_level_name(level), ai_level_name(match.rival), match.wins,
               match.draws, match.losses, share, match.total_ms / match.moves, match.longest_ms);
        if (share < 70) status = 1;
    }
    return status;
}
