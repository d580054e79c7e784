#include "rulebook.h"

#include "built_in.h"
#include "scripted_rules.h"
#include "text.h"

enum { STEPS_PER_US = 60 };

struct rulebook {
    struct editions editions;
    size_t file_count;
    struct listed_file {
        char *name;
        struct edition *edition;
    } files[RULEBOOK_MAX_FILES]; /* By the names of their games. */
};

struct rulebook *rulebook_new(struct rules_host host) {
    struct rulebook *book = allocate(sizeof *book);
    book->editions.host = host;
    return book;
}

void rulebook_free(struct rulebook *book) {
    rulebook_keep_only(book, NULL, 0);
    editions_free(&book->editions);
    free(book);
}

static void unlist(struct rulebook *book, size_t place) {
    struct listed_file *file = &book->files[place];
    file->edition->users--;
    free(file->name);
    memmove(file, file + 1, (--book->file_count - place) * sizeof *file);
}

static void list(struct rulebook *book, const char *name, struct edition *edition) {
    size_t place = book->file_count++;
    for (; place && strcmp(book->files[place - 1].edition->script->name, edition->script->name) > 0;
         place--)
        book->files[place] = book->files[place - 1];
    size_t size = strlen(name) + 1;
    book->files[place] = (struct listed_file){memcpy(allocate(size), name, size), edition};
    edition->users++;
}

void rulebook_keep_only(struct rulebook *book, char *const *files, size_t count) {
    for (size_t place = book->file_count; place--;) {
        size_t i = 0;
        while (i < count && strcmp(files[i], book->files[place].name) != 0) i++;
        if (i == count) unlist(book, place);
    }
}

static struct bytes bytes_of(const char *text) {
    return (struct bytes){(uint8_t *)text, strlen(text)};
}

/* NULL for a built-in game. */
static const struct listed_file *file_at(const struct rulebook *book, size_t index) {
    return index < game_count() ? NULL : &book->files[index - game_count()];
}

bool rulebook_put(struct rulebook *book, const char *file, struct bytes text,
                  struct text_problem *problem) {
    struct edition *edition = edition_load(&book->editions, file, text, problem);
    if (!edition) return false;
    size_t index, place = 0;
    if (rulebook_find(book, bytes_of(edition->script->name), &index, NULL)) {
        const struct listed_file *holder = file_at(book, index);
        if (!holder || strcmp(holder->name, file) != 0) {
            char cause[TEXT_CAUSE_SIZE];
            snprintf(cause, sizeof cause, "the name \"%s\" belongs to %.200s",
                     edition->script->name, holder ? holder->name : "a built-in game");
            return text_problem_set(problem, 0, cause);
        }
    }
    while (place < book->file_count && strcmp(book->files[place].name, file) != 0) place++;
    if (place == RULEBOOK_MAX_FILES)
        return text_problem_set(problem, 0, "a server hosts at most 256 rules files");
    if (place < book->file_count) unlist(book, place);
    list(book, file, edition);
    return true;
}

size_t rulebook_count(const struct rulebook *book) {
    return game_count() + book->file_count;
}

static const char *name_at(const struct rulebook *book, size_t index) {
    const struct listed_file *file = file_at(book, index);
    return file ? file->edition->script->name : game_at(index)->name;
}

static bool refuse_name(const struct rulebook *book, struct bytes name, struct game_error *error) {
    enum { MAX_LIST_BYTES = 80 };
    char quote[GAME_QUOTE_SIZE];
    struct buffer names = {0};
    size_t count = rulebook_count(book), i = 0;
    for (; i < count && names.size < MAX_LIST_BYTES; i++)
        buffer_print(&names, "%s%s",
                     i == 0          ? ""
                     : i + 1 < count ? ", "
                                     : " and ",
                     name_at(book, i));
    if (i < count) buffer_print(&names, " and %zu more", count - i);
    game_fail(error, "no_such_game", "There is no game called \"%s\". The games are %s",
              text_clean(quote, sizeof quote, (char *)name.data, name.size), (char *)names.data);
    buffer_free(&names);
    return false;
}

bool rulebook_find(const struct rulebook *book, struct bytes name, size_t *index,
                   struct game_error *error) {
    for (*index = 0; *index < rulebook_count(book); ++*index)
        if (text_matches(name_at(book, *index), name.data, name.size)) return true;
    return error && refuse_name(book, name, error);
}

Meadow__GameRules *rulebook_describe(const struct rulebook *book, size_t index,
                                     struct arena *arena) {
    const struct listed_file *file = file_at(book, index);
    return file ? scripted_describe(file->edition, arena)
                : built_in_describe(game_at(index), arena);
}

static struct edition *find_stored(struct rulebook *book, const struct rules_wanted *wanted) {
    struct text_problem problem;
    if (!edition_find(&book->editions, wanted->hash) && wanted->source.size)
        edition_load(&book->editions, NULL, wanted->source, &problem);
    return edition_find(&book->editions, wanted->hash);
}

bool rulebook_choose(struct rulebook *book, const struct rules_wanted *wanted, struct rules *rules,
                     struct game_error *error) {
    struct edition *edition;
    size_t index;
    if (wanted->hash.size) {
        edition = find_stored(book, wanted);
        if (!edition) return game_fail(error, "damaged", "The game's rules are lost or damaged.");
    } else if (!rulebook_find(book, wanted->name, &index, error)) {
        return false;
    } else if (file_at(book, index)) {
        edition = file_at(book, index)->edition;
    } else {
        return built_in_choose(rules, game_at(index), wanted->options, wanted->option_count,
                               wanted->players, error);
    }
    return scripted_choose(rules, edition, wanted->options, wanted->option_count, wanted->players,
                           error);
}

bool rulebook_is_latest(const struct rulebook *book, const struct rules *rules) {
    for (size_t place = 0; rules->scripted && place < book->file_count; place++)
        if (book->files[place].edition == rules->edition) return true;
    return !rules->scripted;
}

bool rulebook_renew(struct rulebook *book, struct rules *rules, struct game_error *error) {
    if (rulebook_is_latest(book, rules)) return true;
    struct arena arena = {0};
    Meadow__Option **old, *kept[RULES_MAX_OPTIONS];
    size_t old_count = rules_list_options(rules, &arena, &old);
    struct rules_wanted wanted = {
        .name = bytes_of(rules->name), .options = kept, .players = rules->max_players};
    struct rules renewed;
    for (size_t i = 0; i < old_count; i++) {
        kept[wanted.option_count++] = old[i];
        if (!rulebook_choose(book, &wanted, &renewed, NULL)) wanted.option_count--;
    }
    bool found = rulebook_choose(book, &wanted, &renewed, error);
    if (found) *rules = renewed;
    arena_free(&arena);
    return found;
}

uint64_t rulebook_work_us(const struct rulebook *book) {
    return book->editions.engine ? script_engine_work(book->editions.engine) / STEPS_PER_US : 0;
}
