#include "play_plan.h"

#include "message_nul.h"
#include "room_checks.h"

enum {
    MIN_MOVE_MS = 10,
    MIN_BASE_MS = 100,
    MAX_BASE_MS = 24 * 3600 * 1000,
    MAX_INCREMENT_MS = 3600 * 1000
};

static bool read_clock(struct call *call, const Meadow__Clock *clock, struct terms *terms) {
    if (terms->rules.open_seats)
        return call_refuse(call, "bad_option", "%s has no clock.", terms->rules.title);
    terms->base_ms = clock->base_ms;
    terms->increment_ms = clock->increment_ms;
    terms->move_ms = clock->move_ms;
    bool has_clock = clock->base_ms || clock->increment_ms || !clock->move_ms;
    if (has_clock && (clock->base_ms < MIN_BASE_MS || clock->base_ms > MAX_BASE_MS ||
                      clock->increment_ms > MAX_INCREMENT_MS))
        return call_refuse(
            call, "bad_option",
            "A clock starts with 0.1 seconds to 24 hours, and adds at most an hour.");
    if (!clock->move_ms) return true;
    if (clock->move_ms < MIN_MOVE_MS || clock->move_ms > MAX_BASE_MS)
        return call_refuse(call, "bad_option", "A move time is 0.01 seconds to 24 hours.");
    return call_may_use_new_feature(call, "A move time");
}

bool play_read_terms(struct call *call, const Meadow__Play *play, struct terms *terms) {
    struct game_error error;
    if (play->n_options &&
        message_has_nul(&call->core->scratch, &meadow__request__descriptor, call->encoded))
        return call_refuse(call, "bad_option", "An option's name or value holds a NUL.");
    struct rules_wanted wanted = {.name = {play->game.data, play->game.len},
                                  .options = play->options,
                                  .option_count = play->n_options,
                                  .players = play->players};
    if (!rulebook_choose(call->core->host.rulebook, &wanted, &terms->rules, &error))
        return call_fail(call, &error);
    if (terms->rules.scripted && !call_may_use_new_feature(call, "A game in Lua")) return false;
    terms->rated = play->rated && !terms->rules.open_seats && terms->rules.max_players > 1 &&
                   !play->is_private && !play->bot_level.len;
    return !play->clock || read_clock(call, play->clock, terms);
}

static bool read_opponent(struct call *call, struct new_room *room) {
    if (!call_read_name(call, call->request->play->opponent, room->opponent.name) ||
        call_forward_to_lobby(call))
        return false;
    if (room->with_bot || room->terms.rules.open_seats || room->terms.rules.max_players != 2)
        return call_refuse(call, "bad_option", "A challenge is for two people, in a contest.");
    return true;
}

/* One that names a public room needs no ticket, unless it may still owe a Challenge. */
uint64_t play_ticket(const Meadow__Play *play) {
    return play->room.len && !play->is_private && !play->opponent.len ? 0 : play->ticket;
}

bool play_plan_read(struct call *call, struct play_plan *plan) {
    const Meadow__Play *play = call->request->play;
    struct new_room *room = &plan->room;
    *room = (struct new_room){.is_private = play->is_private,
                              .with_bot = play->bot_level.len > 0,
                              .ticket = play_ticket(play)};
    if (!play_read_terms(call, play, &room->terms) ||
        (play->room.len && !call_read_room(call, play->room, room->name)) ||
        (room->with_bot && !call_read_level(call, play->bot_level, &room->level)) ||
        (play->opponent.len && !read_opponent(call, room)))
        return false;
    if (*room->name && !room->is_private)
        plan->way = PLAY_IN_NAMED_ROOM;
    else if (room->is_private || room->with_bot || *room->opponent.name ||
             room->terms.rules.max_players == 1)
        plan->way = PLAY_IN_NEW_ROOM;
    else
        plan->way = room->terms.rules.open_seats ? PLAY_IN_COMMONS : PLAY_ANYONE;
    room->commons = plan->way == PLAY_IN_COMMONS;
    room->seeking = plan->way == PLAY_ANYONE;
    return !(room->commons || room->seeking) || !call_forward_to_lobby(call);
}
