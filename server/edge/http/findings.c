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

static void add_tournament_page(struct findings *found, Meadow__TournamentPage *page) {
    struct arena *arena = &found->arena;
    Meadow__TournamentPage **part = &found->tournament.parts[found->tournament.asked], *all = *part;
    if (!all) {
        *part = page;
        return;
    }
    all->next = page->next;
    all->places =
        join(arena, all->places, &all->n_places, page->places, page->n_places, sizeof(void *));
    all->pairings = join(arena, all->pairings, &all->n_pairings, page->pairings, page->n_pairings,
                         sizeof(void *));
    all->acts = join(arena, all->acts, &all->n_acts, page->acts, page->n_acts, sizeof(void *));
}

static void *keep(struct findings *found, const ProtobufCMessage *message) {
    struct bytes encoded = arena_encode(&found->arena, message);
    return arena_decode(&found->arena, message->descriptor, encoded.data, encoded.size);
}

void findings_add_state(struct findings *found, const Meadow__State *state) {
    found->states[found->state_count++] = state ? keep(found, &state->base) : NULL;
}

bool findings_add(struct findings *found, const Meadow__Reply *reply) {
    const Meadow__Reply *copy = keep(found, &reply->base);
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
    case MEADOW__REPLY__KIND_TOURNAMENTS:
        found->tournaments = copy->tournaments;
        break;
    case MEADOW__REPLY__KIND_TOURNAMENT_PAGE:
        add_tournament_page(found, copy->tournament_page);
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
