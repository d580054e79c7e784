#include "neighbours.h"

#include "account_requests.h"
#include "admin.h"
#include "audience.h"
#include "clocks.h"
#include "events.h"
#include "handover.h"
#include "lapses.h"
#include "loading.h"
#include "requests.h"
#include "resuming.h"
#include "shares.h"
#include "summons.h"

void core_set_neighbours(struct core *core, const struct neighbours *neighbours) {
    core->neighbours = neighbours;
}

struct fanout *core_fanout(struct core *core) {
    return &core->fanout;
}

struct batch *core_batch(struct core *core) {
    return commit_batch(core);
}

struct session *core_next_session(struct core *core, const struct session *session) {
    return session ? session->next : core->sessions->all;
}

struct session_facts core_describe(const struct session *session) {
    return (struct session_facts){session->account ? session->account->person.name : NULL,
                                  session->key,
                                  &session->peer,
                                  session->kind,
                                  session->spectators,
                                  session->waiting,
                                  session->wants_views};
}

struct outlet *core_outlet(const struct session *session) {
    return (struct outlet *)&session->outlet;
}

void **core_forwarding(const struct session *session) {
    return (void **)&session->forwarding;
}

void core_set_spectators(struct core *core, struct session *session, uint32_t spectators) {
    for (struct member *member = session->members; member; member = member->next_of_session)
        if (member->reader.spectator)
            audience_count(core, member->room, (int64_t)spectators - session->spectators);
    session->spectators = spectators;
    session_note(core, session, SESSION_SPECTATORS_CHANGED);
    events_pass_on_news(core);
}

struct session *core_connect_remote(struct core *core, const struct transport *transport,
                                    void *connection, const struct peer *peer,
                                    const uint8_t key[BATCH_KEY_BYTES]) {
    struct session *session = session_open(core, SESSION_REMOTE, transport, connection, peer);
    core_identify(session, key);
    return session;
}

void core_dismiss(struct core *core, struct session *session, const char *code, const char *message,
                  bool come_back) {
    session_dismiss(core, session, code, message, come_back);
    events_pass_on_news(core);
}

void core_reload_blocks(struct core *core) {
    blocks_reload(core);
}

struct op *core_ask_store(struct core *core, enum op_kind kind,
                          void (*done)(struct core *core, struct op *op, void *context),
                          void *context) {
    return commit_ask(core, kind, done, context)->op;
}

void core_forward_done(struct core *core, struct session *session) {
    if (session->parked_count) session_drop_first_parked(session);
    events_resume((struct call){.core = core, .session = session}, request_admit);
}

void core_forward_again(struct core *core, struct session *session) {
    events_resume((struct call){.core = core, .session = session}, request_dispatch);
}

void core_take_handover(struct core *core, struct session *session,
                        const struct handover *handover) {
    arena_reset(&core->scratch);
    handover_expect(core, session, handover);
    events_pass_on_news(core);
}

void core_show_again(struct core *core, struct session *session, uint64_t room_id) {
    arena_reset(&core->scratch);
    for (struct member *member = session->members; member; member = member->next_of_session)
        if (member->room->id == room_id) member_show(core, member);
}

struct core_effect core_apply(struct core *core, const Meadow__AdminCommand *command) {
    struct core_effect effect = admin_apply(core, command);
    events_pass_on_news(core);
    return effect;
}

void core_set_rating(struct core *core, const char *name, struct bytes game, uint16_t rating) {
    char game_name[RULES_NAME_SIZE];
    text_clean(game_name, sizeof game_name, (char *)game.data, game.size);
    account_set_rating(core, name, game_name, rating);
}

void core_note_busy(struct core *core, const char *name) {
    arena_reset(&core->scratch);
    lapses_note_busy(core, name);
    events_pass_on_news(core);
}

void core_note_chat(struct core *core, int64_t account) {
    share_take_chat(core, account);
}

void core_summon(struct core *core, const char *name, struct bytes event) {
    const struct account *account = account_find(core, name);
    if (!account) return;
    arena_reset(&core->scratch);
    const Meadow__Envelope *envelope =
        arena_decode(&core->scratch, &meadow__envelope__descriptor, event.data, event.size);
    if (envelope && envelope->n_events == 1 &&
        envelope->events[0]->kind_case == MEADOW__EVENT__KIND_TURN_ELSEWHERE)
        summons_tell_clients(core, account, envelope->events[0]->turn_elsewhere->room, event);
}

bool core_is_alone(struct core *core, const char *name) {
    const struct account *account = account_find(core, name);
    return account && !account->sessions->next_of_account;
}

void core_note_alone(struct core *core, const char *name, bool alone) {
    struct account *account = name ? account_find(core, name) : NULL;
    if (account) account->alone = alone;
    for (uint64_t place = 0; !name && (account = account_at(core, place)); place++)
        account->alone = alone;
}

void core_note_first_release(struct core *core, bool live) {
    core->beside_first_release = live;
}

void core_excuse(struct core *core, struct session *session) {
    session->excused = true;
    for (struct member *member = session->members; member; member = member->next_of_session)
        if (!member->reader.spectator) clocks_hold(core, member->room);
}

void core_excuse_absences(struct core *core) {
    core->excused_ms = core->play_ms;
}

void core_wake_rooms(struct core *core) {
    tournaments_wake(core);
    rooms_wake(core);
}

void core_tell_pause(struct core *core, struct session *session, const char *why_paused) {
    session_tell_pause(core, session, why_paused);
}
