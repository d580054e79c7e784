/* The terminal as something to draw on: taking it over and giving it back, styles that survive
 * NO_COLOR, and text that is cleaned, clipped and shown in whatever the locale can encode. */
#ifndef MEADOW_CANVAS_H
#define MEADOW_CANVAS_H

#include "meadow.h"

/* A style is an enum meadow_colour or an ink, or-ed with any of the rest. */
enum {
    STYLE_INK_BLACK = MEADOW_COLOUR_WHITE + 1, /* Plain, unless it is on a background. */
    STYLE_INK_DEEP_BLUE,
    STYLE_COLOUR = 0xf,
    STYLE_BOLD = 0x10,
    STYLE_DIM = 0x20,
    STYLE_REVERSE = 0x40,
    STYLE_UNDERLINE = 0x80,
    /* Backgrounds. They show only with 256 colours, so they never carry a meaning alone. */
    STYLE_ON_TURF = 0x100,
    STYLE_ON_MOSS = 0x200,
    STYLE_ON_GLOW = 0x300,
    STYLE_ON_BAIZE = 0x400, /* From here on, both black and white show well. */
    STYLE_ON_LIGHT_WOOD = 0x500,
    STYLE_ON_DARK_WOOD = 0x600,
    STYLE_ON_SKY = 0x700,
    STYLE_ON_STRAW = 0x800,
    STYLE_BACKGROUND = 0xf00,
    /* By itself: black on white, or reversed where there is no colour. */
    STYLE_PRINTED = 0x1000,
};

struct area {
    int top, left, height, width;
};

enum press_kind {
    PRESS_TEXT,
    PRESS_CONTROL,
    PRESS_CLICK,
    PRESS_UP,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_HOME,
    PRESS_END,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_ENTER,
    PRESS_ESCAPE,
    PRESS_TAB,
    PRESS_BACK_TAB,
    PRESS_BACKSPACE,
    PRESS_DELETE,
    PRESS_OTHER,
};

struct press {
    enum press_kind kind;
    int32_t character; /* A code point for PRESS_TEXT, a capital letter for PRESS_CONTROL. */
    bool is_byte;      /* Outside a UTF-8 locale, text is passed on byte by byte, as it came. */
    int row, column;   /* For PRESS_CLICK. */
};

/* False, with the terminal untouched, if it cannot be drawn on. Once open, the terminal is also
 * restored by exit and by a crash. */
bool canvas_open(void);
void canvas_close(void);
/* Gives the terminal back, stops the process, and takes the terminal again when continued. */
void canvas_suspend(void);
/* Adopts the terminal's present size, and repaints everything at the next canvas_show. */
void canvas_resize(void);
/* False when no key is waiting. */
bool canvas_read(struct press *press);
void canvas_bell(void);

/* Starts a frame, and returns the whole screen. */
struct area canvas_clear(void);
/* Ends a frame. A negative `row` hides the cursor. */
void canvas_show(int row, int column);

/* Picks the form that the locale can show. */
const char *canvas_symbol(const char *unicode, const char *ascii);
bool canvas_has_backgrounds(void);
int canvas_width(const char *text, size_t length);
/* Writes one line within `area`, clipped to it. Returns the column after the text. */
int canvas_print(struct area area, int row, int column, unsigned style, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
/* How many bytes of `text` make its first line when wrapped at `width`. Sets `rest` past them and
 * the space or newline that follows. */
size_t canvas_wrap(const char *text, int width, const char **rest);
/* Writes wrapped text from `row` down, and returns the row after it. */
int canvas_paragraph(struct area area, int row, unsigned style, const char *text);
/* Fills one row of `area` with a repeated symbol. */
void canvas_fill(struct area area, int row, unsigned style, const char *symbol);
/* A horizontal line with a title in it. */
void canvas_heading(struct area area, int row, const char *title);

#endif
