/* The files of client/web/pages, which embed.cmake compiles in. */
#ifndef MEADOW_HTTP_PAGES_H
#define MEADOW_HTTP_PAGES_H

#include "exchange.h"

struct page_file {
    const char *name, *type;
    size_t size;
    const unsigned char *bytes;
};

/* Up to the first without a name. */
extern const struct page_file page_files[];
extern const struct failure PAGE_NOT_FOUND;

/* Whether the client is a browser. */
bool page_is_wanted(const struct exchange *exchange);
void page_answer(struct exchange *exchange, unsigned status, const char *name);
/* As exchange_fail, but if there is a `page`, a browser gets it under the failure's status. */
void page_fail(struct exchange *exchange, const struct failure *failure, const char *page);

#endif
