/* The Graze board and its text. Header-only, so that display_graze_board needs no library. */
#ifndef MEADOW_GRAZE_BOARD_H
#define MEADOW_GRAZE_BOARD_H

/* A square is row * GRAZE_SIDE + column. */
enum {
    GRAZE_SIDE = 4,
    GRAZE_SQUARES = 12,
    GRAZE_BOARD_MASK = 0x6ff6, /* A bit for each square that is not a corner. */
    GRAZE_TEXT_SIZE = 36,
};

static inline int graze_on_board(int square) {
    return square >= 0 && square < GRAZE_SIDE * GRAZE_SIDE && (GRAZE_BOARD_MASK >> square & 1);
}

/* `owner` is 0 for no one, 1 or 2. */
static inline char graze_glyph(int owner) {
    return "*XO"[owner];
}

/* Draws a valid compact form. */
static inline void graze_text(const char compact[GRAZE_SQUARES], char text[GRAZE_TEXT_SIZE]) {
    for (const char *header = "  abcd\n"; *header; header++) *text++ = *header;
    for (int row = 0; row < GRAZE_SIDE; row++) {
        *text++ = (char)('0' + row);
        *text++ = ' ';
        for (int column = 0; column < GRAZE_SIDE; column++) {
            if (graze_on_board(row * GRAZE_SIDE + column))
                *text++ = graze_glyph(*compact++ - '0');
            else if (column == 0)
                *text++ = ' ';
        }
        *text++ = '\n';
    }
    *text = '\0';
}

#endif
