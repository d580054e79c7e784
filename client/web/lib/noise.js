// The initiator's side of Noise_XX_25519_ChaChaPoly_SHA256. A page on plain HTTP has no
// crypto.subtle, so the primitives are noble's. Whatever fails to decrypt throws.
import {chacha20poly1305} from '@noble/ciphers/chacha';
import {x25519} from '@noble/curves/ed25519';
import {hkdf} from '@noble/hashes/hkdf';
import {sha256} from '@noble/hashes/sha256';
import {bytesToHex, concatBytes, randomBytes, utf8ToBytes} from '@noble/hashes/utils';

export const KEY_BYTES = 32;
export const TAG_BYTES = 16;
const PROTOCOL = utf8ToBytes('Noise_XX_25519_ChaChaPoly_SHA256');
const PROLOGUE = utf8ToBytes('meadow');
const NOTHING = new Uint8Array(0);

export class Cipher {
  #key;
  #count = BigInt(0);

  /** @param {Uint8Array} key */
  constructor(key) {
    this.#key = key;
  }

  /** @param {Uint8Array} [associated] */
  #next(associated) {
    const nonce = new Uint8Array(12);
    new DataView(nonce.buffer).setBigUint64(4, this.#count++, true);
    return chacha20poly1305(this.#key, nonce, associated);
  }

  /** @type {(plaintext: Uint8Array, associated?: Uint8Array) => Uint8Array} */
  seal = (plaintext, associated) => this.#next(associated).encrypt(plaintext);

  /** @type {(sealed: Uint8Array, associated?: Uint8Array) => Uint8Array} */
  open = (sealed, associated) => this.#next(associated).decrypt(sealed);
}

/** Call `begin`, `read` and `finish`, once each and in that order. */
export class Handshake {
  #secretKey;
  #ephemeral = randomBytes(KEY_BYTES);
  #serverEphemeral = NOTHING;
  #chain = PROTOCOL;
  #hash = PROTOCOL;
  #cipher = new Cipher(NOTHING);

  /** @param {Uint8Array} secretKey */
  constructor(secretKey) {
    this.#secretKey = secretKey;
  }

  /** @param {Uint8Array} bytes */
  #mixHash(bytes) {
    this.#hash = sha256(concatBytes(this.#hash, bytes));
    return bytes;
  }

  /** @param {Uint8Array} material */
  #derive(material) {
    const keys = hkdf(sha256, material, this.#chain, NOTHING, 2 * KEY_BYTES);
    return [keys.slice(0, KEY_BYTES), keys.slice(KEY_BYTES)];
  }

  /**
   * @param {Uint8Array} secretKey
   * @param {Uint8Array} publicKey
   */
  #mixKey(secretKey, publicKey) {
    const [chain, key] = this.#derive(x25519.getSharedSecret(secretKey, publicKey));
    this.#chain = chain;
    this.#cipher = new Cipher(key);
  }

  /** @param {Uint8Array} plaintext */
  #seal(plaintext) {
    return this.#mixHash(this.#cipher.seal(plaintext, this.#hash));
  }

  /** @param {Uint8Array} sealed */
  #open(sealed) {
    const plaintext = this.#cipher.open(sealed, this.#hash);
    this.#mixHash(sealed);
    return plaintext;
  }

  /** Gives the first message: e. */
  begin() {
    this.#mixHash(PROLOGUE);
    const message = this.#mixHash(x25519.getPublicKey(this.#ephemeral));
    this.#mixHash(NOTHING);
    return message;
  }

  /**
   * Takes the second message: e, ee, s, es.
   * @param {Uint8Array} message
   * @returns {string} The fingerprint of the key that the server proved.
   */
  read(message) {
    const payloadAt = 2 * KEY_BYTES + TAG_BYTES;
    this.#serverEphemeral = this.#mixHash(message.slice(0, KEY_BYTES));
    this.#mixKey(this.#ephemeral, this.#serverEphemeral);
    const serverKey = this.#open(message.slice(KEY_BYTES, payloadAt));
    this.#mixKey(this.#ephemeral, serverKey);
    this.#open(message.slice(payloadAt));
    return bytesToHex(sha256(serverKey).slice(0, 16));
  }

  /** Gives the third message, s and se, with a cipher for each direction. */
  finish() {
    const sealedKey = this.#seal(x25519.getPublicKey(this.#secretKey));
    this.#mixKey(this.#secretKey, this.#serverEphemeral);
    const message = concatBytes(sealedKey, this.#seal(NOTHING));
    const [sending, receiving] = this.#derive(NOTHING).map(key => new Cipher(key));
    return {message, sending, receiving};
  }
}
