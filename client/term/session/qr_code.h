/* A QR code as lines of half blocks, two modules to a character, with a light margin. */
#ifndef MEADOW_QR_CODE_H
#define MEADOW_QR_CODE_H

#include <stdbool.h>

struct qr_code {
    char
        *lines; /* UTF-8, each ending in a newline. Release with free. NULL if it cannot be made. */
    int rows, columns;
};

/* The blocks are the dark modules, unless the terminal will draw them in light ink. */
struct qr_code qr_code_make(const char *text, bool light_ink);

#endif
