#include "shadow.h"

#include "rig.h"

uint64_t shadow_digest(const void *bytes, size_t size) {
    uint64_t digest = 0;
    for (size_t i = 0; i < size; i++) digest = digest * 1000003 + ((const uint8_t *)bytes)[i];
    return digest;
}

uint64_t shadow_digest_moves(char *const *moves, size_t count) {
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++)
        digest = digest * 31 + shadow_digest(moves[i], strlen(moves[i]));
    return digest;
}

static struct script_rules *rules_at(const struct shadows *shadows, size_t index) {
    struct script_rules **all = (void *)shadows->rules.data;
    return index < shadows->rules.size / sizeof(void *) ? all[index] : NULL;
}

void shadows_note_rules(struct shadows *shadows, struct bytes source) {
    struct script_rules *rules;
    for (size_t i = 0; (rules = rules_at(shadows, i)); i++)
        if (strncmp(rules->source.text, (char *)source.data, source.size) == 0) return;
    if (!shadows->engine) shadows->engine = script_engine_new();
    struct text_problem problem;
    rules = script_rules_load(shadows->engine, source.data, source.size, true, &problem);
    REQUIRE(rules, "the stored rules do not load: %s", problem.cause);
    buffer_append(&shadows->rules, &rules, sizeof(void *));
}

void shadows_free(struct shadows *shadows) {
    for (size_t i = 0; rules_at(shadows, i); i++) script_rules_free(rules_at(shadows, i));
    buffer_free(&shadows->rules);
    match_news_free(&shadows->news);
    if (shadows->engine) script_engine_free(shadows->engine);
}

static void remember(struct shadow *shadow, const struct match_news *news) {
    const struct script_position *now = &shadow->live.position;
    REQUIRE(now->ply <= SHADOW_MAX_PLIES, "the test's game is too long");
    struct shadow_position *kept = &shadow->positions[now->ply];
    for (int seat = SCRIPT_EVERYONE; seat < shadow->live.match.players; seat++) {
        const struct buffer *view = match_news_view(news, seat);
        kept->views[seat + 1] = shadow_digest(view->data, view->size);
        if (seat == SCRIPT_EVERYONE || !now->moves[seat].count) continue;
        kept->acting |= 1U << seat;
        kept->moves[seat] = shadow_digest_moves(now->moves[seat].list, now->moves[seat].count);
    }
}

static bool has_hash(const struct script_rules *rules, const Meadow__StoredRoom *stored) {
    return memcmp(rules->source.hash, stored->script->rules_hash.data, SCRIPT_HASH_BYTES) == 0;
}

struct shadow *shadow_start(struct shadows *shadows, const Meadow__StoredRoom *stored,
                            struct arena *arena) {
    const struct script_rules *rules;
    for (size_t i = 0; (rules = rules_at(shadows, i)) && !has_hash(rules, stored);) i++;
    REQUIRE(rules, "%s was stored without its rules", stored->name);
    struct shadow *shadow = arena_take(arena, sizeof *shadow);
    struct script_match *match = &shadow->live.match;
    struct text_problem *problem = &shadows->news.problem;
    *match = script_match_preset(rules);
    memcpy(match->seed, stored->script->seed.data, sizeof match->seed);
    REQUIRE(script_match_set_players(match, stored->script->players, problem) &&
                script_match_set_option(match, stored->options[0]->name, stored->options[0]->value,
                                        problem) &&
                live_match_start(shadows->engine, &shadow->live, &shadows->news),
            "%s began a game that its rules refuse: %s", stored->name, problem->cause);
    remember(shadow, &shadows->news);
    return shadow;
}

void shadow_play(struct shadows *shadows, struct shadow *shadow, int seat, size_t move,
                 struct arena *arena) {
    struct live_match *live = &shadow->live;
    REQUIRE(seat >= 0 && move < live->position.moves[seat].count, "an illegal move was stored");
    struct shadow_position *answered = &shadow->positions[live->position.ply];
    answered->move = arena_text(arena, live->position.moves[seat].list[move]);
    for (answered->able_since = live->position.ply; answered->able_since; answered->able_since--) {
        const struct shadow_position *before = &shadow->positions[answered->able_since - 1];
        if (!(before->acting >> seat & 1) || before->mover == seat) break;
    }
    answered->mover = seat;
    REQUIRE(live_match_move(shadows->engine, live, seat, answered->move, strlen(answered->move),
                            &shadows->news) == LIVE_MOVE_PLAYED,
            "a move was stored although the rules fail on it");
    remember(shadow, &shadows->news);
}

bool shadow_agrees(const struct shadow *shadow, const Meadow__StoredRoom *stored) {
    const struct live_match *live = &shadow->live;
    const Meadow__StoredScript *script = stored->script;
    return has_hash(live->match.rules, stored) &&
           memcmp(live->match.seed, script->seed.data, sizeof live->match.seed) == 0 &&
           live->position.state.size == script->state.len &&
           memcmp(live->position.state.data, script->state.data, script->state.len) == 0;
}
