// A client's secret keys, and the keys of the servers that it has met.
import {bytesToHex, hexToBytes, randomBytes} from '@noble/hashes/utils';
import {MeadowError} from './error.js';
import {KEY_BYTES} from './noise.js';

/** @typedef {Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>} Store Such as localStorage. */

/** @returns {Store} */
function memoryStore() {
  /** @type {Map<string, string>} */
  const items = new Map();
  return {
    getItem: name => items.get(name) ?? null,
    setItem: (name, text) => void items.set(name, text),
    removeItem: name => void items.delete(name),
  };
}

/** @param {string} name It may become part of a path, so it is checked before the server does. */
function keyItem(name) {
  if (/^[\w-]{2,20}$/.test(name)) return `keys/${name.toLowerCase()}.key`;
  throw new MeadowError(
    'bad_name',
    'a name is 2 to 20 letters from A to Z, digits, - or _, with no spaces',
  );
}

/**
 * A key may have been through an editor, which adds white space, a byte order mark or UTF-16.
 * @param {string} text
 * @param {string} what
 */
function parseKey(text, what) {
  const digits = text.replace(/^\uFFFD+/, '').replace(/\s|\0/g, '');
  if (/^[\da-f]{64}$/i.test(digits)) return hexToBytes(digits);
  throw new MeadowError('bad_key', `${what} is damaged: it should hold 64 hex digits`);
}

export class Home {
  /** @param {Store} [store] Without one, nothing outlives the program. */
  constructor(store = memoryStore()) {
    this.store = store;
  }

  /**
   * Makes the key if there is none. A guest, whose name is '', gets a new one each time.
   * @param {string} name
   */
  key(name) {
    if (!name) return randomBytes(KEY_BYTES);
    if (this.exportKey(name) === null) this.importKey(name, bytesToHex(randomBytes(KEY_BYTES)));
    return parseKey(this.exportKey(name) ?? '', `the key ${keyItem(name)}`);
  }

  /**
   * The text of a key file, as libmeadow writes it, or null.
   * @param {string} name
   */
  exportKey(name) {
    return this.store.getItem(keyItem(name));
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  importKey(name, text) {
    this.store.setItem(keyItem(name), `${bytesToHex(parseKey(text, 'that key file'))}\n`);
  }

  /** @param {string} name */
  dropKey(name) {
    this.store.removeItem(keyItem(name));
  }

  /**
   * Pins a server's key on first use, and throws if it has another since.
   * @param {string} address
   * @param {string} fingerprint
   */
  trust(address, fingerprint) {
    const pinned = this.store.getItem(`servers/${address}`)?.trim();
    if (!pinned) this.store.setItem(`servers/${address}`, `${fingerprint}\n`);
    if (!pinned || pinned === fingerprint) return;
    throw new MeadowError(
      'key_changed',
      `the key of ${address} has changed from ${pinned} to ` +
        `${fingerprint}: either the server was set up afresh, or something is posing as it`,
    );
  }

  /** @param {string} address */
  forget(address) {
    this.store.removeItem(`servers/${address}`);
  }
}
