/* Requests that only read: lists, profiles and records. */
#include "handlers.h"
#include "listings.h"
#include "look_ups.h"
#include "room_messages.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_PAGE = 50, MAX_PAGE = 100, MAX_PAGE_WITH_STATES = 24, CURSOR_SIZE = 64 };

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
    for (; list.n_rooms < count; list.n_rooms++)
        list.rooms[list.n_rooms] = describe_summary(call->core, listed->rooms[first + list.n_rooms],
                                                    call->request->list_rooms->with_states, arena);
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
        if (!room_turn(room) || room_turn(room)->person.account != listing->account) continue;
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
    struct op_lookup lookup = {.account = caller(call)};
    if (read_page(call, request->page, MAX_PAGE, &lookup.cursor, &lookup.limit) &&
        (lookup.skeleton = call_read_skeleton(call, request->name, reader_batch(call))))
        call_read(call, OP_LIST_GAMES, give_games)->lookup = lookup;
}

static void give_game(struct call *call) {
    if (call->op->outcome == OUTCOME_OK)
        call_answer(call, MEADOW__REPLY__KIND_GAME, call->op->lookup.record);
    else if (call->op->outcome == OUTCOME_DAMAGED)
        call_refuse(call, "damaged", "That game's record is damaged. Tell the server's operator.");
    else
        call_refuse(call, "no_such_record",
                    "No finished game has that id. Check it, or wait for the game to end.");
}

void handle_get_game(struct call *call) {
    const Meadow__GetGame *request = call->request->get_game;
    char secret[ROOM_SECRET_SIZE + 1];
    text_clean(secret, sizeof secret, (char *)request->secret.data, request->secret.len);
    call_read(call, OP_GET_GAME, give_game)->lookup = (struct op_lookup){
        .account = caller(call),
        .game_id = id_parse(request->game_id.data, request->game_id.len),
        .secret = {(uint8_t *)arena_text(&reader_batch(call)->arena, secret), strlen(secret)}};
}

static void give_leaderboard(struct call *call) {
    call->op->lookup.leaderboard->next = format_cursor(call, &call->op->lookup.cursor);
    call_answer(call, MEADOW__REPLY__KIND_LEADERBOARD, call->op->lookup.leaderboard);
}

void handle_get_leaderboard(struct call *call) {
    const Meadow__GetLeaderboard *request = call->request->get_leaderboard;
    struct game_error error;
    struct rules rules;
    if (!rules_choose(&rules, request->game.data, request->game.len, NULL, 0, &error)) {
        call_fail(call, &error);
        return;
    }
    struct op_lookup lookup = {.game = rules.name};
    if (read_page(call, request->page, MAX_PAGE, &lookup.cursor, &lookup.limit))
        call_read(call, OP_LEADERBOARD, give_leaderboard)->lookup = lookup;
}
