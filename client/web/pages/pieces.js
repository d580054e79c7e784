// What stands on a cell, in a square from -50 to 50. A label with no picture here gets a disc with
// the cell's character, so a new game needs no change to the page.
import {svg} from './dom.js';

/** @typedef {import('./api.js').Kind} Kind */

/**
 * @param {string} style
 * @param {string} outline
 */
function path(style, outline) {
  return svg('path', {class: style, d: outline});
}

/**
 * @param {number} count
 * @param {string} tag
 * @param {import('./dom.js').Attributes} petal
 */
function petals(count, tag, petal) {
  return Array.from({length: count},
    (_, i) => svg(tag, {...petal, transform: `rotate(${360 * i / count})`}));
}

/** @type {Map<string, (kind: Kind) => Element[]>} */
const pictures = new Map(Object.entries({
  X: () => [path('stroke', 'M-21-21 21 21M21-21-21 21')],
  O: () => [svg('circle', {class: 'stroke', r: 24})],
  token: () => [svg('circle', {class: 'solid', r: 29})],
  daisy: () => [
    ...petals(10, 'ellipse', {class: 'petal', cy: -21, rx: 7, ry: 14}),
    svg('circle', {class: 'solid', r: 11}),
  ],
  rose: () => [
    path('leaf', 'M8 22Q22 42 38 34Q34 16 8 22M-8 22Q-22 42-38 34Q-34 16-8 22'),
    ...petals(5, 'circle', {class: 'solid', cy: -15, r: 17}),
    path('fold', 'M1 0A4 4 0 0 0-6-1A8 8 0 0 0 9 4A13 13 0 0 0-13-9A18 18 0 0 0 12 17'),
  ],
  tulip: () => [
    path('stem', 'M0 6V37'),
    path('leaf', 'M0 36Q-24 34-26 12Q-6 16 0 36M0 36Q24 34 26 12Q6 16 0 36'),
    path('solid', 'M-19-33-9-21 0-37 9-21 19-33Q26 8 0 9Q-26 8-19-33'),
  ],
  growing: (/** @type {Kind} */ kind) => [
    path('stem', 'M0 28V2'),
    path('leaf', 'M0 12Q-25 14-26-10Q-3-11 0 12M0 4Q2-22 26-21Q25 5 0 4'),
    svg('text', {class: 'count', x: 28, y: 28}, kind.glyph),
  ],
  gardener: () => [
    path('solid', 'M-15-17Q-14-36 0-36Q14-36 15-17H28Q30-11 22-11H-22Q-30-11-28-17Z'),
    path('solid', 'M-13-8A13 15 0 0 0 13-8ZM-24 35Q-24 10 0 11Q24 10 24 35Z'),
  ],
}));

/**
 * @param {Kind} kind
 * @param {boolean} fresh Whether it has just appeared.
 */
export function drawPiece(kind, fresh) {
  const picture = pictures.get(kind.label);
  const parts = picture
    ? picture(kind)
    : [svg('circle', {class: 'solid', r: 33}), svg('text', {class: 'glyph'}, kind.glyph)];
  return svg('g', {'class': `${kind.colour}${fresh ? ' fresh' : ''}`, 'data-label': kind.label},
    ...parts);
}
