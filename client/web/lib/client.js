// Signs in, and after a broken connection dials again and resends whatever was unanswered.
import {randomBytes} from '@noble/hashes/utils';
import {Channel} from './channel.js';
import {MeadowError} from './error.js';
import {FollowedRooms} from './followed_rooms.js';
import {FollowedTournaments} from './followed_tournaments.js';
import {Tournament as TournamentNews} from './generated/meadow_pb.js';
import {Home} from './home.js';
import {Requests} from './requests.js';

const PROTOCOL_VERSION = 1;
const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 2000;
const RETRY_PAUSE_MS = 250;

/** Lets the server know a request that is sent again. */
const newTicket = () => new DataView(randomBytes(8).buffer).getBigUint64(0) | BigInt(1);

/**
 * @typedef {object} Options
 * @property {import('./transport.js').Transport} transport
 * @property {Home} [home] Without one, the key lasts as long as the client.
 * @property {string} [name] Left out by a guest.
 * @property {boolean} [bot] Labels a new account as a bot.
 * @property {string} [linkCode]
 * @property {string} [signupCode]
 * @property {string} [serverKey] The fingerprint that the server must have, as from an invite.
 * @property {boolean} [patient] Keeps dialling a server that it has not reached yet.
 * @property {number} [heartbeatMs] The status is `stalled` after twice this much silence.
 *
 * @typedef {'connecting' | 'online' | 'stalled' | 'reconnecting' | 'stopped'} Status
 * @typedef {import('./generated/meadow_pb.js').Challenge} Challenge
 * @typedef {import('./room.js').Room} Room
 * @typedef {import('./tournament.js').Tournament} Tournament
 * @typedef {import('./requests.js').Kind} Kind
 *
 * @typedef {object} Recovery How rooms and tournaments catch up, within one connection.
 * @property {(kind: Kind, fields: object, settle: import('./requests.js').Asked['settle']) => void} ask
 * @property {(action: () => void) => void} retry After a pause, if the connection is still the same.
 *
 * @typedef {object} Events What each event's listeners are given.
 * @property {Status} status Comes again after each failed try, with its cause in `client.error`.
 * @property {Room} change
 * @property {Room} turn Comes once for a turn, and again only if `room.legal` changes.
 * @property {Room} result
 * @property {import('./generated/meadow_pb.js').RoomSummary} turnElsewhere In a room that it is not in.
 * @property {{room: Room, code: string, message: string, movedTo: ?Room}} left Not by choice.
 * @property {import('./generated/meadow_pb.js').Chat} chat
 * @property {Challenge} challenge An open one comes again on each connection.
 * @property {Challenge} withdrawn
 * @property {Tournament} tournament At each change in one that it follows.
 * @property {{code: string, message: string}} notice
 */
/**
 * @template {Kind} K
 * @typedef {import('./requests.js').Fields<K>} Fields
 */

export class Client {
  #options;
  #home;
  #secretKey;
  #requests = new Requests();
  /** @type {Map<string, Set<(value: any) => void>>} */
  #listeners = new Map();
  /** @type {Recovery} */
  #recovery = {
    ask: (kind, fields, settle) => this.#ask(kind, fields, settle),
    retry: action => {
      const channel = this.#channel;
      setTimeout(() => channel === this.#channel && action(), RETRY_PAUSE_MS);
    },
  };
  #rooms = new FollowedRooms(this, this.#recovery);
  #tournaments = new FollowedTournaments(this, this.#recovery);
  /** @type {?Channel} */
  #channel = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #redial;
  #failures = 0;

  /** @type {Status} */
  status = 'connecting';
  /** Why the last connection ended. */
  error = /** @type {?MeadowError} */ (null);
  welcome = /** @type {?import('./generated/meadow_pb.js').Welcome} */ (null);
  serverKey = '';
  /** @type {string[]} */
  blocked = [];

  /**
   * Starts connecting. Requests may be made at once.
   * @param {Options} options
   */
  constructor(options) {
    this.#options = options;
    this.#home = options.home ?? new Home();
    /** As the account spells it, once signed in. */
    this.name = options.name ?? '';
    this.#secretKey = this.#home.key(this.name);
    this.#dial();
  }

  get rooms() {
    return this.#rooms.list();
  }

  get tournaments() {
    return this.#tournaments.list();
  }

  /**
   * @template {keyof Events} E
   * @param {E} event
   * @param {(value: Events[E]) => void} listener
   * @returns {() => void} Removes the listener.
   */
  on(event, listener) {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /**
   * @template {keyof Events} E
   * @param {E} event
   * @param {Events[E]} value
   */
  emit(event, value) {
    for (const listener of [...(this.#listeners.get(event) ?? [])]) listener(value);
  }

  /**
   * Sends any request of meadow.proto, and gives the body of its Reply or throws a MeadowError.
   * @template {Kind} K
   * @param {K} kind
   * @param {Fields<K>} fields
   * @param {() => boolean} [wasDone] Whether it has visibly worked. Asked if a repeat is refused,
   *   or if the client stops between the news and the answer, as when a listener closes it.
   * @returns {Promise<any>}
   */
  request(kind, fields, wasDone) {
    return new Promise((resolve, reject) => {
      if (this.status === 'stopped') throw this.error;
      this.#requests.add(kind, /** @type {object} */ (fields), false, (error, value, resent) => {
        const inDoubt = resent || this.status === 'stopped';
        if (error) return inDoubt && wasDone?.() ? resolve(undefined) : reject(error);
        // These cannot wait for the promise: the same frame may hold events that need them.
        if (kind === 'block') this.blocked = value.names;
        if (kind === 'leave' || kind === 'detach')
          this.#rooms.takeExit(/** @type {{room: string}} */ (fields).room);
        if (value instanceof TournamentNews)
          return resolve(this.#tournaments.takeAnswer(kind, value));
        resolve(['play', 'join', 'watch'].includes(kind) ? this.#rooms.enter(value) : value);
      });
      this.#send();
    });
  }

  /** @type {(fields: Fields<'play'>) => Promise<Room>} */
  play = fields => this.request('play', {...fields, ticket: newTicket()});

  /** @type {(fields: Fields<'createTournament'>) => Promise<Tournament>} */
  createTournament = fields =>
    this.request('createTournament', {...fields, terms: {...fields.terms, ticket: newTicket()}});
  /** @type {(name: string, secret?: string) => Promise<Tournament>} */
  followTournament = (name, secret) => this.request('followTournament', {name, secret});

  /** @type {(room: string, secret?: string) => Promise<Room>} */
  join = (room, secret) => this.request('join', {room, secret});
  /** @type {(room: string, secret?: string) => Promise<Room>} */
  watch = (room, secret) => this.request('watch', {room, secret});

  /**
   * For Room's `leave` and `detach`.
   * @param {Room} room
   * @param {'leave' | 'detach'} kind
   * @param {Fields<'leave'>} fields
   */
  exit(room, kind, fields) {
    return this.#rooms.exit(room, kind, fields);
  }

  /** Dials now, as when the network is back, unless the connection seems sound. */
  reconnect() {
    if (this.status === 'stalled')
      this.#lose(new MeadowError('disconnected', 'reconnecting', true));
    if (this.status !== 'stopped' && !this.#channel) this.#dial();
  }

  /** Keeps the seats, and fails whatever is unanswered. */
  close() {
    if (this.status !== 'stopped') this.#lose(new MeadowError('closed', 'the client was closed'));
  }

  /** @param {Status} status */
  #setStatus(status) {
    this.emit('status', (this.status = status));
  }

  #dial() {
    clearTimeout(this.#redial);
    const {transport, heartbeatMs = 10000} = this.#options;
    this.#channel = new Channel(transport, this.#secretKey, heartbeatMs, {
      trust: fingerprint => this.#trust(fingerprint),
      opened: () => this.#sayHello(),
      heard: event => this.#hear(event),
      stalled: stalled => this.#signedIn && this.#setStatus(stalled ? 'stalled' : 'online'),
      closed: error => this.#lose(error),
    });
  }

  get #signedIn() {
    return this.status === 'online' || this.status === 'stalled';
  }

  /** @param {string} fingerprint */
  #trust(fingerprint) {
    const {
      serverKey,
      transport: {address},
    } = this.#options;
    if (serverKey && serverKey.toLowerCase() !== fingerprint) {
      throw new MeadowError('wrong_key', `the server at ${address} is not the one in the invite`);
    }
    this.#home.trust(address, fingerprint);
    this.serverKey = fingerprint;
  }

  #sayHello() {
    const {bot, signupCode} = this.#options;
    const linkCode = this.welcome ? undefined : this.#options.linkCode;
    const hello = {version: PROTOCOL_VERSION, name: this.name, views: true};
    this.#ask('hello', {...hello, bot, linkCode, signupCode}, (error, welcome) => {
      if (error) return this.#lose(error);
      Object.assign(this, {welcome, name: welcome.name, blocked: welcome.blocked, error: null});
      this.#failures = 0;
      this.#rooms.resume();
      this.#tournaments.resume();
      this.#setStatus('online');
    });
  }

  /** @param {MeadowError} error */
  #lose(error) {
    clearTimeout(this.#redial);
    this.#channel?.close();
    this.#channel = null;
    this.error = error;
    if (!error.temporary || !(this.welcome || this.#options.patient)) {
      this.#setStatus('stopped');
      return this.#requests.refuseAll(error);
    }
    this.#requests.rewind();
    this.#rooms.disconnect();
    // Jitter spreads out the clients of a server that has just restarted.
    const limitMs = Math.min(FIRST_BACKOFF_MS * 2 ** this.#failures++, MAX_BACKOFF_MS);
    this.#redial = setTimeout(() => this.#dial(), (limitMs * (1 + Math.random())) / 2);
    this.#setStatus(this.welcome ? 'reconnecting' : 'connecting');
  }

  #send() {
    // A move that overtook the retaking of its seat would be refused.
    const onlyOwn = !this.#signedIn || this.#rooms.resuming;
    if (this.#channel) this.#requests.send(this.#channel, onlyOwn);
  }

  /**
   * @param {Kind} kind
   * @param {object} fields
   * @param {import('./requests.js').Asked['settle']} settle
   */
  #ask(kind, fields, settle) {
    this.#requests.add(kind, fields, true, settle);
    this.#send();
  }

  /** @param {import('./generated/meadow_pb.js').Event} event */
  #hear({kind}) {
    switch (kind.case) {
      case 'reply':
        this.#requests.answer(kind.value);
        return this.#send();
      case 'state':
        return this.#rooms.takeState(kind.value);
      case 'moved':
        return this.#rooms.takeMove(kind.value);
      case 'left':
        return this.#rooms.takeLeft(kind.value);
      case 'audience':
        return this.#rooms.takeAudience(kind.value);
      case 'tournament':
        return this.#tournaments.takeNews(kind.value);
      case 'chat':
        return this.blocked.includes(kind.value.from) || this.emit('chat', kind.value);
      case 'turnElsewhere':
      case 'challenge':
      case 'withdrawn':
      case 'notice':
        return this.emit(kind.case, kind.value);
    }
  }
}
