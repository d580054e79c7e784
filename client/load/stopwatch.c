#include "stopwatch.h"

#include "referee.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FEW_LAPS = 32, MANY_LAPS = 2048 };

struct lap {
    uint64_t move;
    int64_t due_us;
};

/* One for each room, after the magic. */
struct ring {
    _Atomic uint64_t count;
    struct lap laps[];
};

static const char magic[16] = "meadow timings\n";

static size_t ring_size(size_t laps) {
    return sizeof(struct ring) + laps * sizeof(struct lap);
}

/* Marks an empty file as ours, and makes it large enough. */
static bool prepare_file(int fd, size_t size) {
    char head[sizeof magic];
    ssize_t got = pread(fd, head, sizeof head, 0);
    if (got < 0 || (got == 0 && pwrite(fd, magic, sizeof magic, 0) < 0)) return false;
    if (got > 0 && (got != sizeof head || memcmp(head, magic, sizeof magic) != 0)) {
        errno = EEXIST;
        return false;
    }
    struct stat status;
    return fstat(fd, &status) == 0 &&
           ((size_t)status.st_size >= size || ftruncate(fd, (off_t)size) == 0);
}

bool stopwatch_open(struct stopwatch *stopwatch, const char *path, size_t rooms, bool watched) {
    size_t laps = watched || path ? MANY_LAPS : FEW_LAPS;
    size_t size = sizeof magic + rooms * ring_size(laps);
    int fd = path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    void *memory = MAP_FAILED;
    if (!path || (fd >= 0 && prepare_file(fd, size)))
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      path ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, fd, 0);
    int cause = errno;
    if (fd >= 0) close(fd);
    errno = cause;
    if (memory != MAP_FAILED) *stopwatch = (struct stopwatch){memory, laps, size};
    return memory != MAP_FAILED;
}

void stopwatch_close(struct stopwatch *stopwatch) {
    if (stopwatch->memory) munmap(stopwatch->memory, stopwatch->size);
}

static struct ring *ring_of(const struct stopwatch *stopwatch, size_t room) {
    return (struct ring *)(stopwatch->memory + sizeof magic + room * ring_size(stopwatch->laps));
}

void stopwatch_start(struct stopwatch *stopwatch, size_t room, const char *game_id,
                     uint32_t move_number, int64_t due_us) {
    struct ring *ring = ring_of(stopwatch, room);
    struct lap *lap = &ring->laps[ring->count % stopwatch->laps];
    lap->move = referee_hash(game_id) + move_number;
    lap->due_us = due_us;
    ring->count++;
}

int64_t stopwatch_due_us(const struct stopwatch *stopwatch, size_t room, const char *game_id,
                         uint32_t move_number) {
    const struct ring *ring = ring_of(stopwatch, room);
    uint64_t move = referee_hash(game_id) + move_number, count = ring->count;
    /* Only the newer half is read, which keeps clear of where another process is writing. */
    for (uint64_t age = 1; age <= count && age <= stopwatch->laps / 2; age++) {
        const struct lap *lap = &ring->laps[(count - age) % stopwatch->laps];
        if (lap->move == move) return lap->due_us;
    }
    return 0;
}
