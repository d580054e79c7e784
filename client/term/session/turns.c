#include "turns.h"

#include "session.h"
#include "support.h"

#include <string.h>

/* A garden sends no sign, and nor does an older server. */
enum { LOOK_AGAIN_MS = 20000 };

/* A tournament's rooms are named after it, and the user is about to be taken there. */
static bool is_own_fixture(const struct following *following, const char *room) {
    struct short_text start = text_of("%s-", meadow_data_text(following->facts, "name"));
    return following_plays_on(following) && strncmp(room, start.text, strlen(start.text)) == 0 &&
           (following->room_is_coming || strcmp(room, following->room.text) != 0);
}

void turns_take_sign(struct session *session, const meadow_data *room) {
    const char *name = meadow_data_text(room, "room"), *game = meadow_data_text(room, "game");
    turns_look_again(session);
    if (session->turns.awaited || is_own_fixture(&session->following, name)) return;
    session->turns.room = text_of("%s", name);
    news_tell(&session->news, TONE_URGENT,
              json_pack("{ss ss ss}", "type", "turn_elsewhere", "room", name, "game", game),
              "It is your move at %s in %s. Type join %s.", game, name, name);
}

void turns_look_again(struct session *session) {
    session->turns.changed = true;
    if (session->turns.awaited) session->retry_at_ms = lib_now_ms();
}

void turns_await(struct session *session) {
    session->turns.awaited = true;
    session->turns.changed = false;
    session_await(session, listing_ask(&session->listing, session->client));
    session->if_busy = turns_await;
}

void turns_take_list(struct session *session, const meadow_event *reply) {
    const meadow_data *first = meadow_data_part_at(meadow_event_data(reply), "rooms", 0);
    if (!session->turns.awaited ||
        describe_is_turn_of(first, meadow_client_name(session->client))) {
        session->turns.awaited = false;
        session_take_page(session, reply);
        return;
    }
    session->stage = LINE_AWAITS_RETRY;
    session->retry_at_ms =
        lib_now_ms() + (session->turns.changed ? SESSION_RETRY_MS : LOOK_AGAIN_MS);
}
