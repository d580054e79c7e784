#include "saves.h"

struct saves saves_watch(const char *path) {
    struct saves saves = {.path = path};
    saves_happened(&saves);
    saves.unsettled = false;
    return saves;
}

bool saves_happened(struct saves *saves) {
    struct stat now;
    if (stat(saves->path, &now) != 0) return false;
    const struct stat *seen = &saves->seen;
    bool still = now.st_ino == seen->st_ino && now.st_size == seen->st_size &&
                 now.st_mtim.tv_sec == seen->st_mtim.tv_sec &&
                 now.st_mtim.tv_nsec == seen->st_mtim.tv_nsec;
    bool happened = still && saves->unsettled;
    saves->seen = now;
    saves->unsettled = !still;
    return happened;
}
