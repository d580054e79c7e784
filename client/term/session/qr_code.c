#include "qr_code.h"

#include "buffer.h"

#include <qrencode.h>

/* Less than the standard's four modules, so that a private room's link fits 24 rows. */
enum { SIDE_MARGIN = 3, TOP_MARGIN = 2 };

static bool is_dark(const QRcode *code, int row, int column) {
    bool inside = row >= 0 && row < code->width && column >= 0 && column < code->width;
    return inside && code->data[row * code->width + column] & 1;
}

struct qr_code qr_code_make(const char *text, bool light_ink) {
    static const char *const blocks[2][2] = {{" ", "▄"}, {"▀", "█"}};
    QRcode *code = QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, 1);
    if (!code) return (struct qr_code){0};
    struct buffer lines = {0};
    struct qr_code made = {.columns = code->width + 2 * SIDE_MARGIN};
    for (int row = -TOP_MARGIN; row <= code->width; row += 2, made.rows++) {
        for (int column = -SIDE_MARGIN; column < code->width + SIDE_MARGIN; column++)
            buffer_print(&lines, "%s",
                         blocks[is_dark(code, row, column) != light_ink]
                               [is_dark(code, row + 1, column) != light_ink]);
        buffer_print(&lines, "\n");
    }
    QRcode_free(code);
    made.lines = (char *)lines.data;
    return made;
}
