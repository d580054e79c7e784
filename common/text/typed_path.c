#include "typed_path.h"

#include <limits.h>
#include <pwd.h>
#include <unistd.h>

enum { NAME_SIZE = 128 };

/* Each of these two takes its name off the front of `*rest`, and gives the value or NULL. */

static const char *take_home(const char **rest, struct text_problem *problem) {
    char user[NAME_SIZE];
    size_t length = strcspn(*rest, "/");
    snprintf(user, sizeof user, "%.*s", (int)length - 1, *rest + 1);
    *rest += length;
    const struct passwd *entry = *user ? getpwnam(user) : NULL;
    const char *home = *user ? entry ? entry->pw_dir : NULL : getenv("HOME");
    if (home && *home) return home;
    if (*user)
        snprintf(problem->cause, sizeof problem->cause, "there is no user called \"%s\"", user);
    else
        text_problem_set(problem, 0, "HOME is not set, so ~ stands for nothing");
    return NULL;
}

static const char *take_variable(const char **rest, struct text_problem *problem) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    char name[NAME_SIZE];
    bool braced = (*rest)[1] == '{';
    const char *start = *rest + 1 + braced;
    size_t length = braced ? strcspn(start, "}") : strspn(start, letters);
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    *rest = start + length + (braced && start[length]);
    const char *value = getenv(name);
    if (value && *value) return value;
    snprintf(problem->cause, sizeof problem->cause, "the variable \"%s\" is not set", name);
    return NULL;
}

static bool append(char *path, size_t size, const char *text, size_t length,
                   struct text_problem *problem) {
    size_t used = strlen(path);
    if (used + length >= size) return text_problem_set(problem, 0, "the path is too long");
    snprintf(path + used, size - used, "%.*s", (int)length, text);
    return true;
}

bool typed_path_expand(const char *typed, char *path, size_t size, struct text_problem *problem) {
    char copy[PATH_MAX] = "";
    problem->line = 0;
    path[0] = '\0';
    if (access(typed, F_OK) == 0) return append(path, size, typed, strlen(typed), problem);
    if (!append(copy, sizeof copy, typed, strlen(typed), problem)) return false;
    const char *start = text_unquote(copy);
    if (access(start, F_OK) == 0) return append(path, size, start, strlen(start), problem);
    for (const char *rest = start; *rest;) {
        const char *value = *rest == '$'                    ? take_variable(&rest, problem)
                            : *rest == '~' && rest == start ? take_home(&rest, problem)
                                                            : "";
        size_t length = strcspn(rest, "/");
        length += rest[length] == '/';
        if (!value || !append(path, size, value, strlen(value), problem) ||
            !append(path, size, rest, length, problem))
            return false;
        rest += length;
    }
    return true;
}
