// Making a legal move by picking items and buttons, as common/view/picks.h does for the terminal.
import {isEmpty, itemsOf, mapItems} from '../board/view.js';

/**
 * @typedef {import('../board/view.js').View} View
 * @typedef {import('../board/view.js').Item} Item
 */

/**
 * What follows `words` in `move`, or null unless it starts with those whole words.
 * @param {string} move
 * @param {string} words
 */
function after(move, words) {
  if (!words) return move;
  return `${move} `.startsWith(`${words} `) ? move.slice(words.length + 1) : null;
}

/**
 * @param {View} view
 * @param {string[]} legal
 * @param {string} soFar
 */
export function findPicks(view, legal, soFar) {
  const moves = legal.filter(move => after(move, soFar) !== null);
  const offered = new Set(itemsOf(view).map(item => item.pick));
  /** @type {Set<string>} The picks of the items that can come next. */
  const lit = new Set();
  /** @type {Set<string>} Each next word that no item offers. */
  const buttons = new Set();
  for (const rest of moves.map(move => after(move, soFar)).filter(Boolean)) {
    const words = String(rest).split(' ');
    const picks = words
      .map((_, i) => words.slice(0, i + 1).join(' '))
      .filter(pick => offered.has(pick));
    for (const pick of picks) lit.add(pick);
    if (!picks.length) buttons.add(words[0]);
  }
  return {moves, lit, buttons: [...buttons], complete: moves.includes(soFar)};
}

/**
 * A guess at the view after a move, to show until the server's comes: a piece goes from one cell
 * to another, or appears on an empty one.
 * @param {View} view
 * @param {string} move
 * @param {import('../board/view.js').Look} placed
 */
export function preview(view, move, placed) {
  const items = itemsOf(view);
  /** @type {Item[]} */
  const path = [];
  for (let rest = move; rest;) {
    const item = items.find(({pick}) => pick && after(rest, pick) !== null);
    if (item) path.push(item);
    rest = after(rest, item?.pick ?? rest.split(' ')[0]) ?? '';
  }
  const cells = view.flatMap(block => block.grid?.flat() ?? []);
  const [from, to] = path.filter(item => cells.includes(item));
  return mapItems(view, item => {
    if (!path.includes(item)) return item;
    const look =
      to && !isEmpty(from)
        ? item === from
          ? {text: ''}
          : item === to
            ? from
            : item
        : isEmpty(item)
          ? placed
          : item;
    return {...look, pick: item.pick, mark: undefined, pending: true};
  });
}
