/* Making rooms, and the ways of filling them: by name, by pairing, with a bot or by a challenge. */
#include "allowance.h"
#include "outbox.h"
#include "play_plan.h"

#include <sodium.h>
#include <stdio.h>

enum {
    SUFFIX_LENGTH = 6,
    MAX_COMMONS = 1000,
    CHALLENGE_COST_US = 6 * 1000 * 1000,
    CHALLENGE_BURST_US = 10 * CHALLENGE_COST_US,
};

/* A Play that names a public room leads back to it by itself, and needs no ticket, unless it may
 * still owe a Challenge. */
static uint64_t ticket_of(const struct call *call) {
    const Meadow__Play *play = call->request->play;
    return play->room.len && !play->is_private && !play->opponent.len ? 0 : play->ticket;
}

static void add_suffix(struct core *core, struct plan *plan) {
    char base[TEXT_ROOM_SIZE - SUFFIX_LENGTH - 1] = "", suffix[SUFFIX_LENGTH + 1];
    const char *from = *plan->name ? plan->name : plan->terms.game->name;
    memcpy(base, from, strnlen(from, sizeof base - 1));
    do {
        id_random_text(&core->host, suffix, SUFFIX_LENGTH);
        snprintf(plan->name, sizeof plan->name, "%s-%s", base, suffix);
    } while (rooms_find(core, plan->name));
}

static bool take_challenge(struct call *call) {
    return call->session->peer.trusted ||
           allowance_take(&call->session->account->challenges, call->core->real_ms,
                          CHALLENGE_COST_US, CHALLENGE_BURST_US);
}

static bool may_create(struct call *call, const struct plan *plan) {
    struct core *core = call->core;
    if (plan->seeking && core->stats.seekers >= PAIRING_MAX_SEEKERS)
        return call_refuse(call, "server_full",
                           "Too many people are looking for a game. Try soon.");
    if (plan->opponent && !take_challenge(call))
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
    seat_add(core, room, &account->person, account_rating(account, plan->terms.game))->ticket =
        ticket_of(call);
    if (plan->with_bot) seat_bot(core, room, plan->level);
    match_start_if_ready(core, room);
    room->seeking = plan->seeking;
    room_set_listed(core, room, ROOMS_SEEKING, room->seeking);
    rooms_create(core, room, call->session);
    call_await(call, room);
}

static void send_challenge(struct call *call) {
    struct core *core = call->core;
    struct room *room = call->room;
    const struct account *opponent = account_find(core, room_challenged(room));
    if (!opponent || accounts_block(opponent, call->session->account)) return;
    Meadow__Challenge challenge = MEADOW__CHALLENGE__INIT;
    challenge.from = room->host.name;
    challenge.room = room->name;
    challenge.game = (char *)room->terms.game->name;
    challenge.clock = view_clock(&room->terms, &core->scratch);
    challenge.rated = room->terms.rated;
    for (struct session *to = opponent->sessions; to; to = to->next_of_account)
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

static void refuse_existing(struct call *call, const struct room *room) {
    call_refuse(call, "room_exists", "Room %s already exists. Choose another name.", room->name);
}

static void play_in_existing(struct call *call, const struct plan *plan) {
    struct room *room = call->room;
    if (!call_may_enter(call, call->request->play->secret)) return;
    struct seat *seat = room_seat_of(room, call->session->account->person.account);
    if (room->terms.game != plan->terms.game)
        call_refuse(call, "room_exists", "Room %s is for %s. Choose another name.", room->name,
                    room->terms.game->title);
    else if (!seat && (plan->with_bot || plan->opponent))
        refuse_existing(call, room);
    else if ((seat = call_take_seat(call, true)) && ticket_of(call)) {
        seat->ticket = ticket_of(call);
        room_set_listed(call->core, room, ROOMS_UNSAVED, true);
    }
}

static void find_or_create(struct call *call) {
    struct core *core = call->core;
    struct plan plan;
    if (!plan_read(call, &plan) || (plan.commons && !name_commons(call, &plan))) return;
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

static bool is_resent(const struct call *call) {
    return call->request->play->resent && ticket_of(call);
}

static bool holds_ticket(const struct call *call, const struct room *room) {
    const struct seat *seat = room_seat_of(room, call->session->account->person.account);
    return seat && seat->ticket == ticket_of(call);
}

/* The first Play may have lost its link before its Challenge went out. */
static void take_seat_back(struct call *call) {
    if (call_may_enter(call, call->request->play->secret) && call_take_seat(call, false) &&
        *room_challenged(call->room) && take_challenge(call))
        send_challenge(call);
}

static void look_for_ticket(struct call *call) {
    const struct op_listing *listing = &call->op->listing;
    for (size_t i = 0; i < listing->count; i++) {
        struct room spare = {0};
        const struct room *room = rooms_peek(call->core, &listing->rows[i], &spare);
        bool found = room && holds_ticket(call, room);
        room_empty(&spare);
        if (!found) continue;
        if (call_find_room(call, listing->rows[i].key)) take_seat_back(call);
        return;
    }
    find_or_create(call);
}

static void play_after_wait(struct call *call) {
    const Meadow__Play *play = call->request->play;
    struct room *room = call->arrived;
    if (call->arrival == ARRIVAL_CREATED) {
        call->room = room;
        if (call_take_seat(call, false) && *room_challenged(room)) send_challenge(call);
    } else if (call->arrival == ARRIVAL_OVER_QUOTA) {
        call_refuse(call, "too_many_rooms",
                    "You have made %u rooms that are unfinished. Finish or leave one first.",
                    call->core->settings->rooms_per_account);
    } else if (call->arrival == ARRIVAL_ELSEWHERE) {
        /* Only the lobby can make a challenge, so the room's node would send it back here. */
        if (room->creator && play->opponent.len && play->room.len)
            refuse_existing(call, room);
        else
            call_forward(call, room->owner);
    } else if (room->status == ROOM_READY && is_resent(call) && holds_ticket(call, room)) {
        call->room = room;
        take_seat_back(call);
    } else if (!call_refuse_damaged(call)) {
        find_or_create(call);
    }
}

void handle_play(struct call *call) {
    /* Pairing can move the seat to another room while the ticket is being looked for. */
    if (call->arrival != ARRIVAL_NONE && call->arrival != ARRIVAL_MISSING)
        play_after_wait(call);
    else if (is_resent(call))
        call_store(call, OP_SEATED_ROOMS, look_for_ticket)->listing.account =
            call->session->account->person.account;
    else
        find_or_create(call);
}

void handle_add_bot(struct call *call) {
    struct room *room = call->room;
    enum ai_level level;
    if (!plan_read_level(call, call->request->add_bot->level, &level)) return;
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
