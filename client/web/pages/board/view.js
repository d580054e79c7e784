// A view, as the server's JSON has it, with what the pages add for drawing.

/**
 * @typedef {object} Look
 * @property {string} text
 * @property {string} [colour]
 * @property {string} [shape]
 * @property {string} [label]
 * @property {string} [picture] Drawn in place of the rest: see pieces.js.
 *
 * @typedef {object} Place
 * @property {string} [mark]
 * @property {string} [pick]
 * @property {number[][]} [boxes] Outlines from this cell to those so many columns and rows away.
 * @property {boolean} [pending] Part of a move that the server has yet to confirm.
 *
 * @typedef {Look & Place} Item
 *
 * @typedef {object} Block
 * @property {string} [title]
 * @property {string} [text]
 * @property {Item[]} [row]
 * @property {Item[][]} [grid]
 * @property {string[]} [row_labels]
 * @property {string[]} [column_labels]
 * @property {boolean} [chequered]
 *
 * @typedef {Block[]} View
 */

/** @param {Look} item */
export function isEmpty({text, shape, picture}) {
  return !picture && !shape && /^[ .]?$/.test(text);
}

/** @param {View} view */
export function itemsOf(view) {
  return view.flatMap(block => block.row ?? block.grid?.flat() ?? []);
}

/**
 * @param {View} view
 * @param {(item: Item) => Item} change
 * @returns {View}
 */
export function mapItems(view, change) {
  return view.map(block => ({
    ...block,
    row: block.row?.map(change),
    grid: block.grid?.map(row => row.map(change)),
  }));
}
