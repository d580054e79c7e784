#include "list_commands.h"

#include <stdio.h>

static void begin_listing(struct session *session, const struct invocation *given) {
    struct listing_query query = {.kind = given->command->listing,
                                  .all = cli_value(&given->cli, "all")};
    query.limit = given->limit ? given->limit : query.all ? LISTING_MAX_ROWS : session->page_size;
    const char *subject = given->argument, *cursor = cli_value(&given->cli, "cursor");
    if (!subject && (query.kind == LISTING_PROFILE || query.kind == LISTING_HISTORY)) {
        session_connect(session, true);
        subject = meadow_client_name(session->client);
    }
    snprintf(query.subject, sizeof query.subject, "%s", subject ? subject : "");
    snprintf(query.cursor, sizeof query.cursor, "%s", cursor ? cursor : "");
    listing_clear(&session->listing);
    session->listing.query = query;
    session->listing.pages = 0;
}

void list_now(struct session *session, const struct invocation *given) {
    begin_listing(session, given);
    session_list(session);
}

/* Someone who is typing gets a sign of each turn anyway, and must not be held up. */
void list_on_turn(struct session *session, const struct invocation *given) {
    begin_listing(session, given);
    if (session->attended)
        session_list(session);
    else
        turns_await(session);
}
