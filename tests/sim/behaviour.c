/* People mostly do what makes sense from what they last saw, which may be long out of date. Each
 * draw is a statement of its own, since C leaves the order of arguments to the compiler. */
#include "simulation.h"

const char *const PEOPLE[SIMULATION_PEOPLE] = {"north", "south", "east", "west", "upper", "lower"};
static const char *const ROOMS[] = {"lawn", "LAWN", "yard", "heath", "glade", "garden-1"};

#define PICK(sim, array) (array)[simulation_below(sim, COUNT_OF(array))]

void behaviour_add_clients(struct simulation *sim) {
    struct rig *rig = &sim->rig;
    for (size_t i = 0; i < SIMULATION_PEOPLE; i++) client_add(rig, PEOPLE[i], (uint8_t)i);
    client_add(rig, PEOPLE[0], 0);  /* A second terminal. */
    client_add(rig, PEOPLE[1], 11); /* A second device, which needs a link code. */
    client_add(rig, "", 12);
    for (size_t i = 0; i < rig->client_count; i++)
        rig->clients[i]->window_bytes = one_in(sim, 2) ? 300 : 100000;
}

static char *link_code_of(struct simulation *sim, const struct client *client) {
    size_t person = 0;
    while (person < SIMULATION_PEOPLE - 1 && strcmp(PEOPLE[person], client->name) != 0) person++;
    return sim->link_codes[person];
}

bool behaviour_choose_game(struct simulation *sim, Meadow__Play *request, bool with_anyone) {
    Meadow__Option *option = request->options[0];
    if (simulation_below(sim, 4) < sim->lua_share) {
        const struct rules_file *file = &PICK(sim, RULES_FILES);
        request->game = wire_text(file->game);
        request->players = with_anyone ? 3U + one_in(sim, 6) : 1 + simulation_below(sim, 5);
        option->name = (char *)file->option;
        option->value = (char *)file->brief_value;
        request->n_options = with_anyone || one_in(sim, 2);
        return true;
    }
    const struct game *game = game_at(simulation_below(sim, game_count()));
    request->game = wire_text(game->name);
    if (game_option_count(game) && game->options[0].kind == GAME_OPTION_NUMBER) {
        option->name = (char *)game->options[0].name;
        option->value = game->tick ? "150" : "1";
        request->n_options = !one_in(sim, 20);
    }
    return !game->open_seats;
}

static void play(struct simulation *sim, struct client *client) {
    Meadow__Option storage = MEADOW__OPTION__INIT, *option = &storage;
    Meadow__Clock clock = MEADOW__CLOCK__INIT;
    Meadow__Play request = MEADOW__PLAY__INIT;
    uint32_t way = simulation_below(sim, 10);
    bool with_anyone = way >= 6;
    request.ticket = ++sim->last_ticket;
    request.options = &option;
    bool is_contest = behaviour_choose_game(sim, &request, with_anyone);
    request.rated = with_anyone || one_in(sim, 2);
    clock.base_ms = with_anyone || one_in(sim, 2) ? 8000 : 300;
    clock.increment_ms = clock.base_ms / 20;
    if (!with_anyone && one_in(sim, 3)) clock.move_ms = 1500;
    if (clock.move_ms && one_in(sim, 2)) clock.base_ms = clock.increment_ms = 0;
    if (is_contest && one_in(sim, 2)) request.clock = &clock;
    if (way < 3) request.room = wire_text(PICK(sim, ROOMS));
    if (way == 3) request.bot_level = wire_text("easy");
    if (way == 4) request.opponent = wire_text(PICK(sim, PEOPLE));
    request.is_private = way == 5 || (!with_anyone && one_in(sim, 8));
    client_send(client, MEADOW__REQUEST__KIND_PLAY, &request);
}

static void visit(struct simulation *sim, struct client *client) {
    const struct rumour *rumour = &PICK(sim, sim->rumours);
    const char *secret = one_in(sim, 2) ? rumour->secret : PICK(sim, sim->rumours).secret;
    if (*client->name && !one_in(sim, 3))
        send_join(client, rumour->room, secret, false);
    else
        send_watch(client, rumour->room, secret);
}

static void look_up(struct simulation *sim, struct client *client) {
    const struct rumour *rumour = &PICK(sim, sim->rumours);
    ProtobufCBinaryData name = wire_text(PICK(sim, PEOPLE));
    Meadow__Page *page = MESSAGE(Page, page, .limit = 6);
    bool coin = one_in(sim, 2);
    uint32_t roll = simulation_below(sim, 10);
    if (roll < 2)
        SEND(client, LIST_ROOMS, ListRooms, list_rooms, .page = page, .mine = coin,
             .with_states = roll == 1);
    if (roll == 2) client_send(client, MEADOW__REQUEST__KIND_LIST_ONLINE, page);
    if (roll == 3) SEND(client, GET_PROFILE, GetProfile, get_profile, .name = name);
    if (roll == 4) SEND(client, LIST_GAMES, ListGames, list_games, .page = page, .name = name);
    if (roll == 5)
        SEND(client, GET_GAME, GetGame, get_game, .game_id = wire_text(rumour->game_id),
             .secret = wire_text(coin ? rumour->secret : ""));
    if (roll == 6)
        SEND(client, GET_LEADERBOARD, GetLeaderboard, get_leaderboard,
             .game = wire_text(game_at(coin)->name));
    if (roll == 7) client_send_bytes(client, (struct bytes){0});
    if (roll > 7)
        SEND(client, GET_REPLAY, GetReplay, get_replay, .game_id = wire_text(rumour->game_id),
             .secret = wire_text(rumour->secret), .player = simulation_below(sim, 3));
}

static void tend_account(struct simulation *sim, struct client *client) {
    ProtobufCBinaryData name = wire_text(PICK(sim, PEOPLE));
    Meadow__Empty empty = MEADOW__EMPTY__INIT;
    uint32_t roll = simulation_below(sim, 8);
    if (roll < 4)
        SEND(client, BLOCK, Block, block, .name = name, .undo = roll > 0);
    else
        client_send(client,
                    roll < 7 ? MEADOW__REQUEST__KIND_MAKE_LINK_CODE
                             : MEADOW__REQUEST__KIND_LIST_KEYS,
                    &empty);
}

static void choose_move(struct simulation *sim, const struct mirror *mirror,
                        char text[RULES_MOVE_SIZE]) {
    const Meadow__State *given = mirror->given;
    if (given && given->n_legal)
        snprintf(text, RULES_MOVE_SIZE, "%s", given->legal[simulation_below(sim, given->n_legal)]);
    if (given) return;
    const struct mirror_board *board = &mirror->board;
    game_move legal[GAME_MAX_LEGAL];
    size_t count = game_legal(board->game, &board->state, legal);
    if (count) game_format_move(board->game, legal[simulation_below(sim, count)], text);
    if (board->state.ply && one_in(sim, 30)) game_format_move(board->game, board->state.last, text);
}

static void move(struct simulation *sim, struct client *client, const struct view *view) {
    char text[RULES_MOVE_SIZE] = "nowhere";
    choose_move(sim, &view->mirror, text);
    do send_move(client, view, text);
    while (one_in(sim, 10));
}

static void fidget(struct simulation *sim, struct client *client, const struct view *view) {
    static const Meadow__Request__KindCase about_game[] = {
        MEADOW__REQUEST__KIND_DRAW,         MEADOW__REQUEST__KIND_DRAW,
        MEADOW__REQUEST__KIND_RESIGN,       MEADOW__REQUEST__KIND_AGAIN,
        MEADOW__REQUEST__KIND_LEAVE,        MEADOW__REQUEST__KIND_ABORT,
        MEADOW__REQUEST__KIND_DECLINE_OFFER};
    ProtobufCBinaryData room = wire_text(view->room), name = wire_text(PICK(sim, PEOPLE));
    uint32_t roll = simulation_below(sim, 16);
    if (roll < COUNT_OF(about_game)) send_about_game(client, view, about_game[roll]);
    if (roll == 10) SEND(client, DETACH, RoomRef, room_ref, .room = room);
    if (roll == 11)
        SEND(client, ADD_BOT, AddBot, add_bot, .room = room, .level = wire_text("hard"));
    if (roll == 7) SEND(client, REMOVE, Remove, remove, .room = room, .name = name);
    if (roll == 8) send_watch(client, view->room, "");
    if (roll == 9) move(sim, client, view);
    if (roll > 11) send_say(client, view->room, "hello");
}

static bool act_in_room(struct simulation *sim, struct client *client, const struct view *view) {
    const struct mirror *mirror = &view->mirror;
    if (!view->live || !mirror->board.game) return false;
    bool over = mirror->phase == MEADOW__PHASE__PHASE_OVER;
    if (view->seated && mirror->turn == mirror_seat_of(mirror, client->name) && !one_in(sim, 4))
        move(sim, client, view);
    else if (one_in(sim, 80))
        fidget(sim, client, view);
    else if (over && one_in(sim, 10))
        send_about_game(client, view,
                        one_in(sim, 2) ? MEADOW__REQUEST__KIND_AGAIN : MEADOW__REQUEST__KIND_LEAVE);
    else
        return false;
    return true;
}

void behaviour_act(struct simulation *sim, struct client *client) {
    if (!client->session) {
        if (one_in(sim, 8)) client_connect(client);
        return;
    }
    if (client->unanswered.size && (!client->greeted || !one_in(sim, 8))) return;
    if (!client->greeted) {
        send_hello(client, one_in(sim, 2) ? link_code_of(sim, client) : "");
        return;
    }
    size_t first = simulation_below(sim, CLIENT_MAX_VIEWS);
    for (size_t i = 0; i < CLIENT_MAX_VIEWS; i++)
        if (act_in_room(sim, client, &client->views[(first + i) % CLIENT_MAX_VIEWS])) return;
    uint32_t roll = simulation_below(sim, 100);
    if (roll < 5)
        play(sim, client);
    else if (roll < 9)
        visit(sim, client);
    else if (roll < 11)
        look_up(sim, client);
    else if (roll < 13)
        tend_account(sim, client);
    else if (roll < 13 + sim->tournament_share)
        tournament_behaviour_act(sim, client);
}

/* As libmeadow does after reconnecting. */
static void resume(struct simulation *sim, struct client *client) {
    for (struct view *view = client->views; view < client->views + CLIENT_MAX_VIEWS; view++) {
        if (*view->room && !one_in(sim, 6)) {
            if (view->seated)
                send_join(client, view->room, view->secret, true);
            else
                send_watch(client, view->room, view->secret);
        }
        view_forget(view);
    }
    sim->feats->resends += client_resend(client);
}

static void react_to_reply(struct simulation *sim, struct client *client,
                           const Meadow__Reply *reply) {
    if (reply->kind_case == MEADOW__REPLY__KIND_WELCOME) resume(sim, client);
    if (reply->kind_case == MEADOW__REPLY__KIND_TOURNAMENT)
        tournament_behaviour_hear(sim, client, reply->tournament);
    sim->feats->failed_rules += strcmp(client->answer, "rules_failed") == 0;
    sim->feats->replays += reply->kind_case == MEADOW__REPLY__KIND_REPLAY;
    if (reply->kind_case == MEADOW__REPLY__KIND_ENTERED)
        sim->feats->private_entries += *reply->entered->secret != '\0';
    if (reply->kind_case == MEADOW__REPLY__KIND_LINK_CODE)
        snprintf(link_code_of(sim, client), CLIENT_WORD_SIZE, "%s", reply->link_code->code);
    if (reply->kind_case == MEADOW__REPLY__KIND_KEYS && reply->keys->n_keys) {
        const Meadow__Key *key = reply->keys->keys[simulation_below(sim, reply->keys->n_keys)];
        SEND(client, REVOKE_KEY, RevokeKey, revoke_key, .fingerprint = wire_text(key->fingerprint));
    }
}

static void spread_rumour(struct simulation *sim, const struct view *view) {
    struct rumour *rumour = &PICK(sim, sim->rumours);
    memcpy(rumour->room, view->room, sizeof rumour->room);
    memcpy(rumour->secret, view->secret, sizeof rumour->secret);
    memcpy(rumour->game_id, view->mirror.game_id, sizeof rumour->game_id);
}

void behaviour_react(struct simulation *sim, struct client *client, const Meadow__Event *event,
                     const Meadow__Request *request) {
    Meadow__Event__KindCase kind = event->kind_case;
    if (request) react_to_reply(sim, client, event->reply);
    if (kind == MEADOW__EVENT__KIND_STATE && one_in(sim, 3))
        spread_rumour(sim, client_view(client, event->state->room));
    if (kind == MEADOW__EVENT__KIND_TOURNAMENT)
        tournament_behaviour_hear(sim, client, event->tournament);
    if (kind == MEADOW__EVENT__KIND_CHAT)
        sim->feats->spectator_chats += event->chat->spectator != 0;
    if (kind == MEADOW__EVENT__KIND_LEFT)
        sim->feats->takeovers += strcmp(client->left, "seat_taken") == 0;
    sim->feats->lapsed_seats +=
        kind == MEADOW__EVENT__KIND_LEFT && strcmp(client->left, "lapsed") == 0;
    sim->feats->withdrawn_challenges += kind == MEADOW__EVENT__KIND_WITHDRAWN;
    sim->feats->moves_at_once += kind == MEADOW__EVENT__KIND_MOVED && event->moved->n_acting > 1;
    sim->feats->summonses += kind == MEADOW__EVENT__KIND_TURN_ELSEWHERE;
    if (kind == MEADOW__EVENT__KIND_TURN_ELSEWHERE && one_in(sim, 4))
        send_join(client, event->turn_elsewhere->room, "", true);
    if (kind != MEADOW__EVENT__KIND_CHALLENGE) return;
    if (one_in(sim, 3))
        SEND(client, DECLINE, RoomRef, room_ref, .room = wire_text(event->challenge->room));
    else
        send_join(client, event->challenge->room, "", false);
}
