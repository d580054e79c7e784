#include "other_server.h"

#include "invite.h"

#include <string.h>

bool other_server_is_needed(const struct session *session, const struct invocation *given) {
    if (visitor_here()) return false; /* Their one server refuses an invite to another. */
    if (session->line_is_startup || !given->room || !meadow_is_invite(given->room)) return false;
    struct invite invite;
    return !session->client || !invite_parse(given->room, &invite, NULL) ||
           strcmp(invite.key, meadow_client_server_fingerprint(session->client)) != 0;
}

/* The same person, without the codes that were meant for the old server. */
static meadow_config *config_for(const struct session *session, const char *invite) {
    const char *name = session->client && !session->is_guest
                           ? meadow_client_name(session->client)
                           : meadow_config_get(session->config, MEADOW_SETTING_NAME);
    meadow_config *config = meadow_config_new();
    meadow_config_set(config, MEADOW_SETTING_SERVER, invite);
    meadow_config_set(config, MEADOW_SETTING_NAME, name);
    meadow_config_set(config, MEADOW_SETTING_HOME,
                      meadow_config_get(session->config, MEADOW_SETTING_HOME));
    return config;
}

void other_server_start(struct other_server *other, struct session *session,
                        const struct invocation *given) {
    other->config = config_for(session, given->room);
    other->moves = given->command->stays;
    other->client = session_open(session, other->config, given->command->needs == NEEDS_ACCOUNT,
                                 &other->is_guest);
    /* A command makes its request of whichever client the session has. */
    meadow_client *own = session->client;
    session->client = other->client;
    given->command->run(session, given);
    session->client = own;
    session->stage = LINE_AWAITS_OTHER_SERVER;
}

const meadow_event *other_server_next(struct other_server *other) {
    for (const meadow_event *event; other->client && (event = meadow_next(other->client));) {
        enum meadow_event_type type = meadow_event_type(event);
        if (type == MEADOW_EVENT_REPLY || type == MEADOW_EVENT_DISCONNECTED) return event;
    }
    return NULL;
}

bool other_server_admits(struct other_server *other, struct session *session,
                         const meadow_event *reply) {
    if (meadow_event_code(reply) || !other->moves) {
        session_answer(session, meadow_event_code(reply), meadow_event_text(reply));
        return false;
    }
    /* The answer is not awaited, since the old server may be down. */
    if (session->room) session_step_out(session);
    session_disconnect(session);
    meadow_config_free(session->config);
    session->config = other->config;
    session->client = other->client;
    session->is_guest = other->is_guest;
    *other = (struct other_server){0};
    session->was_online = true;
    session->name_trouble.text[0] = session->listing.next[0] = '\0';
    news_tell(&session->news, TONE_NEWS, session_online_json(session), "Connected to %s.",
              meadow_client_server(session->client));
    return true;
}

void other_server_close(struct other_server *other) {
    meadow_close(other->client);
    meadow_config_free(other->config);
    *other = (struct other_server){0};
}
