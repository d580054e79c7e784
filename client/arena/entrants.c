#include "entrants.h"

#include "ai.h"
#include "launch.h"
#include "support.h"
#include "text_file.h"

#include <dirent.h>
#include <unistd.h>
#include <utf8proc.h>

static const char *find_level(const char *word) {
    enum ai_level level;
    return ai_level_parse(word, strlen(word), &level) ? ai_level_name(level) : NULL;
}

static struct entrant *add(struct entrants *entrants, const struct cli *cli, const char *name,
                           size_t length, const char *command) {
    if (entrants->count == MAX_ENTRANTS)
        cli_usage_error(cli, "a league takes at most %d entrants", MAX_ENTRANTS);
    struct entrant *entrant = &entrants->list[entrants->count++];
    text_clean(entrant->name, sizeof entrant->name, name, length);
    entrant->level = find_level(command);
    lib_set_text(&entrant->command, command);
    return entrant;
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void add_file(struct entrants *entrants, const struct cli *cli, const char *path) {
    const char *name = file_name(path), *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    add(entrants, cli, name, length, path)->is_named_for_file = true;
}

static int is_visible(const struct dirent *entry) {
    return *entry->d_name != '.' && entry->d_name[strlen(entry->d_name) - 1] != '~' &&
           strcmp(entry->d_name, "__pycache__") != 0 && strcmp(entry->d_name, "__MACOSX") != 0;
}

static bool add_folder(struct entrants *entrants, const struct cli *cli, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) return false;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                 entries[i]->d_name);
        if (!launch_is_file(path))
            cli_complain(cli,
                         "left out %s, which is not a file; name any program in it as an entrant",
                         path);
        else if (launch_knows_file(path))
            add_file(entrants, cli, path);
        else
            cli_complain(cli, "left out %s, which has no #! line and is not compiled for Linux",
                         path);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

void entrants_add(struct entrants *entrants, const struct cli *cli, const char *word) {
    char copy[CLI_TIDIED_SIZE];
    if (access(word, F_OK) != 0 && snprintf(copy, sizeof copy, "%s", word) < (int)sizeof copy)
        word = text_unquote(copy);
    const char *level = find_level(word), *sign = strchr(word, '=');
    if (level) {
        add(entrants, cli, level, strlen(level), level);
    } else if (launch_is_file(word)) {
        add_file(entrants, cli, word);
    } else if (!add_folder(entrants, cli, word)) {
        if (!sign)
            cli_usage_error(cli,
                            "cannot enter '%s': %s; an entrant is a file, a folder, NAME=COMMAND, "
                            "easy, normal or hard",
                            word, strerror(errno));
        if (sign == word || !sign[1])
            cli_usage_error(cli, "'%s' needs both a name and a command, as in mine=./search", word);
        add(entrants, cli, word, (size_t)(sign - word), sign + 1);
    }
}

static bool looks_alike(const char *one, const char *other) {
    char skeletons[2][TEXT_NAME_SIZE];
    text_name_skeleton(one, skeletons[0]);
    text_name_skeleton(other, skeletons[1]);
    return strcmp(skeletons[0], skeletons[1]) == 0;
}

static bool take_account(struct entrants *entrants, struct entrant *entrant, const char *wanted) {
    if (text_check_name(wanted, strlen(wanted))) return false;
    for (int level = 0; level < AI_LEVEL_COUNT; level++) {
        char servers_own[TEXT_NAME_SIZE];
        snprintf(servers_own, sizeof servers_own, "bot-%s", ai_level_name((enum ai_level)level));
        if (looks_alike(wanted, servers_own)) return false;
    }
    for (size_t i = 0; i < entrants->count; i++)
        if (looks_alike(wanted, entrants->list[i].account)) return false;
    memcpy(entrant->account, wanted, strlen(wanted) + 1);
    return true;
}

static void make_up_account(struct entrants *entrants, struct entrant *entrant) {
    char stem[TEXT_NAME_SIZE - sizeof "-200" + 1] = "", wanted[2 * TEXT_NAME_SIZE];
    size_t length = 0;
    utf8proc_uint8_t *unaccented = NULL;
    utf8proc_map((utf8proc_uint8_t *)entrant->name, 0, &unaccented,
                 UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK);
    const char *at = (char *)unaccented;
    /* Paths have their first folders in common. */
    while (at && strchr(at, '/') != strrchr(at, '/')) at = strchr(at, '/') + 1;
    for (; at && *at && length + 1 < sizeof stem; at++) {
        if (!text_check_room(at, 1))
            stem[length++] = *at;
        else if (length && stem[length - 1] != '_')
            stem[length++] = '_';
    }
    free(unaccented);
    snprintf(wanted, sizeof wanted, "%s", stem);
    for (int number = 2; !take_account(entrants, entrant, wanted); number++)
        snprintf(wanted, sizeof wanted, "%s-%d", length ? stem : "entrant", number);
}

static int by_name(const void *one, const void *other) {
    return strcmp(((const struct entrant *)one)->name, ((const struct entrant *)other)->name);
}

/* Another of the same name, or NULL. */
static const struct entrant *find_namesake(const struct entrants *entrants,
                                           const struct entrant *entrant) {
    for (const struct entrant *other = entrants->list; other < entrants->list + entrants->count;
         other++)
        if (other != entrant && strcmp(other->name, entrant->name) == 0) return other;
    return NULL;
}

static void lengthen_shared_names(struct entrants *entrants, bool to_whole_path) {
    bool is_shared[MAX_ENTRANTS];
    for (size_t i = 0; i < entrants->count; i++)
        is_shared[i] = find_namesake(entrants, &entrants->list[i]);
    for (size_t i = 0; i < entrants->count; i++) {
        struct entrant *entrant = &entrants->list[i];
        const char *name = to_whole_path ? entrant->command : file_name(entrant->command);
        if (is_shared[i] && entrant->is_named_for_file)
            text_clean(entrant->name, sizeof entrant->name, name, strlen(name));
    }
}

static void tell_names_apart(struct entrants *entrants, const struct cli *cli) {
    lengthen_shared_names(entrants, false);
    lengthen_shared_names(entrants, true);
    for (size_t i = 0; i < entrants->count; i++) {
        const struct entrant *entrant = &entrants->list[i],
                             *other = find_namesake(entrants, entrant);
        if (other)
            cli_usage_error(cli, "'%s' and '%s' are both called %s; enter one as NAME=COMMAND",
                            entrant->command, other->command, entrant->name);
    }
}

void entrants_close(struct entrants *entrants, const struct cli *cli) {
    struct entrant *list = entrants->list, *end = list + entrants->count;
    if (entrants->count < 2)
        cli_usage_error(cli, "a league needs at least 2 entrants, and has %zu", entrants->count);
    tell_names_apart(entrants, cli);
    qsort(list, entrants->count, sizeof *list, by_name);
    for (struct entrant *entrant = list; entrant < end; entrant++)
        take_account(entrants, entrant, entrant->name);
    for (struct entrant *entrant = list; entrant < end; entrant++)
        if (!*entrant->account) make_up_account(entrants, entrant);
}

void entrants_free(struct entrants *entrants) {
    for (size_t i = 0; i < entrants->count; i++) free(entrants->list[i].command);
}
