// The built-in games' own pieces and words. A game that is not here is drawn just as it says.
import {pictures} from './pieces.js';
import {mapItems} from './view.js';

/**
 * @typedef {import('./view.js').Look} Look
 * @typedef {import('./view.js').View} View
 */

/** @type {(label: string, colour: string, text?: string) => Look} */
const look = (label, colour, text = label) => ({text, label, colour, picture: label});

/** By the character that stands for each in a terminal. */
export const LOOKS = /** @type {Object<string, Look>} */ ({
  X: look('X', 'red'),
  O: look('O', 'blue'),
  x: look('token', 'plain'),
  D: look('daisy', 'yellow'),
  R: look('rose', 'red'),
  T: look('tulip', 'magenta'),
  '#': look('gardener', 'plain'),
  1: look('growing', 'green', '1'),
  2: look('growing', 'green', '2'),
  3: look('growing', 'green', '3'),
  '.': {text: '.', label: 'empty'},
  ' ': {text: ' ', label: 'none'},
});

/** @type {Map<string, {sides?: Look[], placed?: Look, moves?: Look[]}>} */
const GAMES = new Map([
  ['graze', {sides: [LOOKS.X, LOOKS.O]}],
  ['sboard', {placed: LOOKS.x}],
  ['garden', {moves: [{text: '', label: 'nothing'}, LOOKS.D, LOOKS.R, LOOKS.T]}],
]);

/** @type {(game: string, player: number) => Look | undefined} */
export const sideOf = (game, player) => GAMES.get(game)?.sides?.[player];

/** @type {(game: string, player: number) => Look | undefined} */
export const placedBy = (game, player) => sideOf(game, player) ?? GAMES.get(game)?.placed;

/** @type {(game: string, move: string) => Look | undefined} */
export const lookOfMove = (game, move) => GAMES.get(game)?.moves?.[Number(move || NaN)];

/**
 * Outlines each square that has the last token at one corner, and scored ones at the other three.
 * @param {import('./view.js').Item[][]} grid
 * @param {string} lastMove
 */
function outlineSquares(grid, lastMove) {
  const [row, column] = lastMove.split(' ').map(Number);
  const last = grid[row]?.[column];
  /** @type {(down: number, across: number) => boolean} */
  const scored = (down, across) => grid[row + down]?.[column + across]?.mark === 'scored';
  if (!last) return;
  last.boxes = grid
    .flatMap((_, other) => {
      const down = other - row;
      return down
        ? [
            [down, down],
            [-down, down],
          ]
        : [];
    })
    .filter(([across, down]) => scored(down, across) && scored(down, 0) && scored(0, across));
}

/**
 * @param {string} game
 * @param {View} view
 * @param {string} lastMove
 */
export function dress(game, view, lastMove) {
  if (!GAMES.has(game)) return view;
  // The garden's row of moves is drawn as buttons instead.
  const dressed = mapItems(
    view.filter(block => block.grid),
    item => ({
      ...item,
      // Graze's corners come bare, and its empty squares as the terminal's asterisks.
      ...(item.label === 'empty' ? LOOKS['.'] : !item.text && LOOKS[' ']),
      shape: undefined,
      picture: pictures.has(item.label) ? item.label : undefined,
    }),
  );
  if (game === 'sboard' && dressed[0]?.grid) outlineSquares(dressed[0].grid, lastMove);
  return dressed;
}
