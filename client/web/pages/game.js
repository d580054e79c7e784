// The parts that the live page and the replay share.
import {describeBoard, drawBoard} from './board.js';
import {byId, html, setChildren, setText, svg, unseen} from './dom.js';
import {drawPiece} from './pieces.js';

/**
 * @typedef {import('./api.js').Game} Game
 * @typedef {import('./api.js').Grid} Grid
 * @typedef {import('./api.js').Kind} Kind
 * @typedef {import('./api.js').Position} Position
 * @typedef {import('./api.js').Seat} Seat
 */

/** @type {?Grid} */
let shownGrid = null;

/**
 * Every kind of cell seen so far, by label, so that a player's mark can stand by their name.
 * @type {Map<string, Kind>}
 */
const kinds = new Map();

/**
 * Rounds up, so that 0:00 means that time has run out.
 * @param {number} ms
 */
export function clockText(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * @param {Game} game
 * @param {number} ply From 1.
 */
function moveName(game, ply) {
  const move = game.moves[ply - 1];
  return move === null ? 'wait' : game.move_names[move] || move;
}

/**
 * @param {Game} game
 * @param {number} ply From 1.
 */
export function moveText(game, ply) {
  const mover = game.movers[ply - 1];
  return mover ? `${mover} played ${moveName(game, ply)}.` : 'A round passed.';
}

/**
 * As the terminal words them, such as "5+3" and "10s a move".
 * @param {?import('./api.js').Clock} clock
 */
function timeLimits(clock) {
  if (!clock) return [];
  const {base_ms: base, increment_ms: increment, move_ms: move} = clock;
  const start = base % 60000 ? `${base / 1000}s` : base / 60000;
  return [base && `${start}+${increment / 1000}`, move && `${move / 1000}s a move`];
}

/**
 * @param {Game} game
 * @param {Array<string|false>} facts Those that are false are left out.
 */
export function showHeading(game, facts) {
  const title = `${game.title} in ${game.room}`;
  const options = Object.entries(game.options)
    .filter(([name, value]) => typeof value === 'number' && name !== 'tick')
    .map(([name, value]) => `${name} ${value}`);
  document.title = `${title} · Meadow`;
  setText(byId('title'), title);
  const terms = [game.rated ? 'Rated' : 'Casual', ...timeLimits(game.clock), ...options];
  setText(byId('facts'), [...terms, ...facts].filter(Boolean).join(' · '));
  byId('game').hidden = false;
}

/** @param {Grid} grid */
function showBoard(grid) {
  if (JSON.stringify(grid) === JSON.stringify(shownGrid)) return;
  for (const kind of grid.kinds) kinds.set(kind.label, kind);
  byId('board').replaceChildren(
    drawBoard(grid, {labelled: true, before: shownGrid}), describeBoard(grid));
  shownGrid = grid;
}

/** @param {?string} label */
function playerMark(label) {
  if (!label) return [];
  const kind = kinds.get(label) || {label, glyph: label[0], colour: 'plain', empty: false};
  return [svg('svg', {'class': 'board', 'viewBox': '-50 -50 100 100', 'role': 'img',
    'aria-label': label}, drawPiece(kind, false))];
}

/** @param {Seat} seat */
function seatNotes(seat) {
  const change = seat.rating_change ? ` (${seat.rating_change > 0 ? '+' : ''}${seat.rating_change})`
    : '';
  return [
    seat.bot && 'bot', seat.rating && `rated ${seat.rating}${change}`,
    seat.connected === false && 'away', seat.offers_draw && 'offers a draw',
  ].filter(Boolean).join(' · ');
}

/**
 * @param {Game} game
 * @param {Position} position
 * @param {?string} turn
 */
function showPlayers(game, {scores, clocks_ms: clocks}, turn) {
  setChildren(byId('players'), game.seats.map((seat, i) => html('li',
    seat.name === turn ? {'class': 'turn', 'aria-current': 'true'} : {},
    ...playerMark(game.player_labels[i]),
    html('span', {class: 'who'}, seat.name, html('small', {}, seatNotes(seat))),
    ...(clocks ? [html('span', {class: 'clock', role: 'timer'}, clockText(clocks[i]))] : []),
    html('span', {class: 'score'}, unseen('score '), String(scores[i])))));
}

/**
 * @param {Game} game
 * @param {number} ply
 */
function showMoves(game, ply) {
  const list = byId('moves');
  setChildren(list, game.movers.map((mover, i) => html('li',
    i + 1 === ply ? {'aria-current': 'step'} : {},
    html('small', {}, `${i + 1}. `), unseen(`${mover || ''} `), moveName(game, i + 1))));
  const current = list.children[ply - 1];
  list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
}

/**
 * @param {Game} game
 * @param {Position} position
 * @param {number} ply
 * @param {?string} turn
 */
export function showPosition(game, position, ply, turn) {
  showBoard(position.grid);
  showPlayers(game, position, turn);
  showMoves(game, ply);
}

/**
 * @param {import('./api.js').Server} server
 * @param {Game} game
 */
export function showRules(server, game) {
  const kind = server.games.find(each => each.game === game.game);
  setChildren(byId('rules'), kind ? kind.rules.split('\n\n').map(text => html('p', {}, text)) : []);
}
