#include "tournaments.h"

#include "followers.h"

#include <stdlib.h>

enum { IDLE_MS = 60000 };

struct tournament *tournaments_find(struct core *core, const char *name) {
    char key[TEXT_ROOM_SIZE];
    text_lower_all(text_clean(key, sizeof key, name, strlen(name)));
    struct tournament *tournament;
    HASH_FIND_STR(core->tournaments->by_key, key, tournament);
    if (tournament) tournament->used_ms = core->real_ms;
    return tournament;
}

static void release(struct tournament *tournament) {
    arena_free(&tournament->arena);
    buffer_free(&tournament->entrants);
    buffer_free(&tournament->pairings);
    buffer_free(&tournament->acts);
    free(tournament->places);
    free(tournament);
}

static bool is_outcome(Meadow__Outcome outcome) {
    return outcome >= MEADOW__OUTCOME__OUTCOME_FIRST_WON &&
           outcome <= MEADOW__OUTCOME__OUTCOME_NEITHER;
}

static bool act_adds_up(const struct tournament *tournament, const struct act *act) {
    if (act->kind == MEADOW__ACT__KIND__REMOVED) return act->subject < entrant_count(tournament);
    return act->kind != MEADOW__ACT__KIND__CORRECTED ||
           (act->subject < pairing_count(tournament) && is_outcome(act->outcome) &&
            pairing_at(tournament, act->subject)->second != NO_ENTRANT);
}

static bool adds_up(const struct tournament *tournament) {
    const Meadow__Tournament *facts = tournament->facts;
    size_t entrants = entrant_count(tournament);
    if (!facts || !facts->clock || tournament->stored->suffix.len != TOURNAMENT_SUFFIX_LENGTH ||
        facts->pairings != pairing_count(tournament) || entrants > TOURNAMENT_MAX_ENTRANTS ||
        (facts->phase == MEADOW__PHASE__PHASE_PLAYING && entrants < 2))
        return false;
    for (size_t i = 0; i < pairing_count(tournament); i++) {
        const struct pairing *pairing = pairing_at(tournament, i);
        if (pairing->first >= entrants ||
            (pairing->second >= entrants && (pairing->second != NO_ENTRANT || !pairing->outcome)))
            return false;
    }
    for (size_t i = 0; i < act_count(tournament); i++)
        if (!act_adds_up(tournament, (struct act *)(void *)tournament->acts.data + i)) return false;
    return true;
}

struct tournament *tournaments_take_in(struct core *core, const struct op_tournament *loaded) {
    const struct tournament_row *row = &loaded->row;
    if (tournaments_find(core, row->key)) return NULL;
    struct tournament *tournament = allocate(sizeof *tournament);
    *tournament = (struct tournament){
        .id = row->id, .organiser.account = row->organiser, .used_ms = core->real_ms};
    text_clean(tournament->key, sizeof tournament->key, row->key, strlen(row->key));
    text_clean(tournament->organiser.name, TEXT_NAME_SIZE, row->organiser_name,
               strlen(row->organiser_name));
    tournament->stored = arena_decode(&tournament->arena, &meadow__stored_tournament__descriptor,
                                      row->record.data, row->record.size);
    tournament->facts = tournament->stored ? tournament->stored->described : NULL;
    buffer_append(&tournament->entrants, loaded->entrants.items,
                  loaded->entrants.count * sizeof(struct entrant));
    buffer_append(&tournament->pairings, loaded->pairings.items,
                  loaded->pairings.count * sizeof(struct pairing));
    buffer_append(&tournament->acts, loaded->acts.items, loaded->acts.count * sizeof(struct act));
    if (!adds_up(tournament)) {
        release(tournament);
        return NULL;
    }
    for (size_t i = 0; i < pairing_count(tournament); i++)
        tournament->open_pairings +=
            pairing_at(tournament, i)->outcome == MEADOW__OUTCOME__OUTCOME_OPEN;
    HASH_ADD_STR(core->tournaments->by_key, key, tournament);
    return tournament;
}

void tournaments_drop(struct core *core, struct tournament *tournament) {
    while (tournament->followers) {
        session_dismiss(core, tournament->followers->session, "room_moved",
                        "The tournament must be loaded again. Reconnect to carry on.", true);
        follower_remove(core, tournament->followers);
    }
    deadline_set(&core->tournaments->tellings, &tournament->telling, CORE_NEVER);
    HASH_DEL(core->tournaments->by_key, tournament);
    release(tournament);
}

bool tournaments_drop_refused(struct core *core) {
    bool dropped = false;
    struct tournament *tournament, *next;
    HASH_ITER(hh, core->tournaments->by_key, tournament, next) {
        if (!commit_refused(core, tournament->id)) continue;
        tournaments_drop(core, tournament);
        dropped = true;
    }
    return dropped;
}

/* Every change is saved as it is made, so there is nothing to save here. */
static void forget_idle(struct core *core, uint64_t idle_ms) {
    struct tournament *tournament, *next;
    HASH_ITER(hh, core->tournaments->by_key, tournament, next) {
        if (!tournament->followers && !tournament_is_in(tournament, MEADOW__PHASE__PHASE_PLAYING) &&
            tournament->used_ms + idle_ms <= core->real_ms)
            tournaments_drop(core, tournament);
    }
}

bool tournaments_have_space(struct core *core) {
    return HASH_COUNT(core->tournaments->by_key) < MAX_TOURNAMENTS_IN_MEMORY;
}

static struct rows keep_rows(struct arena *arena, const struct buffer *list, struct run run,
                             size_t size) {
    if (!run.count) return (struct rows){0};
    struct bytes items = {list->data + run.first * size, run.count * size};
    return (struct rows){run.first, run.count, arena_copy(arena, items).data};
}

void tournament_recount(struct core *core, struct tournament *tournament) {
    free(tournament->places);
    tournament->places = NULL;
    followers_owe_news(core, tournament, false);
}

void tournament_changed(struct core *core, struct tournament *tournament,
                        struct changed_rows changed) {
    struct arena *arena = &commit_batch(core)->arena;
    tournament->facts->pairings = (uint32_t)pairing_count(tournament);
    commit_ask(core, OP_SAVE_TOURNAMENT, NULL, NULL)->op->tournament = (struct op_tournament){
        .row = {.id = tournament->id, .record = arena_encode(arena, &tournament->stored->base)},
        .phase = tournament->facts->phase,
        .entrants =
            keep_rows(arena, &tournament->entrants, changed.entrants, sizeof(struct entrant)),
        .pairings =
            keep_rows(arena, &tournament->pairings, changed.pairings, sizeof(struct pairing)),
        .acts = keep_rows(arena, &tournament->acts, changed.acts, sizeof(struct act))};
    tournament_recount(core, tournament);
}

struct run tournament_add_act(struct core *core, struct tournament *tournament, struct act act) {
    act.unix_s = core->unix_s;
    buffer_append(&tournament->acts, &act, sizeof act);
    return (struct run){act_count(tournament) - 1, 1};
}

void tournaments_do_upkeep(struct core *core) {
    if (!core->tournaments->by_key) return;
    followers_tell_due(core);
    if (core->tournaments->sweep_due_ms > core->real_ms) return;
    core->tournaments->sweep_due_ms = core->real_ms + IDLE_MS;
    forget_idle(core, IDLE_MS);
}

uint64_t tournaments_due_ms(const struct core *core) {
    if (!core->tournaments->by_key) return CORE_NEVER;
    const struct deadline *first = deadline_first(&core->tournaments->tellings);
    return earlier(first ? first->due_ms : CORE_NEVER, core->tournaments->sweep_due_ms);
}
