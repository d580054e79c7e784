/* Noise_XX_25519_ChaChaPoly_SHA256 with the prologue "meadow". Bytes in, bytes out. Handshake
 * payloads are sent empty. A later version's are authenticated with the rest, and ignored.
 * Call sodium_init first. After any failure, drop the connection. */
#ifndef MEADOW_NOISE_H
#define MEADOW_NOISE_H

#include "frame.h"

enum {
    NOISE_KEY_BYTES = 32,
    NOISE_TAG_BYTES = 16,
    NOISE_MAX_HANDSHAKE_BYTES = 512,
    NOISE_MAX_PLAINTEXT_BYTES = FRAME_MAX_BYTES - NOISE_TAG_BYTES,
    NOISE_FINGERPRINT_SIZE = 33,
};

struct noise_keypair {
    uint8_t secret[NOISE_KEY_BYTES], public_key[NOISE_KEY_BYTES];
};

struct noise_cipher {
    uint8_t key[NOISE_KEY_BYTES];
    uint64_t nonce;
};

struct noise_channel {
    struct noise_cipher send, receive;
};

enum noise_role { NOISE_CLIENT, NOISE_SERVER };

/* The client writes, reads, writes; the server reads, writes, reads. */
struct noise_handshake {
    enum noise_role role;
    unsigned messages_done;
    const struct noise_keypair *identity;
    struct noise_keypair ephemeral;
    uint8_t peer_ephemeral[NOISE_KEY_BYTES];
    uint8_t peer_key[NOISE_KEY_BYTES]; /* Proved once the side's last read has succeeded. */
    uint8_t hash[32], chaining_key[32];
    struct noise_cipher cipher;
};

void noise_keypair_generate(struct noise_keypair *keypair);
void noise_keypair_from_secret(struct noise_keypair *keypair,
                               const uint8_t secret[NOISE_KEY_BYTES]);
/* The first 16 bytes of the key's SHA-256, in lower-case hex. */
void noise_fingerprint(const uint8_t public_key[NOISE_KEY_BYTES],
                       char text[NOISE_FINGERPRINT_SIZE]);

/* `identity` must outlive the handshake. Does no public-key work. */
void noise_handshake_start(struct noise_handshake *handshake, enum noise_role role,
                           const struct noise_keypair *identity);
/* Returns the size of the message, without a frame header, or 0 on failure. */
size_t noise_handshake_write(struct noise_handshake *handshake,
                             uint8_t message[NOISE_MAX_HANDSHAKE_BYTES]);
bool noise_handshake_read(struct noise_handshake *handshake, struct bytes message);
/* After the third message: yields the channel and wipes the handshake, `peer_key` included. */
void noise_handshake_finish(struct noise_handshake *handshake, struct noise_channel *channel);

/* Writes a whole frame, header and tag included, and returns its size. `plaintext` may be
 * `frame + FRAME_HEADER_BYTES`. */
size_t noise_seal(struct noise_channel *channel, const uint8_t *plaintext, size_t size,
                  uint8_t *frame);
/* Decrypts a frame in place and shortens it to its plaintext. */
bool noise_open(struct noise_channel *channel, struct bytes *frame);

#endif
