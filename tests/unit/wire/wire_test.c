#include "durable_file.h"
#include "keyfile.h"
#include "random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void frames_survive_any_split_of_the_stream(void **state) {
    (void)state;
    static const size_t sizes[] = {3, 0, 1, 300, 0, 0, FRAME_MAX_BYTES, 2};
    struct buffer stream = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        frame_write_header(buffer_extend(&stream, FRAME_HEADER_BYTES), sizes[i]);
        for (size_t j = 0; j < sizes[i]; j++) *(uint8_t *)buffer_extend(&stream, 1) = i + j;
    }
    uint64_t seed = 1;
    for (uint32_t longest = 1; longest < 200000; longest *= 3) {
        struct framer framer = {0};
        size_t seen = 0;
        for (size_t at = 0; at < stream.size;) {
            struct bytes frame, input = {stream.data + at, 1 + random_below(&seed, longest)};
            if (input.size > stream.size - at) input.size = stream.size - at;
            at += input.size;
            for (; frame_next(&framer, FRAME_MAX_BYTES, &input, &frame) == FRAME_READY; seen++) {
                assert_int_equal(frame.size, sizes[seen]);
                for (size_t j = 0; j < frame.size; j++)
                    assert_int_equal(frame.data[j], (uint8_t)(seen + j));
            }
        }
        assert_int_equal(seen, COUNT_OF(sizes));
        assert_null(framer.partial);
    }
    buffer_free(&stream);
}

static void an_oversized_frame_is_refused_from_its_header(void **state) {
    (void)state;
    struct framer framer = {0};
    struct bytes frame, input = {(uint8_t[]){1, 1, 'x'}, 3};
    assert_int_equal(frame_next(&framer, 256, &input, &frame), FRAME_TOO_BIG);
    assert_null(framer.partial);
}

struct pair {
    struct noise_keypair keys[2];
    struct noise_handshake sides[2];
    struct noise_channel channels[2];
};

/* Flips a bit in byte `damaged` of the three messages laid end to end. */
static bool shake_hands(struct pair *pair, size_t damaged) {
    for (int role = NOISE_CLIENT; role <= NOISE_SERVER; role++) {
        noise_keypair_generate(&pair->keys[role]);
        noise_handshake_start(&pair->sides[role], role, &pair->keys[role]);
    }
    for (int step = 0; step < 3; step++) {
        uint8_t message[NOISE_MAX_HANDSHAKE_BYTES];
        size_t size = noise_handshake_write(&pair->sides[step % 2], message);
        if (damaged < size) message[damaged] ^= 1;
        damaged -= size;
        if (!noise_handshake_read(&pair->sides[1 - step % 2], (struct bytes){message, size}))
            return false;
    }
    for (int role = NOISE_CLIENT; role <= NOISE_SERVER; role++) {
        assert_memory_equal(pair->sides[role].peer_key, pair->keys[!role].public_key, 32);
        noise_handshake_finish(&pair->sides[role], &pair->channels[role]);
    }
    return true;
}

static bool opens(struct noise_channel channel, const uint8_t *sealed, size_t size) {
    uint8_t copy[64];
    memcpy(copy, sealed, size);
    return noise_open(&channel, &(struct bytes){copy + 2, size - 2});
}

static void a_channel_takes_each_frame_once_and_in_order(void **state) {
    (void)state;
    struct pair pair;
    assert_true(shake_hands(&pair, SIZE_MAX));
    struct noise_channel *client = &pair.channels[0], *server = &pair.channels[1];
    uint8_t first[64], second[64];
    size_t first_size = noise_seal(client, (const uint8_t *)"1b", 2, first);
    size_t second_size = noise_seal(client, NULL, 0, second);
    assert_false(opens(*server, second, second_size));
    assert_false(opens(*client, first, first_size));
    assert_false(opens(*server, first, first_size - 1));

    struct noise_channel before = *server;
    uint8_t replay[64];
    memcpy(replay, first, first_size);
    struct bytes frame = {first + 2, first_size - 2};
    assert_true(noise_open(server, &frame));
    assert_int_equal(frame.size, 2);
    assert_memory_equal(frame.data, "1b", 2);
    assert_true(opens(before, replay, first_size));
    assert_false(opens(*server, replay, first_size));
    assert_true(opens(*server, second, second_size));
}

static void damage_anywhere_in_the_handshake_fails_it(void **state) {
    (void)state;
    struct pair pair;
    for (size_t byte = 0; byte < 32 + 96 + 64; byte += 5) assert_false(shake_hands(&pair, byte));
}

static void a_low_order_key_fails_the_handshake(void **state) {
    (void)state;
    struct noise_keypair key;
    struct noise_handshake server;
    uint8_t message[NOISE_MAX_HANDSHAKE_BYTES] = {0};
    noise_keypair_generate(&key);
    noise_handshake_start(&server, NOISE_SERVER, &key);
    assert_true(noise_handshake_read(&server, (struct bytes){message, 32}));
    assert_int_equal(noise_handshake_write(&server, message), 0);
}

static void a_key_file_is_private_stable_and_never_replaced(void **state) {
    (void)state;
    char directory[] = "/tmp/meadow-key-XXXXXX", path[64], error[200], text[100] = "\xef\xbb\xbf";
    snprintf(path, sizeof path, "%s/key", mkdtemp(directory));
    struct noise_keypair made, read;
    struct stat status;
    assert_true(keyfile_load_or_create(path, &made, error, sizeof error));
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_false(durable_write(path, "x", 1, false));
    assert_false(durable_make_directory(path));

    sodium_bin2hex(text + 3, 65, made.secret, 32);
    memcpy(text + 67, "\r\n", 3);
    assert_true(durable_write(path, text, 69, true));
    assert_true(keyfile_load_or_create(path, &read, error, sizeof error));
    assert_memory_equal(&made, &read, sizeof made);

    assert_true(durable_write(path, text, 40, true));
    assert_false(keyfile_load_or_create(path, &read, error, sizeof error));
    assert_non_null(strstr(error, "key is damaged"));
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(directory), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_survive_any_split_of_the_stream),
        cmocka_unit_test(an_oversized_frame_is_refused_from_its_header),
        cmocka_unit_test(a_channel_takes_each_frame_once_and_in_order),
        cmocka_unit_test(damage_anywhere_in_the_handshake_fails_it),
        cmocka_unit_test(a_low_order_key_fails_the_handshake),
        cmocka_unit_test(a_key_file_is_private_stable_and_never_replaced),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
