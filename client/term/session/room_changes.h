/* Turns each new state of the session's room into what is worth telling: the board only when it
 * changed, and who came, went or offered something. */
#ifndef MEADOW_ROOM_NEWS_H
#define MEADOW_ROOM_NEWS_H

#include "describe.h"
#include "text.h"

#include <jansson.h>

enum { NEWS_MAX_SEATS = 8 };

struct session;

/* What was last told. Starts zeroed. */
struct room_news {
    json_t *state; /* Only the fields whose change is worth a new board. */
    struct seat_news {
        char name[TEXT_NAME_SIZE];
        bool connected, offers_draw, wants_again;
        int rating_change;
    } seats[NEWS_MAX_SEATS];
    int seat_count;
    uint32_t spectators;
    int64_t seasons;
    bool seeking;
    int64_t offer_bot_at_ms; /* 0 for never. */
};

void room_news_clear(struct room_news *news);
void room_news_report(struct session *session, bool entered);
void room_news_chat(struct session *session, const meadow_event *event);
/* Offers a bot, once, if the time for that has come. */
void room_news_offer_bot(struct session *session);
/* How a friend joins the session's room, in lines. */
struct phrase room_news_invitation(const struct session *session);
/* "3 seasons: 4 daisy, 2 rose. north 5, south 1", or empty. */
struct phrase room_news_tally(const meadow_room *room);

#endif
