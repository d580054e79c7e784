/* Who has a seat, and which sessions are in the room. These leave publishing to the caller. */
#ifndef MEADOW_SEATS_H
#define MEADOW_SEATS_H

#include "room.h"

#define SEAT_LAPSED "You began another timed game, so your seat here was given up."

/* Both take the next seat, which must be free. The first knows no rating. */
struct seat *seat_person(struct core *core, struct room *room, struct person person);
struct seat *seat_add(struct core *core, struct room *room, const struct account *account);
/* Fills a contest's free seats, or one of a garden's. */
void seats_add_bots(struct core *core, struct room *room, enum ai_level level);
/* Gives the seat of a player who has forfeited to the bot that plays on. As seat_remove for them.
 */
void seat_hand_to_stand_in(struct core *core, struct room *room, struct seat *seat);
/* Its member, if any, goes too, and is not told. */
void seat_remove(struct core *core, struct room *room, struct seat *seat);
/* A bot stays only as long as a person has a seat. */
void seats_remove_lone_bots(struct core *core, struct room *room);
/* Call before filling a seat: no clock starts on the absent or busy, and no search pairs with the
 * absent. They can come back. */
void seats_remove_unready(struct core *core, struct room *room);
/* With a seat, takes it over from any other session. Follow with member_show. */
struct member *member_enter(struct core *core, struct session *session, struct room *room,
                            struct seat *seat);
/* Keeps the seat, and tells only the member, if `code` is not NULL. */
void member_expel(struct core *core, struct member *member, const char *code, const char *message,
                  const char *moved_to);

#endif
