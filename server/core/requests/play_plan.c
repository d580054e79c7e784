#include "play_plan.h"

#include "game_wire.h"

enum { MIN_BASE_MS = 100, MAX_BASE_MS = 24 * 3600 * 1000, MAX_INCREMENT_MS = 3600 * 1000 };

bool plan_read_level(struct call *call, ProtobufCBinaryData text, enum ai_level *level) {
    return ai_level_parse((char *)text.data, text.len, level) ||
           call_refuse(call, "bad_option", "A bot's level is easy, normal or hard.");
}

static bool read_terms(struct call *call, struct terms *terms) {
    const Meadow__Play *play = call->request->play;
    struct game_error error;
    terms->game = game_find((char *)play->game.data, play->game.len, &error);
    if (!terms->game || !game_options_from_wire(terms->game, play->options, play->n_options,
                                                &terms->options, &error))
        return call_refuse(call, error.code, "%s", error.message);
    terms->rated =
        play->rated && !terms->game->open_seats && !play->is_private && !play->bot_level.len;
    if (!play->clock) return true;
    if (terms->game->open_seats)
        return call_refuse(call, "bad_option", "%s has no clock.", terms->game->title);
    terms->base_ms = play->clock->base_ms;
    terms->increment_ms = play->clock->increment_ms;
    if (terms->base_ms < MIN_BASE_MS || terms->base_ms > MAX_BASE_MS ||
        terms->increment_ms > MAX_INCREMENT_MS)
        return call_refuse(
            call, "bad_option",
            "A clock starts with 0.1 seconds to 24 hours, and adds at most an hour.");
    return true;
}

static bool read_opponent(struct call *call, struct plan *plan) {
    char name[TEXT_NAME_SIZE];
    if (!call_read_name(call, call->request->play->opponent, name) || call_forward_to_lobby(call))
        return false;
    if (plan->with_bot || plan->terms.game->open_seats)
        return call_refuse(call, "bad_option", "A challenge is for two people, in a contest.");
    plan->opponent = account_find(call->core, name);
    if (plan->opponent == call->session->account)
        return call_refuse(call, "not_allowed", "You cannot challenge yourself.");
    /* A block looks like absence, so that it cannot be probed. */
    if (!plan->opponent || accounts_block(plan->opponent, call->session->account))
        return call_refuse(call, "not_online",
                           "No one called %s is online to be challenged. Send them an invite.",
                           name);
    return true;
}

bool plan_read(struct call *call, struct plan *plan) {
    const Meadow__Play *play = call->request->play;
    *plan = (struct plan){.is_private = play->is_private, .with_bot = play->bot_level.len > 0};
    if (!read_terms(call, &plan->terms) ||
        (play->room.len && !call_read_room(call, play->room, plan->name)) ||
        (plan->with_bot && !plan_read_level(call, play->bot_level, &plan->level)) ||
        (play->opponent.len && !read_opponent(call, plan)))
        return false;
    bool anyone = !*plan->name && !plan->is_private && !plan->with_bot && !plan->opponent;
    plan->commons = anyone && plan->terms.game->open_seats;
    plan->seeking = anyone && !plan->commons;
    return !anyone || !call_forward_to_lobby(call);
}
