#include "client.h"
#include "games.h"

#include <sodium.h>
#include <string.h>

/* A room as the program named it: by name, or by invite. */
struct destination {
    ProtobufCBinaryData room, secret;
    struct invite invite;
    char error[MEADOW_ERROR_SIZE]; /* Empty unless the invite is damaged. */
};

static void read_destination(struct destination *to, const char *room) {
    *to = (struct destination){.room = queue_bytes(room)};
    if (!room || !meadow_is_invite(room)) return;
    invite_parse_room(room, &to->invite, to->error);
    to->room = queue_bytes(to->invite.room);
    to->secret = queue_bytes(to->invite.secret);
}

static uint32_t dispatch(meadow_client *client, const struct request *request) {
    queue_send(client);
    return request ? request->id : 0;
}

static uint32_t ask(meadow_client *client, Meadow__Request *message) {
    return dispatch(client, queue_add(client, message));
}

static uint32_t ask_at(meadow_client *client, const struct destination *to,
                       Meadow__Request *message) {
    struct request *request = queue_add(client, message);
    if (request) memcpy(request->key, to->invite.key, sizeof request->key);
    if (request && to->error[0]) queue_refuse(request, "bad_invite", to->error);
    return dispatch(client, request);
}

static uint32_t ask_in(meadow_client *client, const meadow_room *room, Meadow__Request *message) {
    struct request *request = queue_add(client, message);
    if (request) memcpy(request->room, room->name, sizeof request->room);
    return dispatch(client, request);
}

static Meadow__Play terms_of(const meadow_setup *setup, struct arena *arena) {
    Meadow__Play play = {BASE(play), .game = queue_bytes(meadow_setup_game_name(setup)),
                         .is_private = setup->is_private, .rated = setup->rated};
    if (setup->base_ms || setup->increment_ms || setup->move_ms) {
        play.clock = arena_take(arena, sizeof *play.clock);
        *play.clock =
            (Meadow__Clock){BASE(clock), .base_ms = setup->base_ms,
                            .increment_ms = setup->increment_ms, .move_ms = setup->move_ms};
    }
    /* A server that cannot be told the number starts with the least. */
    play.players = setup->name || setup->players != setup->game->min_players ? setup->players : 0;
    play.options = (Meadow__Option **)setup->given_options;
    play.n_options = setup->name
                         ? setup->given_count
                         : game_options_to_wire(arena, setup->game, &setup->options, &play.options);
    while (!play.ticket) randombytes_buf(&play.ticket, sizeof play.ticket);
    return play;
}

uint32_t meadow_play(meadow_client *client, const meadow_setup *setup) {
    struct destination to;
    read_destination(&to, setup->room);
    struct arena arena = {0};
    Meadow__Play play = terms_of(setup, &arena);
    play.room = to.room;
    play.secret = to.secret;
    play.bot_level = queue_bytes(setup->bot);
    play.opponent = queue_bytes(setup->opponent);
    uint32_t id = ask_at(client, &to, REQUEST(PLAY, .play = &play));
    arena_free(&arena);
    return id;
}

uint32_t meadow_join(meadow_client *client, const char *room) {
    struct destination to;
    read_destination(&to, room);
    Meadow__Join join = {BASE(join), .room = to.room, .secret = to.secret};
    return ask_at(client, &to, REQUEST(JOIN, .join = &join));
}

uint32_t meadow_watch(meadow_client *client, const char *room) {
    struct destination to;
    read_destination(&to, room);
    Meadow__Watch watch = {BASE(watch), .room = to.room, .secret = to.secret};
    return ask_at(client, &to, REQUEST(WATCH, .watch = &watch));
}

uint32_t meadow_decline(meadow_client *client, const char *room) {
    struct destination to;
    read_destination(&to, room);
    Meadow__RoomRef challenge = {BASE(room_ref), .room = to.room};
    return ask_at(client, &to, REQUEST(DECLINE, .decline = &challenge));
}

uint32_t meadow_move(meadow_client *client, const meadow_room *room, const char *move) {
    Meadow__Move message = {BASE(move), .room = queue_bytes(room->name),
                            .game_id = queue_bytes(room->mirror.game_id),
                            .ply = meadow_board_ply(&room->board), .move = queue_bytes(move)};
    return ask_in(client, room, REQUEST(MOVE, .move = &message));
}

static Meadow__GameRef current_game(const meadow_room *room) {
    return (Meadow__GameRef){BASE(game_ref), .room = queue_bytes(room->name),
                             .game_id = queue_bytes(room->mirror.game_id)};
}

uint32_t meadow_resign(meadow_client *client, const meadow_room *room) {
    Meadow__GameRef game = current_game(room);
    return ask_in(client, room, REQUEST(RESIGN, .resign = &game));
}

uint32_t meadow_forfeit(meadow_client *client, const meadow_room *room, const char *cause,
                        const char *detail) {
    char cut[TEXT_CHAT_SIZE] = "";
    if (detail) text_clean(cut, sizeof cut, detail, strlen(detail));
    Meadow__GameRef game = current_game(room);
    game.cause = queue_bytes(cause);
    game.detail = queue_bytes(cut);
    return ask_in(client, room, REQUEST(RESIGN, .resign = &game));
}

uint32_t meadow_draw(meadow_client *client, const meadow_room *room) {
    Meadow__GameRef game = current_game(room);
    game.ply = meadow_board_ply(&room->board);
    return ask_in(client, room, REQUEST(DRAW, .draw = &game));
}

uint32_t meadow_again(meadow_client *client, const meadow_room *room) {
    Meadow__GameRef game = current_game(room);
    return ask_in(client, room, REQUEST(AGAIN, .again = &game));
}

uint32_t meadow_decline_offer(meadow_client *client, const meadow_room *room) {
    Meadow__GameRef game = current_game(room);
    game.ply = meadow_board_ply(&room->board);
    return ask_in(client, room, REQUEST(DECLINE_OFFER, .decline_offer = &game));
}

uint32_t meadow_abort(meadow_client *client, const meadow_room *room) {
    Meadow__GameRef game = current_game(room);
    return ask_in(client, room, REQUEST(ABORT, .abort = &game));
}

uint32_t meadow_leave(meadow_client *client, const meadow_room *room) {
    Meadow__GameRef game = current_game(room);
    return ask_in(client, room, REQUEST(LEAVE, .leave = &game));
}

uint32_t meadow_detach(meadow_client *client, const meadow_room *room) {
    Meadow__RoomRef detach = {BASE(room_ref), .room = queue_bytes(room->name)};
    return ask_in(client, room, REQUEST(DETACH, .detach = &detach));
}

uint32_t meadow_say(meadow_client *client, const meadow_room *room, const char *text) {
    Meadow__Say say = {BASE(say), .room = queue_bytes(room->name), .text = queue_bytes(text)};
    return ask_in(client, room, REQUEST(SAY, .say = &say));
}

uint32_t meadow_add_bot(meadow_client *client, const meadow_room *room, const char *level) {
    Meadow__AddBot add = {BASE(add_bot), .room = queue_bytes(room->name),
                          .level = queue_bytes(level)};
    return ask_in(client, room, REQUEST(ADD_BOT, .add_bot = &add));
}

uint32_t meadow_remove(meadow_client *client, const meadow_room *room, const char *name) {
    Meadow__Remove remove = {BASE(remove), .room = queue_bytes(room->name),
                             .name = queue_bytes(name)};
    return ask_in(client, room, REQUEST(REMOVE, .remove = &remove));
}

static Meadow__Page page_at(const char *cursor, uint32_t limit) {
    return (Meadow__Page){BASE(page), .cursor = queue_bytes(cursor), .limit = limit};
}

uint32_t meadow_list_rooms(meadow_client *client, unsigned flags, const char *cursor,
                           uint32_t limit) {
    Meadow__Page page = page_at(cursor, limit);
    Meadow__ListRooms list = {BASE(list_rooms), .page = &page,
                              .mine = (flags & MEADOW_ROOMS_MINE) != 0,
                              .with_states = (flags & MEADOW_ROOMS_WITH_STATES) != 0};
    return ask(client, REQUEST(LIST_ROOMS, .list_rooms = &list));
}

uint32_t meadow_list_online(meadow_client *client, const char *cursor, uint32_t limit) {
    Meadow__Page page = page_at(cursor, limit);
    return ask(client, REQUEST(LIST_ONLINE, .list_online = &page));
}

uint32_t meadow_get_profile(meadow_client *client, const char *name) {
    Meadow__GetProfile get = {BASE(get_profile), .name = queue_bytes(name)};
    return ask(client, REQUEST(GET_PROFILE, .get_profile = &get));
}

uint32_t meadow_get_leaderboard(meadow_client *client, const char *game, const char *cursor,
                                uint32_t limit) {
    Meadow__Page page = page_at(cursor, limit);
    Meadow__GetLeaderboard get = {BASE(get_leaderboard), .page = &page, .game = queue_bytes(game)};
    return ask(client, REQUEST(GET_LEADERBOARD, .get_leaderboard = &get));
}

uint32_t meadow_get_game(meadow_client *client, const char *game_id, const char *secret) {
    struct destination to;
    read_destination(&to, secret);
    Meadow__GetGame get = {BASE(get_game), .game_id = queue_bytes(game_id),
                           .secret = to.invite.key[0] ? to.secret : queue_bytes(secret)};
    return ask_at(client, &to, REQUEST(GET_GAME, .get_game = &get));
}

uint32_t meadow_get_replay(meadow_client *client, const char *game_id, const char *secret,
                           uint32_t first_ply, int player) {
    struct destination to;
    read_destination(&to, secret);
    Meadow__GetReplay get = {BASE(get_replay), .game_id = queue_bytes(game_id),
                             .secret = to.invite.key[0] ? to.secret : queue_bytes(secret),
                             .first_ply = first_ply, .player = (uint32_t)(player + 1)};
    return ask_at(client, &to, REQUEST(GET_REPLAY, .get_replay = &get));
}

uint32_t meadow_get_rules(meadow_client *client, const char *game, const char *cursor,
                          uint32_t limit) {
    Meadow__Page page = page_at(cursor, limit);
    Meadow__GetRules get = {BASE(get_rules), .page = &page, .game = queue_bytes(game)};
    return ask(client, REQUEST(GET_RULES, .get_rules = &get));
}

uint32_t meadow_list_games(meadow_client *client, const char *name, const char *cursor,
                           uint32_t limit) {
    Meadow__Page page = page_at(cursor, limit);
    Meadow__ListGames list = {BASE(list_games), .page = &page, .name = queue_bytes(name)};
    return ask(client, REQUEST(LIST_GAMES, .list_games = &list));
}

uint32_t meadow_block(meadow_client *client, const char *name, bool blocked) {
    Meadow__Block block = {BASE(block), .name = queue_bytes(name), .undo = !blocked};
    return ask(client, REQUEST(BLOCK, .block = &block));
}

uint32_t meadow_make_link_code(meadow_client *client) {
    Meadow__Empty empty = MEADOW__EMPTY__INIT;
    return ask(client, REQUEST(MAKE_LINK_CODE, .make_link_code = &empty));
}

uint32_t meadow_list_keys(meadow_client *client) {
    Meadow__Empty empty = MEADOW__EMPTY__INIT;
    return ask(client, REQUEST(LIST_KEYS, .list_keys = &empty));
}

uint32_t meadow_revoke_key(meadow_client *client, const char *fingerprint) {
    Meadow__RevokeKey revoke = {BASE(revoke_key), .fingerprint = queue_bytes(fingerprint)};
    return ask(client, REQUEST(REVOKE_KEY, .revoke_key = &revoke));
}

uint32_t meadow_create_tournament(meadow_client *client, const char *name, const char *format,
                                  uint32_t rounds, const meadow_setup *setup) {
    struct arena arena = {0};
    Meadow__Play terms = terms_of(setup, &arena);
    Meadow__CreateTournament create = {BASE(create_tournament), .name = queue_bytes(name),
                                       .format = queue_bytes(format), .rounds = rounds,
                                       .terms = &terms};
    uint32_t id = ask(client, REQUEST(CREATE_TOURNAMENT, .create_tournament = &create));
    arena_free(&arena);
    return id;
}

/* Fills in `ref`, which `message` points to, and asks. */
static uint32_t ask_about(meadow_client *client, const char *tournament, Meadow__TournamentRef *ref,
                          Meadow__Request *message) {
    struct destination to = {0};
    *ref = (Meadow__TournamentRef){BASE(tournament_ref), .name = queue_bytes(tournament)};
    if (strpbrk(tournament, "/#")) {
        invite_parse_tournament(tournament, &to.invite, to.error);
        ref->name = queue_bytes(to.invite.room);
        ref->secret = queue_bytes(to.invite.secret);
    }
    return ask_at(client, &to, message);
}

uint32_t meadow_follow_tournament(meadow_client *client, const char *tournament) {
    Meadow__TournamentRef ref;
    return ask_about(client, tournament, &ref,
                     REQUEST(FOLLOW_TOURNAMENT, .follow_tournament = &ref));
}

uint32_t meadow_unfollow_tournament(meadow_client *client, const char *tournament) {
    Meadow__TournamentRef ref;
    return ask_about(client, tournament, &ref,
                     REQUEST(UNFOLLOW_TOURNAMENT, .unfollow_tournament = &ref));
}

uint32_t meadow_enter_tournament(meadow_client *client, const char *tournament) {
    Meadow__TournamentRef ref;
    return ask_about(client, tournament, &ref, REQUEST(ENTER_TOURNAMENT, .enter_tournament = &ref));
}

uint32_t meadow_leave_tournament(meadow_client *client, const char *tournament) {
    Meadow__TournamentRef ref;
    return ask_about(client, tournament, &ref, REQUEST(LEAVE_TOURNAMENT, .leave_tournament = &ref));
}

uint32_t meadow_start_tournament(meadow_client *client, const char *tournament) {
    Meadow__TournamentRef ref;
    return ask_about(client, tournament, &ref, REQUEST(START_TOURNAMENT, .start_tournament = &ref));
}

uint32_t meadow_cancel_tournament(meadow_client *client, const char *tournament) {
    Meadow__TournamentRef ref;
    return ask_about(client, tournament, &ref,
                     REQUEST(CANCEL_TOURNAMENT, .cancel_tournament = &ref));
}

uint32_t meadow_remove_entrant(meadow_client *client, const char *tournament, const char *name) {
    Meadow__TournamentRef ref;
    Meadow__RemoveEntrant remove = {BASE(remove_entrant), .tournament = &ref,
                                    .name = queue_bytes(name)};
    return ask_about(client, tournament, &ref, REQUEST(REMOVE_ENTRANT, .remove_entrant = &remove));
}

uint32_t meadow_correct_result(meadow_client *client, const char *tournament, uint32_t pairing,
                               enum meadow_outcome outcome) {
    Meadow__TournamentRef ref;
    Meadow__CorrectResult correct = {BASE(correct_result), .tournament = &ref, .pairing = pairing,
                                     .outcome = (Meadow__Outcome)outcome};
    return ask_about(client, tournament, &ref, REQUEST(CORRECT_RESULT, .correct_result = &correct));
}

uint32_t meadow_get_tournament(meadow_client *client, const char *tournament,
                               enum meadow_tournament_part part, uint32_t skip) {
    Meadow__TournamentRef ref;
    Meadow__GetTournament get = {BASE(get_tournament), .tournament = &ref,
                                 .part = (Meadow__GetTournament__Part)part, .skip = skip};
    return ask_about(client, tournament, &ref, REQUEST(GET_TOURNAMENT, .get_tournament = &get));
}

uint32_t meadow_list_tournaments(meadow_client *client, const char *cursor, uint32_t limit) {
    Meadow__Page page = page_at(cursor, limit);
    return ask(client, REQUEST(LIST_TOURNAMENTS, .list_tournaments = &page));
}
