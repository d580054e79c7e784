#include "editions.h"

#include "text.h"

/* A few are kept, or each load of an old room would run its file again. */
enum { MAX_UNUSED = 16 };

static bool give_up(void *context) {
    const struct editions *editions = context;
    return editions->host.give_up(editions->host.context, editions->steps);
}

struct script_engine *editions_begin_step(struct editions *editions) {
    if (!editions->engine) {
        editions->engine = script_engine_new();
        if (editions->host.give_up) script_engine_watch(editions->engine, give_up, editions);
    }
    editions->steps++;
    return editions->engine;
}

struct edition *edition_find(struct editions *editions, struct bytes hash) {
    struct edition *edition = NULL;
    if (hash.size == SCRIPT_HASH_BYTES)
        HASH_FIND(hh, editions->by_hash, hash.data, SCRIPT_HASH_BYTES, edition);
    return edition;
}

static void drop(struct editions *editions, struct edition *edition) {
    HASH_DEL(editions->by_hash, edition);
    script_rules_free(edition->script);
    free(edition);
}

static void drop_oldest_unused(struct editions *editions) {
    struct edition *oldest = NULL;
    size_t unused = 0;
    for (struct edition *edition = editions->by_hash; edition; edition = edition->hh.next)
        if (!edition->users && !unused++) oldest = edition;
    if (unused >= MAX_UNUSED) drop(editions, oldest);
}

struct edition *edition_load(struct editions *editions, const char *file, struct bytes text,
                             struct text_problem *problem) {
    struct script_rules *script =
        script_rules_load(editions_begin_step(editions), text.data, text.size, !file, problem);
    if (!script) return NULL;
    struct edition *edition =
        edition_find(editions, (struct bytes){script->source.hash, SCRIPT_HASH_BYTES});
    if (edition) {
        script_rules_free(script);
    } else {
        drop_oldest_unused(editions);
        edition = allocate(sizeof *edition);
        *edition = (struct edition){.editions = editions, .script = script};
        snprintf(edition->file, sizeof edition->file, "%s.lua", script->name);
        HASH_ADD_KEYPTR(hh, editions->by_hash, script->source.hash, SCRIPT_HASH_BYTES, edition);
    }
    if (file) text_clean(edition->file, sizeof edition->file, file, strlen(file));
    return edition;
}

bool edition_fail(const struct edition *edition, struct game_error *error) {
    const struct editions *editions = edition->editions;
    struct text_problem problem = editions->news.problem;
    if (edition->script->hidden)
        text_problem_set(&problem, problem.line,
                         "failed; the cause may quote secrets, so find it with meadow-game check");
    char mistake[TEXT_PROBLEM_SIZE];
    text_describe_problem(&problem, edition->file, mistake);
    if (editions->host.report) editions->host.report(editions->host.context, mistake);
    char line[32] = "";
    if (problem.line) snprintf(line, sizeof line, ", line %zu", problem.line);
    return game_fail(error, "rules_failed",
                     "The game's rules have a mistake (%.64s%s), so nothing was changed. Tell the "
                     "server's operator.",
                     edition->file, line);
}

void editions_free(struct editions *editions) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes uthash's head to have a predecessor. */
    while (editions->by_hash) drop(editions, editions->by_hash);
    match_news_free(&editions->news);
    if (editions->engine) script_engine_free(editions->engine);
}
