/* Host names, with a resolver that answers only when it is told to and asks no network. */
#include "client_script.h"

#include <dlfcn.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

static sem_t may_answer;
static atomic_int answers;
static atomic_bool takes_signals;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
int getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                struct addrinfo **found) {
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    if (hints->ai_flags & AI_NUMERICHOST) return real(host, port, hints, found);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (!sigismember(&blocked, SIGINT)) takes_signals = true;
    sem_wait(&may_answer);
    int status = strcmp(host, "slow.test") ? EAI_NONAME : real("127.0.0.1", port, hints, found);
    answers++;
    return status;
}

static int start_listening(void **state) {
    (void)state;
    noise_keypair_generate(&server_key);
    listener = listen_anywhere(address);
    answers = 0;
    return sem_init(&may_answer, 0, 0);
}

static void dial(const char *host) {
    char server[SCRATCH_SIZE];
    snprintf(server, sizeof server, "%s%s", host, strchr(address, ':'));
    client = open_client(server, NULL, "north");
}

static void await_answers(int count) {
    for (int ms = 0; answers < count; ms++) {
        assert_true(ms < PATIENCE_MS);
        usleep(1000);
    }
}

static void a_slow_lookup_blocks_neither_the_first_connection_nor_a_later_one(void **state) {
    (void)state;
    dial("slow.test");
    for (int connection = 0; connection < 2; connection++) {
        while (client->connection.stage != CONNECTION_LOOKING_UP)
            assert_null(meadow_wait(client, 1));
        assert_null(meadow_wait(client, 5));
        assert_false(is_readable(meadow_fd(client)));
        uint32_t serial = meadow_fd_serial(client);
        sem_post(&may_answer);
        struct pollfd wanted = {meadow_fd(client), meadow_poll_events(client), 0};
        assert_int_equal(poll(&wanted, 1, PATIENCE_MS), 1);
        welcome();
        assert_int_not_equal(meadow_fd_serial(client), serial);
        hang_up();
    }
    assert_false(takes_signals);
}

static void a_name_that_is_not_found_stops_the_client(void **state) {
    (void)state;
    dial("nowhere.test");
    sem_post(&may_answer);
    const meadow_event *event = expect(MEADOW_EVENT_STOPPED);
    assert_string_equal(meadow_event_code(event), "unreachable");
    assert_contains(meadow_event_text(event), gai_strerror(EAI_NONAME));
}

static void a_lookup_that_hangs_is_given_up_and_may_outlive_its_client(void **state) {
    (void)state;
    dial("slow.test");
    client->connection.heard_ms -= 30000;
    assert_contains(meadow_event_text(expect(MEADOW_EVENT_STOPPED)), "took too long");
    meadow_close(client);
    client = NULL;
    sem_post(&may_answer);
    await_answers(1);
}

#define LOOKUP(test) cmocka_unit_test_setup_teardown(test, start_listening, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        LOOKUP(a_slow_lookup_blocks_neither_the_first_connection_nor_a_later_one),
        LOOKUP(a_name_that_is_not_found_stops_the_client),
        LOOKUP(a_lookup_that_hangs_is_given_up_and_may_outlive_its_client),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
