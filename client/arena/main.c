/* meadow-arena: takes a folder of programs to a table of standings. */
#include "cli_options.h"
#include "jobs.h"
#include "report.h"
#include "support.h"

#include <sodium.h>
#include <unistd.h>

enum { SIGNALLED_STATUS = 128 };

static const struct cli_program program = {
    .name = "meadow-arena",
    .usage = "Usage: meadow-arena [OPTION]... GAME ENTRANT...\n\n"
             "Plays a league of bots, and prints a table with Elo and each one's forfeits.\n"
             "An entrant is a program's file, a folder of them, NAME=COMMAND, or one of the\n"
             "levels easy, normal and hard. A program reads the state and your_turn lines of\n"
             "meadow --json, and answers each your_turn with one move on a line.\n"
             "This is not a sandbox: programs can do whatever you can.\n",
    .groups = CLI_GAME_OPTIONS | CLI_OFFLINE,
    .options =
        (const struct cli_option[]){
            {"rounds", "N", .help = "Each pair plays N games in each seat (default 1)"},
            {"out", "DIR", .help = "Keep the results here, and go on from those there"},
            {"move-time", "SECONDS", .help = "A program's time for each move (default 1)"},
            {"start-time", "SECONDS", .help = "Added for its first move (default 2)"},
            {"memory", "MIB", .help = "The most that a program may use (default 1024)"},
            {"random-moves", "N", .help = "Open each game with N random moves (default 2)"},
            {"seed", "N", .help = "Decides those moves (default 1)"},
            {"jobs", "N", .help = "Play N games at once (default: one for each core)"},
            {"rules", "FILE", .help = "The rules of a game in Lua"},
            {"http", "HOST:PORT", .help = "Let browsers watch at this address"},
            {"json", NULL, .help = "Print the table as place lines"},
            {0},
        },
};

/* Moves the words out of argv, since there can be more of them than cli_parse takes. Returns how
 * many arguments are left. */
static int set_words_aside(int argc, char **argv, char **words) {
    struct cli_options options;
    cli_list_options(&options, program.options, program.groups);
    int kept = 1;
    bool only_words = false;
    for (int i = 1; i < argc; i++) {
        char *argument = argv[i];
        if (only_words || *argument != '-') {
            if (argument[text_blank_span(argument)]) *words++ = argument;
            continue;
        }
        argv[kept++] = argument;
        only_words = strcmp(argument, "--") == 0;
        const struct cli_option *option =
            argument[1] ? cli_find_option(&options, argument + 2, strlen(argument + 2)) : NULL;
        if (option && option->value && i + 1 < argc) argv[kept++] = argv[++i];
    }
    return kept;
}

static struct jobs_orders read_orders(const struct cli *cli, char folder[PATH_MAX]) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    uint32_t usual_jobs = cores < MAX_JOBS ? (uint32_t)cores : MAX_JOBS;
    struct jobs_orders orders = {cli_number(cli, "jobs", 1, MAX_JOBS, usual_jobs),
                                 cli_path(cli, "out", folder), cli_value(cli, "http")};
    if (orders.folder && !*orders.folder) cli_usage_error(cli, "--out needs a folder's name");
    return orders;
}

static bool read_played(const struct league *league, const char *folder, struct outcome *outcomes,
                        char error[MEADOW_ERROR_SIZE]) {
    if (!results_claim(folder, league, error)) return false;
    for (size_t number = 0; number < league_game_count(league); number++) {
        struct fixture fixture = league_fixture(league, number);
        if (!results_read_outcome(folder, &fixture, &outcomes[number], error)) return false;
    }
    return true;
}

static bool report(const struct league *league, const char *folder, const struct outcome *outcomes,
                   char error[MEADOW_ERROR_SIZE]) {
    struct place places[MAX_ENTRANTS];
    report_rank(league, outcomes, places);
    if (cli_value(league->cli, "json"))
        report_print_json(league, places);
    else
        report_print(league, outcomes, places);
    if (folder && !report_write(folder, league, outcomes, places, error)) return false;
    if (fflush(stdout) != 0) return lib_fail(error, "cannot print the table: %s", strerror(errno));
    if (folder)
        cli_complain(league->cli, "the table, each game and each forfeit are in %s", folder);
    return true;
}

/* Returns as jobs_run does. */
static int run(const struct league *league, const struct jobs_orders *orders,
               char error[MEADOW_ERROR_SIZE]) {
    size_t games = league_game_count(league);
    struct outcome *outcomes = allocate(games * sizeof *outcomes);
    int ending = JOBS_FAILED;
    if (!orders->folder || read_played(league, orders->folder, outcomes, error))
        ending = jobs_run(league, orders, outcomes, error);
    if (!ending && !report(league, orders->folder, outcomes, error)) ending = JOBS_FAILED;
    for (size_t i = 0; i < games; i++) {
        free(outcomes[i].reason);
        free(outcomes[i].forfeit);
    }
    free(outcomes);
    return ending;
}

int main(int argc, char **argv) {
    static struct cli cli;
    static struct league league = {.cli = &cli};
    static char **words;
    words = (char **)allocate(((size_t)argc + 1) * sizeof *words);
    cli_parse(&cli, &program, set_words_aside(argc, argv, words), argv);
    if (!words[0])
        cli_usage_error(&cli, "expected a game and its entrants, as in: graze hard bots");
    for (char **word = words + 1; *word; word++) entrants_add(&league.entrants, &cli, *word);
    entrants_close(&league.entrants, &cli);
    char folder[PATH_MAX], error[MEADOW_ERROR_SIZE] = "libsodium cannot start";
    struct jobs_orders orders = read_orders(&cli, folder);

    int ending = JOBS_FAILED;
    if (sodium_init() >= 0 && league_read_terms(&league, text_unquote(words[0]), error))
        ending = run(&league, &orders, error);
    if (ending == JOBS_FAILED) cli_complain(&cli, "%s", error);
    if (ending > 0)
        cli_complain(&cli, orders.folder ? "stopped; the same command goes on from here"
                                         : "stopped; only a league with --out can go on later");
    league_free(&league);
    free((void *)words);
    return ending == JOBS_FAILED ? EXIT_FAILURE : ending ? SIGNALLED_STATUS + ending : EXIT_SUCCESS;
}
