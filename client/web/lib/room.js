// A room that a client is in: its latest state, and what a player can do there.
import {Phase, State} from './generated/meadow_pb.js';
import {View} from './generated/view_pb.js';

const MAX_LOG_LINES = 200;

/** @typedef {import('./error.js').MeadowError} MeadowError */

export class Room {
  #client;
  #movesUnderWay = 0;
  /** The legal moves that the last `turn` event offered, or null once that turn has passed. */
  #turnTold = /** @type {?string} */ (null);

  /** With every move so far applied. Before the first arrives, its `gameId` is ''. */
  state = new State();
  /** What this seat, or a spectator, sees. */
  view = new View();
  /** When the clocks in `state` were read, by Date.now(). */
  readAt = 0;
  seated = false;
  secret = '';

  /**
   * @param {import('./client.js').Client} client
   * @param {string} name
   */
  constructor(client, name) {
    this.#client = client;
    this.name = name;
  }

  /** 1 + an index in `state.seats`, or 0 for a spectator. */
  get seat() {
    return this.seated
      ? this.state.seats.findIndex(seat => seat.name === this.#client.name) + 1
      : 0;
  }

  /** The moves open to this client now. */
  get legal() {
    const {turn, acting, legal} = this.state;
    return this.seat && (turn === this.seat || acting.includes(this.seat)) ? legal : [];
  }

  get #game() {
    return {room: this.name, gameId: this.state.gameId, ply: this.state.ply};
  }

  /**
   * Resolves once the move is on disk, however many connections that takes.
   * @param {string} move
   * @param {{gameId: string, ply: number}} [position] The one that it answers, if not the latest.
   */
  async move(move, position) {
    const fields = {...this.#game, ...position, move};
    this.#movesUnderWay++;
    try {
      await this.#client.request('move', fields, () => this.#hasPlayed(fields));
    } catch (error) {
      if (/** @type {MeadowError} */ (error).code === 'stale') this.#turnTold = null;
      throw error;
    } finally {
      this.#movesUnderWay--;
      queueMicrotask(() => this.tellTurn());
    }
  }

  /** @param {{gameId: string, ply: number, move: string}} asked */
  #hasPlayed({gameId, ply, move}) {
    const {history} = this.state;
    if (!history || gameId !== this.state.gameId) return false;
    const own = history.movers.indexOf(this.#player(this.state), ply);
    return history.moves[own] === move;
  }

  /** @param {string} reason */
  #endedBy(reason) {
    return () => this.state.result?.reason === reason;
  }

  resign = () =>
    this.#client.request(
      'resign',
      this.#game,
      () =>
        this.#endedBy('resigned')() &&
        this.state.result?.winner !== this.state.seats[this.seat - 1]?.player,
    );

  abort = () => this.#client.request('abort', this.#game, this.#endedBy('aborted'));
  /** Offers a draw, or accepts one. */
  draw = () => this.#client.request('draw', this.#game, this.#endedBy('agreed'));
  /** Offers another game, or accepts one. */
  again = () => this.#client.request('again', this.#game);
  declineOffer = () =>
    this.#client.request('declineOffer', this.#game, () => this.#client.status !== 'stopped');
  /** @type {(text: string) => Promise<void>} */
  say = text => this.#client.request('say', {room: this.name, text});
  /** @type {(level: string) => Promise<void>} */
  addBot = level =>
    this.#client.request('addBot', {room: this.name, level}, () =>
      this.state.seats.some(seat => seat.bot),
    );

  /** Gives up the seat, which resigns a game in play. */
  leave = () => this.#client.exit(this, 'leave', this.#game);
  /** Stops following the room, and keeps the seat. */
  detach = () => this.#client.exit(this, 'detach', {room: this.name});

  // The rest is for the Client.

  /** @param {State} state */
  takeState(state) {
    const before = this.state;
    if (state.gameId !== before.gameId || this.#ownMoves(state) !== this.#ownMoves(before)) {
      this.#turnTold = null;
    }
    this.state = state;
    this.#announce(state.gameId === before.gameId && Boolean(before.result));
  }

  /**
   * Counts them, or every move if the state has no history.
   * @param {State} state
   */
  #ownMoves(state) {
    const player = this.#player(state);
    return state.history?.movers.filter(mover => mover === player).length ?? state.ply;
  }

  /** @param {State} state */
  #player({players}) {
    return players.findIndex(({name}) => name === this.#client.name) + 1;
  }

  /**
   * @param {import('./generated/meadow_pb.js').Moved} moved
   * @returns {boolean} False if it does not follow the state, which must then be asked for.
   */
  takeMove(moved) {
    const {state} = this;
    if (!state.gameId || moved.sequence !== state.sequence + BigInt(1)) return false;
    const {
      sequence,
      ply,
      turn,
      clocksMs,
      clockRunning,
      result,
      spectators,
      moveLeftMs,
      view,
      acting,
      legal,
      mover,
    } = moved;
    Object.assign(state, {
      sequence,
      ply,
      turn,
      clocksMs,
      clockRunning,
      result,
      spectators,
      moveLeftMs,
      view,
      acting,
      legal,
    });
    if (result) state.phase = Phase.OVER;
    state.history?.moves.push(moved.move);
    state.history?.movers.push(mover);
    if (clocksMs.length) state.history?.clocksMs.push(clocksMs[mover - 1] ?? 0);
    state.log = [...state.log, ...moved.log].slice(-MAX_LOG_LINES);
    state.players.forEach((player, i) => (player.score = moved.scores[i] ?? player.score));
    for (const seat of state.seats) seat.offersDraw &&= !result && seat.player === mover;
    if (mover === state.seats[this.seat - 1]?.player) this.#turnTold = null;
    this.#announce(false);
    return true;
  }

  /** @param {boolean} resultTold */
  #announce(resultTold) {
    this.readAt = Date.now();
    this.view = View.fromBinary(this.state.view);
    this.#client.emit('change', this);
    if (this.state.result && !resultTold) this.#client.emit('result', this);
    this.tellTurn();
  }

  tellTurn() {
    const legal = this.legal.join('\n');
    if (!legal) this.#turnTold = null;
    // A move still under way may be this turn's. Its answer brings us back here.
    if (!legal || legal === this.#turnTold || this.#movesUnderWay) return;
    this.#turnTold = legal;
    this.#client.emit('turn', this);
  }
}
