// Draws any view, for play, watching, replay and the small boards alike. It knows no rules.
import {classes, html, svg} from '../site/dom.js';
import {canvas, drawPiece} from './pieces.js';
import {isEmpty} from './view.js';

/**
 * @typedef {import('./view.js').Block} Block
 * @typedef {import('./view.js').Item} Item
 * @typedef {import('./view.js').View} View
 *
 * @typedef {object} Picking
 * @property {(pick: string) => boolean} canPick
 * @property {(pick: string) => boolean} isPicked
 * @property {(pick: string) => void} onPick Hears of any item with a pick, lit or not.
 *
 * @typedef {{picking?: Picking, flipped?: boolean}} Drawing
 */

const CELL = 100;
const MARK_WORDS = new Map([
  ['last', 'last move'],
  ['scored', 'just scored'],
  ['removed', 'just cleared'],
]);
const ARROWS = new Map([
  ['ArrowLeft', [0, -1]],
  ['ArrowRight', [0, 1]],
  ['ArrowUp', [-1, 0]],
  ['ArrowDown', [1, 0]],
]);

/** @type {(item: Item) => boolean} */
const isHole = item => item.label === 'none' && !item.text.trim();

/**
 * @param {Item} item
 * @param {Picking} [picking]
 */
function stateOf(item, picking) {
  const {pick = ''} = item;
  const lit = Boolean(pick && picking?.canPick(pick));
  const picked = Boolean(pick && picking?.isPicked(pick));
  const name = item.label || (isEmpty(item) ? 'empty' : item.text);
  return {
    lit,
    picked,
    style: classes(
      item.mark,
      lit && 'lit',
      picked && 'picked',
      item.pending && 'pending',
      isEmpty(item) && 'empty',
    ),
    words: [
      item.picture === 'growing' ? `${name} ${item.text}` : name,
      MARK_WORDS.get(item.mark ?? ''),
      item.pending && 'not confirmed',
    ]
      .filter(Boolean)
      .join(', '),
    attributes: {
      'data-pick': pick || null,
      onclick: pick && picking ? () => picking.onPick(pick) : null,
    },
  };
}

/** @param {Item} item */
function drawItem(item) {
  const boxes = (item.boxes ?? []).map(([across, down]) =>
    svg('rect', {
      class: 'box',
      x: Math.min(0, across) * CELL,
      y: Math.min(0, down) * CELL,
      width: Math.abs(across) * CELL,
      height: Math.abs(down) * CELL,
    }),
  );
  if (isEmpty(item))
    return item.mark === 'removed' && canvas(svg('circle', {class: 'gone', r: 24}));
  return canvas(drawPiece(item), ...boxes);
}

/**
 * Arrows move over the cells, and Enter or space picks one.
 * @param {KeyboardEvent & {target: HTMLElement, currentTarget: HTMLElement}} event
 */
function steer(event) {
  const rows = [...event.currentTarget.querySelectorAll('.cells')].map(row => [...row.children]);
  const row = rows.findIndex(cells => cells.includes(event.target));
  const step = ARROWS.get(event.key);
  if (step) {
    const next =
      row < 0
        ? (event.currentTarget.querySelector('.lit') ?? rows[0][0])
        : rows[row + step[0]]?.[rows[row].indexOf(event.target) + step[1]];
    if (next instanceof HTMLElement) next.focus();
  } else if (event.key === 'Enter' || event.key === ' ') {
    event.target.click();
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * @param {Block} block
 * @param {Drawing} drawing
 */
function drawGrid({grid = [], title, chequered, ...labels}, {picking, flipped}) {
  /** @type {<T>(list: T[]) => T[]} */
  const turn = list => (flipped ? [...list].reverse() : list);
  /** @type {(style: string, texts?: string[]) => HTMLElement | undefined} */
  const axis = (style, texts) =>
    texts &&
    html(
      'div',
      {class: style, 'aria-hidden': 'true'},
      ...turn(texts).map(text => html('span', {}, text)),
    );
  /** @type {(item: Item, row: number, column: number) => HTMLElement} */
  const cell = (item, row, column) => {
    const {lit, picked, style, words, attributes} = stateOf(item, picking);
    const place =
      item.pick ||
      `${labels.row_labels?.[row] ?? row + 1} ${labels.column_labels?.[column] ?? column + 1}`;
    return html(
      'div',
      {
        ...attributes,
        class: isHole(item)
          ? 'hole'
          : classes('cell', style, chequered && (row + column) % 2 && 'dark'),
        role: picking ? 'gridcell' : 'cell',
        tabindex: picking && -1,
        'aria-selected': picked || null,
        'aria-label': isHole(item)
          ? 'no cell'
          : `${place}: ${words}${lit ? ', can be picked' : ''}`,
      },
      drawItem(item),
    );
  };
  const felt =
    !chequered &&
    grid
      .flat()
      .some(({colour, shape}) => shape === 'disc' && (colour === 'black' || colour === 'white'));
  return html(
    'div',
    {
      class: classes('board', chequered && 'chequered', felt && 'felt'),
      style: `--columns: ${grid[0]?.length || 1}; --rows: ${grid.length || 1}`,
    },
    axis('row-labels', labels.row_labels),
    html(
      'div',
      {
        class: 'grid',
        role: picking ? 'grid' : 'table',
        'aria-label': title || 'Board',
        tabindex: picking && 0,
        onkeydown: picking && steer,
      },
      ...turn(
        grid.map((items, row) =>
          html(
            'div',
            {class: 'cells', role: 'row'},
            ...turn(items.map((item, column) => cell(item, row, column))),
          ),
        ),
      ),
    ),
    axis('column-labels', labels.column_labels),
  );
}

/**
 * @param {Item[]} items
 * @param {Picking} [picking]
 */
function drawRow(items, picking) {
  return html(
    'div',
    {class: 'items'},
    ...items.map(item => {
      const {lit, picked, style, words, attributes} = stateOf(item, picking);
      const isButton = Boolean(picking && item.pick);
      const written = !item.picture && (item.shape ?? 'card') === 'card';
      return html(
        isButton ? 'button' : 'span',
        {
          ...attributes,
          class: classes(
            'item',
            style,
            written && (item.shape ? 'playing-card' : 'chip'),
            written && item.colour,
          ),
          role: !isButton && 'img',
          'aria-label': words,
          'aria-pressed': picked || null,
          'aria-disabled': isButton && !lit && !picked,
        },
        written ? item.text : drawItem(item),
      );
    }),
  );
}

/**
 * @param {View} view
 * @param {Drawing} [drawing]
 */
export function drawView(view, drawing = {}) {
  return html(
    'div',
    {class: 'view'},
    ...view.map(block =>
      html(
        'div',
        {class: 'block'},
        block.title && html('p', {class: 'title'}, block.title),
        block.text && html('p', {class: 'text'}, block.text),
        block.row && drawRow(block.row, drawing.picking),
        block.grid && drawGrid(block, drawing),
      ),
    ),
  );
}

/**
 * A picture only: the view's first grid, or else as much of it as fits.
 * @param {View} view
 */
export function drawSmall(view) {
  const {grid, chequered} = view.find(block => block.grid) ?? {};
  return html(
    'div',
    {class: 'small', 'aria-hidden': 'true'},
    drawView(grid ? [{grid, chequered}] : view),
  );
}
