#include "results.h"

#include "durable_file.h"
#include "launch.h"
#include "record.h"
#include "standings.h"
#include "support.h"

#include <fcntl.h>
#include <sodium.h>
#include <unistd.h>

#define TERMS "league.txt"
#define DICE_KEY ".dice"

enum { DIGEST_BYTES = 16, CHUNK_BYTES = 1 << 16 };

static char *path_in(const char *folder, const char *name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

static char *record_path(const char *folder, const struct fixture *fixture, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/games/%s.txt", folder, fixture->id);
    return path;
}

/* ---------------------------------------------------------------- Whose folder it is */

/* Of the text, or of the file that it names. */
static void print_digest(struct buffer *out, const char *text, bool is_file) {
    static uint8_t chunk[CHUNK_BYTES];
    uint8_t digest[DIGEST_BYTES];
    char hex[2 * DIGEST_BYTES + 1];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof digest);
    FILE *file = is_file ? fopen(text, "rb") : NULL;
    while (file && !feof(file) && !ferror(file))
        crypto_generichash_update(&state, chunk, fread(chunk, 1, sizeof chunk, file));
    if (file) fclose(file);
    if (!is_file) crypto_generichash_update(&state, (const uint8_t *)text, strlen(text));
    crypto_generichash_final(&state, digest, sizeof digest);
    buffer_print(out, "%s\n", sodium_bin2hex(hex, sizeof hex, digest, sizeof digest));
}

static void print_game(struct buffer *out, const struct league *league) {
    const struct script_rules *rules = league->rules;
    if (rules) {
        buffer_print(out, "game: %s, version ", rules->name);
        print_digest(out, rules->source.text, false);
        for (size_t i = 0; i < rules->option_count; i++)
            buffer_print(out, "option: %s %d\n", rules->options[i].name, league->match.options[i]);
        return;
    }
    const meadow_game *game = meadow_setup_game(league->setup);
    meadow_board *board = meadow_board_new(league->setup);
    buffer_print(out, "game: %s\n", meadow_game_name(game));
    for (size_t i = 0; i < meadow_game_option_count(game); i++) {
        const char *name = meadow_game_option_name(game, i);
        const char *value = meadow_board_option(board, name);
        buffer_print(out, "option: %s %s\n", name, value ? value : "none");
    }
    meadow_board_free(board);
}

/* All that decides a game. The number of rounds does not. */
static void print_terms(struct buffer *out, const struct league *league) {
    print_game(out, league);
    buffer_print(out, "move-time: %u ms\nstart-time: %u ms\nmemory: %u MiB\n", league->move_ms,
                 league->start_ms, league->memory_mib);
    buffer_print(out, "random-moves: %u\nseed: %u\nentrants: %zu\n", league->random_moves,
                 league->seed, league->entrants.count);
    for (size_t i = 0; i < league->entrants.count; i++) {
        const struct entrant *entrant = &league->entrants.list[i];
        const char *command = entrant->command;
        buffer_print(out, "entrant: %s, as %s, version ", entrant->name, entrant->account);
        print_digest(out, command, !entrant->level && launch_is_file(command));
    }
}

static bool has_same_terms(const char *folder, char *terms, char error[MEADOW_ERROR_SIZE]) {
    char path[PATH_MAX];
    struct text_file saved, wanted = {terms, terms, 0};
    struct text_problem problem;
    if (!text_file_open(&saved, path_in(folder, TERMS, path), &problem))
        return lib_fail(error, "cannot read %s: %s", path, problem.cause);
    const char *was, *now;
    do {
        was = text_file_next(&saved);
        now = text_file_next(&wanted);
    } while (was && now && strcmp(was, now) == 0);
    if (now)
        lib_fail(error, "%s holds a league with '%s', but this has '%s'; give another --out",
                 folder, was ? was : "", now);
    text_file_close(&saved);
    return !now;
}

/* The lock lasts as long as the process, so its file is never closed. */
static bool lock(const char *folder, char error[MEADOW_ERROR_SIZE]) {
    char path[PATH_MAX];
    int file = durable_make_directory(folder)
                   ? open(path_in(folder, ".lock", path), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                   : -1;
    if (file < 0) return lib_fail(error, "cannot write in %s: %s", folder, strerror(errno));
    return lockf(file, F_TLOCK, 0) == 0 ||
           lib_fail(error, "another meadow-arena is using %s", folder);
}

static bool has(const char *folder, const char *name) {
    char path[PATH_MAX];
    return access(path_in(folder, name, path), F_OK) == 0;
}

bool results_claim(const char *folder, const struct league *league, char error[MEADOW_ERROR_SIZE]) {
    char path[PATH_MAX];
    bool has_results = has(folder, "games") || has(folder, "standings.csv");
    if (has_results && !has(folder, TERMS))
        return lib_fail(error, "%s has results that are not a league's; give another --out",
                        folder);
    if (!lock(folder, error)) return false;
    struct buffer terms = {0};
    print_terms(&terms, league);
    bool claimed = has_results ? has_same_terms(folder, (char *)terms.data, error)
                               : standings_write_file(folder, TERMS, (char *)terms.data, error);
    buffer_free(&terms);
    return claimed && (durable_make_directory(path_in(folder, "stderr", path)) ||
                       lib_fail(error, "cannot make %s: %s", path, strerror(errno)));
}

bool results_keep_dice_key(const char *folder, char *key, char error[MEADOW_ERROR_SIZE]) {
    char path[PATH_MAX];
    struct text_file file;
    struct text_problem problem;
    if (!text_file_open(&file, path_in(folder, DICE_KEY, path), &problem))
        return standings_write_file(folder, DICE_KEY, key, error);
    const char *kept = text_file_next(&file);
    bool whole = kept && strlen(kept) == strlen(key);
    if (whole) memcpy(key, kept, strlen(kept) + 1);
    text_file_close(&file);
    return whole || lib_fail(error, "%s is damaged; delete it to go on with new dice", path);
}

/* ---------------------------------------------------------------- Each game's files */

/* Each run has a new server, whose ids start afresh, so the record takes the league's own. */
bool results_write_record(const char *folder, const struct fixture *fixture,
                          const meadow_data *record, char error[MEADOW_ERROR_SIZE]) {
    Meadow__GameRecord renamed = *(const Meadow__GameRecord *)record;
    renamed.game_id = (char *)fixture->id;
    struct arena arena = {0};
    bool written =
        standings_write_game(folder, fixture->id, record_format(&arena, &renamed), error);
    arena_free(&arena);
    return written;
}

static void take_outcome(const meadow_data *record, struct outcome *outcome) {
    const meadow_data *result = meadow_data_part(record, "result");
    const meadow_data *incidents = meadow_data_part(record, "incidents");
    outcome->is_known = true;
    outcome->winner = (int)meadow_data_number(result, "winner") - 1;
    outcome->both_lost = outcome->winner < 0 && meadow_data_number(result, "ranks") > 1;
    lib_set_text(&outcome->reason, meadow_data_text(result, "reason"));
    for (size_t i = 0; outcome->winner >= 0 && i < meadow_data_count(incidents, "list"); i++) {
        const meadow_data *incident = meadow_data_part_at(incidents, "list", i);
        const char *detail = meadow_data_text(incident, "detail");
        char clean[MEADOW_ERROR_SIZE];
        if (strcmp(meadow_data_text(incident, "kind"), outcome->reason) == 0)
            lib_set_text(&outcome->forfeit,
                         text_clean(clean, sizeof clean, detail, strlen(detail)));
    }
}

bool results_read_outcome(const char *folder, const struct fixture *fixture,
                          struct outcome *outcome, char error[MEADOW_ERROR_SIZE]) {
    char path[PATH_MAX], problem[MEADOW_ERROR_SIZE];
    if (access(record_path(folder, fixture, path), F_OK) != 0) return true;
    meadow_data *record = meadow_record_read(path, problem);
    if (!record) return lib_fail(error, "%s (delete the file to play that game again)", problem);
    bool fits = meadow_data_count(record, "players") == SEATS &&
                strcmp(meadow_data_text(record, "game_id"), fixture->id) == 0;
    if (fits) take_outcome(record, outcome);
    meadow_data_free(record);
    return fits || lib_fail(error, "%s is the record of another game", path);
}

void results_clear_stderr(const char *folder, const struct fixture *fixture,
                          const struct entrant *entrant, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/stderr/%s.%s.txt", folder, fixture->id, entrant->account);
    unlink(path);
}

void results_discard(const char *folder, const struct fixture *fixture) {
    char path[PATH_MAX];
    unlink(record_path(folder, fixture, path));
}
