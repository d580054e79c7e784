/* meadow-bot: plays in one room, with no one at the keyboard. */
#include "cli.h"
#include "offers.h"
#include "random.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RUNNING = -1, RETRY_MS = 200, WORD_SIZE = 64, MAX_FAILED_MOVES = 25 };

static const struct cli_program program = {
    .name = "meadow-bot",
    .usage = "Usage: meadow-bot [OPTION]... play GAME\n"
             "       meadow-bot [OPTION]... join ROOM|INVITE\n\n"
             "Plays on a Meadow server, and prints the invite and each result. Without\n"
             "--games it accepts every rematch, and ends once it is left alone, except in\n"
             "a contest's --room, where it waits for the next opponent. It plays a Lua game\n"
             "at random, whatever its level.\n",
    .groups = CLI_IDENTITY | CLI_ROOM | CLI_GAME_OPTIONS,
    .options =
        (const struct cli_option[]){
            {"level", "LEVEL",
             .help = "How well to play a built-in game: easy, normal (default) or hard"},
            {"games", "N", .help = "Ask for rematches, and exit after N results"},
            {0},
        },
};

struct bot {
    struct cli cli;
    meadow_client *client;
    meadow_setup *setup; /* NULL for `join`. */
    const meadow_room *room;
    const char *level;
    uint64_t random;
    uint32_t games_wanted, games_played;
    uint32_t failed_moves;              /* In a row, because the game's rules have a mistake. */
    uint32_t entry, move, again, leave; /* The latest request of each kind. */
    uint32_t to_retry;                  /* One of them that may yet succeed. */
    char ended_game[WORD_SIZE];         /* The last one whose result was counted. */
    char asked_game[WORD_SIZE];         /* The last one after which it asked for more. */
};

static void enter(struct bot *bot) {
    bot->entry = bot->setup ? meadow_play(bot->client, bot->setup)
                            : meadow_join(bot->client, bot->cli.words[1]);
}

static void make_move(struct bot *bot) {
    const char *move =
        meadow_board_suggest(meadow_room_board(bot->room), bot->level, random_next(&bot->random));
    if (move) bot->move = meadow_move(bot->client, bot->room, move);
}

static bool someone_wants_again(const meadow_room *room) {
    for (int seat = 0; seat < meadow_room_seat_count(room); seat++)
        if (meadow_seat_wants_again(room, seat)) return true;
    return false;
}

/* Decides what follows a game that has ended. */
static int go_on(struct bot *bot) {
    const meadow_room *room = bot->room;
    const char *game_id = meadow_room_game_id(room);
    bool played = strcmp(bot->ended_game, game_id) == 0;
    bool alone = meadow_room_seat_count(room) == 1, named = cli_value(&bot->cli, "room");
    bool contest = meadow_game_is_contest(meadow_room_game(room));
    if (played && alone && !bot->games_wanted && !(contest && named)) return EXIT_SUCCESS;
    if (played && alone && contest && bot->setup && !named) {
        if (!bot->leave) bot->leave = meadow_leave(bot->client, room);
        return RUNNING;
    }
    bool willing = !played || alone || bot->games_wanted || someone_wants_again(room);
    if (willing && strcmp(bot->asked_game, game_id) != 0) {
        snprintf(bot->asked_game, sizeof bot->asked_game, "%s", game_id);
        bot->again = meadow_again(bot->client, room);
    }
    return RUNNING;
}

static int count_result(struct bot *bot) {
    char *status = meadow_room_status_text(bot->room);
    snprintf(bot->ended_game, sizeof bot->ended_game, "%s", meadow_room_game_id(bot->room));
    printf("%s %s\n", bot->ended_game, status);
    free(status);
    return ++bot->games_played == bot->games_wanted ? EXIT_SUCCESS : go_on(bot);
}

static void announce(const struct bot *bot, const meadow_room *room) {
    printf("%s plays %s in %s\n", meadow_client_name(bot->client), meadow_room_game_name(room),
           meadow_room_invite(room));
    if (meadow_room_link(room)) cli_complain(&bot->cli, "on the web: %s", meadow_room_link(room));
    if (meadow_room_script(room))
        cli_complain(&bot->cli,
                     "only the server has the rules of %s, so every level plays it at random",
                     meadow_room_game_name(room));
    if (bot->setup && cli_time_was_ignored(cli_time_asked(bot->setup), room))
        cli_complain(&bot->cli, "warning: %s was there already, and keeps its own time limits",
                     meadow_room_name(room));
}

static int take_state(struct bot *bot, const meadow_room *room) {
    bool entering = !bot->room;
    bot->room = room;
    if (entering) announce(bot, room);
    if (offers_find(room, NULL) == OFFER_DRAW) meadow_decline_offer(bot->client, room);
    /* A game that has just ended is left to the result that follows this event. */
    bool settled = entering || strcmp(bot->ended_game, meadow_room_game_id(room)) == 0;
    return meadow_room_phase(room) == MEADOW_PHASE_OVER && settled ? go_on(bot) : RUNNING;
}

static int fail(const struct bot *bot, const meadow_event *event) {
    cli_complain(&bot->cli, "%s (%s)", meadow_event_text(event), meadow_event_code(event));
    return EXIT_FAILURE;
}

static int take_reply(struct bot *bot, const meadow_event *event) {
    uint32_t request = meadow_event_request(event);
    const char *code = meadow_event_code(event);
    if (!code && request == bot->leave) {
        bot->room = NULL;
        bot->leave = 0;
        enter(bot);
    }
    bool rules_failed = code && request == bot->move && strcmp(code, "rules_failed") == 0;
    if (request == bot->move) bot->failed_moves = rules_failed ? bot->failed_moves + 1 : 0;
    if (bot->failed_moves == MAX_FAILED_MOVES) return fail(bot, event);
    if (!code) return RUNNING;
    if (rules_failed || (meadow_event_is_temporary(event) && request != bot->entry)) {
        bot->to_retry = request;
        return RUNNING;
    }
    /* A move or a rematch can be overtaken by events, which then say what to do next. */
    return request == bot->entry || request == bot->leave ? fail(bot, event) : RUNNING;
}

static void retry(struct bot *bot) {
    uint32_t request = bot->to_retry;
    bot->to_retry = 0;
    if (!bot->room) return;
    if (request == bot->move && meadow_room_is_my_turn(bot->room)) make_move(bot);
    if (request == bot->again) bot->again = meadow_again(bot->client, bot->room);
    if (request == bot->leave) bot->leave = meadow_leave(bot->client, bot->room);
}

static int take_notice(struct bot *bot, const meadow_event *event) {
    if (strcmp(meadow_event_code(event), "moves_lost") != 0) return RUNNING;
    cli_complain(&bot->cli, "%s (%s)", meadow_event_text(event), meadow_event_code(event));
    /* The request for another game may be lost too. */
    bot->asked_game[0] = '\0';
    if (meadow_room_phase(bot->room) == MEADOW_PHASE_OVER) return go_on(bot);
    bot->ended_game[0] = '\0';
    return RUNNING;
}

static int take_event(struct bot *bot, const meadow_event *event) {
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_STATE:
        return take_state(bot, meadow_event_room(event));
    case MEADOW_EVENT_YOUR_TURN:
        make_move(bot);
        return RUNNING;
    case MEADOW_EVENT_RESULT:
        return count_result(bot);
    case MEADOW_EVENT_REPLY:
        return take_reply(bot, event);
    case MEADOW_EVENT_LEFT:
        bot->room = NULL;
        return strcmp(meadow_event_code(event), "paired") == 0 ? RUNNING : fail(bot, event);
    case MEADOW_EVENT_NOTICE:
        return take_notice(bot, event);
    case MEADOW_EVENT_DISCONNECTED:
        cli_complain(&bot->cli, "reconnecting: %s", meadow_event_text(event));
        return RUNNING;
    case MEADOW_EVENT_STOPPED:
        return fail(bot, event);
    default:
        return RUNNING;
    }
}

static meadow_client *sign_in(const struct cli *cli, const char *room) {
    meadow_config *config = cli_config(cli, room);
    meadow_config_set_flag(config, MEADOW_FLAG_BOT, true);
    meadow_config_set_flag(config, MEADOW_FLAG_NO_SAVE_LAST, true);
    if (!cli_value(cli, "name")) {
        /* A made-up name is never used again, so its key is not kept. */
        uint8_t secret[32];
        char name[WORD_SIZE], seed[2 * sizeof secret + 1];
        randombytes_buf(secret, sizeof secret);
        snprintf(name, sizeof name, "bot-%08x", (unsigned)randombytes_random());
        meadow_config_set(config, MEADOW_SETTING_NAME, name);
        meadow_config_set(config, MEADOW_SETTING_KEY_SEED,
                          sodium_bin2hex(seed, sizeof seed, secret, sizeof secret));
    }
    meadow_client *client = meadow_open(config);
    meadow_config_free(config);
    return client;
}

int main(int argc, char **argv) {
    struct bot bot = {0};
    const struct cli *cli = &bot.cli;
    cli_parse(&bot.cli, &program, argc, argv);
    bool joins = cli->word_count == 2 && strcasecmp(cli->words[0], "join") == 0;
    if (!joins && (cli->word_count != 2 || strcasecmp(cli->words[0], "play") != 0))
        cli_usage_error(cli, "expected 'play GAME' or 'join ROOM'");
    bot.level = cli_level(cli, "level", "normal");
    bot.games_wanted = cli_number(cli, "games", 1, UINT32_MAX, 0);
    char error[MEADOW_ERROR_SIZE] = "libsodium cannot start";
    if (joins)
        cli_refuse_setup(cli);
    else if (cli_check_game(cli, cli->words[1]))
        bot.setup = cli_setup(cli, cli->words[1], false, error);
    if ((!joins && !bot.setup) || sodium_init() < 0) {
        cli_complain(cli, "%s", error);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    randombytes_buf(&bot.random, sizeof bot.random);
    bot.client = sign_in(cli, joins ? cli->words[1] : NULL);
    enter(&bot);

    int status = RUNNING;
    while (status == RUNNING) {
        const meadow_event *event = meadow_wait(bot.client, bot.to_retry ? RETRY_MS : -1);
        if (event)
            status = take_event(&bot, event);
        else if (bot.to_retry)
            retry(&bot);
    }
    meadow_close(bot.client);
    meadow_setup_free(bot.setup);
    return status;
}
