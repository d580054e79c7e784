// The rooms that a client is in: it hands each its events, and gets back into them after a break.
import {MeadowError} from './error.js';
import {findLoss} from './losses.js';
import {Room} from './room.js';

/** @typedef {import('./generated/meadow_pb.js').Entered} Entered */

export class FollowedRooms {
  #client;
  #recovery;
  /** @type {Map<string, Room>} By name in lower case. */
  #rooms = new Map();
  /** @type {Set<Room>} Those to get back into before anything else is sent. */
  #outside = new Set();
  /** @type {Set<Room>} Those whose next state may not follow from the last. */
  #behind = new Set();
  /** @type {Set<Room>} */
  #exiting = new Set();

  /**
   * @param {import('./client.js').Client} client
   * @param {import('./client.js').Recovery} recovery
   */
  constructor(client, recovery) {
    this.#client = client;
    this.#recovery = recovery;
  }

  list() {
    return [...this.#rooms.values()].filter(room => room.state.gameId);
  }

  /**
   * @param {Entered} entered
   * @returns {Promise<Room>} Once the room has its state.
   */
  enter(entered) {
    const client = this.#client;
    const room = this.#add(entered);
    return new Promise((resolve, reject) => {
      if (room.state.gameId) return resolve(room);
      /** @type {(settle: () => void) => void} */
      const finish = settle => [...stops, settle].forEach(call => call());
      const stops = [
        client.on('change', changed => changed === room && finish(() => resolve(room))),
        client.on(
          'left',
          left =>
            left.room === room && finish(() => reject(new MeadowError(left.code, left.message))),
        ),
        client.on('status', status => status === 'stopped' && finish(() => reject(client.error))),
      ];
    });
  }

  /**
   * @param {Room} room
   * @param {'leave' | 'detach'} kind
   * @param {import('./requests.js').Fields<'leave'>} fields
   */
  async exit(room, kind, fields) {
    this.#exiting.add(room);
    try {
      await this.#client.request(kind, fields, () => !this.#find(room.name));
    } finally {
      this.#exiting.delete(room);
    }
  }

  /** @param {string} name */
  takeExit(name) {
    const room = this.#find(name);
    if (room) this.#drop(room);
  }

  disconnect() {
    this.#outside = new Set(this.#rooms.values());
    this.#behind = new Set(this.#rooms.values());
  }

  resume() {
    for (const room of this.#outside) this.#repair(room);
  }

  /** Whether it has yet to get back into any room. */
  get resuming() {
    return this.#outside.size > 0;
  }

  /** @param {import('./generated/meadow_pb.js').State} state */
  takeState(state) {
    const room = this.#find(state.room);
    if (!room) return;
    if (this.#behind.delete(room) || state.epoch !== room.state.epoch) {
      findLoss(this.#client, room, state).then(
        message => message && this.#client.emit('notice', {code: 'moves_lost', message}),
      );
    }
    room.takeState(state);
  }

  /** @param {import('./generated/meadow_pb.js').Moved} moved */
  takeMove(moved) {
    const room = this.#find(moved.room);
    if (!room || this.#behind.has(room)) return;
    // An older server's moves do not say what may follow them.
    if (this.#client.welcome?.features.includes('views') && room.takeMove(moved)) return;
    this.#behind.add(room);
    this.#repair(room);
  }

  /** @param {import('./generated/meadow_pb.js').Left} left */
  takeLeft({room: name, reason, movedTo}) {
    const next = movedTo ? this.#add({room: movedTo, secret: '', seated: true}) : null;
    const room = this.#find(name);
    if (room) this.#putOut(room, reason ?? {code: 'closed', message: 'the room was closed'}, next);
  }

  /** @param {import('./generated/meadow_pb.js').Audience} audience */
  takeAudience({room: name, spectators}) {
    const room = this.#find(name);
    if (room) room.state.spectators = spectators;
    if (room?.state.gameId) this.#client.emit('change', room);
  }

  /** @param {string} name */
  #find(name) {
    return this.#rooms.get(name.toLowerCase());
  }

  /** @param {Pick<Entered, 'room' | 'secret' | 'seated'>} entered */
  #add({room: name, secret, seated}) {
    const room = Object.assign(this.#find(name) ?? new Room(this.#client, name), {secret, seated});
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
   * Gets a new state, and first the seat if that was lost with a connection.
   * @param {Room} room
   */
  #repair(room) {
    const kind = room.seated && this.#outside.has(room) ? 'join' : 'watch';
    this.#recovery.ask(kind, {room: room.name, secret: room.secret, resume: true}, error => {
      if (error?.temporary) {
        this.#recovery.retry(() => this.#find(room.name) === room && this.#repair(room));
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
    if (!this.#exiting.has(room)) this.#client.emit('left', {room, code, message, movedTo});
  }
}
