/* The files of page/, which embed.cmake compiles in. */
#ifndef MEADOW_HTTP_ASSETS_H
#define MEADOW_HTTP_ASSETS_H

#include <stddef.h>

struct asset {
    const char *name, *type;
    size_t size;
    const unsigned char *bytes;
};

/* Up to the first without a name. */
extern const struct asset http_assets[];

#endif
