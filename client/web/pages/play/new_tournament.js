// The form that makes a tournament.
import {html} from '../site/dom.js';
import {go} from '../site/router.js';
import {tournamentPath} from '../tournament/progress.js';
import {CLOCKS, drawChips, drawKinds, drawOptions, numberField, readTerms} from './terms_fields.js';
import {NameForm, VERBATIM, drawLinkHint, fieldOf} from './name_form.js';

const FORMATS = new Map([
  ['Swiss', 'swiss'],
  ['Round robin', 'round-robin'],
]);

/** @type {(name: string, text: string) => HTMLElement} */
const check = (name, text) =>
  html('label', {class: 'check'}, html('input', {type: 'checkbox', name}), text);

/**
 * @param {import('../site/router.js').Page} page
 * @param {import('./session.js').Session} session
 */
export function showNewTournament(page, session) {
  const names = new NameForm(session, draw);
  const kinds = page.server.games.filter(
    kind => kind.contest && kind.min_players <= 2 && kind.max_players >= 2,
  );
  let kind = kinds[0];

  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function create(event) {
    const form = event.target;
    const fields = {
      name: fieldOf(form, 'title').replace(/\s+/g, '-'),
      format: FORMATS.get(fieldOf(form, 'format')),
      rounds: Number(fieldOf(form, 'rounds')),
      terms: {
        ...readTerms(form, kind),
        isPrivate: Boolean(fieldOf(form, 'private')),
        rated: Boolean(fieldOf(form, 'rated')),
      },
    };
    names.submit(event, async client => {
      const {
        state: {name, secret},
      } = await client.createTournament(fields);
      if (!page.signal.aborted) go(tournamentPath(name, secret), {replace: true});
    });
  }

  function draw() {
    page.draw(
      'New tournament',
      html(
        'form',
        {class: 'card narrow new-game', onsubmit: create},
        html('h1', {}, 'New tournament'),
        html(
          'label',
          {},
          "The tournament's name",
          html('input', {...VERBATIM, name: 'title', required: true, maxlength: 24}),
        ),
        drawKinds(kinds, kind, chosen => {
          kind = chosen;
          draw();
        }),
        drawChips('Format', 'format', [...FORMATS.keys()]),
        html(
          'p',
          {class: 'quiet'},
          'A Swiss pairs those with like scores for a few rounds, and takes latecomers. In a round robin, everyone plays everyone in each seat.',
        ),
        drawChips(
          'Time',
          'clock',
          [...CLOCKS].filter(([, clock]) => clock).map(([text]) => text),
        ),
        html(
          'div',
          {class: 'fields', 'data-key': kind.game},
          numberField('Rounds, if not the usual', 'rounds', '', 1),
          ...drawOptions(kind),
        ),
        html(
          'div',
          {class: 'preferences'},
          check('private', 'Only those with the link'),
          check('rated', 'Rated'),
        ),
        names.drawFields(),
        names.drawProblem(),
        html(
          'div',
          {class: 'buttons even'},
          html('button', {id: 'create', class: 'primary', 'aria-disabled': names.busy}, 'Create'),
        ),
        drawLinkHint(session),
      ),
    );
  }
  draw();
}
