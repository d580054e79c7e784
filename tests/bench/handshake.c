/* Prints the CPU time, in microseconds, of the server's side of one Noise handshake. */
#include "noise.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { HANDSHAKES = 1000, MESSAGES = 3 };

static double cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* Adds the time that each side spends to `spent_us`, by role. */
static bool shake_hands(const struct noise_keypair keys[2], double spent_us[2]) {
    struct noise_handshake sides[2];
    noise_handshake_start(&sides[NOISE_CLIENT], NOISE_CLIENT, &keys[NOISE_CLIENT]);
    noise_handshake_start(&sides[NOISE_SERVER], NOISE_SERVER, &keys[NOISE_SERVER]);
    for (int i = 0; i < MESSAGES; i++) {
        int writer = i % 2, reader = 1 - writer;
        uint8_t message[NOISE_MAX_HANDSHAKE_BYTES];
        struct noise_channel channel;
        double began_us = cpu_us();
        size_t size = noise_handshake_write(&sides[writer], message);
        double written_us = cpu_us();
        if (!noise_handshake_read(&sides[reader], (struct bytes){message, size})) return false;
        if (i == MESSAGES - 1) noise_handshake_finish(&sides[reader], &channel);
        spent_us[writer] += written_us - began_us;
        spent_us[reader] += cpu_us() - written_us;
    }
    return true;
}

int main(void) {
    if (sodium_init() < 0) return EXIT_FAILURE;
    struct noise_keypair keys[2];
    noise_keypair_generate(&keys[NOISE_CLIENT]);
    noise_keypair_generate(&keys[NOISE_SERVER]);
    double spent_us[2] = {0};
    for (int i = 0; i < HANDSHAKES; i++)
        if (!shake_hands(keys, spent_us)) return fputs("a handshake failed\n", stderr), 1;
    printf("%.2f\n", spent_us[NOISE_SERVER] / HANDSHAKES);
    return EXIT_SUCCESS;
}
