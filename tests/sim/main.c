/* meadow-sim: runs simulations, one for each seed. docs/testing.md is its manual. */
#include "simulation.h"

#include <getopt.h>
#include <inttypes.h>
#include <signal.h>

static const char USAGE[] =
    "usage: meadow-sim [--seed N] [--runs N] [--steps N] [--trace] [--thorough]\n"
    "  --seed N     the first run's seed (1); each later run adds one\n"
    "  --runs N     how many runs (1)\n"
    "  --steps N    steps in each run (20000)\n"
    "  --trace      print what happens\n"
    "  --thorough   fail if any of the counted events never happened\n";

static uint64_t seed = 1, runs = 1, steps = 20000, step;
static bool tracing, thorough;

// NOLINTBEGIN(bugprone-signal-handler): the only signal is the one that abort raises.
static void fail(void) {
    fflush(stdout);
    fprintf(stderr,
            "at step %" PRIu64 "; to see it again: meadow-sim --seed %" PRIu64 " --steps %" PRIu64
            " --trace\n",
            step, seed, step < steps ? step : steps);
    _Exit(EXIT_FAILURE);
}
// NOLINTEND(bugprone-signal-handler)

/* Makes AddressSanitizer abort, so that its report comes with a seed. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "abort_on_error=1";
}

/* A failed assertion in the core needs its seed too. */
static void on_abort(int number) {
    (void)number;
    fail();
}

static bool read_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

static bool read_options(int argc, char **argv) {
    static const struct option options[] = {
        {"seed", required_argument, NULL, 's'},  {"runs", required_argument, NULL, 'r'},
        {"steps", required_argument, NULL, 'n'}, {"trace", no_argument, NULL, 't'},
        {"thorough", no_argument, NULL, 'a'},    {0}};
    for (int letter; (letter = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        uint64_t *number = letter == 's' ? &seed : letter == 'r' ? &runs : &steps;
        if (letter == 't')
            tracing = true;
        else if (letter == 'a')
            thorough = true;
        else if (letter == '?' || !read_number(optarg, number))
            return false;
    }
    return optind == argc;
}

int main(int argc, char **argv) {
    static struct simulation sim;
    struct feats feats = {0};
    if (!read_options(argc, argv)) {
        fputs(USAGE, stderr);
        return 2;
    }
    rig_on_failure = fail;
    signal(SIGABRT, on_abort);
    for (uint64_t run = 0; run < runs; run++, seed++) {
        simulation_open(&sim, seed, &feats);
        sim.tracing = tracing;
        for (step = 1; step <= steps; step++) simulation_step(&sim);
        simulation_finish(&sim);
        simulation_close(&sim);
    }
    bool missed = false;
#define X(name)                                                                                    \
    printf("%12" PRIu64 " " #name "\n", feats.name);                                               \
    missed |= !feats.name;
    SIMULATION_FEATS(X)
    printf("%12" PRIu64 " steps, and no invariant broke\n", runs * steps);
    if (thorough && missed) fputs("meadow-sim: some events never happened\n", stderr);
    return thorough && missed;
}
