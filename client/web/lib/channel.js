// One connection: frames, the handshake and heartbeats. It never reconnects.
import {concatBytes} from '@noble/hashes/utils';
import {MeadowError} from './error.js';
import {Envelope, Goodbye} from './generated/meadow_pb.js';
import {Handshake, TAG_BYTES} from './noise.js';

export const MAX_PLAINTEXT_BYTES = 65535 - TAG_BYTES;
const HEADER_BYTES = 2;
const SILENCE_MS = 25000;

/**
 * @typedef {object} Owner
 * @property {(fingerprint: string) => void} trust Throws a MeadowError to refuse the server.
 * @property {() => void} opened
 * @property {(event: import('./generated/meadow_pb.js').Event) => void} heard
 * @property {(stalled: boolean) => void} stalled A heartbeat is overdue, or has come after all.
 * @property {(error: MeadowError) => void} closed The error is temporary if redialling can help.
 */

/** @param {Goodbye} goodbye */
function errorOf({reason, comeBack}) {
  return new MeadowError(
    reason?.code ?? 'disconnected',
    reason?.message ?? 'the server said goodbye',
    comeBack,
  );
}

export class Channel {
  #owner;
  #address;
  #socket;
  #heartbeatMs;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #handshake;
  /** @type {?{sending: import('./noise.js').Cipher, receiving: import('./noise.js').Cipher}} */
  #ciphers = null;
  #input = new Uint8Array(0);
  #turnedAway = false;
  #closed = false;
  #stalled = false;
  #sentAt = Date.now();
  #heardAt = Date.now();
  #probed = false;

  /**
   * @param {import('./transport.js').Transport} transport
   * @param {Uint8Array} secretKey
   * @param {number} heartbeatMs
   * @param {Owner} owner
   */
  constructor(transport, secretKey, heartbeatMs, owner) {
    this.#owner = owner;
    this.#address = transport.address;
    this.#handshake = new Handshake(secretKey);
    this.#heartbeatMs = heartbeatMs;
    this.#wakeAt(Date.now() + SILENCE_MS);
    this.#socket = transport.dial({
      opened: () => this.#write(this.#handshake.begin()),
      received: bytes => this.#receive(bytes),
      closed: cause => this.#lose(cause),
    });
  }

  /** @param {Uint8Array} plaintext */
  send(plaintext) {
    if (this.#ciphers) this.#write(this.#ciphers.sending.seal(plaintext));
  }

  /** Tells the owner nothing more. */
  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#socket.close();
  }

  /** @param {MeadowError} error */
  #fail(error) {
    if (this.#closed) return;
    this.close();
    this.#owner.closed(error);
  }

  /** @param {string} cause */
  #lose(cause) {
    this.#fail(
      this.#ciphers
        ? new MeadowError('disconnected', `lost the connection to ${this.#address}: ${cause}`, true)
        : new MeadowError(
            'unreachable',
            `cannot reach the server at ${this.#address}: ${cause}`,
            true,
          ),
    );
  }

  /** @param {Uint8Array} frame */
  #write(frame) {
    this.#socket.send(concatBytes(Uint8Array.of(frame.length >> 8, frame.length), frame));
    this.#sentAt = Date.now();
  }

  /**
   * Set afresh by each message, since a hidden tab runs a chain of timers only once a minute.
   * @param {number} time By the wall clock, which unlike the others runs while a phone sleeps.
   */
  #wakeAt(time) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#wake(), time - Date.now());
  }

  #wake() {
    if (!this.#ciphers || this.#stalled) return this.#lose('the server stopped answering');
    if (this.#probed) {
      this.#wakeAt(this.#heardAt + SILENCE_MS);
      return this.#owner.stalled((this.#stalled = true));
    }
    this.#probed = true;
    this.send(new Uint8Array(0));
    this.#wakeAt(Date.now() + this.#heartbeatMs);
  }

  /** @param {Uint8Array} bytes */
  #receive(bytes) {
    if (this.#closed) return;
    this.#heardAt = Date.now();
    this.#probed = false;
    this.#wakeAt((this.#ciphers ? this.#sentAt : this.#heardAt) + this.#heartbeatMs);
    if (this.#stalled) this.#owner.stalled((this.#stalled = false));
    this.#input = concatBytes(this.#input, bytes);
    while (!this.#closed && this.#input.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + ((this.#input[0] << 8) | this.#input[1]);
      if (this.#input.length < end) return;
      const frame = this.#input.slice(HEADER_BYTES, end);
      this.#input = this.#input.subarray(end);
      for (const event of this.#read(frame)) {
        if (event.kind.case === 'goodbye') this.#fail(errorOf(event.kind.value));
        if (!this.#closed) this.#owner.heard(event);
      }
    }
  }

  /** @param {Uint8Array} frame */
  #read(frame) {
    try {
      if (this.#turnedAway) throw errorOf(Goodbye.fromBinary(frame));
      if (frame.length === 0) this.#turnedAway = true;
      else if (!this.#ciphers) this.#finishHandshake(frame);
      else return Envelope.fromBinary(this.#ciphers.receiving.open(frame)).events;
    } catch (error) {
      this.#fail(
        error instanceof MeadowError
          ? error
          : new MeadowError(
              'bad_server',
              this.#ciphers
                ? `a message from ${this.#address} was damaged on the way`
                : `what answers at ${this.#address} is not a Meadow server`,
              true,
            ),
      );
    }
    return [];
  }

  /** @param {Uint8Array} frame */
  #finishHandshake(frame) {
    this.#owner.trust(this.#handshake.read(frame));
    const {message, ...ciphers} = this.#handshake.finish();
    this.#write(message);
    this.#ciphers = ciphers;
    this.#owner.opened();
  }
}
