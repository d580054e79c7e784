// The fields that choose a game and its terms, for a room or a tournament.
import {drawCover} from '../board/lessons.js';
import {html} from '../site/dom.js';
import {fieldOf} from './name_form.js';

/** @typedef {import('../site/api.js').GameKind} GameKind */

const MINUTE_MS = 60000;
export const CLOCKS = new Map([
  ['Untimed', undefined],
  ['3+2', {baseMs: 3 * MINUTE_MS, incrementMs: 2000}],
  ['5+3', {baseMs: 5 * MINUTE_MS, incrementMs: 3000}],
  ['10+0', {baseMs: 10 * MINUTE_MS}],
  ['30s a move', {moveMs: 30000}],
]);

/**
 * @param {string} label
 * @param {string} name
 * @param {number | string} value
 * @param {number} [min]
 * @param {number} [max]
 */
export function numberField(label, name, value, min, max) {
  return html(
    'label',
    {'data-key': name},
    label,
    html('input', {type: 'number', name, value, min, max}),
  );
}

/**
 * @param {GameKind[]} kinds
 * @param {GameKind} chosen
 * @param {(kind: GameKind) => void} choose
 */
export function drawKinds(kinds, chosen, choose) {
  return html(
    'fieldset',
    {class: 'kinds'},
    html('legend', {class: 'unseen'}, 'Game'),
    ...kinds.map(kind =>
      html(
        'label',
        {},
        html('input', {
          type: 'radio',
          name: 'game',
          value: kind.game,
          checked: kind === chosen,
          onchange: () => choose(kind),
        }),
        html('span', {}, drawCover(kind), kind.title),
      ),
    ),
  );
}

/**
 * @param {string} legend
 * @param {string} name
 * @param {string[]} values The first is chosen.
 */
export function drawChips(legend, name, values) {
  return html(
    'fieldset',
    {class: 'chips'},
    html('legend', {class: 'unseen'}, legend),
    ...values.map((value, i) =>
      html(
        'label',
        {},
        html('input', {type: 'radio', name, value, checked: !i}),
        html('span', {}, value),
      ),
    ),
  );
}

/** @param {GameKind} kind */
export function drawOptions({options}) {
  return options
    .filter(option => option.min !== option.max)
    .map(option =>
      numberField(
        option.help || option.name,
        `option ${option.name}`,
        option.default_value,
        option.min,
        option.max,
      ),
    );
}

/**
 * @param {HTMLFormElement} form
 * @param {GameKind} kind
 */
export function readTerms(form, {game, options}) {
  return {
    game,
    clock: CLOCKS.get(fieldOf(form, 'clock')),
    options: options
      .map(({name}) => ({name, value: fieldOf(form, `option ${name}`)}))
      .filter(({value}) => value),
  };
}
