// Teaches a game: each built-in one with pictures, and any other with its own text.
import {html} from '../site/dom.js';
import {drawSmall} from './board.js';
import {LOOKS, dress} from './built_in.js';
import {canvas, drawPiece} from './pieces.js';

/**
 * Rows of cells between slashes. After a cell, ! marks the last move, - a cleared cell and
 * + a scored one.
 * @typedef {string} Sketch
 * @type {Map<string, {cover: Sketch, steps: Array<[string, ...Sketch[]]>}>}
 */
const LESSONS = new Map([
  [
    'graze',
    {
      cover: ' O. /X+X+X+./.OO./ .. ',
      steps: [
        [
          'Take turns to place a token. Three of yours in a row or column win.',
          ' O. /X+X+X+./.O../ .. ',
        ],
        [
          'Trap a run of enemy tokens between your new token and another of yours, and they are ' +
            'grazed: they leave the board.',
          ' X. /XOO./..../ .. ',
          ' X. /X.-.-X!/..../ .. ',
        ],
        ['Stepping in between two enemies is safe.', ' .. /X.X./..O./ .. ', ' .. /XO!X./..O./ .. '],
        ['After 16 moves, or on a full board, more tokens wins.'],
      ],
    },
  ],
  [
    'sboard',
    {
      cover: '...../.x+.x+./..x../.x+.x!./x....',
      steps: [
        [
          'Take turns to place a token. Tokens belong to no one, so any three corners are there for ' +
            'either of you to finish.',
          '...../.x.x./...../.x.../.....',
          '...../.x+.x+./...../.x+.x!./.....',
        ],
        [
          'Each upright square that you finish scores one, whatever its size, and one token can finish ' +
            'several. Tilted squares do not count.',
          'x+..x+./...../...../x+..x!x+/...x+x+',
        ],
        ['The first to reach the target wins. On a full board, the higher score does.'],
      ],
    },
  ],
  [
    'garden',
    {
      cover: 'RRRR/DDDD/TTTT/2222',
      steps: [
        [
          'Take turns to plant a row of daisies, roses or tulips. Come and go as you like: no one wins.',
          '#..../...../...../...../.....',
          '3!3!3!3!3!/#..../...../...../.....',
        ],
        [
          'A row blooms three rounds later, and its flowers count for whoever planted it.',
          '11111/22222/33333/#..../.....',
          'RRRRR/11111/22222/33333/#....',
        ],
      ],
    },
  ],
]);

/** For the example games. Any other has its initial. */
const EMBLEMS = new Map([
  ['chess', {text: '♘', colour: 'white'}],
  ['liars', {text: '5', shape: 'die'}],
  ['prizes', {text: '7', shape: 'card', colour: 'red'}],
  ['reversi', {text: '', shape: 'disc', colour: 'black'}],
]);

const MARKS = new Map([
  ['!', 'last'],
  ['-', 'removed'],
  ['+', 'scored'],
]);

/**
 * @param {string} game
 * @param {Sketch} sketch
 */
function drawSketch(game, sketch) {
  let last = '';
  const grid = sketch.split('/').map((text, row) =>
    [...text.matchAll(/(.)([!+-]?)/g)].map(([, cell, mark], column) => {
      if (mark === '!') last = `${row} ${column}`;
      return {...LOOKS[cell], mark: MARKS.get(mark)};
    }),
  );
  return drawSmall(dress(game, [{grid}], last));
}

/** @param {import('../site/api.js').GameKind} kind */
export function drawCover({game, title}) {
  const lesson = LESSONS.get(game);
  if (lesson) return drawSketch(game, lesson.cover);
  const look = EMBLEMS.get(game) ?? {text: [...title][0] ?? '', colour: 'green'};
  return html('div', {class: 'small emblem'}, canvas(drawPiece(look)));
}

/** @param {import('../site/api.js').GameKind} kind */
export function drawLesson({game, rules}) {
  const steps = LESSONS.get(game)?.steps;
  if (!steps) {
    return html(
      'div',
      {class: 'lesson'},
      ...rules.split(/\n\s*\n/).map(text => html('p', {}, text)),
    );
  }
  return html(
    'div',
    {class: 'lesson'},
    ...steps.map(([text, ...sketches]) =>
      html(
        'div',
        {},
        html('p', {}, text),
        html(
          'div',
          {class: 'sketches', 'aria-hidden': 'true'},
          ...sketches.flatMap((sketch, i) => [i > 0 && '→', drawSketch(game, sketch)]),
        ),
      ),
    ),
  );
}
