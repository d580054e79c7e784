#include "findings.h"

#include <string.h>

static void *join(struct arena *arena, const void *first, size_t *count, const void *second,
                  size_t more, size_t item_size) {
    uint8_t *joined = arena_take(arena, (*count + more) * item_size);
    if (*count) memcpy(joined, first, *count * item_size);
    if (more) memcpy(joined + *count * item_size, second, more * item_size);
    *count += more;
    return joined;
}

static bool add_page(struct arena *arena, Meadow__History *all, const Meadow__History *page) {
    if (!all || !page || !page->n_moves || page->first_ply != all->n_moves) return false;
    all->moves = join(arena, all->moves, &all->n_moves, page->moves, page->n_moves, sizeof(char *));
    all->movers =
        join(arena, all->movers, &all->n_movers, page->movers, page->n_movers, sizeof(uint32_t));
    all->clocks_ms = join(arena, all->clocks_ms, &all->n_clocks_ms, page->clocks_ms,
                          page->n_clocks_ms, sizeof(uint32_t));
    return true;
}

bool findings_add(struct findings *found, const Meadow__Reply *reply) {
    struct bytes encoded = arena_encode(&found->arena, &reply->base);
    const Meadow__Reply *copy =
        arena_decode(&found->arena, &meadow__reply__descriptor, encoded.data, encoded.size);
    if (!copy) return false;
    switch (copy->kind_case) {
    case MEADOW__REPLY__KIND_ENTERED:
        found->entered = copy->entered;
        break;
    case MEADOW__REPLY__KIND_ROOMS:
        found->rooms = copy->rooms;
        break;
    case MEADOW__REPLY__KIND_LEADERBOARD:
        found->leaderboard = copy->leaderboard;
        break;
    case MEADOW__REPLY__KIND_PROFILE:
        found->profile = copy->profile;
        break;
    case MEADOW__REPLY__KIND_GAMES:
        found->games = copy->games;
        break;
    case MEADOW__REPLY__KIND_REPLAY:
        found->replay = copy->replay;
        break;
    case MEADOW__REPLY__KIND_GAME:
        if (found->record)
            return add_page(&found->arena, found->record->history, copy->game->history);
        found->record = copy->game;
        break;
    default:
        break;
    }
    return true;
}
