// What stands on a cell, in a square from -50 to 50.
import {classes, svg} from '../site/dom.js';

/** @typedef {import('./view.js').Look} Look */

const PIPS = ['4', '26', '246', '0268', '02468', '023568'];
const WHITE_CHESSMEN = '♔♕♖♗♘♙';
const BLACK_CHESSMEN = '♚♛♜♝♞♟';

/** @type {(style: string, outline: string) => SVGElement} */
const path = (style, outline) => svg('path', {class: style, d: outline});

/**
 * @param {number} count
 * @param {string} tag
 * @param {import('../site/dom.js').Attributes} petal
 */
function petals(count, tag, petal) {
  return Array.from({length: count}, (_, i) =>
    svg(tag, {...petal, transform: `rotate(${(360 * i) / count})`}),
  );
}

/** @type {Map<string | undefined, (look: Look) => SVGElement[]>} */
export const pictures = new Map(
  Object.entries({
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
    growing: (/** @type {Look} */ {text}) => [
      path('stem', 'M0 28V2'),
      path('leaf', 'M0 12Q-25 14-26-10Q-3-11 0 12M0 4Q2-22 26-21Q25 5 0 4'),
      svg('text', {class: 'count', x: 28, y: 28}, text),
    ],
    gardener: () => [
      path('hat', 'M-15-17Q-14-36 0-36Q14-36 15-17H28Q30-11 22-11H-22Q-30-11-28-17Z'),
      path('leaf', 'M-13-8A13 15 0 0 0 13-8ZM-24 35Q-24 10 0 11Q24 10 24 35Z'),
    ],
  }),
);

/**
 * @param {string} text
 * @param {string} style
 * @param {number} room The width that it may take.
 */
function lettering(text, style, room) {
  const size = Math.min(room * 0.75, (room * 1.5) / [...text].length);
  return svg('text', {class: style, 'font-size': Math.round(size)}, text);
}

/** @param {string} text */
function dieFace(text) {
  if (!/^[1-6]$/.test(text)) return [lettering(text, 'solid', 64)];
  return [...PIPS[Number(text) - 1]]
    .map(Number)
    .map(at =>
      svg('circle', {
        class: 'solid',
        cx: ((at % 3) - 1) * 21,
        cy: (Math.floor(at / 3) - 1) * 21,
        r: 8,
      }),
    );
}

/** @type {(width: number) => SVGElement} */
const face = width =>
  svg('rect', {class: 'face', x: -width / 2, y: -42, width, height: 84, rx: width / 6});

/** @param {Look} look */
function parts(look) {
  const {text, shape, colour} = look;
  const picture = pictures.get(look.picture);
  if (picture) return picture(look);
  if (shape === 'die') return [face(84), ...dieFace(text)];
  if (shape === 'card') return [face(64), lettering(text, 'solid', 54)];
  if (shape === 'disc') {
    // Black and white tell themselves apart. Other colours do not, for every eye.
    const bare = colour === 'black' || colour === 'white';
    return [svg('circle', {class: 'disc', r: 39}), !bare && lettering(text, 'on-disc', 56)];
  }
  if (!colour || text.length !== 1 || !(WHITE_CHESSMEN + BLACK_CHESSMEN).includes(text)) {
    return [lettering(text, 'letters', 84)];
  }
  // The hollow ones cannot be filled with a colour, and a phone takes a bare pawn for an emoji.
  return [
    lettering(`${BLACK_CHESSMEN[WHITE_CHESSMEN.indexOf(text)] ?? text}\uFE0E`, 'letters', 112),
  ];
}

/**
 * It grows in whenever its look changes.
 * @param {Look} look
 */
export function drawPiece(look) {
  const {text, shape, colour, picture, label} = look;
  return svg(
    'g',
    {
      class: classes('piece', colour, shape && `is-${shape}`),
      'data-key': [picture ?? text, colour, shape].join(),
      'data-label': label,
    },
    ...parts(look),
  );
}

/** @param {...import('../site/dom.js').Child} children */
export function canvas(...children) {
  return svg('svg', {class: 'art', viewBox: '-50 -50 100 100', 'aria-hidden': 'true'}, ...children);
}
