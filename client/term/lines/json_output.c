/* --json: one object a line. */
#include "lines.h"

#include <stdlib.h>

static void print(struct buffer *out, const json_t *fields, size_t flags) {
    char *text = fields ? json_dumps(fields, JSON_COMPACT | flags) : NULL;
    if (text) buffer_print(out, "%s\n", text);
    free(text);
}

static void print_listing(struct buffer *out, const struct listing *listing) {
    print(out, listing->summary, 0);
    for (size_t i = 0; i < listing->count; i++) print(out, listing->rows[i].fields, 0);
    if (!listing->next[0] || listing->query.all) return;
    json_t *more = json_pack("{ss ss}", "type", "more", "next", listing->next);
    print(out, more, 0);
    json_decref(more);
}

void json_output(const struct session *session, const struct news *news, struct buffer *out) {
    /* An answer repeats its line uncleaned, and so with every oddity escaped. */
    bool escapes = news->kind == NEWS_ANSWER || news->kind == NEWS_FAILURE;
    const json_t *lines = news->kind == NEWS_TABLE ? json_object_get(news->fields, "lines") : NULL;
    if (!lines) print(out, news->fields, escapes ? JSON_ENSURE_ASCII : 0);
    for (size_t i = 0; i < json_array_size(lines); i++) print(out, json_array_get(lines, i), 0);
    if (news->kind == NEWS_LISTING) print_listing(out, &session->listing);
}
