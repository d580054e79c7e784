#include "sqlite_scrub.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGES_PER_STEP = 256,
    /* A row that moves behind the sweep takes its overflow pages with it, for the next sweep. */
    MAX_SWEEPS = 16,
    /* Below this, a page that starts with a page's number cannot be taken for a b-tree page. */
    MAX_PAGES = 1 << 25,
    FILE_HEADER_BYTES = 100,
    LOCK_OFFSET = 1 << 30,
    /* Lets a cell's head be read before it is known to fit its page. */
    SLACK_BYTES = 32,
};
enum { INDEX_INTERIOR = 2, TABLE_INTERIOR = 5, INDEX_LEAF = 10, TABLE_LEAF = 13 };

struct step {
    struct scrub *scrub;
    sqlite3_file *file;
    uint32_t page_bytes, file_pages, first_trunk;
    int code;
    bool wrote;
    uint8_t *page, *overflow;
};

static uint32_t read_16(const uint8_t *at) {
    return (uint32_t)at[0] << 8 | at[1];
}

static uint32_t read_32(const uint8_t *at) {
    return read_16(at) << 16 | read_16(at + 2);
}

static uint64_t take_varint(const uint8_t **at) {
    uint64_t value = 0;
    for (int i = 0; i < 8; i++) {
        value = value << 7 | (**at & 0x7f);
        if (*(*at)++ < 0x80) return value;
    }
    return value << 8 | *(*at)++;
}

static bool expect(struct step *step, bool sound) {
    if (!sound && step->code == SQLITE_OK) step->code = SQLITE_CORRUPT;
    return step->code == SQLITE_OK;
}

static int64_t offset_of(const struct step *step, uint32_t number) {
    return (int64_t)(number - 1) * step->page_bytes;
}

static bool read_page(struct step *step, uint32_t number, uint8_t *page) {
    if (!expect(step, number >= 2 && number <= step->file_pages)) return false;
    step->code = step->file->pMethods->xRead(step->file, page, (int)step->page_bytes,
                                             offset_of(step, number));
    return step->code == SQLITE_OK;
}

static bool is_dirty(const struct scrub *scrub, uint32_t number) {
    return number <= scrub->pages && !(scrub->clean.data[number / 8] >> number % 8 & 1);
}

/* What is left in a page never moves to another, so a page that has been cleaned stays clean. */
static void clean(struct step *step, uint32_t number, uint8_t *page, uint32_t from, uint32_t to) {
    struct scrub *scrub = step->scrub;
    if (!expect(step, from <= to && to <= step->page_bytes) || !is_dirty(scrub, number)) return;
    scrub->clean.data[number / 8] |= (uint8_t)(1 << number % 8);
    scrub->dirty--;
    while (from < to && !page[from]) from++;
    if (from == to) return;
    step->wrote = true;
    step->code = step->file->pMethods->xWrite(step->file, memset(page + from, 0, to - from),
                                              (int)(to - from), offset_of(step, number) + from);
}

/* Only the owner of a chain knows how much of its last page is used. */
static void clean_overflow(struct step *step, uint32_t number, uint64_t bytes) {
    uint32_t capacity = step->page_bytes - 4;
    if (!expect(step, bytes / capacity < step->file_pages)) return;
    for (; read_page(step, number, step->overflow) && bytes > capacity; bytes -= capacity)
        number = read_32(step->overflow);
    if (expect(step, read_32(step->overflow) == 0))
        clean(step, number, step->overflow, 4 + (uint32_t)bytes, step->page_bytes);
}

static void follow_cell(struct step *step, const uint8_t *cell) {
    uint8_t kind = step->page[0];
    uint32_t size = step->page_bytes;
    if (kind == INDEX_INTERIOR) cell += 4;
    uint64_t payload = take_varint(&cell);
    if (kind == TABLE_LEAF) take_varint(&cell);
    uint32_t most = kind == TABLE_LEAF ? size - 35 : (size - 12) * 64 / 255 - 23;
    if (payload <= most) return;
    uint32_t least = (size - 12) * 32 / 255 - 23;
    uint32_t local = least + (uint32_t)((payload - least) % (size - 4));
    if (local > most) local = least;
    if (expect(step, (size_t)(cell - step->page) + local + 4 <= size))
        clean_overflow(step, read_32(cell + local), payload - local);
}

/* The gap is between the cells' offsets and the cells. secure_delete zeroes the holes among those.
 */
static void clean_btree(struct step *step, uint32_t number) {
    uint8_t *page = step->page;
    uint32_t offsets = page[0] == INDEX_LEAF || page[0] == TABLE_LEAF ? 8 : 12;
    uint32_t gap = offsets + 2 * read_16(page + 3), cells = ((read_16(page + 5) - 1) & 0xffff) + 1;
    for (uint32_t at = offsets; at < gap && expect(step, gap <= step->page_bytes); at += 2) {
        uint32_t cell = read_16(page + at);
        if (expect(step, cell >= cells && cell < step->page_bytes) && page[0] != TABLE_INTERIOR)
            follow_cell(step, page + cell);
    }
    clean(step, number, page, gap, cells);
}

/* Gives how many bytes each of the step's pages uses if it is free, or else the whole page. */
static void find_free_pages(struct step *step, uint32_t used[PAGES_PER_STEP]) {
    uint32_t first = step->scrub->next, trunks = 0;
    uint8_t *page = step->page;
    for (size_t i = 0; i < PAGES_PER_STEP; i++) used[i] = step->page_bytes;
    for (uint32_t trunk = step->first_trunk; trunk && read_page(step, trunk, page);
         trunk = read_32(page)) {
        uint32_t leaves = read_32(page + 4);
        if (!expect(step, leaves <= step->page_bytes / 4 - 2 && ++trunks < step->file_pages))
            return;
        if (trunk - first < PAGES_PER_STEP) used[trunk - first] = 8 + 4 * leaves;
        for (size_t i = 0; i < leaves; i++) {
            uint32_t leaf = read_32(page + 8 + 4 * i);
            if (leaf - first < PAGES_PER_STEP) used[leaf - first] = 0;
        }
    }
}

static void sweep(struct step *step) {
    struct scrub *scrub = step->scrub;
    uint32_t used[PAGES_PER_STEP], size = step->page_bytes;
    uint8_t *page = step->page;
    find_free_pages(step, used);
    for (size_t i = 0; i < PAGES_PER_STEP && scrub->next <= step->file_pages; i++) {
        uint32_t number = scrub->next++;
        if (!read_page(step, number, page)) return;
        if (used[i] < size)
            clean(step, number, page, used[i], size);
        else if (page[0] == INDEX_INTERIOR || page[0] == TABLE_INTERIOR || page[0] == INDEX_LEAF ||
                 page[0] == TABLE_LEAF)
            clean_btree(step, number);
        else if (read_32(page) || offset_of(step, number) == LOCK_OFFSET)
            clean(step, number, page, size, size); /* Full, or never used. */
    }
}

/* Meadow makes no file with reserved bytes or with auto_vacuum's maps. */
static bool read_header(struct step *step) {
    uint8_t header[FILE_HEADER_BYTES];
    step->code = step->file->pMethods->xRead(step->file, header, sizeof header, 0);
    if (step->code != SQLITE_OK) return false;
    step->page_bytes = read_16(header + 16) == 1 ? 65536 : read_16(header + 16);
    step->file_pages = read_32(header + 28);
    step->first_trunk = read_32(header + 32);
    if (header[20] || read_32(header + 52) || step->file_pages >= MAX_PAGES)
        step->code = SQLITE_FORMAT;
    return expect(step, step->page_bytes >= 512 && step->file_pages >= 2);
}

int scrub_step(struct scrub *scrub, sqlite3_file *file) {
    struct step step = {.scrub = scrub, .file = file};
    if (!read_header(&step)) return step.code;
    if (!scrub->pages) {
        /* The first page has only the schema. */
        *scrub = (struct scrub){.pages = step.file_pages, .dirty = step.file_pages - 1, .next = 2};
        memset(buffer_extend(&scrub->clean, scrub->pages / 8 + 1), 0, scrub->pages / 8 + 1);
    }
    step.page = allocate(step.page_bytes + SLACK_BYTES);
    step.overflow = allocate(step.page_bytes);
    sweep(&step);
    free(step.page);
    free(step.overflow);
    if (step.code == SQLITE_OK && step.wrote)
        step.code = file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
    if (step.code == SQLITE_OK && !scrub->dirty) return SQLITE_DONE;
    if (scrub->next > step.file_pages) {
        scrub->next = 2;
        expect(&step, ++scrub->sweeps < MAX_SWEEPS);
    }
    return step.code;
}

void scrub_reset(struct scrub *scrub) {
    buffer_free(&scrub->clean);
    *scrub = (struct scrub){0};
}
