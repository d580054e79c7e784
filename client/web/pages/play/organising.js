// What an organiser can do on their tournament's page.
import {Outcome} from '../../lib/index.js';
import {html} from '../site/dom.js';
import {button, foldedPanel} from '../site/parts.js';
import {fieldOf} from './name_form.js';
import {report} from './session.js';

/**
 * @typedef {import('../../lib/index.js').Tournament} Tournament
 * @typedef {import('../tournament/progress.js').Progress} Progress
 */

const OUTCOMES = {
  first_won: {score: '1–0', value: Outcome.FIRST_WON},
  second_won: {score: '0–1', value: Outcome.SECOND_WON},
  drawn: {score: '½–½', value: Outcome.DRAWN},
  neither: {score: '0–0', value: Outcome.NEITHER},
};

/**
 * It starts with nothing chosen, so that one stray press does nothing.
 * @param {string} label
 * @param {string} name
 * @param {Array<[string | number, string]>} choices Each one's value and text.
 */
function choice(label, name, choices) {
  return html(
    'label',
    {},
    label,
    html(
      'select',
      {name, required: true},
      html('option', {value: ''}, 'Choose…'),
      ...choices.map(([value, text]) => html('option', {value, 'data-key': value}, text)),
    ),
  );
}

/**
 * The finished games, under the numbers that the organiser's decisions use.
 * @param {Progress} progress
 */
function gameChoices({places, pairings}) {
  const names = new Map(places.map(({entrant, name}) => [entrant, name]));
  return pairings.flatMap(
    ({number, round, first_entrant: first, second_entrant: second, outcome}) =>
      !second || !outcome
        ? []
        : [
            /** @type {[number, string]} */ ([
              number,
              `${names.get(first)} ${OUTCOMES[outcome].score} ${names.get(second)} (game ${number}, round ${round})`,
            ]),
          ],
  );
}

/**
 * @param {() => void} redraw
 * @param {() => Promise<void>} refresh
 * @returns {(progress: Progress, tournament: Tournament) => HTMLElement}
 */
export function organisersDesk(redraw, refresh) {
  let cancelling = false;

  /** @param {boolean} wanted */
  function askToCancel(wanted) {
    cancelling = wanted;
    redraw();
  }

  /** @type {(act: (form: HTMLFormElement) => Promise<unknown>) => (event: any) => void} */
  const submitting = act => event => {
    event.preventDefault();
    act(event.target).then(() => {
      event.target.reset();
      return refresh();
    }, report);
  };

  return (progress, tournament) => {
    const {phase, places} = progress;
    const games = gameChoices(progress);
    const open = phase !== 'over';
    // In the order of entry, so that a choice stays put as the standings change.
    const present = places
      .filter(({entry}) => entry !== 'removed')
      .sort((a, b) => a.entrant - b.entrant);
    return html(
      'div',
      {class: 'stack desk'},
      phase === 'waiting' &&
        html(
          'button',
          {id: 'start', class: 'primary', onclick: () => tournament.start().then(refresh, report)},
          'Start the tournament',
        ),
      foldedPanel(
        'Organise',
        games.length > 0 &&
          html(
            'form',
            {
              id: 'correct',
              onsubmit: submitting(form =>
                tournament.correct(
                  Number(fieldOf(form, 'pairing')),
                  Number(fieldOf(form, 'outcome')),
                ),
              ),
            },
            choice('Game to correct', 'pairing', games),
            choice(
              'Its right result',
              'outcome',
              Object.values(OUTCOMES).map(({value, score}) => [value, score]),
            ),
            html('button', {}, 'Correct'),
          ),
        open &&
          present.length > 0 &&
          html(
            'form',
            {id: 'remove', onsubmit: submitting(form => tournament.remove(fieldOf(form, 'name')))},
            choice(
              'Entrant to remove',
              'name',
              present.map(({name}) => [name, name]),
            ),
            html('button', {}, 'Remove for good'),
          ),
        open &&
          html(
            'div',
            {id: 'cancel', class: 'buttons'},
            ...(cancelling
              ? [
                  button('Carry on', () => askToCancel(false)),
                  button(
                    'Really cancel it',
                    () => tournament.cancel().then(refresh, report),
                    'danger',
                  ),
                ]
              : [button('Cancel the tournament', () => askToCancel(true))]),
          ),
      ),
    );
  };
}
