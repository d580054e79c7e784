/* Requests that only read: lists, profiles and rules. */
#include "handlers.h"
#include "listings.h"
#include "look_ups.h"
#include "room_messages.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_PAGE = 50, MAX_PAGE = 100, MAX_PAGE_WITH_STATES = 24, CURSOR_SIZE = 64 };
/* What a page may spend on views or on rules. A frame holds this and the rest. */
enum { MAX_VIEWS_BYTES = 32000, MAX_RULES_BYTES = 48000 };

/* A cursor's text is its keys in decimal, joined by dots. */
static bool read_page(struct call *call, const Meadow__Page *page, uint32_t max,
                      struct cursor *cursor, uint32_t *limit) {
    *limit = (uint32_t)earlier(page && page->limit ? page->limit : DEFAULT_PAGE, max);
    *cursor = (struct cursor){.set = page && page->cursor.len};
    if (!page || !cursor->set) return true;
    char text[CURSOR_SIZE], *at = text;
    text_clean(text, sizeof text, (char *)page->cursor.data, page->cursor.len);
    for (size_t i = 0; i < COUNT_OF(cursor->keys); i++, at++) {
        errno = 0;
        cursor->keys[i] = strtoll(at, &at, 10);
        if (errno || cursor->keys[i] < 0 || cursor->keys[i] > INT64_MAX / 2 ||
            *at != (i + 1 < COUNT_OF(cursor->keys) ? '.' : '\0'))
            return call_refuse(call, "bad_cursor",
                               "Pass the cursor just as the last page gave it.");
    }
    return true;
}

static char *format_cursor(struct call *call, const struct cursor *cursor) {
    char *text = arena_take(&call->core->scratch, CURSOR_SIZE);
    if (cursor->set)
        snprintf(text, CURSOR_SIZE, "%" PRId64 ".%" PRId64 ".%" PRId64, cursor->keys[0],
                 cursor->keys[1], cursor->keys[2]);
    return text;
}

static struct batch *reader_batch(const struct call *call) {
    return &call->core->look_ups->batch;
}

static int64_t caller(const struct call *call) {
    return call->session->account ? call->session->account->person.account : 0;
}

/* The rooms behind a listing's rows. */
struct listed_rooms {
    size_t count;
    const struct room **rooms;
};

static struct listed_rooms open_rows(struct call *call) {
    struct core *core = call->core;
    const struct op_listing *listing = &call->op->listing;
    struct listed_rooms listed = {
        .rooms = arena_take(&core->scratch, listing->count * sizeof *listed.rooms)};
    for (size_t i = 0; i < listing->count; i++) {
        struct room *room = listing_room(core, listing, i);
        if (!room) continue;
        /* An empty message, so that the answer is voided with this room. */
        if (room->status == ROOM_READY) outbox_add(core, OUTBOX_TELL, room, call->session, 0);
        listed.rooms[listed.count++] = room;
    }
    return listed;
}

static void answer_rooms(struct call *call, struct listed_rooms *listed, size_t first, size_t count,
                         const struct cursor *next) {
    struct arena *arena = &call->core->scratch;
    Meadow__RoomList list = MEADOW__ROOM_LIST__INIT;
    list.rooms = arena_take(arena, count * sizeof *list.rooms);
    for (size_t view_bytes = 0; list.n_rooms < count; list.n_rooms++) {
        const struct room *room = listed->rooms[first + list.n_rooms];
        enum summary_detail detail = SUMMARY_BARE;
        if (call->request->list_rooms->with_states)
            detail = room->terms.rules.scripted || call->session->wants_views ? SUMMARY_WITH_VIEW
                                                                              : SUMMARY_WITH_STATE;
        Meadow__RoomSummary *summary = list.rooms[list.n_rooms] =
            describe_summary(call->core, room, room_seat_of(room, caller(call)), detail, arena);
        if (!summary->state) continue;
        if (view_bytes + summary->state->view.len > MAX_VIEWS_BYTES) summary->state->view.len = 0;
        view_bytes += summary->state->view.len;
    }
    list.next = format_cursor(call, next);
    call_answer(call, MEADOW__REPLY__KIND_ROOMS, &list);
}

static void give_public_rooms(struct call *call) {
    struct listed_rooms listed = open_rows(call);
    answer_rooms(call, &listed, 0, listed.count, &call->op->listing.cursor);
}

static void give_seated_rooms(struct call *call) {
    const struct op_listing *listing = &call->op->listing;
    struct listed_rooms listed = open_rows(call);
    for (size_t i = 0, awaiting = 0; i < listed.count; i++) {
        const struct room *room = listed.rooms[i];
        const struct seat *seat = room_seat_of(room, listing->account);
        if (!seat || !seat_is_asked(room, seat)) continue;
        memmove(listed.rooms + awaiting + 1, listed.rooms + awaiting, (i - awaiting) * sizeof room);
        listed.rooms[awaiting++] = room;
    }
    size_t first = earlier((uint64_t)listing->cursor.keys[0], listed.count);
    size_t count = earlier(listing->limit, listed.count - first);
    struct cursor next = {first + count < listed.count, {(int64_t)(first + count)}};
    answer_rooms(call, &listed, first, count, &next);
}

void handle_list_rooms(struct call *call) {
    const Meadow__ListRooms *request = call->request->list_rooms;
    struct op_listing listing = {.account = caller(call)};
    if (!read_page(call, request->page, request->with_states ? MAX_PAGE_WITH_STATES : MAX_PAGE,
                   &listing.cursor, &listing.limit))
        return;
    if (request->mine)
        call_read(call, OP_SEATED_ROOMS, give_seated_rooms)->listing = listing;
    else
        call_read(call, OP_PUBLIC_ROOMS, give_public_rooms)->listing = listing;
}

void handle_list_online(struct call *call) {
    struct cursor cursor;
    uint32_t limit;
    if (!read_page(call, call->request->list_online, MAX_PAGE, &cursor, &limit)) return;
    uint64_t place = (uint64_t)cursor.keys[0];
    struct account *account = account_at(call->core, place);
    Meadow__OnlineList list = MEADOW__ONLINE_LIST__INIT;
    list.players = arena_messages(&call->core->scratch, &meadow__player__descriptor, limit);
    for (; account && list.n_players < limit;
         account = account_at(call->core, ++place), list.n_players++) {
        list.players[list.n_players]->name = account->person.name;
        list.players[list.n_players]->bot = account->person.bot;
    }
    list.total = (uint32_t)call->core->stats.accounts;
    list.next = format_cursor(call, &(struct cursor){account != NULL, {cursor.keys[0] + limit}});
    call_answer(call, MEADOW__REPLY__KIND_ONLINE, &list);
}

static bool found_player(struct call *call, ProtobufCBinaryData name) {
    return call->op->outcome == OUTCOME_OK ||
           call_refuse(call, "no_such_player", "No player is called %.*s. Check the spelling.",
                       (int)name.len, (char *)name.data);
}

static void give_profile(struct call *call) {
    if (!found_player(call, call->request->get_profile->name)) return;
    Meadow__Profile *profile = call->op->lookup.profile;
    profile->online = account_find(call->core, profile->name) != NULL;
    call_answer(call, MEADOW__REPLY__KIND_PROFILE, profile);
}

void handle_get_profile(struct call *call) {
    struct op_lookup lookup = {
        .skeleton = call_read_skeleton(call, call->request->get_profile->name, reader_batch(call))};
    if (lookup.skeleton) call_read(call, OP_PROFILE, give_profile)->lookup = lookup;
}

static void give_games(struct call *call) {
    if (!found_player(call, call->request->list_games->name)) return;
    call->op->lookup.games->next = format_cursor(call, &call->op->lookup.cursor);
    call_answer(call, MEADOW__REPLY__KIND_GAMES, call->op->lookup.games);
}

void handle_list_games(struct call *call) {
    const Meadow__ListGames *request = call->request->list_games;
    char game[TEXT_ROOM_SIZE];
    text_lower_all(text_clean(game, sizeof game, (char *)request->game.data, request->game.len));
    struct op_lookup lookup = {.account = caller(call)};
    if (*game) lookup.game = arena_text(&reader_batch(call)->arena, game);
    if (read_page(call, request->page, MAX_PAGE, &lookup.cursor, &lookup.limit) &&
        (!request->name.len ||
         (lookup.skeleton = call_read_skeleton(call, request->name, reader_batch(call)))))
        call_read(call, OP_LIST_GAMES, give_games)->lookup = lookup;
}

static void give_leaderboard(struct call *call) {
    call->op->lookup.leaderboard->next = format_cursor(call, &call->op->lookup.cursor);
    call_answer(call, MEADOW__REPLY__KIND_LEADERBOARD, call->op->lookup.leaderboard);
}

void handle_get_leaderboard(struct call *call) {
    const Meadow__GetLeaderboard *request = call->request->get_leaderboard;
    struct game_error error;
    struct rules rules;
    struct rules_wanted wanted = {.name = {request->game.data, request->game.len}};
    if (!rulebook_choose(call->core->host.rulebook, &wanted, &rules, &error)) {
        call_fail(call, &error);
        return;
    }
    struct op_lookup lookup = {.game = arena_text(&reader_batch(call)->arena, rules.name)};
    if (read_page(call, request->page, MAX_PAGE, &lookup.cursor, &lookup.limit))
        call_read(call, OP_LEADERBOARD, give_leaderboard)->lookup = lookup;
}

void handle_get_rules(struct call *call) {
    const Meadow__GetRules *request = call->request->get_rules;
    const struct rulebook *rulebook = call->core->host.rulebook;
    struct arena *arena = &call->core->scratch;
    struct game_error error;
    struct cursor cursor;
    uint32_t limit;
    if (!read_page(call, request->page, MAX_PAGE, &cursor, &limit)) return;
    size_t index = (size_t)cursor.keys[0], end = rulebook_count(rulebook);
    if (request->game.len) {
        if (!rulebook_find(rulebook, (struct bytes){request->game.data, request->game.len}, &index,
                           &error)) {
            call_fail(call, &error);
            return;
        }
        end = index + 1;
    }
    Meadow__RulesList list = MEADOW__RULES_LIST__INIT;
    list.games = arena_take(arena, limit * sizeof *list.games);
    for (size_t bytes = 0; index < end && list.n_games < limit && bytes < MAX_RULES_BYTES;) {
        list.games[list.n_games] = rulebook_describe(rulebook, index++, arena);
        bytes += meadow__game_rules__get_packed_size(list.games[list.n_games++]);
    }
    list.next = format_cursor(call, &(struct cursor){index < end, {(int64_t)index}});
    call_answer(call, MEADOW__REPLY__KIND_RULES, &list);
}

static void give_tournaments(struct call *call) {
    const struct op_tournaments *listing = &call->op->tournaments;
    struct arena *arena = &call->core->scratch;
    Meadow__TournamentList list = MEADOW__TOURNAMENT_LIST__INIT;
    list.tournaments = arena_take(arena, listing->count * sizeof *list.tournaments);
    for (size_t i = 0; i < listing->count; i++) {
        const struct tournament_row *row = &listing->rows[i];
        const Meadow__StoredTournament *stored = arena_decode(
            arena, &meadow__stored_tournament__descriptor, row->record.data, row->record.size);
        if (!stored || !stored->described) continue;
        stored->described->organiser = (char *)row->organiser_name;
        list.tournaments[list.n_tournaments++] = stored->described;
    }
    list.next = format_cursor(call, &listing->cursor);
    call_answer(call, MEADOW__REPLY__KIND_TOURNAMENTS, &list);
}

void handle_list_tournaments(struct call *call) {
    struct op_tournaments listing = {0};
    if (read_page(call, call->request->list_tournaments, MAX_PAGE, &listing.cursor, &listing.limit))
        call_read(call, OP_LIST_TOURNAMENTS, give_tournaments)->tournaments = listing;
}
