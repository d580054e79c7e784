#include "pages.h"

const struct failure PAGE_NOT_FOUND = {
    404, "not_found",
    "There is nothing at this address. /api/rooms lists the rooms, and /watch/ROOM streams one."};

bool page_is_wanted(const struct exchange *exchange) {
    return request_accepts(&exchange->request, "text/html");
}

void page_answer(struct exchange *exchange, unsigned status) {
    exchange_answer(exchange, status, "text/html; charset=utf-8", page_shell.data, page_shell.size);
}

void page_answer_asset(struct exchange *exchange, const char *name) {
    const struct page_asset *asset = page_assets;
    while (asset->name && strcmp(asset->name, name) != 0) asset++;
    if (!asset->name) {
        exchange_fail(exchange, &PAGE_NOT_FOUND);
        return;
    }
    /* Another node's shell may ask for another version, and must not have this kept in its place.
     */
    const struct request *request = &exchange->request;
    struct content content = {asset->type, .zipped = request_accepts_gzip(request),
                              .lasting =
                                  strcmp(request_argument(request, "v"), asset->version) == 0};
    const struct page_bytes *body = content.zipped ? &asset->zipped : &asset->plain;
    exchange_answer_content(exchange, 200, content, body->data, body->size);
}

void page_fail(struct exchange *exchange, const struct failure *failure, bool has_page) {
    if (has_page && page_is_wanted(exchange))
        page_answer(exchange, failure->status);
    else
        exchange_fail(exchange, failure);
}
