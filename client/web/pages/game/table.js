// A game as the pages draw it, and how to make one from the server's JSON.
import {dress, lookOfMove} from '../board/built_in.js';
import {countText, listText, resultText} from '../site/words.js';

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {boolean} bot
 * @property {?number} score
 * @property {?number} clockMs
 * @property {boolean} acting
 * @property {number} rating After the game, once that is over. 0 if it is casual.
 * @property {number} ratingChange
 * @property {string} note Such as "away".
 *
 * @typedef {object} Table
 * @property {string} game
 * @property {string} title
 * @property {string} room
 * @property {string} gameId
 * @property {?string} [tournament]
 * @property {'waiting' | 'playing' | 'over'} phase
 * @property {number} ply
 * @property {Player[]} players Those who have left too.
 * @property {number} openSeats
 * @property {import('../board/view.js').View} view
 * @property {Array<{mover: ?string, move: string}>} moves By ply. The earliest may be holes.
 * @property {string[]} log
 * @property {?import('../site/words.js').Result} result
 * @property {?import('../site/words.js').Clock} clock
 * @property {?number} moveLeftMs
 * @property {boolean} clockRunning
 * @property {number} readAt When the clocks were, by Date.now().
 * @property {boolean} rated
 * @property {boolean} isPrivate
 * @property {number} spectators
 * @property {Object<string, number | string>} options
 * @property {{seasons: number, kinds: Array<{name: string, count: number | bigint}>}} [tally]
 */

/**
 * @param {{connected?: boolean, offers_draw?: boolean, wants_again?: boolean} | undefined} seat
 * @param {string} [forfeit]
 */
export function seatNote(seat, forfeit) {
  if (forfeit) return forfeit === 'timeout' ? 'out of time' : forfeit;
  if (!seat) return 'left';
  if (seat.connected === false) return 'away';
  return seat.offers_draw ? 'offers a draw' : seat.wants_again ? 'wants a rematch' : '';
}

/**
 * Those with a seat who are yet to play. In a Lua game, a later one only stands in for a leaver.
 * @template {{name: string}} Seat
 * @param {Array<{name: string}>} players
 * @param {Seat[]} seats
 * @param {boolean} builtIn
 */
export function newcomersOf(players, seats, builtIn) {
  return seats.filter(
    seat => !players.some(({name}) => name === seat.name) && (builtIn || !players.length),
  );
}

/**
 * @param {any} grid A built-in game's.
 * @returns {import('../board/view.js').View}
 */
function viewOfGrid({
  rows,
  columns,
  cells,
  kinds,
  row_labels: down,
  column_labels: across,
  ...marked
}) {
  /** @type {(index: number) => import('../board/view.js').Item} */
  const item = index => {
    const {glyph, label, colour, empty} = kinds[cells[index]];
    const mark = ['last', 'scored', 'removed'].find(name => marked[name].includes(index));
    return {text: empty && glyph !== ' ' ? '.' : glyph, label, colour, mark};
  };
  return [
    {
      grid: Array.from({length: rows}, (_, row) =>
        Array.from({length: columns}, (_, column) => item(row * columns + column)),
      ),
      row_labels: down ? [...down] : undefined,
      column_labels: across ? [...across] : undefined,
    },
  ];
}

/**
 * @param {any} state
 * @returns {Player[]}
 */
function playersOfJson(state) {
  /** @type {any[]} */
  const seats = state.seats;
  /** @type {any[]} */
  const known = state.participants;
  const newcomers = newcomersOf(known, seats, Boolean(state.grid));
  const scored = state.phase !== 'waiting' && (state.grid || state.scores?.some(Boolean));
  return [...known, ...newcomers].map(({name, bot, forfeit, ...player}, i) => {
    const seat = seats.find(other => other.name === name);
    return {
      name,
      bot,
      score: !scored ? null : state.grid ? (player.score ?? 0) : (state.scores[i] ?? null),
      clockMs: player.clock_ms ?? null,
      acting: (state.acting ?? [state.turn]).includes(name),
      rating: player.rating,
      ratingChange: player.rating_change,
      note: seatNote(seat, forfeit),
    };
  });
}

/**
 * @param {any} state A stream's, as docs/http.md describes it.
 * @returns {Table}
 */
export function tableOfJson(state) {
  const {game, title, room, phase, ply, result, clock, rated, options, tally, tournament} = state;
  /** @type {Table['moves']} */
  const moves = Array(state.first_ply).concat(
    state.moves.map((/** @type {?string} */ move, /** @type {number} */ i) => ({
      move: move ?? '',
      mover: state.movers[i],
    })),
  );
  const view = state.grid ? viewOfGrid(state.grid) : (state.view ?? []);
  return {
    game,
    title,
    room,
    phase,
    ply,
    result,
    clock,
    rated,
    options,
    tally,
    tournament,
    moves,
    gameId: state.game_id,
    players: playersOfJson(state),
    openSeats: (state.seats_wanted ?? 0) - state.seats.length,
    view: dress(game, view, moves[ply - 1]?.move ?? ''),
    log: (state.log ?? []).map((/** @type {{text: string}} */ line) => line.text),
    moveLeftMs: state.move_left_ms ?? null,
    clockRunning: state.clock_running,
    readAt: Date.now(),
    isPrivate: state.private,
    spectators: state.spectators,
  };
}

/**
 * @param {Table} table
 * @param {number} ply From 1.
 */
export function moveName({game, moves}, ply) {
  const {move} = moves[ply - 1];
  return lookOfMove(game, move)?.label ?? (move || 'wait');
}

/**
 * @param {Table} table
 * @param {string} [me]
 */
export function lastMoveText(table, me) {
  const last = table.moves[table.ply - 1];
  if (!last) return '';
  if (!last.mover) return 'A round passed.';
  const mover = last.mover === me ? 'You' : last.mover;
  return last.move === '?' ? `${mover} moved.` : `${mover} played ${moveName(table, table.ply)}.`;
}

/**
 * @param {Table} table
 * @param {string} [me]
 */
export function statusText({phase, result, players, openSeats}, me) {
  if (result)
    return resultText(
      result,
      players.map(({name}) => name),
      me,
    );
  if (phase === 'waiting') {
    return openSeats > 0
      ? `Waiting for ${countText(openSeats, 'more player')}.`
      : 'About to start.';
  }
  const acting = players.filter(player => player.acting).map(({name}) => name);
  if (me && acting.includes(me)) return 'Your move.';
  return acting.length ? `${listText(acting)} to move.` : 'Waiting for the next round.';
}
