#include "record_pages.h"

enum { MAX_HISTORY_BYTES = 1024 * 1024 };

enum record_progress record_pages_add(struct record_pages *pages, Meadow__GameRecord *page,
                                      struct arena *arena) {
    Meadow__History *history = page->history;
    size_t count = history ? history->n_moves : 0;
    if (pages->plies == 0 && count >= page->plies) return RECORD_WHOLE;
    if (count == 0 || history->first_ply != pages->plies) return RECORD_BROKEN;
    history->first_ply = 0;
    struct bytes encoded = arena_encode(arena, &history->base);
    if (pages->history.size + encoded.size > MAX_HISTORY_BYTES) return RECORD_BROKEN;
    buffer_append(&pages->history, encoded.data, encoded.size);
    pages->plies += (uint32_t)count;
    if (pages->plies < page->plies) return RECORD_HAS_MORE;
    page->history =
        arena_decode(arena, &meadow__history__descriptor, pages->history.data, pages->history.size);
    return page->history ? RECORD_WHOLE : RECORD_BROKEN;
}
