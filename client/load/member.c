#include "load.h"
#include "mirror_output.h"
#include "random.h"
#include "text.h"

#include <string.h>

enum { RETRY_US = 200 * 1000 };

/* Tells the names of one seed from those of another. */
static unsigned tag_of(const struct plan *plan) {
    uint64_t hash = referee_hash(plan->seed);
    return (uint32_t)random_next(&hash);
}

static struct referee *referee_of(const struct load *load, const struct member *member) {
    return &load->referees[member->table];
}

static void enter(const struct load *load, struct member *member) {
    const struct plan *plan = load->plan;
    if (member->role == ROLE_IDLE) return;
    meadow_setup *setup = plan->setups[member->table % plan->setup_count];
    char room[TEXT_ROOM_SIZE];
    snprintf(room, sizeof room, "load-%08x-%.16s-%u", tag_of(plan), meadow_setup_game_name(setup),
             member->table);
    meadow_setup_set_room(setup, room);
    member->entry = member->role == ROLE_PLAYER ? meadow_play(member->client, setup)
                                                : meadow_watch(member->client, room);
}

void member_open(struct load *load, struct member *member) {
    char name[2 * TEXT_NAME_SIZE];
    snprintf(name, sizeof name, "load-%08x-%u", tag_of(load->plan), member->account);
    meadow_config *config = cli_config(load->plan->cli, NULL);
    meadow_config_set(config, MEADOW_SETTING_NAME, name);
    meadow_config_set(config, MEADOW_SETTING_KEY_SEED, load->plan->seed);
    meadow_config_set_flag(config, MEADOW_FLAG_THROWAWAY, true);
    meadow_config_set_flag(config, MEADOW_FLAG_BOT, true);
    meadow_close(member->client);
    member->client = meadow_open(config);
    member->fd_serial = 0;
    meadow_config_free(config);
    enter(load, member);
}

void member_retry(struct load *load, struct member *member) {
    member->retry_us = 0;
    if (meadow_client_status(member->client) == MEADOW_STATUS_STOPPED)
        member_open(load, member);
    else
        enter(load, member);
}

static void note_trouble(struct load *load, const meadow_event *event) {
    snprintf(load->trouble, sizeof load->trouble, "%s", meadow_event_text(event));
}

static void retry_later(struct load *load, struct member *member, const meadow_event *event) {
    note_trouble(load, event);
    member->retry_us = lib_now_us() + RETRY_US;
}

static void give_up(struct load *load, const struct member *member, const meadow_event *event) {
    const char *code = meadow_event_code(event);
    bool limit = meadow_event_is_temporary(event) || strncmp(code, "too_many", 8) == 0 ||
                 strcmp(code, "rate_limited") == 0 || strcmp(code, "server_full") == 0 ||
                 strcmp(code, "refused") == 0;
    if (load->stage == STAGE_DONE) return;
    if (limit)
        report_error(load, "a limit refused %s (%s): %s See meadowd --trust.",
                     meadow_client_name(member->client), code, meadow_event_text(event));
    else
        report_error(load, "%s (%s)", meadow_event_text(event), code);
    load->stage = STAGE_DONE;
}

static void seat(struct load *load, struct member *member) {
    if (member->seated) return;
    load->seated++;
    load->arrived += !member->was_seated;
    member->seated = member->was_seated = true;
    member->churned = false;
    if (!member->stranded) return;
    member->stranded = false;
    int64_t now_us = lib_now_us();
    if (!load->returned_us) load->returned_us = now_us;
    if (--load->stranded > 0) return;
    load->figures.outage_us = now_us - load->lost_us;
    load->figures.reseat_us = now_us - load->returned_us;
    fprintf(stderr, "reseated in %.3f s, %.3f s after the connections broke\n",
            (double)load->figures.reseat_us / US_PER_S, (double)load->figures.outage_us / US_PER_S);
}

static void unseat(struct load *load, struct member *member, const meadow_event *event) {
    if (strcmp(meadow_event_code(event), "rate_limited") == 0) give_up(load, member, event);
    load->figures.reconnects++;
    load->seated -= member->seated;
    member->seated = false;
    if (member->churned || member->stranded) return;
    note_trouble(load, event);
    member->stranded = true;
    if (load->stranded++ > 0) return;
    load->figures.outages++;
    load->lost_us = lib_now_us();
    load->returned_us = 0;
}

static int player_of(const meadow_room *room) {
    return meadow_seat_player(room, meadow_room_my_seat(room));
}

/* Where several act at once, a sender cannot know its move's ply, but knows how many it has made.
 */
static uint32_t number_of_next_move(const struct member *member, int player, uint32_t ply) {
    if (!meadow_room_script(member->room)) return ply;
    return (uint32_t)(member->moves_by[(size_t)player % REFEREE_SEATS] * REFEREE_SEATS + player);
}

bool member_move(struct load *load, struct member *member, int64_t due_us) {
    const meadow_room *room = member->room;
    if (!room || !meadow_room_is_my_turn(room) || member->move) return false;
    const meadow_board *board = meadow_room_board(room);
    const char *move = meadow_board_legal(
        board, random_below(&load->random, (uint32_t)meadow_board_legal_count(board)));
    if (!move) return false;
    struct referee *referee = referee_of(load, member);
    if (meadow_room_script(room))
        referee_note_sent_as(referee, &member->witness, member->sender, player_of(room), move);
    else
        referee_note_sent(referee, &member->witness, member->sender, move);
    stopwatch_start(&load->stopwatch, member->table, meadow_room_game_id(room),
                    number_of_next_move(member, player_of(room), meadow_board_ply(board)), due_us);
    member->move = meadow_move(member->client, room, move);
    return true;
}

static bool needs_head_start(const struct load *load, const struct member *member) {
    enum { HEAD_STARTS = 100 };
    return load->plan->stagger && load->stage == STAGE_SEATING && !member->asked_again &&
           meadow_board_ply(meadow_room_board(member->room)) < member->table % HEAD_STARTS;
}

static void take_turn(struct load *load, struct member *member) {
    if (needs_head_start(load, member)) {
        load->staggered_us = lib_now_us();
        member_move(load, member, load->staggered_us);
    } else if (load->stage == STAGE_MEASURING && load->plan->moves_per_s == 0) {
        member_move(load, member, lib_now_us());
    } else if (!member->waiting) {
        member->waiting = true;
        member->next_waiting = NULL;
        *(load->first_waiting ? &load->last_waiting->next_waiting : &load->first_waiting) = member;
        load->last_waiting = member;
    }
}

static void report_fault(struct load *load, const struct member *member, const char *fault) {
    if (!fault) return;
    report_error(load, "%s in %s, game %s, ply %u: %s", meadow_client_name(member->client),
                 meadow_room_name(member->room), meadow_room_game_id(member->room),
                 meadow_board_ply(meadow_room_board(member->room)), fault);
}

/* Whether time, and not the moves, has ended the game. */
static bool ran_out(const meadow_room *room) {
    uint32_t base_ms = 0, increment_ms = 0;
    const char *reason = meadow_room_reason(room);
    bool timed = meadow_room_clock(room, &base_ms, &increment_ms) || meadow_room_move_time_ms(room);
    return timed && reason && !meadow_board_reason(meadow_room_board(room)) &&
           (strcmp(reason, "timeout") == 0 || mirror_is_called_off(reason));
}

/* The mirror takes the server's word for these, so they are checked against any rules here. */
static const char *check_verdicts(const meadow_room *room) {
    const meadow_board *board = meadow_room_board(room);
    if (meadow_room_script(room)) return NULL;
    if (!meadow_board_has_rules(board)) return "the board does not follow from the moves";
    for (int player = 0; player < meadow_room_player_count(room); player++)
        if (meadow_player_score(room, player) != meadow_board_score(board, player))
            return "a score does not follow from the moves";
    if (ran_out(room)) return NULL;
    const char *reason = meadow_room_reason(room), *true_reason = meadow_board_reason(board);
    if (!reason != !true_reason || (reason && strcmp(reason, true_reason) != 0) ||
        meadow_room_winner_name(room) != meadow_player_name(room, meadow_board_winner(board)))
        return "the result does not follow from the moves";
    if (meadow_room_phase(room) == MEADOW_PHASE_PLAYING &&
        meadow_board_turn(board) != MEADOW_NOBODY &&
        meadow_seat_player(room, meadow_room_turn(room)) != meadow_board_turn(board))
        return "the turn does not follow from the moves";
    return NULL;
}

/* Times the moves of others that the member has just received, from ply `first` on. */
static void time_moves(struct load *load, struct member *member, uint32_t first) {
    const meadow_room *room = member->room;
    const meadow_board *board = meadow_room_board(room);
    struct figures *figures = &load->figures;
    bool watches = member->role == ROLE_SPECTATOR;
    if (first == 0) memset(member->moves_by, 0, sizeof member->moves_by);
    for (uint32_t ply = first; ply < member->witness.seen.ply; ply++) {
        int mover = meadow_board_mover(board, ply);
        if (mover == MEADOW_NOBODY) continue;
        uint32_t number = number_of_next_move(member, mover, ply);
        member->moves_by[mover % REFEREE_SEATS]++;
        if (mover == player_of(room) || load->stage == STAGE_SEATING) continue;
        int64_t due_us =
            stopwatch_due_us(&load->stopwatch, member->table, meadow_room_game_id(room), number);
        figures->deliveries += watches;
        figures->untimed += due_us == 0;
        if (due_us)
            latency_add(watches ? &figures->spectators : &figures->players,
                        (uint64_t)(lib_now_us() - due_us));
    }
}

static uint32_t forfeits_in(const meadow_room *room) {
    uint32_t forfeits = 0;
    for (int player = 0; player < meadow_room_player_count(room); player++)
        if (*meadow_player_forfeit(room, player)) forfeits |= 1U << player;
    return forfeits;
}

static void take_sighting(struct load *load, struct member *member, const meadow_event *event) {
    const meadow_room *room = member->room = meadow_event_room(event);
    struct referee *referee = referee_of(load, member);
    struct course_point before = member->witness.seen;
    uint64_t moves_before = referee->moves;
    struct sighting sighting = {meadow_room_game_id(room),
                                meadow_room_board(room),
                                meadow_room_phase(room) == MEADOW_PHASE_OVER,
                                meadow_event_type(event) == MEADOW_EVENT_STATE,
                                meadow_room_script(room),
                                forfeits_in(room)};
    const char *fault = check_verdicts(room);
    report_fault(load, member, fault);
    if (!meadow_board_has_rules(sighting.board) && !sighting.scripted) {
        load->stage = STAGE_DONE; /* Nothing more can be checked. */
        return;
    }
    report_fault(load, member, referee_check(referee, &member->witness, sighting));

    struct course_point now = member->witness.seen;
    bool same_game = now.game == before.game;
    if (load->stage != STAGE_SEATING) {
        bool skipped = same_game ? now.ply > before.ply
                                 : now.ply > 0 || !before.over || now.game > before.game + 1;
        /* The last move of a hidden game always comes as a snapshot. */
        bool reveals = sighting.scripted && now.over && now.ply == before.ply + 1;
        load->figures.resyncs += sighting.snapshot && skipped && !reveals;
    }
    time_moves(load, member, same_game ? before.ply : 0);
    if (load->stage == STAGE_MEASURING) load->figures.moves += referee->moves - moves_before;
    seat(load, member);
    if (sighting.over && member->role == ROLE_PLAYER && member->asked_again != now.game &&
        load->stage <= STAGE_MEASURING) {
        member->asked_again = now.game;
        bool counts = load->stage == STAGE_MEASURING && member->sender == 0;
        load->figures.games += counts;
        load->figures.timeouts += counts && ran_out(room);
        meadow_again(member->client, room);
    }
}

/* Whether a move could have been refused through no fault of the server's or the rules'. */
static bool was_overtaken(const struct load *load, const struct member *member,
                          const meadow_event *refusal) {
    const meadow_room *room = member->room;
    const char *code = meadow_event_code(refusal);
    if (!room || meadow_event_is_temporary(refusal) || strcmp(code, "rules_failed") == 0)
        return false;
    if (ran_out(room)) return true;
    /* Where several act at once, another's move can rule this one out. */
    if (meadow_room_script(room))
        return forfeits_in(room) ||
               referee_of(load, member)->sent[member->sender].ply < member->witness.seen.ply;
    /* Where seats are open, the turn passes over a player whose connection is down. */
    return !meadow_game_is_contest(meadow_room_game(room)) &&
           (strcmp(code, "not_your_turn") == 0 || strcmp(code, "stale") == 0);
}

static void take_move_reply(struct load *load, struct member *member, const meadow_event *event) {
    const char *code = meadow_event_code(event);
    struct referee *referee = referee_of(load, member);
    uint64_t moves_before = referee->moves;
    member->move = 0;
    if (!code) report_fault(load, member, referee_note_acknowledged(referee, member->sender));
    if (load->stage == STAGE_MEASURING) load->figures.moves += referee->moves - moves_before;
    if (code) report_fault(load, member, referee_note_refused(referee, member->sender));
    if (code && !was_overtaken(load, member, event)) give_up(load, member, event);
}

static void take_reply(struct load *load, struct member *member, const meadow_event *event) {
    const char *code = meadow_event_code(event);
    uint32_t request = meadow_event_request(event);
    if (meadow_client_status(member->client) == MEADOW_STATUS_STOPPED)
        return; /* The stop says why. */
    if (request == member->move) {
        take_move_reply(load, member, event);
    } else if (code && request == member->entry && !load->plan->has_players &&
               strcmp(code, "no_such_room") == 0) {
        retry_later(load, member, event);
    } else if (code && (request == member->entry || strcmp(code, "stale") != 0)) {
        give_up(load, member, event);
    }
}

static void take_notice(struct load *load, const meadow_event *event) {
    if (strcmp(meadow_event_code(event), "out_of_step") == 0)
        report_error(load, "%s", meadow_event_text(event));
    if (strcmp(meadow_event_code(event), "refused") != 0) return;
    load->figures.refusals++;
    note_trouble(load, event);
}

static void take_stop(struct load *load, struct member *member, const meadow_event *event) {
    const char *code = meadow_event_code(event);
    /* A client's first connection is not retried for it, but this server may be restarting. */
    if (load->reached_server && (strcmp(code, "unreachable") == 0 || strcmp(code, "shutdown") == 0))
        retry_later(load, member, event);
    else
        give_up(load, member, event);
}

void member_take_event(struct load *load, struct member *member, const meadow_event *event) {
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_CONNECTED:
        load->reached_server = true;
        if (member->role == ROLE_IDLE) seat(load, member);
        if (member->role == ROLE_PLAYER)
            referee_expect_all(referee_of(load, member), &member->witness);
        break;
    case MEADOW_EVENT_DISCONNECTED:
        unseat(load, member, event);
        break;
    case MEADOW_EVENT_STATE:
    case MEADOW_EVENT_MOVED:
        take_sighting(load, member, event);
        break;
    case MEADOW_EVENT_YOUR_TURN:
        take_turn(load, member);
        break;
    case MEADOW_EVENT_REPLY:
        take_reply(load, member, event);
        break;
    case MEADOW_EVENT_NOTICE:
        take_notice(load, event);
        break;
    case MEADOW_EVENT_LEFT:
        member->room = NULL;
        give_up(load, member, event);
        break;
    case MEADOW_EVENT_STOPPED:
        take_stop(load, member, event);
        break;
    default:
        break;
    }
}
