/* A round-robin queue, in which keys such as accounts or addresses take turns. However much one key
 * has waiting, another waits behind one item of it at most, and each has at most one item under
 * way. Every call takes constant time. Callers bound the number of items. */
#ifndef MEADOW_FAIR_QUEUE_H
#define MEADOW_FAIR_QUEUE_H

#include <stddef.h>
#include <stdint.h>

/* An item with this key shares its turns with no other. */
enum { FAIR_NO_KEY = 0 };

/* One item's place in the queue. */
struct fair_turn;

/* Starts zeroed, and holds no memory while it is empty. It must not move while it has items. */
struct fair_queue {
    struct fair_line *lines, *ready;
    size_t ready_count; /* Keys with something waiting, and nothing under way. */
};

struct fair_turn *fair_queue_join(struct fair_queue *queue, uint64_t key, void *item);
/* Returns the next item, or NULL. It is under way until its turn ends, or is put back. */
void *fair_queue_start(struct fair_queue *queue);
/* For an item under way: it stays the first of its key, which goes behind the others. */
void fair_turn_put_back(struct fair_turn *turn);
/* Whether or not it has started. Sets `*turn` to NULL, and does nothing if that is so already. */
void fair_turn_end(struct fair_turn **turn);
/* Ends every turn that has a key. */
void fair_queue_free(struct fair_queue *queue);

#endif
