#include "noise.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

enum {
    HASH_BYTES = crypto_hash_sha256_BYTES,
    SEALED_KEY_BYTES = NOISE_KEY_BYTES + NOISE_TAG_BYTES
};

static const char protocol_name[] = "Noise_XX_25519_ChaChaPoly_SHA256";
static const char prologue[] = "meadow";
_Static_assert(sizeof protocol_name - 1 == HASH_BYTES, "the name is copied, not hashed");

/* -> e    <- e, ee, s, es    -> s, se    Each is here with an empty payload. */
static const size_t message_sizes[] = {
    NOISE_KEY_BYTES,
    NOISE_KEY_BYTES + SEALED_KEY_BYTES + NOISE_TAG_BYTES,
    SEALED_KEY_BYTES + NOISE_TAG_BYTES,
};

static void take_nonce(struct noise_cipher *cipher,
                       uint8_t nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES]) {
    /* Noise reserves the last nonce. At a billion frames a second, it is 584 years away. */
    assert(cipher->nonce != UINT64_MAX);
    memset(nonce, 0, 4);
    for (unsigned i = 0; i < 8; i++) nonce[4 + i] = (uint8_t)(cipher->nonce >> (8 * i));
    cipher->nonce++;
}

/* `hash` is the associated data: the handshake's, or NULL after it. */
static void seal(struct noise_cipher *cipher, const uint8_t *hash, const uint8_t *plaintext,
                 size_t size, uint8_t *sealed) {
    uint8_t nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
    take_nonce(cipher, nonce);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed, NULL, plaintext, size, hash,
                                              hash ? HASH_BYTES : 0, NULL, nonce, cipher->key);
}

static bool unseal(struct noise_cipher *cipher, const uint8_t *hash, const uint8_t *sealed,
                   size_t size, uint8_t *plaintext) {
    uint8_t nonce[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
    take_nonce(cipher, nonce);
    return crypto_aead_chacha20poly1305_ietf_decrypt(plaintext, NULL, NULL, sealed, size, hash,
                                                     hash ? HASH_BYTES : 0, nonce,
                                                     cipher->key) == 0;
}

/* Noise's HKDF with two outputs. `first` may be `chaining_key`. */
static void derive(const uint8_t chaining_key[HASH_BYTES], const uint8_t *material, size_t size,
                   uint8_t first[HASH_BYTES], uint8_t second[HASH_BYTES]) {
    uint8_t key[HASH_BYTES], input[HASH_BYTES + 1] = {1};
    crypto_auth_hmacsha256(key, material, size, chaining_key);
    crypto_auth_hmacsha256(first, input, 1, key);
    memcpy(input, first, HASH_BYTES);
    input[HASH_BYTES] = 2;
    crypto_auth_hmacsha256(second, input, sizeof input, key);
    sodium_memzero(key, sizeof key);
    sodium_memzero(input, sizeof input);
}

static void mix_hash(struct noise_handshake *handshake, const uint8_t *data, size_t size) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, handshake->hash, HASH_BYTES);
    crypto_hash_sha256_update(&state, data, size);
    crypto_hash_sha256_final(&state, handshake->hash);
}

static bool mix_shared_secret(struct noise_handshake *handshake, const struct noise_keypair *ours,
                              const uint8_t theirs[NOISE_KEY_BYTES]) {
    uint8_t shared[crypto_scalarmult_BYTES];
    if (crypto_scalarmult(shared, ours->secret, theirs) != 0) return false;
    derive(handshake->chaining_key, shared, sizeof shared, handshake->chaining_key,
           handshake->cipher.key);
    handshake->cipher.nonce = 0;
    sodium_memzero(shared, sizeof shared);
    return true;
}

static void write_ephemeral(struct noise_handshake *handshake, uint8_t *out) {
    noise_keypair_generate(&handshake->ephemeral);
    memcpy(out, handshake->ephemeral.public_key, NOISE_KEY_BYTES);
    mix_hash(handshake, out, NOISE_KEY_BYTES);
}

static void read_ephemeral(struct noise_handshake *handshake, const uint8_t *in) {
    memcpy(handshake->peer_ephemeral, in, NOISE_KEY_BYTES);
    mix_hash(handshake, in, NOISE_KEY_BYTES);
}

/* The second and third messages end alike: the sender's key, then an empty payload whose tag
 * proves that the sender holds it. */
static bool write_identity(struct noise_handshake *handshake, uint8_t *out) {
    seal(&handshake->cipher, handshake->hash, handshake->identity->public_key, NOISE_KEY_BYTES,
         out);
    mix_hash(handshake, out, SEALED_KEY_BYTES);
    if (!mix_shared_secret(handshake, handshake->identity, handshake->peer_ephemeral)) return false;
    uint8_t *tag = out + SEALED_KEY_BYTES;
    seal(&handshake->cipher, handshake->hash, tag, 0, tag);
    mix_hash(handshake, tag, NOISE_TAG_BYTES);
    return true;
}

static bool read_identity(struct noise_handshake *handshake, const uint8_t *in, size_t size) {
    if (!unseal(&handshake->cipher, handshake->hash, in, SEALED_KEY_BYTES, handshake->peer_key))
        return false;
    mix_hash(handshake, in, SEALED_KEY_BYTES);
    if (!mix_shared_secret(handshake, &handshake->ephemeral, handshake->peer_key)) return false;
    uint8_t payload[NOISE_MAX_HANDSHAKE_BYTES];
    in += SEALED_KEY_BYTES, size -= SEALED_KEY_BYTES;
    if (!unseal(&handshake->cipher, handshake->hash, in, size, payload)) return false;
    sodium_memzero(payload, size);
    mix_hash(handshake, in, size);
    return true;
}

void noise_keypair_generate(struct noise_keypair *keypair) {
    uint8_t secret[NOISE_KEY_BYTES];
    randombytes_buf(secret, sizeof secret);
    noise_keypair_from_secret(keypair, secret);
    sodium_memzero(secret, sizeof secret);
}

void noise_keypair_from_secret(struct noise_keypair *keypair,
                               const uint8_t secret[NOISE_KEY_BYTES]) {
    memcpy(keypair->secret, secret, NOISE_KEY_BYTES);
    crypto_scalarmult_base(keypair->public_key, keypair->secret);
}

void noise_fingerprint(const uint8_t public_key[NOISE_KEY_BYTES],
                       char text[NOISE_FINGERPRINT_SIZE]) {
    uint8_t hash[HASH_BYTES];
    crypto_hash_sha256(hash, public_key, NOISE_KEY_BYTES);
    sodium_bin2hex(text, NOISE_FINGERPRINT_SIZE, hash, NOISE_FINGERPRINT_SIZE / 2);
}

void noise_handshake_start(struct noise_handshake *handshake, enum noise_role role,
                           const struct noise_keypair *identity) {
    *handshake = (struct noise_handshake){.role = role, .identity = identity};
    memcpy(handshake->hash, protocol_name, HASH_BYTES);
    memcpy(handshake->chaining_key, protocol_name, HASH_BYTES);
    mix_hash(handshake, (const uint8_t *)prologue, sizeof prologue - 1);
}

static bool writes_next(const struct noise_handshake *handshake) {
    return (handshake->messages_done % 2 == 0) == (handshake->role == NOISE_CLIENT);
}

size_t noise_handshake_write(struct noise_handshake *handshake,
                             uint8_t message[NOISE_MAX_HANDSHAKE_BYTES]) {
    unsigned step = handshake->messages_done;
    if (step >= COUNT_OF(message_sizes) || !writes_next(handshake)) return 0;
    if (step == 0) {
        write_ephemeral(handshake, message);
        mix_hash(handshake, message, 0); /* The payload, which is empty and has no key yet. */
    } else if (step == 1) {
        write_ephemeral(handshake, message);
        if (!mix_shared_secret(handshake, &handshake->ephemeral, handshake->peer_ephemeral) ||
            !write_identity(handshake, message + NOISE_KEY_BYTES))
            return 0;
    } else if (!write_identity(handshake, message)) {
        return 0;
    }
    handshake->messages_done++;
    return message_sizes[step];
}

bool noise_handshake_read(struct noise_handshake *handshake, struct bytes message) {
    unsigned step = handshake->messages_done;
    if (step >= COUNT_OF(message_sizes) || writes_next(handshake) ||
        message.size < message_sizes[step] || message.size > NOISE_MAX_HANDSHAKE_BYTES)
        return false;
    if (step == 0) {
        read_ephemeral(handshake, message.data);
        mix_hash(handshake, message.data + NOISE_KEY_BYTES, message.size - NOISE_KEY_BYTES);
    } else if (step == 1) {
        read_ephemeral(handshake, message.data);
        if (!mix_shared_secret(handshake, &handshake->ephemeral, handshake->peer_ephemeral) ||
            !read_identity(handshake, message.data + NOISE_KEY_BYTES,
                           message.size - NOISE_KEY_BYTES))
            return false;
    } else if (!read_identity(handshake, message.data, message.size)) {
        return false;
    }
    handshake->messages_done++;
    return true;
}

void noise_handshake_finish(struct noise_handshake *handshake, struct noise_channel *channel) {
    assert(handshake->messages_done == COUNT_OF(message_sizes));
    struct noise_channel keys = {0};
    bool client = handshake->role == NOISE_CLIENT;
    derive(handshake->chaining_key, handshake->hash, 0, client ? keys.send.key : keys.receive.key,
           client ? keys.receive.key : keys.send.key);
    /* Wiped first, so that the two may share memory. */
    sodium_memzero(handshake, sizeof *handshake);
    *channel = keys;
    sodium_memzero(&keys, sizeof keys);
}

size_t noise_seal(struct noise_channel *channel, const uint8_t *plaintext, size_t size,
                  uint8_t *frame) {
    frame_write_header(frame, size + NOISE_TAG_BYTES);
    uint8_t *sealed = frame + FRAME_HEADER_BYTES;
    seal(&channel->send, NULL, size ? plaintext : sealed, size, sealed);
    return FRAME_HEADER_BYTES + size + NOISE_TAG_BYTES;
}

bool noise_open(struct noise_channel *channel, struct bytes *frame) {
    if (frame->size < NOISE_TAG_BYTES ||
        !unseal(&channel->receive, NULL, frame->data, frame->size, frame->data))
        return false;
    frame->size -= NOISE_TAG_BYTES;
    return true;
}
