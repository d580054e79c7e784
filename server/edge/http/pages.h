/* The site of client/web, which embed.cmake compiles in. Every page is the same shell, whose script
 * reads the address and asks for the rest. */
#ifndef MEADOW_HTTP_PAGES_H
#define MEADOW_HTTP_PAGES_H

#include "exchange.h"

struct page_bytes {
    size_t size;
    const unsigned char *data;
};

struct page_asset {
    const char *name, *type, *version;
    struct page_bytes plain, zipped;
};

/* Up to the first without a name. */
extern const struct page_asset page_assets[];
extern const struct page_bytes page_shell;
extern const struct failure PAGE_NOT_FOUND;

/* Whether the client is a browser. */
bool page_is_wanted(const struct exchange *exchange);
void page_answer(struct exchange *exchange, unsigned status);
void page_answer_asset(struct exchange *exchange, const char *name);
/* As exchange_fail, but if there is a page, a browser gets it under the failure's status. */
void page_fail(struct exchange *exchange, const struct failure *failure, bool has_page);

#endif
