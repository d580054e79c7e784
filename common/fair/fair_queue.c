#include "fair_queue.h"

#include "buffer.h"

#include <uthash.h>
#include <utlist.h>

struct fair_turn {
    void *item;
    struct fair_line *line;
    struct fair_turn *prev, *next;
};

/* One key's turns. While it is not ready, the first is under way. */
struct fair_line {
    uint64_t key;
    struct fair_queue *queue;
    struct fair_turn *turns;
    struct fair_line *prev, *next; /* `prev` is NULL unless it is ready. */
    UT_hash_handle hh;
};

static void make_ready(struct fair_line *line) {
    DL_APPEND(line->queue->ready, line);
    line->queue->ready_count++;
}

static void make_unready(struct fair_line *line) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list's sole item is its own `prev`. */
    DL_DELETE(line->queue->ready, line);
    line->prev = NULL;
    line->queue->ready_count--;
}

struct fair_turn *fair_queue_join(struct fair_queue *queue, uint64_t key, void *item) {
    struct fair_turn *turn = allocate(sizeof *turn);
    struct fair_line *line;
    HASH_FIND(hh, queue->lines, &key, sizeof key, line);
    if (!line) {
        line = allocate(sizeof *line);
        *line = (struct fair_line){.key = key, .queue = queue};
        if (key != FAIR_NO_KEY) HASH_ADD(hh, queue->lines, key, sizeof key, line);
        make_ready(line);
    }
    *turn = (struct fair_turn){.item = item, .line = line};
    DL_APPEND(line->turns, turn);
    return turn;
}

void *fair_queue_start(struct fair_queue *queue) {
    struct fair_line *line = queue->ready;
    if (!line) return NULL;
    make_unready(line);
    return line->turns->item;
}

void fair_turn_put_back(struct fair_turn *turn) {
    make_ready(turn->line);
}

void fair_turn_end(struct fair_turn **turn) {
    if (!*turn) return;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it takes a list's head to be another item too. */
    struct fair_line *line = (*turn)->line;
    if (!line->prev && line->turns == *turn) make_ready(line);
    DL_DELETE(line->turns, *turn);
    free(*turn);
    *turn = NULL;
    if (line->turns) return;
    make_unready(line);
    if (line->key != FAIR_NO_KEY) HASH_DEL(line->queue->lines, line);
    free(line);
}

void fair_queue_free(struct fair_queue *queue) {
    while (queue->lines) fair_turn_end(&(struct fair_turn *){queue->lines->turns});
}
