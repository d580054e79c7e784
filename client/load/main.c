#include "load.h"

#include <sodium.h>
#include <string.h>
#include <strings.h>

static const struct cli_program program = {
    .name = "meadow-load",
    .usage = "Usage: meadow-load --game GAME|mix --rooms N [OPTION]...\n\n"
             "Plays random legal moves with many clients, checks what each one sees against\n"
             "the true game, and times each move until the opponent has it. Exits 1 if a move\n"
             "was lost, repeated or out of order, or if a limit refused a client. Start the\n"
             "server with --trust for this address, on a scratch data directory.\n",
    .groups = CLI_TIME | CLI_GAME_OPTIONS,
    .options =
        (const struct cli_option[]){
            {"game", "GAME", .help = "A game, or mix for all the built-in ones"},
            {"rooms", "N", .help = "How many rooms to play in"},
            {"spectators", "N", .help = "How many watch each room"},
            {"idle", "N", .help = "How many more sign in and do nothing"},
            {"rate", "N", .help = "Moves a second in all, at random times (default: flat out)"},
            {"seconds", "S", .help = "How long to measure (default: 10); a signal ends it early"},
            {"moves", "N", .help = "End after this many moves, if that is before --seconds"},
            {"stagger", NULL,
             .help = "Give rooms head starts, so that their games do not end together"},
            {"hold", NULL, .help = "Once all are seated, wait for SIGUSR2 before measuring"},
            {"ramp", "N", .help = "New clients a second (default: as fast as they are seated)"},
            {"churn", "N", .help = "Connections to drop and remake each second"},
            {"seed", "TEXT",
             .help = "Use the same accounts and rooms as other runs with this seed"},
            {"role", "ROLE", .help = "Run only the players, or only the spectators, of a --seed"},
            {"timings", "FILE", .help = "Share this file with the other role, to time spectators"},
            {"json", NULL, .help = "Print the summary as one JSON object"},
            {0},
        },
};

static void read_roles(const struct cli *cli, struct plan *plan) {
    const char *role = cli_value(cli, "role");
    plan->has_players = !role || strcasecmp(role, "players") == 0;
    plan->has_spectators = !role || strcasecmp(role, "spectators") == 0;
    if (!plan->has_players && !plan->has_spectators)
        cli_usage_error(cli, "--role takes players or spectators, not '%s'", role);
    if (role && !plan->seed) cli_usage_error(cli, "--role needs the --seed that both roles share");
    if (!plan->has_players && (plan->spectators == 0 || plan->rooms == 0))
        cli_usage_error(cli, "--role spectators needs --rooms and --spectators");
}

static void read_plan(const struct cli *cli, struct plan *plan) {
    static char timings[PATH_MAX];
    if (cli->word_count > 0) cli_usage_error(cli, "unexpected argument '%s'", cli->words[0]);
    *plan = (struct plan){
        .cli = cli,
        .seed = cli_value(cli, "seed"),
        .rooms = cli_number(cli, "rooms", 0, LOAD_MAX_CLIENTS, 0),
        .spectators = cli_number(cli, "spectators", 0, LOAD_MAX_CLIENTS, 0),
        .idle = cli_number(cli, "idle", 0, LOAD_MAX_CLIENTS, 0),
        .json = cli_value(cli, "json"),
        .hold = cli_value(cli, "hold"),
        .stagger = cli_value(cli, "stagger"),
        .moves = cli_number(cli, "moves", 1, UINT32_MAX, 0),
        .seconds = cli_seconds(cli, "seconds", 0.01, 1e8, 10),
        .moves_per_s = cli_decimal(cli, "rate", 0.001, 1e6, 0),
        .logins_per_s = cli_decimal(cli, "ramp", 0.1, 1e6, 0),
        .reconnects_per_s = cli_decimal(cli, "churn", 0, 1e5, 0),
        .timings = cli_path(cli, "timings", timings),
    };
    if (plan->rooms == 0 && plan->idle == 0) cli_usage_error(cli, "give --rooms N, of at least 1");
    if (plan->rooms > 0 && !cli_value(cli, "game")) cli_usage_error(cli, "give --game GAME or mix");
    if ((uint64_t)plan->rooms * (GAME_MAX_PLAYERS + plan->spectators) + plan->idle >
        LOAD_MAX_CLIENTS)
        cli_usage_error(cli, "that is too many clients for one process");
    read_roles(cli, plan);
}

/* Asks the server how many can play its Lua game. Even a game for one gets two, if it can. */
static bool count_players(struct plan *plan, char error[MEADOW_ERROR_SIZE]) {
    meadow_config *config = cli_config(plan->cli, NULL);
    meadow_config_set_flag(config, MEADOW_FLAG_GUEST, true);
    meadow_config_set_flag(config, MEADOW_FLAG_THROWAWAY, true);
    meadow_config_set_flag(config, MEADOW_FLAG_NO_RECONNECT, true);
    meadow_client *client = meadow_open(config);
    meadow_get_rules(client, meadow_setup_game_name(plan->setups[0]), NULL, 1);
    const meadow_event *event = NULL;
    while (!event || meadow_event_type(event) != MEADOW_EVENT_REPLY)
        event = meadow_wait(client, -1);
    const meadow_data *rules = meadow_data_part_at(meadow_event_data(event), "games", 0);
    int64_t least = meadow_data_number(rules, "min_players");
    bool found = least >= 1 && least <= REFEREE_SEATS;
    plan->players =
        least < 2 && meadow_data_number(rules, "max_players") >= 2 ? 2 : (uint32_t)least;
    if (!found)
        lib_fail(error, "cannot look the game up: %s (%s)", meadow_event_text(event),
                 meadow_event_code(event) ? meadow_event_code(event) : "bad_server");
    meadow_close(client);
    meadow_config_free(config);
    meadow_setup_set_players(plan->setups[0], plan->players);
    return found;
}

static bool read_setups(const struct cli *cli, struct plan *plan, char error[MEADOW_ERROR_SIZE]) {
    const char *name = cli_value(cli, "game");
    bool mixed = !name || strcasecmp(name, "mix") == 0;
    if (mixed && (cli_value(cli, "players") || cli_value(cli, "option")))
        cli_usage_error(cli, "--players and --option need one --game");
    if (!mixed) cli_check_game(cli, name);
    plan->players = cli_number(cli, "players", 1, REFEREE_SEATS, 0);
    for (size_t i = 0; i < (mixed ? meadow_game_count() : 1); i++) {
        plan->setups[i] =
            cli_setup(cli, mixed ? meadow_game_name(meadow_game_at(i)) : name, mixed, error);
        if (!plan->setups[i]) return false;
        plan->setup_count++;
    }
    return mixed || plan->players || meadow_game_find(name) || count_players(plan, error);
}

int main(int argc, char **argv) {
    struct cli cli;
    struct plan plan;
    cli_parse(&cli, &program, argc, argv);
    read_plan(&cli, &plan);
    int status = EXIT_FAILURE;
    char error[MEADOW_ERROR_SIZE] = "libsodium cannot start", seed[LOAD_SEED_SIZE];
    if (sodium_init() >= 0 && read_setups(&cli, &plan, error)) {
        uint8_t random[LOAD_SEED_SIZE / 2];
        randombytes_buf(random, sizeof random);
        if (!plan.seed) plan.seed = sodium_bin2hex(seed, sizeof seed, random, sizeof random);
        status = load_run(&plan);
    } else {
        cli_complain(&cli, "%s", error);
    }
    for (size_t i = 0; i < plan.setup_count; i++) meadow_setup_free(plan.setups[i]);
    return status;
}
