#include "challenges.h"

#include "session.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

void challenges_take(struct session *session, const meadow_event *event) {
    struct challenges *challenges = &session->challenges;
    const meadow_data *data = meadow_event_data(event);
    const char *from = meadow_event_from(event), *room = meadow_data_text(data, "room");
    const char *game = meadow_data_text(data, "game");
    bool rated = meadow_data_number(data, "rated");
    challenges->withdrawn_by[0] = '\0';
    challenges_drop(challenges, room);
    if (challenges->count == CHALLENGES_MAX)
        memmove(challenges->list, challenges->list + 1,
                --challenges->count * sizeof *challenges->list);
    struct challenge *challenge = &challenges->list[challenges->count++];
    snprintf(challenge->from, sizeof challenge->from, "%s", from);
    snprintf(challenge->room, sizeof challenge->room, "%s", room);
    snprintf(challenge->terms, sizeof challenge->terms, "%.20s, %.60s, %s", game,
             describe_clock_in(data).text, rated ? "rated" : "casual");
    news_tell(&session->news, TONE_URGENT,
              json_pack("{ss ss ss ss so sb}", "type", "challenge", "from", from, "room", room,
                        "game", game, "clock", describe_clock_json(data), "rated", rated),
              "%s challenges you: %s. Type accept or decline.", from, challenge->terms);
}

void challenges_withdraw(struct session *session, const meadow_event *event) {
    struct challenges *challenges = &session->challenges;
    const meadow_data *data = meadow_event_data(event);
    const char *from = meadow_event_from(event), *room = meadow_data_text(data, "room");
    size_t count = challenges->count;
    challenges_drop(challenges, room);
    if (challenges->count == count) return;
    snprintf(challenges->withdrawn_by, sizeof challenges->withdrawn_by, "%s", from);
    news_tell(&session->news, TONE_NEWS,
              json_pack("{ss ss ss ss}", "type", "withdrawn", "from", from, "room", room, "game",
                        meadow_data_text(data, "game")),
              "The challenge from %s is withdrawn.", from);
}

const struct challenge *challenges_find(const struct challenges *challenges, const char *from) {
    for (size_t i = challenges->count; i-- > 0;)
        if (!from || strcasecmp(challenges->list[i].from, from) == 0) return &challenges->list[i];
    return NULL;
}

void challenges_drop(struct challenges *challenges, const char *room) {
    size_t kept = 0;
    for (size_t i = 0; i < challenges->count; i++)
        if (strcasecmp(challenges->list[i].room, room) != 0)
            challenges->list[kept++] = challenges->list[i];
    challenges->count = kept;
}
