/* One engine, one file of rules and one match, for the tests of Lua games. */
#ifndef MEADOW_SCRIPT_FIXTURE_H
#define MEADOW_SCRIPT_FIXTURE_H

#include "live_match.h"
#include "random.h"
#include "view_text.h"

#include <setjmp.h>
#include <sodium.h>
#include <stdarg.h>

#include <cmocka.h>

static struct script_engine *engine;
static struct script_rules *rules;
static struct live_match live;
static struct match_news news;

static inline int open_engine(void **state) {
    (void)state;
    engine = script_engine_new();
    return sodium_init() < 0;
}

static inline int close_engine(void **state) {
    (void)state;
    live_match_free(&live);
    match_news_free(&news);
    script_rules_free(rules);
    script_engine_free(engine);
    return 0;
}

static inline void open_text(struct text_file *file, const char *path) {
    if (text_file_open(file, path, &news.problem)) return;
    fail_msg("cannot read %s", path);
    abort(); /* Not reached, but cmocka does not tell the analyser so. */
}

static inline bool try_rules(const char *text) {
    live_match_free(&live);
    script_rules_free(rules);
    rules = script_rules_load(engine, text, strlen(text), false, &news.problem);
    if (rules) live = (struct live_match){.match = script_match_preset(rules)};
    return rules;
}

static inline void expect_success(bool succeeded) {
    if (!succeeded) fail_msg("line %zu: %s", news.problem.line, news.problem.cause);
}

static inline void expect_problem(size_t line, const char *cause) {
    if (news.problem.line != line || !strstr(news.problem.cause, cause))
        fail_msg("wanted line %zu: %s\n got line %zu: %s", line, cause, news.problem.line,
                 news.problem.cause);
}

static inline void use_file(const char *path) {
    char full[1024];
    struct text_file file = {0};
    snprintf(full, sizeof full, SOURCE_ROOT "/%s", path);
    open_text(&file, full);
    expect_success(try_rules(file.text));
    text_file_close(&file);
}

/* A game for two, with a line for each part. A part that is left out does the least that works. */
struct parts {
    const char *top, *fields, *setup, *moves, *play, *view, *guess;
};
enum { TOP_LINE = 1, FIELDS_LINE = 3, SETUP_LINE, MOVES_LINE, PLAY_LINE, VIEW_LINE, GUESS_LINE };

static inline const char *or_else(const char *text, const char *absent) {
    return text ? text : absent;
}

static inline bool try_parts(struct parts parts) {
    struct buffer text = {0};
    buffer_print(
        &text,
        "%s\nreturn {name = 'test', title = 'Test', rules = 'None', players = {2, 2},\n%s\n"
        "setup = function(game) %s end,\nmoves = function(state, seat) %s end,\n"
        "play = function(state, seat, move, game) %s end,\n"
        "view = function(state, seat) %s end,\n",
        or_else(parts.top, ""), or_else(parts.fields, ""), or_else(parts.setup, "return {}"),
        or_else(parts.moves, "return {'go'}"), or_else(parts.play, ""),
        or_else(parts.view, "return {}"));
    if (parts.guess)
        buffer_print(&text, "guess = function(state, seat, game) %s end,", parts.guess);
    buffer_print(&text, "}");
    bool loaded = try_rules((char *)text.data);
    buffer_free(&text);
    return loaded;
}

static inline void start(uint8_t seed) {
    memset(live.match.seed, seed, sizeof live.match.seed);
    expect_success(live_match_start(engine, &live, &news));
}

static inline void start_parts(struct parts parts) {
    expect_success(try_parts(parts));
    start(0);
}

static inline enum live_move try_move(int seat, const char *move) {
    return live_match_move(engine, &live, seat, move, strlen(move), &news);
}

static inline void play(int seat, const char *move) {
    enum live_move outcome = try_move(seat, move);
    expect_success(outcome != LIVE_MOVE_RULES_FAILED);
    if (outcome != LIVE_MOVE_PLAYED) fail_msg("\"%s\" was refused", move);
}

/* Returns the seat that moved. Makes no views, which are most of the cost. */
static inline int play_at_random(uint64_t *random) {
    int seat;
    size_t move;
    script_position_pick(&live.position, random, &seat, &move);
    expect_success(
        live_match_replay(engine, &live, seat, live.position.moves[seat].list[move], &news));
    return seat;
}

static inline const char *logged(size_t line) {
    assert_true(line < news.log.count);
    return news.log.text + news.log.lines[line].start;
}

/* The last step's view as plain text, until the next call. */
static inline const char *drawn(int seat) {
    static const struct view_seats seats = {{"north", "south", "east", "west"}, 4};
    static struct buffer text;
    struct arena arena = {0};
    const struct buffer *bytes = match_news_view(&news, seat);
    const Meadow__View *view = view_read(&arena, bytes->data, bytes->size);
    assert_non_null(view);
    text.size = 0;
    view_print(&text, view, &seats, VIEW_MAX_BYTES);
    arena_free(&arena);
    return (char *)text.data;
}

static inline bool same_bytes(const struct buffer *one, const struct buffer *other) {
    return one->size == other->size && memcmp(one->data, other->data, one->size) == 0;
}

#endif
