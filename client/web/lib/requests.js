// The requests that await an answer, in order. They outlive a connection.
import {ScalarType} from '@bufbuild/protobuf';
import {utf8ToBytes} from '@noble/hashes/utils';
import {MAX_PLAINTEXT_BYTES} from './channel.js';
import {MeadowError} from './error.js';
import {Request} from './generated/meadow_pb.js';

const MAX_IN_FLIGHT = 128;
const MAX_WAITING = 1024;
const UNSAFE_TO_REPEAT = ['say', 'makeLinkCode', 'revokeKey'];

/** @typedef {NonNullable<Request['kind']['case']>} Kind */
/**
 * A message's fields, all optional, with text where the wire has bytes.
 * @template M
 * @typedef {M extends Uint8Array ? string : M extends Array<infer E> ? Array<Loose<E>> :
 *   M extends object ? {[F in keyof M as M[F] extends Function ? never : F]?: Loose<M[F]>} : M
 * } Loose
 */
/**
 * @template {Kind} K
 * @typedef {Loose<Extract<Request['kind'], {case: K}>['value']>} Fields
 */
/**
 * @typedef {object} Asked
 * @property {Request} request
 * @property {boolean} own The library's: it goes first, and is dropped with its connection.
 * @property {(error: ?MeadowError, value: any, resent: boolean) => void} settle
 * @property {boolean} [sent]
 * @property {boolean} [resent]
 */

/**
 * @param {import('@bufbuild/protobuf').MessageType} type
 * @param {Object<string, any>} fields
 * @returns {Object<string, any>}
 */
function withBytes(type, fields) {
  const strict = {...fields};
  for (const field of type.fields.list()) {
    const value = fields[field.localName];
    if (value === undefined || field.repeated) continue;
    if (field.kind === 'message') strict[field.localName] = withBytes(field.T, value);
    if (field.kind === 'scalar' && field.T === ScalarType.BYTES) {
      strict[field.localName] = utf8ToBytes(value);
    }
  }
  return strict;
}

export class Requests {
  /** @type {Map<number, Asked>} */
  #waiting = new Map();
  #lastId = 0;
  #inFlight = 0;

  /**
   * Throws if the request could never be sent.
   * @param {Kind} kind
   * @param {object} fields
   * @param {boolean} own
   * @param {Asked['settle']} settle
   */
  add(kind, fields, own, settle) {
    const id = (this.#lastId = (this.#lastId % 0xffffffff) + 1);
    const value = withBytes(Request, {[kind]: fields})[kind];
    const request = new Request({id, kind: /** @type {any} */ ({case: kind, value})});
    if (request.toBinary().length > MAX_PLAINTEXT_BYTES) {
      throw new MeadowError('too_long', 'that is too long to send');
    }
    if (!own && this.#waiting.size >= MAX_WAITING) {
      throw new MeadowError('too_many_requests', 'too many requests await an answer', true);
    }
    this.#waiting.set(id, {request, own, settle});
  }

  /**
   * @param {import('./channel.js').Channel} channel
   * @param {boolean} onlyOwn
   */
  send(channel, onlyOwn) {
    for (const asked of this.#waiting.values()) {
      if (this.#inFlight >= MAX_IN_FLIGHT) return;
      if (asked.sent || (onlyOwn && !asked.own)) continue;
      asked.sent = true;
      this.#inFlight++;
      channel.send(asked.request.toBinary());
    }
  }

  /** @param {import('./generated/meadow_pb.js').Reply} reply */
  answer({id, kind}) {
    const asked = this.#waiting.get(id);
    if (!asked?.sent) return;
    this.#waiting.delete(id);
    this.#inFlight--;
    const error =
      kind.case === 'error'
        ? new MeadowError(kind.value.code, kind.value.message, kind.value.temporary)
        : null;
    asked.settle(error, kind.value, Boolean(asked.resent));
  }

  /** Readies what was unanswered to go again on the next connection. */
  rewind() {
    this.#inFlight = 0;
    for (const [id, asked] of this.#waiting) {
      const {kind} = asked.request;
      if (asked.own) {
        this.#waiting.delete(id);
      } else if (asked.sent && UNSAFE_TO_REPEAT.includes(kind.case ?? '')) {
        this.#waiting.delete(id);
        asked.settle(
          new MeadowError(
            'disconnected',
            'the connection broke before the answer came, so this may not have been done',
          ),
          undefined,
          false,
        );
      } else if (asked.sent) {
        asked.sent = false;
        asked.resent = true;
        if (kind.case === 'play') kind.value.resent = true;
      }
    }
  }

  /** @param {MeadowError} error */
  refuseAll(error) {
    const refused = [...this.#waiting.values()].filter(asked => !asked.own);
    this.#waiting.clear();
    for (const asked of refused) asked.settle(error, undefined, false);
  }
}
