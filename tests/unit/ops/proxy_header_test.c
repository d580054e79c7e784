#include "address.h"
#include "proxy_header.h"
#include "random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define BINARY "\r\n\r\n\0\r\nQUIT\n"
#define SAMPLE(text, client)                                                                       \
    { text, sizeof(text) - 1, client }

static const struct sample {
    const char *bytes;
    size_t size;
    const char *client; /* NULL for a bad header, and :: for the balancer itself. */
} samples[] = {
    SAMPLE("PROXY TCP4 192.0.2.7 192.0.2.1 4000 7337\r\n", "192.0.2.7"),
    SAMPLE("PROXY TCP6 2001:db8::7 ::1 65535 1\r\n", "2001:db8::7"),
    SAMPLE("PROXY UNKNOWN\r\n", "::"),
    SAMPLE(BINARY "\x21\x11\0\x0c\xc0\0\2\7\xc0\0\2\1pprr", "192.0.2.7"),
    SAMPLE(BINARY "\x21\x11\0\x10\xc0\0\2\7\xc0\0\2\1pprr\4\0\1x", "192.0.2.7"),
    SAMPLE(BINARY "\x20\x11\0\x0c\xc0\0\2\7\xc0\0\2\1pprr", "::"),
    SAMPLE(BINARY "\x20\0\0\0", "::"),
    SAMPLE("PROXY TCP4 ::1 ::1 1 1\r\n", NULL),
    SAMPLE("PROXY TCP4 192.0.2.7/8 192.0.2.1 1 1\r\n", NULL),
    SAMPLE("PROXY TCP4 192.0.2.7 192.0.2.1 1\r\n", NULL),
    SAMPLE("PROXY TCP4 192.0.2.7 192.0.2.1 1 11\n", NULL),
    SAMPLE("PROXY UNKNOWN\0\r\n", NULL),
    SAMPLE("PROXY \n", NULL),
    SAMPLE(BINARY "\x11\x11\0\0", NULL),
    SAMPLE(BINARY "\x21\x21\0\x0c\xc0\0\2\7\xc0\0\2\1pprr", NULL),
    SAMPLE(BINARY "\x21\x11\xff\xff", NULL),
    SAMPLE("\0\x20", NULL),
};

/* From memory of just that size, so that a sanitizer sees any read past the end. */
static enum proxy_status take(const void *bytes, size_t size, struct address_range *client,
                              size_t *left) {
    uint8_t *copy = memcpy(allocate(size), bytes, size);
    struct bytes input = {copy, size};
    *client = (struct address_range){.bits = 128};
    enum proxy_status status = proxy_header_take(&input, client->address);
    *left = input.size;
    free(copy);
    return status;
}

static void a_header_gives_its_client_once_it_is_whole(void **state) {
    (void)state;
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        struct address_range client;
        char text[ADDRESS_TEXT_SIZE];
        size_t left;
        assert_int_equal(take(sample->bytes, sample->size + 1, &client, &left),
                         sample->client ? PROXY_READY : PROXY_BAD);
        if (!sample->client) continue;
        assert_string_equal(address_range_format(&client, text), sample->client);
        assert_int_equal(left, 1);
        for (size_t size = 1; size < sample->size; size++)
            assert_int_equal(take(sample->bytes, size, &client, &left), PROXY_NEED_MORE);
    }
}

static void a_line_without_an_end_is_refused(void **state) {
    (void)state;
    char line[107] = "PROXY UNKNOWN ";
    struct address_range client;
    size_t left;
    assert_int_equal(take(line, sizeof line, &client, &left), PROXY_BAD);
}

static void only_a_good_header_is_taken_from_the_input(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int round = 0; round < 20000; round++) {
        const struct sample *sample = &samples[random_below(&seed, COUNT_OF(samples))];
        uint8_t bytes[64];
        memcpy(bytes, sample->bytes, sample->size);
        bytes[random_below(&seed, (uint32_t)sample->size)] = (uint8_t)random_next(&seed);
        struct address_range client;
        size_t left;
        bool ready = take(bytes, sample->size, &client, &left) == PROXY_READY;
        assert_true(ready ? left < sample->size : left == sample->size);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_header_gives_its_client_once_it_is_whole),
        cmocka_unit_test(a_line_without_an_end_is_refused),
        cmocka_unit_test(only_a_good_header_is_taken_from_the_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
