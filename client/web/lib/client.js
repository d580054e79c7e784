// Signs in, follows rooms, and after a broken connection gets back into them and sends again
// whatever was unanswered.
import {randomBytes} from '@noble/hashes/utils';
import {Channel} from './channel.js';
import {MeadowError} from './error.js';
import {Tournament as TournamentNews} from './generated/meadow_pb.js';
import {Home} from './home.js';
import {findLoss} from './losses.js';
import {Requests} from './requests.js';
import {Room} from './room.js';
import {Tournament} from './tournament.js';

const PROTOCOL_VERSION = 1;
const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 2000;
const REPAIR_PAUSE_MS = 250;
const FOLLOWING = ['createTournament', 'followTournament', 'enterTournament'];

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
 * @typedef {import('./generated/meadow_pb.js').Entered} Entered
 * @typedef {import('./requests.js').Kind} Kind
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
  /** @type {Map<string, Room>} By name in lower case. */
  #rooms = new Map();
  /** @type {Set<Room>} Those to get back into before anything else is sent. */
  #outside = new Set();
  /** @type {Set<Room>} Those whose next state may not follow from the last. */
  #behind = new Set();
  /** @type {Set<Room>} */
  #exiting = new Set();
  /** @type {Map<string, Tournament>} */
  #tournaments = new Map();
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
    return [...this.#rooms.values()].filter(room => room.state.gameId);
  }

  get tournaments() {
    return [...this.#tournaments.values()];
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
   * @param {() => boolean} [wasDone] Whether a repeat is refused only because the first worked.
   * @returns {Promise<any>}
   */
  request(kind, fields, wasDone) {
    return new Promise((resolve, reject) => {
      if (this.status === 'stopped') throw this.error;
      this.#requests.add(kind, /** @type {object} */ (fields), false, (error, value, resent) => {
        if (error) return resent && wasDone?.() ? resolve(undefined) : reject(error);
        // These cannot wait for the promise: the same frame may hold events that need them.
        if (kind === 'block') this.blocked = value.names;
        if (value instanceof TournamentNews) return resolve(this.#takeAnswer(kind, value));
        resolve(['play', 'join', 'watch'].includes(kind) ? this.#enter(value) : value);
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
  async exit(room, kind, fields) {
    this.#exiting.add(room);
    try {
      await this.request(kind, fields, () => !this.#find(room.name));
      this.#drop(room);
    } finally {
      this.#exiting.delete(room);
    }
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

  // ---- The connection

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
      for (const room of this.#outside) this.#repair(room);
      for (const tournament of this.tournaments) this.#followAgain(tournament);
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
    this.#outside = new Set(this.#rooms.values());
    this.#behind = new Set(this.#rooms.values());
    // Jitter spreads out the clients of a server that has just restarted.
    const limitMs = Math.min(FIRST_BACKOFF_MS * 2 ** this.#failures++, MAX_BACKOFF_MS);
    this.#redial = setTimeout(() => this.#dial(), (limitMs * (1 + Math.random())) / 2);
    this.#setStatus(this.welcome ? 'reconnecting' : 'connecting');
  }

  #send() {
    // A move that overtook the retaking of its seat would be refused.
    const onlyOwn = !this.#signedIn || this.#outside.size > 0;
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

  // ---- Rooms

  /** @param {string} name */
  #find(name) {
    return this.#rooms.get(name.toLowerCase());
  }

  /** @param {Pick<Entered, 'room' | 'secret' | 'seated'>} entered */
  #add({room: name, secret, seated}) {
    const room = Object.assign(this.#find(name) ?? new Room(this, name), {secret, seated});
    this.#rooms.set(name.toLowerCase(), room);
    return room;
  }

  /** @param {Room} room */
  #drop(room) {
    room.seated = false;
    this.#outside.delete(room);
    this.#behind.delete(room);
    if (this.#find(room.name) === room) this.#rooms.delete(room.name.toLowerCase());
  }

  /**
   * @param {Entered} entered
   * @returns {Promise<Room>} Once the room has its state.
   */
  #enter(entered) {
    const room = this.#add(entered);
    return new Promise((resolve, reject) => {
      if (room.state.gameId) return resolve(room);
      /** @type {(settle: () => void) => void} */
      const finish = settle => [...stops, settle].forEach(call => call());
      const stops = [
        this.on('change', changed => changed === room && finish(() => resolve(room))),
        this.on(
          'left',
          left =>
            left.room === room && finish(() => reject(new MeadowError(left.code, left.message))),
        ),
        this.on('status', status => status === 'stopped' && finish(() => reject(this.error))),
      ];
    });
  }

  /**
   * Gets a new state, and first the seat if that was lost with a connection.
   * @param {Room} room
   */
  #repair(room) {
    const channel = this.#channel;
    const kind = room.seated && this.#outside.has(room) ? 'join' : 'watch';
    this.#ask(kind, {room: room.name, secret: room.secret, resume: true}, error => {
      if (error?.temporary) {
        setTimeout(
          () => channel === this.#channel && this.#find(room.name) === room && this.#repair(room),
          REPAIR_PAUSE_MS,
        );
      } else if (error) {
        this.#putOut(room, error, null);
      } else {
        this.#outside.delete(room);
      }
    });
  }

  /**
   * @param {Room} room
   * @param {{code: string, message: string}} reason
   * @param {?Room} movedTo
   */
  #putOut(room, {code, message}, movedTo) {
    this.#drop(room);
    if (!this.#exiting.has(room)) this.emit('left', {room, code, message, movedTo});
  }

  /** @param {import('./generated/meadow_pb.js').State} state */
  #takeState(state) {
    const room = this.#find(state.room);
    if (!room) return;
    if (this.#behind.delete(room) || state.epoch !== room.state.epoch) {
      findLoss(this, room, state).then(
        message => message && this.emit('notice', {code: 'moves_lost', message}),
      );
    }
    room.takeState(state);
  }

  /** @param {import('./generated/meadow_pb.js').Moved} moved */
  #takeMove(moved) {
    const room = this.#find(moved.room);
    if (!room || this.#behind.has(room)) return;
    // An older server's moves do not say what may follow them.
    if (this.welcome?.features.includes('views') && room.takeMove(moved)) return;
    this.#behind.add(room);
    this.#repair(room);
  }

  // ---- Tournaments

  /** @param {TournamentNews} news */
  #takeNews(news) {
    const tournament = this.#tournaments.get(news.name);
    if (tournament) this.emit('tournament', Object.assign(tournament, {state: news}));
    return tournament;
  }

  /**
   * @param {Kind} kind
   * @param {TournamentNews} news
   */
  #takeAnswer(kind, news) {
    const tournament = this.#tournaments.get(news.name) ?? new Tournament(this);
    if (FOLLOWING.includes(kind)) this.#tournaments.set(news.name, tournament);
    if (kind === 'unfollowTournament') this.#tournaments.delete(news.name);
    return this.#takeNews(news) ?? Object.assign(tournament, {state: news});
  }

  /** @param {Tournament} tournament */
  #followAgain(tournament) {
    const channel = this.#channel;
    const {name, secret} = tournament.state;
    this.#ask('followTournament', {name, secret}, (error, news) => {
      if (error?.temporary) {
        setTimeout(
          () =>
            channel === this.#channel &&
            this.#tournaments.has(name) &&
            this.#followAgain(tournament),
          REPAIR_PAUSE_MS,
        );
      } else if (error) {
        this.#tournaments.delete(name);
        this.emit('notice', error);
      } else {
        this.#takeNews(news);
      }
    });
  }

  /** @param {import('./generated/meadow_pb.js').Event} event */
  #hear({kind}) {
    switch (kind.case) {
      case 'reply':
        this.#requests.answer(kind.value);
        return this.#send();
      case 'state':
        return this.#takeState(kind.value);
      case 'moved':
        return this.#takeMove(kind.value);
      case 'left': {
        const {reason = {code: 'closed', message: 'the room was closed'}, movedTo} = kind.value;
        const next = movedTo ? this.#add({room: movedTo, secret: '', seated: true}) : null;
        const room = this.#find(kind.value.room);
        return room && this.#putOut(room, reason, next);
      }
      case 'audience': {
        const room = this.#find(kind.value.room);
        if (room) room.state.spectators = kind.value.spectators;
        return room?.state.gameId && this.emit('change', room);
      }
      case 'tournament':
        return this.#takeNews(kind.value);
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
