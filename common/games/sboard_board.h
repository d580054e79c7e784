/* The SBoard grid: its squares and its text. A board is one word for each row, with a bit for each
 * column. Header-only, and valid C and C++, so that the SBoard class needs no library. */
#ifndef MEADOW_SBOARD_BOARD_H
#define MEADOW_SBOARD_BOARD_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SBOARD_SIDE = 10,
    SBOARD_EMPTY = '.',
    SBOARD_TOKEN = 'x',
    SBOARD_MAX_COMPLETED = 2 * (SBOARD_SIDE - 1), /* At most two squares for each other row. */
    SBOARD_TEXT_SIZE = (SBOARD_SIDE + 1) * (2 * SBOARD_SIDE + 2) + 1,
};

struct sboard_corner {
    int row, column;
};

static inline bool sboard_in_range(int row, int column) {
    return row >= 0 && row < SBOARD_SIDE && column >= 0 && column < SBOARD_SIDE;
}

static inline bool sboard_has_token(const uint16_t rows[SBOARD_SIDE], int row, int column) {
    return (rows[row] >> column & 1) != 0;
}

static inline char sboard_glyph(const uint16_t rows[SBOARD_SIDE], int row, int column) {
    return (char)(sboard_has_token(rows, row, column) ? SBOARD_TOKEN : SBOARD_EMPTY);
}

/* Counts the upright squares that a token in this cell completes, and lists the corner of each
 * that lies opposite. */
static inline int sboard_completed(const uint16_t rows[SBOARD_SIDE], int row, int column,
                                   struct sboard_corner opposite[SBOARD_MAX_COMPLETED]) {
    int count = 0;
    for (int other = 0; other < SBOARD_SIDE; other++) {
        if (other == row || !sboard_has_token(rows, other, column)) continue;
        int in_both = rows[row] & rows[other];
        for (int sign = -1; sign <= 1; sign += 2) {
            int across = column + sign * (other - row);
            if (across < 0 || !(in_both >> across & 1)) continue;
            opposite[count].row = other;
            opposite[count++].column = across;
        }
    }
    return count;
}

static inline void sboard_text(const uint16_t rows[SBOARD_SIDE], char text[SBOARD_TEXT_SIZE]) {
    for (const char *header = "  0 1 2 3 4 5 6 7 8 9\n"; *header; header++) *text++ = *header;
    for (int row = 0; row < SBOARD_SIDE; row++) {
        *text++ = (char)('0' + row);
        for (int column = 0; column < SBOARD_SIDE; column++) {
            *text++ = ' ';
            *text++ = sboard_glyph(rows, row, column);
        }
        *text++ = '\n';
    }
    *text = '\0';
}

#endif
