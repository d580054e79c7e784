/* meadow-bot: plays in one room or one tournament, with no one at the keyboard. */
#include "cli.h"
#include "launch.h"
#include "mover.h"
#include "offers.h"
#include "program.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RUNNING = -1, RETRY_MS = 200, WORD_SIZE = 64, MAX_FAILED_MOVES = 25 };

static const struct cli_program program = {
    .name = "meadow-bot",
    .usage = "Usage: meadow-bot [OPTION]... play GAME\n"
             "       meadow-bot [OPTION]... join ROOM|INVITE\n"
             "       meadow-bot [OPTION]... tournament NAME|INVITE\n\n"
             "Plays on a Meadow server, and prints the invite and each result. Without\n"
             "--games it accepts every rematch, and ends once it is left alone, except in\n"
             "a contest's --room, where it waits for the next opponent. It plays a Lua game\n"
             "at random, whatever its level. In a tournament it stays until the end.\n",
    .groups = CLI_IDENTITY | CLI_ROOM | CLI_GAME_OPTIONS,
    .options =
        (const struct cli_option[]){
            {"level", "LEVEL",
             .help = "How well to play a built-in game: easy, normal (default) or hard"},
            {"program", "COMMAND", .help = "Let this choose the moves, as in meadow-arena"},
            {"memory", "MIB", .help = "The most that the program may use (default 1024)"},
            {"games", "N", .help = "Ask for rematches, and exit after N results"},
            {0},
        },
};

struct bot {
    struct cli cli;
    meadow_client *client;
    meadow_setup *setup;    /* Only for `play`. */
    const char *tournament; /* Or NULL. */
    bool has_entered, tournament_is_over;
    const meadow_room *room;
    struct mover mover;
    uint32_t games_wanted, games_played;
    uint32_t failed_moves;        /* In a row, because the game's rules have a mistake. */
    uint32_t entry, again, leave; /* The latest request of each kind. */
    uint32_t to_retry;            /* One of them, or a move, that may yet succeed. */
    char ended_game[WORD_SIZE];   /* The last one whose result was counted. */
    char asked_game[WORD_SIZE];   /* The last one after which it asked for more. */
};

static void enter(struct bot *bot) {
    bot->entry = bot->setup        ? meadow_play(bot->client, bot->setup)
                 : bot->tournament ? meadow_enter_tournament(bot->client, bot->tournament)
                                   : meadow_join(bot->client, bot->cli.words[1]);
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

static void print_result(struct bot *bot, const meadow_room *room) {
    char *status = meadow_room_status_text(room);
    snprintf(bot->ended_game, sizeof bot->ended_game, "%s", meadow_room_game_id(room));
    printf("%s %s\n", bot->ended_game, status);
    free(status);
}

static int count_result(struct bot *bot) {
    print_result(bot, bot->room);
    return ++bot->games_played == bot->games_wanted ? EXIT_SUCCESS : go_on(bot);
}

static void announce(const struct bot *bot, const meadow_room *room) {
    printf("%s plays %s in %s\n", meadow_client_name(bot->client), meadow_room_game_name(room),
           meadow_room_invite(room));
    if (meadow_room_link(room)) cli_complain(&bot->cli, "on the web: %s", meadow_room_link(room));
    if (meadow_room_script(room) && !bot->mover.command)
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
    bool rules_failed = code && request == bot->mover.request && strcmp(code, "rules_failed") == 0;
    if (request == bot->mover.request) bot->failed_moves = rules_failed ? bot->failed_moves + 1 : 0;
    if (bot->failed_moves == MAX_FAILED_MOVES) return fail(bot, event);
    if (!code) return RUNNING;
    if (rules_failed || (meadow_event_is_temporary(event) && request != bot->entry)) {
        bot->to_retry = request;
        return RUNNING;
    }
    /* Where no one can forfeit, as in a garden, there is no going on without the program. */
    if (request == bot->mover.request && bot->mover.has_forfeited &&
        strcmp(code, "not_allowed") == 0)
        return EXIT_FAILURE;
    /* A move or a rematch can be overtaken by events, which then say what to do next. */
    return request == bot->entry || request == bot->leave ? fail(bot, event) : RUNNING;
}

static void retry(struct bot *bot) {
    uint32_t request = bot->to_retry;
    bot->to_retry = 0;
    if (!bot->room) return;
    if (request == bot->mover.request) mover_retry(&bot->mover);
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

/* ---------------------------------------------------------------- In a tournament */

/* The library takes the seat in each game. The bot gives it up afterwards. */
static int take_tournament_room(struct bot *bot, const meadow_room *room) {
    if (meadow_room_phase(room) != MEADOW_PHASE_OVER) {
        if (room != bot->room) announce(bot, room);
        bot->room = room;
        if (offers_find(room, NULL) == OFFER_DRAW) meadow_decline_offer(bot->client, room);
    } else if (strcmp(bot->ended_game, meadow_room_game_id(room)) != 0) {
        print_result(bot, room);
        meadow_leave(bot->client, room);
        if (room == bot->room) bot->room = NULL;
    }
    return RUNNING;
}

static int take_tournament(struct bot *bot, const meadow_event *event) {
    if (meadow_event_code(event)) return fail(bot, event);
    const meadow_data *data = meadow_event_data(event);
    const char *me = meadow_client_name(bot->client), *name = meadow_data_text(data, "name");
    int64_t entry = meadow_data_number(data, "entry");
    if (!bot->has_entered) printf("%s has entered %s\n", me, name);
    bot->has_entered = true;
    if (entry != MEADOW_ENTRY_ENTERED) {
        cli_complain(&bot->cli,
                     entry == MEADOW_ENTRY_REMOVED ? "%s has been removed from %s"
                                                   : "%s has left %s, or missed two games in a row",
                     me, name);
        return EXIT_FAILURE;
    }
    if (meadow_data_number(data, "phase") != MEADOW_PHASE_OVER || bot->tournament_is_over)
        return RUNNING;
    printf("%s %s\n", name, meadow_data_number(data, "cancelled") ? "was cancelled" : "is over");
    bot->tournament_is_over = true;
    return RUNNING;
}

static int take_tournament_event(struct bot *bot, const meadow_event *event) {
    const meadow_room *room = meadow_event_room(event);
    switch (meadow_event_type(event)) {
    case MEADOW_EVENT_STATE:
    case MEADOW_EVENT_RESULT:
        return take_tournament_room(bot, room);
    case MEADOW_EVENT_TOURNAMENT:
        return take_tournament(bot, event);
    case MEADOW_EVENT_LEFT:
        if (room == bot->room) bot->room = NULL;
        return strcmp(meadow_event_code(event), "seat_taken") == 0 ? fail(bot, event) : RUNNING;
    case MEADOW_EVENT_NOTICE:
        return RUNNING;
    default:
        return take_event(bot, event);
    }
}

/* ---------------------------------------------------------------- Starting */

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

static struct mover read_mover(const struct cli *cli) {
    const char *command = cli_value(cli, "program");
    if (command && cli_value(cli, "level"))
        cli_usage_error(cli, "choose one of --level and --program");
    if (command && !*command) cli_usage_error(cli, "--program needs a file or a command");
    if (command && launch_is_missing(command))
        cli_usage_error(cli, "cannot run '%s': no such file or command", command);
    if (!command && cli_value(cli, "memory"))
        cli_usage_error(cli, "--memory goes only with --program");
    return (struct mover){.cli = cli,
                          .level = cli_level(cli, "level", "normal"),
                          .command = command,
                          .memory_mib =
                              cli_number(cli, "memory", PROGRAM_MIN_MEMORY_MIB,
                                         PROGRAM_MAX_MEMORY_MIB, PROGRAM_DEFAULT_MEMORY_MIB)};
}

static bool is_command(const struct cli *cli, const char *command) {
    return cli->word_count == 2 && strcasecmp(cli->words[0], command) == 0;
}

static int run(struct bot *bot) {
    int status = RUNNING;
    while (status == RUNNING) {
        if (bot->tournament_is_over && !bot->room) return EXIT_SUCCESS;
        const meadow_event *event = mover_wait(&bot->mover, bot->to_retry ? RETRY_MS : -1);
        if (event) {
            mover_take_event(&bot->mover, event);
            status = bot->tournament ? take_tournament_event(bot, event) : take_event(bot, event);
        } else if (bot->to_retry) {
            retry(bot);
        }
    }
    return status;
}

int main(int argc, char **argv) {
    struct bot bot = {0};
    const struct cli *cli = &bot.cli;
    cli_parse(&bot.cli, &program, argc, argv);
    bool plays = is_command(cli, "play");
    if (is_command(cli, "tournament"))
        bot.tournament = cli->words[1];
    else if (!plays && !is_command(cli, "join"))
        cli_usage_error(cli, "expected 'play GAME' or 'join ROOM' or 'tournament NAME'");
    bot.mover = read_mover(cli);
    bot.games_wanted = cli_number(cli, "games", 1, UINT32_MAX, 0);
    if (bot.tournament && bot.games_wanted)
        cli_usage_error(cli, "--games does not go with a tournament, which decides the games");
    char error[MEADOW_ERROR_SIZE] = "libsodium cannot start";
    if (!plays)
        cli_refuse_setup(cli);
    else if (cli_check_game(cli, cli->words[1]))
        bot.setup = cli_setup(cli, cli->words[1], false, error);
    if ((plays && !bot.setup) || sodium_init() < 0) {
        cli_complain(cli, "%s", error);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (bot.mover.command) signal(SIGPIPE, SIG_IGN);
    randombytes_buf(&bot.mover.random, sizeof bot.mover.random);
    bot.client = bot.mover.client = sign_in(cli, plays ? NULL : cli->words[1]);
    enter(&bot);
    int status = run(&bot);
    mover_close(&bot.mover);
    meadow_close(bot.client);
    meadow_setup_free(bot.setup);
    return status;
}
