/* Making rooms, and the ways of filling them: by name, by pairing, with a bot or by a challenge. */
#include "allowance.h"
#include "game_wire.h"
#include "outbox.h"
#include "requests.h"

#include <sodium.h>
#include <stdio.h>

enum {
    MIN_BASE_MS = 100,
    MAX_BASE_MS = 24 * 3600 * 1000,
    MAX_INCREMENT_MS = 3600 * 1000,
    SUFFIX_LENGTH = 6,
    MAX_COMMONS = 1000,
    CHALLENGE_COST_US = 6 * 1000 * 1000,
    CHALLENGE_BURST_US = 10 * CHALLENGE_COST_US,
};

/* A Play request, checked. */
struct plan {
    struct terms terms;
    char name[TEXT_ROOM_SIZE]; /* Empty for any. */
    bool is_private, with_bot, seeking, commons;
    enum ai_level level;
    struct account *opponent;
};

static bool read_level(struct call *call, ProtobufCBinaryData text, enum ai_level *level) {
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

static bool read_plan(struct call *call, struct plan *plan) {
    const Meadow__Play *play = call->request->play;
    *plan = (struct plan){.is_private = play->is_private, .with_bot = play->bot_level.len > 0};
    if (!read_terms(call, &plan->terms) ||
        (play->room.len && !call_read_room(call, play->room, plan->name)) ||
        (plan->with_bot && !read_level(call, play->bot_level, &plan->level)) ||
        (play->opponent.len && !read_opponent(call, plan)))
        return false;
    bool anyone = !*plan->name && !plan->is_private && !plan->with_bot && !plan->opponent;
    plan->commons = anyone && plan->terms.game->open_seats;
    plan->seeking = anyone && !plan->commons;
    return true;
}

static void add_suffix(struct core *core, struct plan *plan) {
    char base[TEXT_ROOM_SIZE - SUFFIX_LENGTH - 1] = "", suffix[SUFFIX_LENGTH + 1];
    const char *from = *plan->name ? plan->name : plan->terms.game->name;
    memcpy(base, from, strnlen(from, sizeof base - 1));
    do {
        id_random_text(core, suffix, SUFFIX_LENGTH);
        snprintf(plan->name, sizeof plan->name, "%s-%s", base, suffix);
    } while (rooms_find(core, plan->name));
}

static bool may_create(struct call *call, const struct plan *plan) {
    struct core *core = call->core;
    if (plan->seeking && core->stats.seekers >= PAIRING_MAX_SEEKERS)
        return call_refuse(call, "server_full",
                           "Too many people are looking for a game. Try soon.");
    if (plan->opponent && !call->session->peer.trusted &&
        !allowance_take(&call->session->account->challenges, core->real_ms, CHALLENGE_COST_US,
                        CHALLENGE_BURST_US))
        return call_refuse(call, "rate_limited", "Too many challenges. Wait a few seconds.");
    return call_has_space(call) && call_may_add_room(call);
}

static void seat_bot(struct core *core, struct room *room, enum ai_level level) {
    struct person bot = house_bot(level);
    room->terms.rated = false;
    room->seats[0].rating = 0;
    seat_add(core, room, &bot, 0);
}

static void create(struct call *call, const struct plan *plan) {
    struct core *core = call->core;
    const struct account *account = call->session->account;
    if (!may_create(call, plan)) return;
    struct room *room = rooms_add(core, plan->name);
    room_set_terms(room, &plan->terms);
    if (!plan->commons) room->host = account->person;
    if (plan->is_private) {
        uint8_t secret[ROOM_SECRET_SIZE / 2];
        core->host.random(core->host.context, secret, sizeof secret);
        sodium_bin2hex(room_extras(room)->secret, ROOM_SECRET_SIZE, secret, sizeof secret);
    }
    if (plan->opponent)
        memcpy(room_extras(room)->challenged, plan->opponent->person.name, TEXT_NAME_SIZE);
    match_next(core, room);
    seat_add(core, room, &account->person, account_rating(account, plan->terms.game));
    if (plan->with_bot) seat_bot(core, room, plan->level);
    match_start_if_ready(core, room);
    room->seeking = plan->seeking;
    room_set_listed(core, room, ROOMS_SEEKING, room->seeking);
    rooms_create(core, room, call->session);
    call_await(call, room);
}

static void send_challenge(struct core *core, struct room *room) {
    const struct account *opponent = account_find(core, room_challenged(room));
    Meadow__Challenge challenge = MEADOW__CHALLENGE__INIT;
    challenge.from = room->host.name;
    challenge.room = room->name;
    challenge.game = (char *)room->terms.game->name;
    challenge.clock = view_clock(&room->terms, &core->scratch);
    challenge.rated = room->terms.rated;
    for (struct session *to = opponent ? opponent->sessions : NULL; to; to = to->next_of_account)
        outbox_tell(core, to, room, MEADOW__EVENT__KIND_CHALLENGE, &challenge);
}

static bool suits_as_commons(const struct room *room, const struct plan *plan, int64_t account) {
    if (room->status == ROOM_LOADING) return true;
    if (room->terms.game != plan->terms.game || room->host.account ||
        memcmp(&room->terms.options, &plan->terms.options, sizeof plan->terms.options) != 0)
        return false;
    for (size_t i = 0; i < room->seat_count; i++)
        if (!seat_is_present(room, &room->seats[i])) return true;
    return room->seat_count < plan->terms.game->max_players || room_seat_of(room, account);
}

/* Shared games that anyone may drop into have fixed names, so they outlive their visitors. */
static bool name_commons(struct call *call, struct plan *plan) {
    for (int number = 1; number <= MAX_COMMONS; number++) {
        snprintf(plan->name, sizeof plan->name, "%s-%d", plan->terms.game->name, number);
        const struct room *room = rooms_find(call->core, plan->name);
        if (!room || suits_as_commons(room, plan, call->session->account->person.account))
            return true;
    }
    return call_refuse(call, "room_full", "Every open room is full. Make one with a name.");
}

static void play_in_existing(struct call *call, const struct plan *plan) {
    struct room *room = call->room;
    if (!call_may_enter(call, call->request->play->secret)) return;
    bool mine = room_seat_of(room, call->session->account->person.account);
    if (room->terms.game != plan->terms.game)
        call_refuse(call, "room_exists", "Room %s is for %s. Choose another name.", room->name,
                    room->terms.game->title);
    else if (!mine && (plan->with_bot || plan->opponent))
        call_refuse(call, "room_exists", "Room %s already exists. Choose another name.",
                    room->name);
    else
        call_take_seat(call, true);
}

void handle_play(struct call *call) {
    struct core *core = call->core;
    struct plan plan;
    if (call_refuse_damaged(call)) return;
    if (call->arrival == ARRIVAL_OVER_QUOTA) {
        call_refuse(call, "too_many_rooms",
                    "You have made %u rooms that are unfinished. Finish or leave one first.",
                    core->settings->rooms_per_account);
        return;
    }
    if (call->arrival == ARRIVAL_ELSEWHERE) {
        if (call->request->play->opponent.len && call->request->play->room.len)
            call_refuse(call, "room_exists", "Room %s already exists. Choose another name.",
                        call->arrived->name);
        else
            call_forward(call, call->arrived->owner);
        return;
    }
    if (call->arrival == ARRIVAL_CREATED) {
        call->room = call->arrived;
        call_take_seat(call, false);
        if (*room_challenged(call->room)) send_challenge(core, call->room);
        return;
    }
    if (!read_plan(call, &plan)) return;
    if ((plan.seeking || plan.commons) && call_forward_to_lobby(call)) return;
    if (plan.commons && !name_commons(call, &plan)) return;

    struct room *room = NULL;
    if (plan.seeking) room = pairing_find(core, call->session->account, &plan.terms);
    if (!*plan.name || plan.is_private)
        add_suffix(core, &plan);
    else
        room = rooms_find(core, plan.name);
    if (!room) {
        create(call, &plan);
    } else if (room->status == ROOM_LOADING) {
        call_await(call, room);
    } else {
        if (plan.seeking) pairing_withdraw(core, call->session->account, room);
        call->room = room;
        play_in_existing(call, &plan);
    }
}

void handle_add_bot(struct call *call) {
    struct room *room = call->room;
    enum ai_level level;
    if (!read_level(call, call->request->add_bot->level, &level)) return;
    if (room_seat_of(room, house_bot(level).account)) {
        call_acknowledge(call);
    } else if (room->seat_count == room->terms.game->max_players) {
        call_refuse(call, "room_full", "There is no open seat for a bot.");
    } else if (room->terms.game->open_seats && room->host.account != call->seat->person.account) {
        call_refuse(call, "not_host", "Only the room's host can bring a bot here.");
    } else {
        seat_bot(call->core, room, level);
        if (room->phase == MEADOW__PHASE__PHASE_OVER) match_next(call->core, room);
        match_start_if_ready(call->core, room);
        room_changed(call->core, room);
        call_acknowledge(call);
    }
}

void handle_decline(struct call *call) {
    char name[TEXT_ROOM_SIZE];
    if (!call_read_room(call, call->request->decline->room, name) || !call_find_room(call, name))
        return;
    if (strcmp(room_challenged(call->room), call->session->account->person.name) != 0) {
        call_refuse_no_room(call, name);
        return;
    }
    call_acknowledge(call);
    rooms_close(call->core, call->room, "declined", "The challenge was declined.");
}
