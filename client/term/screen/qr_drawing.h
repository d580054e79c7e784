/* A link's QR code on the full screen, black on white whatever the terminal's own colours. */
#ifndef MEADOW_QR_DRAWING_H
#define MEADOW_QR_DRAWING_H

#include "canvas.h"

/* Draws it at the top left of `area`, and returns the part that it takes. If it does not fit, or
 * the locale has no half blocks, draws nothing and returns an area of no size. */
struct area qr_draw(const char *link, struct area area);
/* The whole window as the code, since a small one has room for little else. */
void qr_draw_window(const char *link, struct area whole);

#endif
