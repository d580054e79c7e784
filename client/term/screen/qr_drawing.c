#include "qr_drawing.h"

#include "qr_code.h"

#include <stdlib.h>
#include <string.h>

struct area qr_draw(const char *link, struct area area) {
    struct qr_code code = qr_code_make(link, false);
    bool fits = code.lines && code.rows <= area.height && code.columns <= area.width &&
                *canvas_symbol("█", "");
    const char *line = code.lines;
    for (int row = 0; fits && row < code.rows; row++) {
        int length = (int)strcspn(line, "\n");
        canvas_print(area, row, 0, STYLE_PRINTED, "%.*s", length, line);
        line += length + 1;
    }
    free(code.lines);
    return fits ? (struct area){area.top, area.left, code.rows, code.columns} : (struct area){0};
}

void qr_draw_window(const char *link, struct area whole) {
    int taken = qr_draw(link, whole).width;
    struct area rest = {whole.top, whole.left + taken + 2, whole.height, whole.width - taken - 3};
    if (rest.width < 1) return;
    int row = canvas_paragraph(rest, 1, STYLE_BOLD,
                               taken ? "Scan this with a phone's camera."
                                     : "The QR code needs a larger window, and a UTF-8 locale.");
    canvas_paragraph(rest, row + 1, STYLE_DIM, "Any key goes back.");
}
