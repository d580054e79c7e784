/* What entrants, organisers and onlookers ask of a tournament. */
#include "entries.h"
#include "followers.h"
#include "handlers.h"
#include "play_plan.h"
#include "resuming.h"
#include "room_messages.h"
#include "rounds.h"
#include "tournament_messages.h"
#include "tournaments.h"

#include <strings.h>

enum { DEFAULT_MOVE_MS = 60000, TOURNAMENTS_PER_ACCOUNT = 20 };

static int64_t caller(const struct call *call) {
    return call->session->account ? call->session->account->person.account : 0;
}

static uint16_t caller_in(const struct call *call, const struct tournament *tournament) {
    return tournament_entrant_of(tournament, caller(call));
}

static bool read_name(struct call *call, ProtobufCBinaryData text, char name[TEXT_ROOM_SIZE]) {
    if (text.len <= TOURNAMENT_MAX_NAME_BYTES && !text_check_room((char *)text.data, text.len))
        return call_read_room(call, text, name);
    return call_refuse(call, "bad_name",
                       "A tournament's name is 1 to %d letters, digits, '-' or '_'.",
                       TOURNAMENT_MAX_NAME_BYTES);
}

static struct op_tournament *ask_store(struct call *call, enum op_kind kind, const char *name,
                                       call_step *resume) {
    if (!tournaments_make_space(call->core)) {
        call_refuse(call, "server_full",
                    "The server has all the tournaments it can hold. Try later.");
        return NULL;
    }
    struct follow_up *follow_up = call_store(call, kind, resume);
    follow_up->done = tournament_resume;
    char *key = commit_keep(call->core, name);
    text_lower_all(key);
    follow_up->op->tournament.row.key = key;
    return &follow_up->op->tournament;
}

static void refuse_unknown(struct call *call, const char *name) {
    call_refuse(call, "no_such_tournament",
                "There is no tournament called %s. Check the name; a private one needs its link.",
                name);
}

/* For one that the store was asked for, and that is still not in memory. */
static void explain_absence(struct call *call, const char *name) {
    if (call->op->outcome == OUTCOME_ELSEWHERE)
        call_forward(call, call->op->tournament.owner);
    else if (call->op->outcome == OUTCOME_MISSING)
        refuse_unknown(call, name);
    else if (call->op->outcome == OUTCOME_FULL)
        call_refuse(call, "too_many_rooms",
                    "You have %d tournaments that are unfinished or ended within a day.",
                    TOURNAMENTS_PER_ACCOUNT);
    else
        call_refuse(call, "damaged", "Tournament %s is damaged. Tell the server's operator.", name);
}

/* NULL if it has refused, or will go on at `resume`. */
static struct tournament *find(struct call *call, const Meadow__TournamentRef *ref,
                               call_step *resume) {
    char name[TEXT_ROOM_SIZE];
    if (!read_name(call, ref ? ref->name : (ProtobufCBinaryData){0}, name) || !ref) return NULL;
    struct tournament *tournament = tournaments_find(call->core, name);
    if (tournament && (follower_of(call->session, tournament) ||
                       tournament_is_visible_to(tournament, call->session, ref->secret))) {
        session_depend_on(call->core, call->session, tournament);
        return tournament;
    }
    if (tournament)
        refuse_unknown(call, name);
    else if (call->op && call->op->kind == OP_LOAD_TOURNAMENT)
        explain_absence(call, name);
    else
        ask_store(call, OP_LOAD_TOURNAMENT, name, resume);
    return NULL;
}

static struct tournament *find_own(struct call *call, const Meadow__TournamentRef *ref,
                                   call_step *resume) {
    struct tournament *tournament = find(call, ref, resume);
    if (!tournament || tournament->organiser.account == caller(call)) return tournament;
    call_refuse(call, "not_host", "Only its organiser, %s, can do that.",
                tournament->organiser.name);
    return NULL;
}

static void answer(struct call *call, const struct tournament *tournament) {
    call_answer(call, MEADOW__REPLY__KIND_TOURNAMENT,
                describe_tournament(tournament, caller_in(call, tournament), &call->core->scratch));
}

static void answer_or_fail(struct call *call, const struct tournament *tournament, bool done,
                           const struct game_error *error) {
    if (done)
        answer(call, tournament);
    else
        call_fail(call, error);
}

static bool may_follow(struct call *call, const struct tournament *tournament) {
    return session_can_follow(call->session, tournament) ||
           call_refuse(call, "too_many_rooms", "A connection can follow %d tournaments.",
                       MAX_FOLLOWED);
}

static bool is_unfinished(struct call *call, const struct tournament *tournament) {
    return !tournament_is_in(tournament, MEADOW__PHASE__PHASE_OVER) ||
           call_refuse(call, "game_over", "%s is over.", tournament->facts->name);
}

static bool read_format(struct call *call, Meadow__Tournament *facts) {
    const Meadow__CreateTournament *request = call->request->create_tournament;
    bool swiss = text_matches(FORMAT_SWISS, request->format.data, request->format.len);
    if (!swiss && !text_matches(FORMAT_ROUND_ROBIN, request->format.data, request->format.len))
        return call_refuse(call, "bad_option",
                           "A tournament's format is " FORMAT_ROUND_ROBIN " or " FORMAT_SWISS ".");
    facts->format = swiss ? FORMAT_SWISS : FORMAT_ROUND_ROBIN;
    facts->rounds = request->rounds || swiss ? request->rounds : 1;
    return facts->rounds <= TOURNAMENT_MAX_ROUNDS ||
           call_refuse(call, "bad_option", "A tournament has at most %d rounds.",
                       TOURNAMENT_MAX_ROUNDS);
}

static bool read_game(struct call *call, Meadow__Tournament *facts) {
    const Meadow__Play *asked = call->request->create_tournament->terms;
    Meadow__Play play = asked ? *asked : (Meadow__Play)MEADOW__PLAY__INIT;
    struct arena *arena = &call->core->scratch;
    const struct rulebook *rulebook = call->core->host.rulebook;
    size_t index;
    if (rulebook_find(rulebook, (struct bytes){play.game.data, play.game.len}, &index, NULL)) {
        const Meadow__GameRules *game = rulebook_describe(rulebook, index, arena);
        if (!game->contest || game->min_players > 2 || game->max_players < 2 ||
            (play.players && play.players != 2))
            return call_refuse(call, "bad_option", "A tournament is for a contest between two.");
    }
    play.players = 2;
    struct terms terms = {0};
    if (!play_read_terms(call, &play, &terms)) return false;
    /* Or one who stops moving would stop everyone. */
    if (!terms_are_timed(&terms)) terms.move_ms = DEFAULT_MOVE_MS;
    facts->game = (char *)terms.rules.name;
    facts->n_options = rules_list_options(&terms.rules, arena, &facts->options);
    facts->clock = describe_clock(&terms, arena);
    facts->rated = terms.rated;
    return true;
}

/* One that was there already is the caller's only if this is the same request again. */
static void answer_creation(struct call *call, struct tournament *tournament, bool is_new) {
    uint64_t ticket = call->request->create_tournament->terms->ticket;
    if (!is_new && (tournament->organiser.account != caller(call) || !ticket ||
                    tournament->stored->ticket != ticket)) {
        call_refuse(call, "room_exists", "There is a tournament called %s. Choose another name.",
                    tournament->key);
        return;
    }
    if (session_can_follow(call->session, tournament))
        follower_add(call->core, call->session, tournament);
    session_depend_on(call->core, call->session, tournament);
    answer(call, tournament);
}

static void after_creating(struct call *call) {
    const char *key = call->op->tournament.row.key;
    struct tournament *tournament = tournaments_find(call->core, key);
    if (tournament)
        answer_creation(call, tournament, call->op->outcome == OUTCOME_OK);
    else
        explain_absence(call, key);
}

void handle_create_tournament(struct call *call) {
    const Meadow__CreateTournament *request = call->request->create_tournament;
    struct core *core = call->core;
    char name[TEXT_ROOM_SIZE], secret[ROOM_SECRET_SIZE] = "";
    Meadow__Tournament facts = MEADOW__TOURNAMENT__INIT;
    if (!read_name(call, request->name, name) || !read_format(call, &facts) ||
        !read_game(call, &facts))
        return;
    struct tournament *namesake = tournaments_find(core, name);
    if (namesake) {
        answer_creation(call, namesake, false);
        return;
    }
    if (request->terms->is_private) room_make_secret(core, secret);
    facts.name = name;
    facts.secret = secret;
    Meadow__StoredTournament stored = MEADOW__STORED_TOURNAMENT__INIT;
    stored.described = &facts;
    stored.ticket = request->terms->ticket;
    uint8_t no_key_yet[TOURNAMENT_ROOM_KEY_BYTES] = {0};
    stored.room_key = (ProtobufCBinaryData){sizeof no_key_yet, no_key_yet};
    struct op_tournament *op = ask_store(call, OP_CREATE_TOURNAMENT, name, after_creating);
    if (!op) return;
    op->row.id = core->next_id++;
    op->row.organiser = caller(call);
    op->row.record = arena_encode(&commit_batch(core)->arena, &stored.base);
    op->listed = !*secret;
    op->quota = call->session->peer.trusted ? UINT32_MAX : TOURNAMENTS_PER_ACCOUNT;
}

void handle_follow_tournament(struct call *call) {
    struct tournament *tournament =
        find(call, call->request->follow_tournament, handle_follow_tournament);
    if (!tournament || !may_follow(call, tournament)) return;
    follower_add(call->core, call->session, tournament);
    answer(call, tournament);
}

void handle_unfollow_tournament(struct call *call) {
    struct tournament *tournament =
        find(call, call->request->unfollow_tournament, handle_unfollow_tournament);
    if (!tournament) return;
    struct follower *follower = follower_of(call->session, tournament);
    if (follower) follower_remove(call->core, follower);
    answer(call, tournament);
}

/* Only the organiser's blocks count: one between entrants would be a way to dodge an opponent. To
 * the one who is blocked it looks like a full tournament. */
static bool passes_blocks(struct call *call, const struct tournament *tournament) {
    uint16_t entrant = caller_in(call, tournament);
    if (entrant != NO_ENTRANT &&
        entrant_at(tournament, entrant)->entry != MEADOW__ENTRY__ENTRY_LEFT)
        return true;
    if (!call->op || call->op->kind != OP_FIND_BLOCK) {
        call_store(call, OP_FIND_BLOCK, handle_enter_tournament)->op->company =
            (struct op_company){.account = caller(call), .others = {tournament->organiser.account}};
        return false;
    }
    if (call->op->outcome == OUTCOME_MISSING) return true;
    if (call->op->company.blocks)
        return call_refuse(call, "not_allowed", "You have blocked the organiser of %s.",
                           tournament->facts->name);
    return call_refuse(call, "tournament_full", "%s is full.", tournament->facts->name);
}

void handle_enter_tournament(struct call *call) {
    struct tournament *tournament =
        find(call, call->request->enter_tournament, handle_enter_tournament);
    if (!tournament || !may_follow(call, tournament) || !passes_blocks(call, tournament)) return;
    struct game_error error;
    bool entered = entry_add(call->core, tournament, &call->session->account->person, &error);
    if (entered) follower_add(call->core, call->session, tournament);
    answer_or_fail(call, tournament, entered, &error);
}

void handle_leave_tournament(struct call *call) {
    struct tournament *tournament =
        find(call, call->request->leave_tournament, handle_leave_tournament);
    if (!tournament || !is_unfinished(call, tournament)) return;
    if (caller_in(call, tournament) == NO_ENTRANT) {
        call_refuse(call, "not_seated", "You have not entered %s.", tournament->facts->name);
        return;
    }
    entry_end(call->core, tournament, caller_in(call, tournament), MEADOW__ENTRY__ENTRY_LEFT);
    answer(call, tournament);
}

void handle_start_tournament(struct call *call) {
    struct tournament *tournament =
        find_own(call, call->request->start_tournament, handle_start_tournament);
    if (!tournament || !is_unfinished(call, tournament)) return;
    struct game_error error;
    answer_or_fail(call, tournament,
                   tournament_is_in(tournament, MEADOW__PHASE__PHASE_PLAYING) ||
                       rounds_start(call->core, tournament, &error),
                   &error);
}

void handle_cancel_tournament(struct call *call) {
    struct tournament *tournament =
        find_own(call, call->request->cancel_tournament, handle_cancel_tournament);
    if (!tournament || !(tournament->facts->cancelled || is_unfinished(call, tournament))) return;
    if (!tournament->facts->cancelled) rounds_cancel(call->core, tournament);
    answer(call, tournament);
}

void handle_remove_entrant(struct call *call) {
    const Meadow__RemoveEntrant *request = call->request->remove_entrant;
    struct tournament *tournament = find_own(call, request->tournament, handle_remove_entrant);
    char name[TEXT_NAME_SIZE];
    if (!tournament || !is_unfinished(call, tournament) ||
        !call_read_name(call, request->name, name))
        return;
    for (size_t i = 0; i < entrant_count(tournament); i++) {
        if (strcasecmp(entrant_at(tournament, i)->name, name) != 0) continue;
        entry_end(call->core, tournament, (uint16_t)i, MEADOW__ENTRY__ENTRY_REMOVED);
        answer(call, tournament);
        return;
    }
    call_refuse(call, "no_such_player", "No one called %s has entered %s.", name,
                tournament->facts->name);
}

void handle_correct_result(struct call *call) {
    const Meadow__CorrectResult *request = call->request->correct_result;
    struct tournament *tournament = find_own(call, request->tournament, handle_correct_result);
    struct game_error error;
    if (tournament)
        answer_or_fail(
            call, tournament,
            result_correct(call->core, tournament, request->pairing, request->outcome, &error),
            &error);
}

void handle_get_tournament(struct call *call) {
    const Meadow__GetTournament *request = call->request->get_tournament;
    struct tournament *tournament = find(call, request->tournament, handle_get_tournament);
    if (tournament)
        call_answer(call, MEADOW__REPLY__KIND_TOURNAMENT_PAGE,
                    describe_tournament_page(tournament, caller_in(call, tournament), request->part,
                                             request->skip, &call->core->scratch));
}
