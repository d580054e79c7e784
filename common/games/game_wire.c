#include "game_wire.h"

#include <string.h>

bool game_options_from_wire(const struct game *game, Meadow__Option *const *list, size_t count,
                            struct game_options *options, struct game_error *error) {
    game_options_preset(game, options);
    if (count > GAME_MAX_OPTIONS)
        return game_fail(error, "bad_option", "A game takes at most %d options", GAME_MAX_OPTIONS);
    for (size_t i = 0; i < count; i++)
        if (!game_option_set(game, options, list[i]->name, list[i]->value, error)) return false;
    return true;
}

size_t game_options_to_wire(struct arena *arena, const struct game *game,
                            const struct game_options *options, Meadow__Option ***list) {
    size_t declared = game_option_count(game), count = 0;
    *list = NULL;
    if (declared == 0) return 0;
    *list = arena_messages(arena, &meadow__option__descriptor, declared);
    for (size_t i = 0; i < declared; i++) {
        char value[GAME_COMPACT_SIZE];
        if (!game_option_format(game, options, i, value)) continue;
        Meadow__Option *option = (*list)[count++];
        option->name = arena_text(arena, game->options[i].name);
        option->value = arena_text(arena, value);
    }
    return count;
}

bool game_play_wire(const struct game *game, struct game_state *state, const char *move,
                    uint32_t player, struct game_error *error) {
    if (player > game->max_players)
        return game_fail(error, "not_your_turn", "%s has no player %u", game->title, player);
    game_move parsed = GAME_TICK;
    if ((player || *move) && !game_parse_move(game, move, strlen(move), &parsed, error))
        return false;
    return game_play(game, state, (int)player - 1, parsed, error);
}
