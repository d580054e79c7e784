#include "pages.h"

const struct failure PAGE_NOT_FOUND = {
    404, "not_found",
    "There is nothing at this address. /api/rooms lists the rooms, and /watch/ROOM streams one."};

bool page_is_wanted(const struct exchange *exchange) {
    return request_accepts(&exchange->request, "text/html");
}

void page_answer(struct exchange *exchange, unsigned status, const char *name) {
    const struct page_file *file = page_files;
    while (file->name && strcmp(file->name, name) != 0) file++;
    if (file->name)
        exchange_answer(exchange, status, file->type, file->bytes, file->size);
    else
        exchange_fail(exchange, &PAGE_NOT_FOUND);
}

void page_fail(struct exchange *exchange, const struct failure *failure, const char *page) {
    if (page && page_is_wanted(exchange))
        page_answer(exchange, failure->status, failure->status == 404 ? "missing.html" : page);
    else
        exchange_fail(exchange, failure);
}
