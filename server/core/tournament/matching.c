#include "matching.h"

#include "buffer.h"

#include <stdlib.h>

/* The search for a path from one unmatched vertex to another, along edges that are in turn outside
 * the matching and in it. An odd cycle, a blossom, counts as the single vertex that is its base. */
struct search {
    int *mates, count;
    matching_allows *allows;
    const void *context;
    struct vertex {
        int parent, base;
        bool outer, marked;
        bool spent; /* A search that failed has reached it, so no later path can. */
    } * vertices;
    int *queue, queued;
};

static void make_outer(struct search *search, int vertex) {
    if (search->vertices[vertex].outer) return;
    search->vertices[vertex].outer = true;
    search->queue[search->queued++] = vertex;
}

static void clear_marks(struct search *search) {
    for (int i = 0; i < search->count; i++) search->vertices[i].marked = false;
}

/* The next outer base on the way to the root, or UNMATCHED from the root. */
static int step_rootward(const struct search *search, int base) {
    int mate = search->mates[base];
    return mate == UNMATCHED ? UNMATCHED : search->vertices[search->vertices[mate].parent].base;
}

static int common_base(struct search *search, int one, int other) {
    clear_marks(search);
    for (int at = search->vertices[one].base; at != UNMATCHED; at = step_rootward(search, at))
        search->vertices[at].marked = true;
    int base = search->vertices[other].base;
    while (!search->vertices[base].marked) base = step_rootward(search, base);
    return base;
}

/* Marks one side of a blossom, and lets a path leave it by way of the other. */
static void mark_side(struct search *search, int from, int across, int base) {
    struct vertex *vertices = search->vertices;
    while (vertices[from].base != base) {
        int mate = search->mates[from];
        vertices[vertices[from].base].marked = vertices[vertices[mate].base].marked = true;
        vertices[from].parent = across;
        across = mate;
        from = vertices[mate].parent;
    }
}

static void shrink_blossom(struct search *search, int one, int other) {
    int base = common_base(search, one, other);
    clear_marks(search);
    mark_side(search, one, other, base);
    mark_side(search, other, one, base);
    for (int i = 0; i < search->count; i++) {
        if (!search->vertices[search->vertices[i].base].marked) continue;
        search->vertices[i].base = base;
        make_outer(search, i);
    }
}

static void flip_path(struct search *search, int end) {
    while (end != UNMATCHED) {
        int parent = search->vertices[end].parent, next = search->mates[parent];
        search->mates[end] = parent;
        search->mates[parent] = end;
        end = next;
    }
}

/* Returns whether the edge completed a path. */
static bool follow_edge(struct search *search, int from, int to) {
    struct vertex *vertex = &search->vertices[to];
    if (vertex->base == search->vertices[from].base || search->mates[from] == to) return false;
    if (vertex->outer) {
        shrink_blossom(search, from, to);
    } else if (vertex->parent == UNMATCHED) {
        vertex->parent = from;
        if (search->mates[to] == UNMATCHED) {
            flip_path(search, to);
            return true;
        }
        make_outer(search, search->mates[to]);
    }
    return false;
}

/* The vertices in order of distance from one, for steps from 2 to twice their count. Or UNMATCHED.
 */
static int near(const struct search *search, int from, int step) {
    int to = from + (step % 2 ? step / 2 : -step / 2);
    return to >= 0 && to < search->count ? to : UNMATCHED;
}

static bool is_reached(const struct vertex *vertex) {
    return vertex->outer || vertex->parent != UNMATCHED;
}

static void search_from(struct search *search, int root) {
    struct vertex *vertices = search->vertices;
    for (int i = 0; i < search->count; i++)
        vertices[i] = (struct vertex){.parent = UNMATCHED, .base = i, .spent = vertices[i].spent};
    search->queued = 0;
    make_outer(search, root);
    for (int taken = 0; taken < search->queued; taken++) {
        int from = search->queue[taken];
        for (int step = 2; step < 2 * search->count; step++) {
            int to = near(search, from, step);
            if (to != UNMATCHED && !vertices[to].spent &&
                search->allows(search->context, from, to) && follow_edge(search, from, to))
                return;
        }
    }
    for (int i = 0; i < search->count; i++) vertices[i].spent |= is_reached(&vertices[i]);
}

/* Pairs two with each other, or with the halves of a pair. That is nearly always enough, and a full
 * search for each of hundreds would stop the server for a quarter of a second. */
static bool try_short_path(struct search *search, int one, int other) {
    int *mates = search->mates;
    if (search->allows(search->context, one, other)) {
        matching_join(mates, one, other);
        return true;
    }
    for (int step = 2; step < 2 * search->count; step++) {
        int half = near(search, one, step);
        if (half == UNMATCHED || mates[half] == UNMATCHED ||
            !search->allows(search->context, one, half) ||
            !search->allows(search->context, other, mates[half]))
            continue;
        matching_join(mates, other, mates[half]);
        matching_join(mates, one, half);
        return true;
    }
    return false;
}

void matching_join(int *mates, int one, int other) {
    mates[one] = other;
    mates[other] = one;
}

void matching_enlarge(int *mates, int count, matching_allows *allows, const void *context) {
    struct search search = {.count = count, .allows = allows, .context = context};
    search.mates = mates;
    search.vertices = allocate((size_t)count * sizeof *search.vertices);
    search.queue = allocate((size_t)count * sizeof *search.queue);
    for (int next = 0, waiting = UNMATCHED; next < count; next++)
        if (mates[next] == UNMATCHED)
            waiting =
                waiting != UNMATCHED && try_short_path(&search, waiting, next) ? UNMATCHED : next;
    for (int root = 0; root < count; root++)
        if (mates[root] == UNMATCHED) search_from(&search, root);
    free(search.vertices);
    free(search.queue);
}
