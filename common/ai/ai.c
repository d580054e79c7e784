#include "ai.h"

#include "random.h"

#include <assert.h>

static const char *const level_names[AI_LEVEL_COUNT] = {"easy", "normal", "hard"};

const char *ai_level_name(enum ai_level level) {
    assert(level < AI_LEVEL_COUNT);
    return level_names[level];
}

bool ai_level_parse(const char *text, size_t length, enum ai_level *level) {
    for (enum ai_level each = AI_EASY; each < AI_LEVEL_COUNT; each++) {
        if (!game_is_word(text, length, level_names[each])) continue;
        *level = each;
        return true;
    }
    return false;
}

/* Looks one move ahead, from a random first choice. */
game_move ai_choose(const struct game *game, const struct game_state *state, int player,
                    enum ai_level level, uint64_t seed, ai_out_of_time *out_of_time,
                    void *context) {
    (void)out_of_time;
    (void)context;
    game_move moves[GAME_MAX_LEGAL];
    size_t count = game_legal(game, state, moves);
    assert(count > 0);
    size_t first = random_below(&seed, (uint32_t)count);
    game_move best = moves[first];
    int best_value = INT16_MIN;
    for (size_t i = 0; i < count && level != AI_EASY; i++) {
        struct game_state next = *state;
        game_play(game, &next, player, moves[(first + i) % count], NULL);
        int value = next.winner == player ? INT16_MAX : next.scores[player];
        if (value <= best_value) continue;
        best_value = value;
        best = next.last;
    }
    return best;
}
