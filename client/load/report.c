#include "buffer.h"
#include "load.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdarg.h>

enum { MAX_ERRORS_SHOWN = 20 };

void report_error(struct load *load, const char *format, ...) {
    uint64_t number = ++load->figures.errors;
    if (number == MAX_ERRORS_SHOWN + 1)
        cli_complain(load->plan->cli, "further errors are only counted");
    if (number > MAX_ERRORS_SHOWN) return;
    char line[2 * MEADOW_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    cli_complain(load->plan->cli, "%s", line);
}

static double seconds(int64_t us) {
    return (double)us / US_PER_S;
}

static double moves_per_s(const struct figures *figures) {
    return figures->measured_us ? (double)figures->moves / seconds(figures->measured_us) : 0;
}

void report_progress(const struct load *load, int64_t now_us, double recent_moves_per_s) {
    const struct figures *figures = &load->figures;
    const struct latency *latency =
        load->plan->has_players ? &figures->players : &figures->spectators;
    if (load->stage == STAGE_SEATING)
        fprintf(stderr, "seating: %zu of %zu clients\n", load->seated, load->member_count);
    if (load->stage == STAGE_SETTLING && now_us - load->stage_us >= US_PER_S)
        fprintf(stderr, "waiting for the last moves: %zu of %zu clients seated\n", load->seated,
                load->member_count);
    if (load->stage == STAGE_MEASURING)
        fprintf(stderr, "%4.0f s: %zu seated, %.0f moves/s, p99 %.2f ms, %" PRIu64 " resyncs\n",
                seconds(now_us - load->stage_us), load->seated, recent_moves_per_s,
                latency_percentile_ms(latency, 0.99), figures->resyncs);
}

static void print_latency(const char *whom, const struct latency *latency) {
    if (latency->count == 0) return;
    printf("\nLatency to %s: p50 %.2f ms, p90 %.2f ms, p99 %.2f ms, p99.9 %.2f ms, max %.2f ms\n",
           whom, latency_percentile_ms(latency, 0.5), latency_percentile_ms(latency, 0.9),
           latency_percentile_ms(latency, 0.99), latency_percentile_ms(latency, 0.999),
           latency_percentile_ms(latency, 1));
    latency_draw(latency, stdout);
}

static void print_text(const struct load *load) {
    const struct figures *figures = &load->figures;
    printf("Connections: %zu, seated in %.2f s\n", load->arrived, seconds(figures->seat_us));
    printf("Moves:       %" PRIu64 " in %.2f s, %.0f a second\n", figures->moves,
           seconds(figures->measured_us), moves_per_s(figures));
    if (figures->behind_us > US_PER_S / 10)
        printf("Behind:      %.2f s short of --rate at the end\n", seconds(figures->behind_us));
    if (figures->timeouts)
        printf("Timeouts:    %" PRIu64 " of %" PRIu64 " games\n", figures->timeouts,
               figures->games);
    printf("Reconnects:  %" PRIu64 "\nResyncs:     %" PRIu64 "\nErrors:      %" PRIu64 "\n",
           figures->reconnects, figures->resyncs, figures->errors);
    print_latency("the opponent", &figures->players);
    print_latency("spectators", &figures->spectators);
}

static void put_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void put_ms(json_t *object, const char *key, int64_t us) {
    json_object_set_new(object, key, json_real((double)us / 1000));
}

static void put_latency(json_t *object, const char *prefix, const struct latency *latency) {
    static const struct {
        const char *name;
        double fraction;
    } marks[] = {{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p999", 0.999}, {"max", 1}};
    char key[32];
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        snprintf(key, sizeof key, "%s%s_ms", prefix, marks[i].name);
        double ms = latency_percentile_ms(latency, marks[i].fraction);
        json_object_set_new(object, key, latency->count ? json_real(ms) : json_null());
    }
    snprintf(key, sizeof key, "%ssamples", prefix);
    put_count(object, key, latency->count);
    json_t *histogram = json_array();
    for (size_t i = 0; i < COUNT_OF(latency->buckets); i++)
        if (latency->buckets[i])
            json_array_append_new(histogram, json_pack("[fI]", latency_bucket_ms(i),
                                                       (json_int_t)latency->buckets[i]));
    snprintf(key, sizeof key, "%shistogram", prefix);
    json_object_set_new(object, key, histogram);
}

static void print_json(const struct load *load) {
    const struct figures *figures = &load->figures;
    json_t *object = json_object();
    put_count(object, "connections", load->arrived);
    put_count(object, "moves", figures->moves);
    json_object_set_new(object, "moves_per_s", json_real(moves_per_s(figures)));
    json_object_set_new(object, "seconds", json_real(seconds(figures->measured_us)));
    put_count(object, "games", figures->games);
    put_latency(object, "", &figures->players);
    put_latency(object, "spectator_", &figures->spectators);
    put_count(object, "deliveries", figures->deliveries);
    put_count(object, "untimed", figures->untimed);
    put_ms(object, "behind_ms", figures->behind_us);
    put_ms(object, "seat_ms", figures->seat_us);
    put_count(object, "outages", figures->outages);
    put_ms(object, "outage_ms", figures->outage_us);
    put_ms(object, "reseat_ms", figures->reseat_us);
    put_count(object, "reconnects", figures->reconnects);
    put_count(object, "refusals", figures->refusals);
    put_count(object, "timeouts", figures->timeouts);
    put_count(object, "resyncs", figures->resyncs);
    put_count(object, "errors", figures->errors);
    json_dumpf(object, stdout, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(object);
    putchar('\n');
}

void report_summary(const struct load *load) {
    if (load->plan->json)
        print_json(load);
    else if (load->figures.measured_us)
        print_text(load);
    fflush(stdout);
}
