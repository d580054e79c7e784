#include "other_server.h"

#include "invite.h"
#include "session_line.h"

#include <string.h>

bool trip_is_needed(const struct session *session, const struct call *call) {
    if (session->line_is_opening || !call->room || !meadow_is_invite(call->room)) return false;
    struct invite invite;
    return !session->client || !invite_parse(call->room, &invite, NULL) ||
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

void trip_start(struct session *session, const struct call *call) {
    struct trip trip = {.config = config_for(session, call->room), .moves = call->command->stays};
    trip.is_guest = session_is_keyless(session, call->command->needs == NEEDS_ACCOUNT);
    trip.client = session_open(session, trip.config, trip.is_guest);
    /* A command makes its request of whichever client the session has. */
    meadow_client *own = session->client;
    session->client = trip.client;
    call->command->run(session, call);
    session->client = own;
    session->trip = trip;
    session->stage = LINE_AWAITS_TRIP;
}

static void move_there(struct session *session) {
    /* The answer is not awaited, since the old server may be down. */
    if (session->room) session_step_out(session);
    session_disconnect(session);
    meadow_config_free(session->config);
    session->config = session->trip.config;
    session->client = session->trip.client;
    session->is_guest = session->trip.is_guest;
    session->trip = (struct trip){0};
    session->was_online = true;
    session->name_trouble.text[0] = session->listing.next[0] = '\0';
    session_tell(session, TONE_NEWS, session_online_json(session), "Connected to %s.",
                 meadow_client_server(session->client));
}

bool trip_advance(struct session *session) {
    if (!session->trip.client) return false;
    meadow_process(session->trip.client);
    for (const meadow_event *event; (event = meadow_next(session->trip.client));) {
        enum meadow_event_type type = meadow_event_type(event);
        if (type != MEADOW_EVENT_REPLY && type != MEADOW_EVENT_DISCONNECTED) continue;
        if (meadow_event_code(event) || !session->trip.moves) {
            session_answer(session, meadow_event_code(event), meadow_event_text(event));
        } else {
            move_there(session);
            session->on_reply(session, event);
        }
        return true;
    }
    return false;
}

void trip_end(struct trip *trip) {
    meadow_close(trip->client);
    meadow_config_free(trip->config);
    *trip = (struct trip){0};
}
