#include "incident_list.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

struct entry {
    int64_t unix_s;
    uint32_t ply, player;
    char kind[16];
    char *detail; /* Or NULL. */
};

static size_t count_of(const struct incident_list *list) {
    return list->entries.size / sizeof(struct entry);
}

static void make_space(struct incident_list *list, uint32_t player) {
    struct entry *entries = (void *)list->entries.data;
    size_t count = count_of(list), theirs = 0, oldest = 0;
    for (size_t i = 0; i < count; i++)
        if (entries[i].player == player && !theirs++) oldest = i;
    if (theirs < INCIDENTS_PER_PLAYER) return;
    free(entries[oldest].detail);
    memmove(entries + oldest, entries + oldest + 1, (count - oldest - 1) * sizeof *entries);
    list->entries.size -= sizeof *entries;
    list->left_out++;
}

void incident_list_add(struct incident_list *list, const Meadow__Incident *incident) {
    struct entry entry = {
        .unix_s = incident->time_unix, .ply = incident->ply, .player = incident->player};
    text_clean(entry.kind, sizeof entry.kind, incident->kind, strlen(incident->kind));
    if (*incident->detail)
        entry.detail = text_clean(allocate(INCIDENT_DETAIL_SIZE), INCIDENT_DETAIL_SIZE,
                                  incident->detail, strlen(incident->detail));
    make_space(list, entry.player);
    buffer_append(&list->entries, &entry, sizeof entry);
}

Meadow__Incidents *incident_list_describe(const struct incident_list *list, struct arena *arena) {
    const struct entry *entries = (void *)list->entries.data;
    if (!count_of(list)) return NULL;
    Meadow__Incidents *all = arena_message(arena, &meadow__incidents__descriptor);
    all->left_out = list->left_out;
    all->n_list = count_of(list);
    all->list = arena_messages(arena, &meadow__incident__descriptor, all->n_list);
    for (size_t i = 0; i < all->n_list; i++) {
        Meadow__Incident *incident = all->list[i];
        incident->time_unix = entries[i].unix_s;
        incident->ply = entries[i].ply;
        incident->player = entries[i].player;
        incident->kind = arena_text(arena, entries[i].kind);
        if (entries[i].detail) incident->detail = arena_text(arena, entries[i].detail);
    }
    return all;
}

void incident_list_load(struct incident_list *list, const Meadow__Incidents *stored,
                        size_t players) {
    list->left_out = stored->left_out;
    for (size_t i = 0; i < stored->n_list; i++)
        if (stored->list[i]->player <= players) incident_list_add(list, stored->list[i]);
}

void incident_list_erase_details(struct incident_list *list, uint32_t player) {
    struct entry *entries = (void *)list->entries.data;
    for (size_t i = 0; i < count_of(list); i++) {
        if (entries[i].player != player) continue;
        free(entries[i].detail);
        entries[i].detail = NULL;
    }
}

void incident_list_free(struct incident_list *list) {
    struct entry *entries = (void *)list->entries.data;
    for (size_t i = 0; i < count_of(list); i++) free(entries[i].detail);
    buffer_free(&list->entries);
    list->left_out = 0;
}
