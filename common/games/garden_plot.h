/* The garden: its types, growing and text. Header-only, so that planter needs no library. */
#ifndef MEADOW_GARDEN_PLOT_H
#define MEADOW_GARDEN_PLOT_H

#include <stdbool.h>
#include <stddef.h>

enum {
    GARDEN_SIDE = 5,
    GARDEN_COUNTDOWN = 3,
    GARDEN_TEXT_SIZE = GARDEN_SIDE * (2 * GARDEN_SIDE + 1) + 1,
};

#define GARDEN_WAITING "Waiting for flowers to bloom..."

enum flowers { EMPTY, DAISY, ROSE, TULIP };

struct garden {
    enum flowers flower;
    int bloom_countdown;
    int is_gardener;
};

static inline void clear_garden(struct garden garden[GARDEN_SIDE][GARDEN_SIDE]) {
    for (int row = 0; row < GARDEN_SIDE; row++)
        for (int column = 0; column < GARDEN_SIDE; column++)
            garden[row][column] = (struct garden){EMPTY, 0, 0};
    garden[0][0].is_gardener = 1;
}

/* The start of every round: what is growing counts down by one. */
static inline void grow_garden(struct garden garden[GARDEN_SIDE][GARDEN_SIDE]) {
    for (int row = 0; row < GARDEN_SIDE; row++)
        for (int column = 0; column < GARDEN_SIDE; column++)
            if (garden[row][column].bloom_countdown > 0) garden[row][column].bloom_countdown--;
}

/* Plants the gardener's row, and moves the gardener to the next or out of the garden. */
static inline void plant_row(struct garden garden[GARDEN_SIDE][GARDEN_SIDE], int row,
                             enum flowers flower) {
    for (int column = 0; column < GARDEN_SIDE; column++)
        garden[row][column] = (struct garden){flower, flower == EMPTY ? 0 : GARDEN_COUNTDOWN, 0};
    if (row + 1 < GARDEN_SIDE) garden[row + 1][0].is_gardener = 1;
}

static inline bool garden_is_growing(struct garden garden[GARDEN_SIDE][GARDEN_SIDE]) {
    for (int row = 0; row < GARDEN_SIDE; row++)
        for (int column = 0; column < GARDEN_SIDE; column++)
            if (garden[row][column].bloom_countdown > 0) return true;
    return false;
}

static inline char garden_glyph(struct garden cell) {
    if (cell.is_gardener) return '#';
    if (cell.bloom_countdown > 0) return (char)('0' + cell.bloom_countdown);
    return ".DRT"[cell.flower];
}

static inline void garden_text(struct garden garden[GARDEN_SIDE][GARDEN_SIDE],
                               char text[GARDEN_TEXT_SIZE]) {
    for (int row = 0; row < GARDEN_SIDE; row++) {
        for (int column = 0; column < GARDEN_SIDE; column++) {
            *text++ = garden_glyph(garden[row][column]);
            *text++ = ' ';
        }
        *text++ = '\n';
    }
    *text = '\0';
}

static inline const char *flower_name(enum flowers flower) {
    static const char *const names[] = {"nothing", "daisy", "rose", "tulip"};
    return names[flower];
}

/* Reads a flower's number, or its name in any case. */
static inline bool flower_parse(const char *text, size_t length, enum flowers *flower) {
    for (int each = EMPTY; each <= TULIP; each++) {
        const char *name = flower_name((enum flowers)each);
        size_t same = 0;
        while (same < length && name[same] && (text[same] | ('a' - 'A')) == name[same]) same++;
        if ((same == length && !name[same]) || (length == 1 && text[0] == '0' + each)) {
            *flower = (enum flowers)each;
            return true;
        }
    }
    return false;
}

#endif
