#include "scripted_match.h"

#include "game_log.h"
#include "view_writer.h"

static struct scripted *make(struct position *position, const struct rules *rules,
                             const uint8_t *seed) {
    struct scripted *game = position->scripted = allocate(sizeof *game);
    game->edition = rules->edition;
    game->edition->users++;
    game->dealt = rules->hidden;
    struct script_match *match = &game->live.match;
    *match = (struct script_match){.rules = rules->edition->script, .players = rules->max_players};
    memcpy(match->options, rules->numbers, sizeof match->options);
    memcpy(match->seed, seed, sizeof match->seed);
    return game;
}

void scripted_free(struct position *position) {
    struct scripted *game = position->scripted;
    if (!game) return;
    game->edition->users--;
    live_match_free(&game->live);
    buffer_free(&game->move_texts);
    buffer_free(&game->log);
    for (size_t i = 0; i < COUNT_OF(game->views); i++) buffer_free(&game->views[i]);
    free(game->move_starts);
    free(game);
}

static void note_acting(struct position *position) {
    const struct live_match *live = &position->scripted->live;
    position->acting = 0;
    for (int seat = 0; seat < live->match.players; seat++)
        if (live->position.moves[seat].count) position->acting |= (uint8_t)(1U << seat);
}

static int views_end(const struct scripted *game) {
    return game->edition->script->hidden ? game->live.match.players : 0;
}

static void take_news(struct position *position, bool has_views) {
    struct scripted *game = position->scripted;
    const struct match_news *news = &game->edition->editions->news;
    game->dealt |= game->live.position.rolled;
    game_log_add(&game->log, game->live.position.ply, &news->log);
    note_acting(position);
    if (!has_views) return;
    for (int seat = SCRIPT_EVERYONE; seat < views_end(game); seat++) {
        const struct buffer *view = match_news_view(news, seat);
        game->views[seat + 1].size = 0;
        buffer_append(&game->views[seat + 1], view->data, view->size);
    }
    view_find_scores(&game->views[0], game->scores);
}

bool scripted_start(struct position *position, const struct rules *rules, const uint8_t *seed,
                    bool replaying, struct game_error *error) {
    struct scripted *game = make(position, rules, seed);
    struct editions *editions = game->edition->editions;
    if (!(replaying ? live_match_restart : live_match_start)(editions_begin_step(editions),
                                                             &game->live, &editions->news))
        return edition_fail(game->edition, error);
    take_news(position, !replaying);
    return true;
}

static void note_move_start(struct scripted *game, size_t ply, size_t start) {
    game->move_starts = plies_make_room(game->move_starts, ply, sizeof *game->move_starts);
    game->move_starts[ply] = (uint32_t)start;
}

bool scripted_play(struct position *position, int player, game_move move, bool replaying,
                   struct game_error *error) {
    struct scripted *game = position->scripted;
    if (!position_awaits(position, player) || move >= game->live.position.moves[player].count)
        return game_fail(error, "bad_move", "That move is not open to you.");
    struct editions *editions = game->edition->editions;
    struct match_news *news = &editions->news;
    struct script_engine *engine = editions_begin_step(editions);
    const char *text = game->live.position.moves[player].list[move];
    if (replaying ? !live_match_replay(engine, &game->live, player, text, news)
                  : live_match_move(engine, &game->live, player, text, strlen(text), news) !=
                        LIVE_MOVE_PLAYED)
        return edition_fail(game->edition, error);
    note_move_start(game, position->ply, game->move_texts.size);
    buffer_append(&game->move_texts, news->move, strlen(news->move) + 1);
    take_news(position, !replaying);
    return true;
}

bool scripted_draw(struct position *position) {
    struct scripted *game = position->scripted;
    struct editions *editions = game->edition->editions;
    struct script_match match = game->live.match;
    match.replaying = true;
    for (int seat = SCRIPT_EVERYONE; seat < views_end(game); seat++)
        if (!script_view(editions_begin_step(editions), &match, &game->live.position, seat,
                         &game->views[seat + 1], &editions->news.problem))
            return edition_fail(game->edition, NULL);
    view_find_scores(&game->views[0], game->scores);
    return true;
}

static ProtobufCBinaryData binary(const struct buffer *buffer) {
    return (ProtobufCBinaryData){buffer->size, buffer->data};
}

void scripted_store(const struct position *position, Meadow__StoredRoom *stored,
                    struct arena *arena) {
    struct scripted *game = position->scripted;
    struct live_match *live = &game->live;
    Meadow__StoredScript *script = arena_message(arena, &meadow__stored_script__descriptor);
    size_t players = (size_t)live->match.players;
    script->rules_hash =
        (ProtobufCBinaryData){SCRIPT_HASH_BYTES, game->edition->script->source.hash};
    script->players = (uint32_t)players;
    script->seed = (ProtobufCBinaryData){DICE_SEED_BYTES, live->match.seed};
    script->dealt = game->dealt;
    script->state = binary(&live->position.state);
    script->n_able_since = players;
    script->able_since = live->able_since;
    script->moves = binary(&game->move_texts);
    script->log = binary(&game->log);
    script->reason = live->position.result.reason;
    script->ranks = (ProtobufCBinaryData){players, live->position.result.ranks};
    stored->script = script;
}

static bool load_move_texts(struct scripted *game, ProtobufCBinaryData texts, size_t plies) {
    size_t at = 0;
    for (size_t ply = 0; ply < plies; ply++) {
        const uint8_t *end = at < texts.len ? memchr(texts.data + at, '\0', texts.len - at) : NULL;
        if (!end || end - (texts.data + at) > VIEW_MAX_MOVE_BYTES) return false;
        note_move_start(game, ply, at);
        at = (size_t)(end - texts.data) + 1;
    }
    buffer_append(&game->move_texts, texts.data, at);
    return at == texts.len;
}

/* The state is kept, not replayed, so that loading a long game costs no more than a short one. */
bool scripted_load(struct position *position, const struct rules *rules,
                   const Meadow__StoredRoom *stored) {
    const Meadow__StoredScript *script = stored->script;
    if (!script || script->seed.len != DICE_SEED_BYTES ||
        script->n_able_since != rules->max_players || script->ranks.len != rules->max_players ||
        strlen(script->reason) > SCRIPT_MAX_WORD_BYTES ||
        !game_log_is_sound((struct bytes){script->log.data, script->log.len}))
        return false;
    struct scripted *game = make(position, rules, script->seed.data);
    struct live_match *live = &game->live;
    game->dealt = script->dealt;
    live->position.ply = position->ply;
    buffer_append(&live->position.state, script->state.data, script->state.len);
    memcpy(live->able_since, script->able_since, script->n_able_since * sizeof *live->able_since);
    buffer_append(&game->log, script->log.data, script->log.len);
    memcpy(live->position.result.reason, script->reason, strlen(script->reason));
    memcpy(live->position.result.ranks, script->ranks.data, script->ranks.len);
    struct editions *editions = game->edition->editions;
    if (!load_move_texts(game, script->moves, position->ply)) return false;
    if (!live_match_resume(editions_begin_step(editions), live, &editions->news))
        return edition_fail(game->edition, NULL);
    note_acting(position);
    return true;
}
