// Makes what the pages draw from a room of the library.
import {Phase, ViewColour, ViewMark, ViewShape} from '../../lib/index.js';
import {dress} from '../board/built_in.js';
import {newcomersOf, seatNote} from '../game/table.js';
import {findGame} from '../site/api.js';

/**
 * @typedef {import('../../lib/generated/meadow_pb.js').State} State
 * @typedef {import('../../lib/generated/view_pb.js').View} View
 * @typedef {import('../../lib/generated/view_pb.js').ViewRow} ViewRow
 * @typedef {import('../game/table.js').Table} Table
 */

/**
 * @param {import('../../lib/generated/meadow_pb.js').Clock} [clock]
 * @returns {Table['clock']}
 */
export function clockOf(clock) {
  return clock
    ? {base_ms: clock.baseMs, increment_ms: clock.incrementMs, move_ms: clock.moveMs}
    : null;
}

/**
 * @param {View} view
 * @param {(text: string) => string} named
 * @returns {Table['view']}
 */
function blocksOf(view, named) {
  /** @type {(words: Object<number, string>, value: number) => string | undefined} */
  const word = (words, value) => (value ? words[value]?.toLowerCase() : undefined);
  /** @param {ViewRow} row */
  const items = row =>
    row.items.map(({text, label, pick, colour, shape, mark}) => ({
      text: named(text),
      label: named(label),
      pick,
      colour: word(ViewColour, colour),
      shape: word(ViewShape, shape),
      mark: word(ViewMark, mark),
    }));
  /** @param {string[]} texts */
  const labels = texts => (texts.length ? texts.map(named) : undefined);
  return view.blocks.map(({title, kind}) => ({
    title: named(title),
    ...(kind.case === 'text' && {text: named(kind.value)}),
    ...(kind.case === 'row' && {row: items(kind.value)}),
    ...(kind.case === 'grid' && {
      grid: kind.value.rows.map(items),
      row_labels: labels(kind.value.rowLabels),
      column_labels: labels(kind.value.columnLabels),
      chequered: kind.value.chequered,
    }),
  }));
}

/**
 * @param {State} state
 * @param {View} view
 * @returns {Table['players']}
 */
function playersOf({players, seats, phase, script, clocksMs, acting, turn}, {scores}) {
  const newcomers = newcomersOf(players, seats, !script);
  return [...players, ...newcomers].map(({name, bot}, i) => {
    const index = seats.findIndex(seat => seat.name === name);
    const seat = seats[index];
    const score = script ? (scores[i] ?? null) : (players[i]?.score ?? 0);
    return {
      name,
      bot,
      score: phase === Phase.WAITING ? null : score,
      clockMs: clocksMs[i] ?? null,
      acting: Boolean(seat) && [turn, ...acting].includes(index + 1),
      rating: seat?.rating ?? 0,
      ratingChange: seat?.ratingChange ?? 0,
      note: seatNote(
        seat && {
          connected: seat.connected,
          offers_draw: seat.offersDraw,
          wants_again: seat.wantsAgain,
        },
        players[i]?.forfeit,
      ),
    };
  });
}

/**
 * @param {import('../site/api.js').Server} server
 * @param {import('../../lib/index.js').Room} room
 * @returns {Table}
 */
export function tableOfRoom(server, {state, view, readAt}) {
  const {
    game,
    room,
    gameId,
    ply,
    rated,
    isPrivate,
    spectators,
    tally,
    result,
    history,
    tournament,
  } = state;
  /** @type {(player: number) => ?string} */
  const nameOf = player => state.players[player - 1]?.name ?? null;
  /** @type {(text: string) => string} */
  const named = text => text.replace(/@(\d)(?!\d)/g, (all, seat) => nameOf(Number(seat)) ?? all);
  const moves = !history
    ? []
    : Array(history.firstPly).concat(
        history.moves.map((move, i) => ({move, mover: nameOf(history.movers[i])})),
      );
  return {
    game,
    room,
    gameId,
    ply,
    rated,
    isPrivate,
    spectators,
    tally,
    tournament,
    moves,
    readAt,
    title: state.script?.title ?? findGame(server, game)?.title ?? game,
    phase: /** @type {const} */ (['waiting', 'playing', 'over'])[state.phase],
    players: playersOf(state, view),
    openSeats: state.seatsWanted - state.seats.length,
    view: dress(game, blocksOf(view, named), moves[ply - 1]?.move ?? ''),
    log: state.log.map(line => named(line.text)),
    result: result
      ? {winner: nameOf(result.winner), reason: result.reason, ranks: result.ranks}
      : null,
    clock: clockOf(state.clock),
    moveLeftMs: state.moveLeftMs || null,
    clockRunning: state.clockRunning,
    options: Object.fromEntries(state.options.map(({name, value}) => [name, value])),
  };
}
