#include "tournaments.h"

#include "followers.h"
#include "tournament_storage.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    IDLE_MS = 60000,
    /* Play time stops for a slow commit, so after this much no change is still on its way. */
    LEAST_IDLE_MS = 1000,
    EXPIRY_SWEEP_MS = 3600000,
    EXPIRED_PER_BATCH = 4,
};

struct tournament *tournaments_find(struct core *core, const char *name) {
    char key[TEXT_ROOM_SIZE];
    text_lower_all(text_clean(key, sizeof key, name, strlen(name)));
    struct tournament *tournament;
    HASH_FIND_STR(core->tournaments->by_key, key, tournament);
    if (tournament) tournament->used_ms = core->play_ms;
    return tournament;
}

struct tournament *tournaments_take_in(struct core *core, const struct op_tournament *loaded) {
    struct tournament *tournament =
        tournaments_find(core, loaded->row.key) ? NULL : tournament_decode(loaded);
    if (!tournament) return NULL;
    tournament->used_ms = core->play_ms;
    HASH_ADD_STR(core->tournaments->by_key, key, tournament);
    return tournament;
}

void tournament_set_queued(struct core *core, struct tournament *tournament, bool queued) {
    if (tournament->prev_queued)
        DL_DELETE2(core->tournaments->queued, tournament, prev_queued, next_queued);
    tournament->prev_queued = NULL;
    if (queued) DL_APPEND2(core->tournaments->queued, tournament, prev_queued, next_queued);
}

void tournaments_drop(struct core *core, struct tournament *tournament) {
    while (tournament->followers) {
        session_dismiss(core, tournament->followers->session, "room_moved",
                        "The tournament must be loaded again. Reconnect to carry on.", true);
        follower_remove(core, tournament->followers);
    }
    deadline_set(&core->tournaments->tellings, &tournament->telling, CORE_NEVER);
    tournament_set_queued(core, tournament, false);
    HASH_DEL(core->tournaments->by_key, tournament);
    tournament_free(tournament);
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
            tournament->used_ms + idle_ms <= core->play_ms)
            tournaments_drop(core, tournament);
    }
}

/* Its followers miss only a later correction, and must not keep others' tournaments out. */
static void forget_one_finished(struct core *core) {
    for (struct tournament *each = core->tournaments->by_key; each; each = each->hh.next) {
        if (!tournament_is_in(each, MEADOW__PHASE__PHASE_OVER) ||
            each->used_ms + LEAST_IDLE_MS > core->play_ms)
            continue;
        while (each->followers) follower_remove(core, each->followers);
        tournaments_drop(core, each);
        return;
    }
}

static bool is_full(const struct core *core) {
    return HASH_COUNT(core->tournaments->by_key) >= MAX_TOURNAMENTS_IN_MEMORY;
}

bool tournaments_make_space(struct core *core) {
    if (is_full(core)) forget_idle(core, LEAST_IDLE_MS);
    if (is_full(core)) forget_one_finished(core);
    return !is_full(core);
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
    tournament->used_ms = core->play_ms;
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

static void drop_expired(struct core *core, struct op *op, void *unused) {
    (void)unused;
    const struct op_tournaments *expired = &op->tournaments;
    for (size_t i = 0; i < expired->count; i++) {
        struct tournament *tournament = tournaments_find(core, expired->rows[i].key);
        if (tournament) tournaments_drop(core, tournament);
    }
    if (expired->count == expired->limit) core->tournaments->expiry_due_ms = core->real_ms;
}

void tournaments_do_upkeep(struct core *core) {
    struct tournaments *all = core->tournaments;
    followers_tell_due(core);
    if (all->expiry_due_ms <= core->real_ms) {
        all->expiry_due_ms = core->real_ms + EXPIRY_SWEEP_MS;
        commit_ask(core, OP_EXPIRE_TOURNAMENTS, drop_expired, NULL)->op->tournaments.limit =
            EXPIRED_PER_BATCH;
    }
    if (all->by_key && all->sweep_due_ms <= core->real_ms) {
        all->sweep_due_ms = core->real_ms + IDLE_MS;
        forget_idle(core, IDLE_MS);
    }
}

uint64_t tournaments_due_ms(const struct core *core) {
    const struct tournaments *all = core->tournaments;
    const struct deadline *first = deadline_first(&all->tellings);
    uint64_t due_ms = earlier(all->expiry_due_ms, first ? first->due_ms : CORE_NEVER);
    return all->by_key ? earlier(due_ms, all->sweep_due_ms) : due_ms;
}
