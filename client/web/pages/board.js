// Draws the grid that the server describes. It knows no rules.
import {html, svg} from './dom.js';
import {drawPiece} from './pieces.js';

/** @typedef {import('./api.js').Grid} Grid */

/** A cell's width. Cell (row, column) has its centre at (column, row) times this. */
const CELL = 100;

/** @type {Array<'last'|'scored'|'removed'>} */
const MARKS = ['last', 'scored', 'removed'];
const MARK_WORDS = {last: 'last move', scored: 'just scored', removed: 'just cleared'};

/**
 * @param {Grid} grid
 * @param {number} index
 */
function kindAt(grid, index) {
  return grid.kinds[grid.cells[index]];
}

/**
 * @param {Grid} grid
 * @param {(index: number) => Element[]} draw Gives what to put at a cell's centre.
 */
function layer(grid, draw) {
  return grid.cells.flatMap((_, index) => {
    const parts = kindAt(grid, index).glyph === ' ' ? [] : draw(index);
    const x = index % grid.columns * CELL;
    const y = Math.floor(index / grid.columns) * CELL;
    return parts.length ? [svg('g', {transform: `translate(${x} ${y})`}, ...parts)] : [];
  });
}

/**
 * @param {Grid} grid
 * @param {number} size The labels' height.
 */
function axes(grid, size) {
  const edge = -CELL / 2 - size * 0.8;
  /** @type {(text: string, x: number, y: number) => Element} */
  const label = (text, x, y) => svg('text', {'class': 'axis', 'font-size': size, x, y}, text);
  return [
    ...Array.from(grid.column_labels || '', (text, i) => label(text, i * CELL, edge)),
    ...Array.from(grid.row_labels || '', (text, i) => label(text, edge, i * CELL)),
  ];
}

/**
 * @param {Grid} grid
 * @param {{labelled?: boolean, before?: ?Grid}} options What differs from `before` grows in.
 */
export function drawBoard(grid, {labelled = false, before = null} = {}) {
  const labelSize = 4 * Math.max(grid.rows, grid.columns);
  const margin = labelled && (grid.row_labels || grid.column_labels) ? labelSize * 1.5 : 0;
  const corner = -CELL / 2 - margin;
  const viewBox = [corner, corner, grid.columns * CELL + margin, grid.rows * CELL + margin];
  const cells = layer(grid, index => {
    const marks = MARKS.filter(mark => mark !== 'removed' && grid[mark].includes(index));
    const style = ['cell', ...marks].join(' ');
    return [svg('rect', {class: style, x: -46, y: -46, width: 92, height: 92, rx: 14})];
  });
  const boxes = grid.boxes.map(([top, left, bottom, right]) => svg('rect', {
    class: 'box', x: left * CELL, y: top * CELL,
    width: (right - left) * CELL, height: (bottom - top) * CELL,
  }));
  const pieces = layer(grid, index => {
    const kind = kindAt(grid, index);
    const old = before && kindAt(before, index);
    if (!kind.empty) return [drawPiece(kind, Boolean(old && old.label !== kind.label))];
    return grid.removed.includes(index) ? [svg('circle', {class: 'removed', r: 24})] : [];
  });
  return svg('svg', {'class': 'board', 'viewBox': viewBox.join(' '), 'aria-hidden': 'true'},
    ...(margin ? axes(grid, labelSize) : []), ...cells, ...boxes, ...pieces);
}

/**
 * @param {Grid} grid
 * @param {number} index
 */
function describeCell(grid, index) {
  const {glyph, label} = kindAt(grid, index);
  const marks = MARKS.filter(mark => grid[mark].includes(index)).map(mark => MARK_WORDS[mark]);
  return [/\d/.test(glyph) ? `${label} ${glyph}` : label, ...marks].join(', ');
}

/**
 * The same board as a table, for screen readers.
 * @param {Grid} grid
 */
export function describeBoard(grid) {
  /** @type {(scope: string, labels: ?string, i: number) => Element} */
  const heading = (scope, labels, i) => html('th', {scope}, labels ? labels[i] : String(i + 1));
  const columns = [...Array(grid.columns).keys()];
  const rows = [...Array(grid.rows).keys()].map(row => html('tr', {},
    heading('row', grid.row_labels, row),
    ...columns.map(column => html('td', {}, describeCell(grid, row * grid.columns + column)))));
  return html('div', {class: 'unseen'}, html('table', {},
    html('caption', {}, 'Board'),
    html('tr', {}, html('td'), ...columns.map(i => heading('col', grid.column_labels, i))),
    ...rows));
}
