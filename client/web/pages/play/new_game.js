// The form that starts a game.
import {findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {go} from '../site/router.js';
import {roomPath} from './invite.js';
import {NameForm, VERBATIM, drawLinkHint, fieldOf} from './name_form.js';
import {browserNotes} from './storage.js';
import {CLOCKS, drawChips, drawKinds, drawOptions, numberField, readTerms} from './terms_fields.js';

/** @typedef {import('../site/api.js').GameKind} GameKind */

export const BOT_LEVELS = ['easy', 'normal', 'hard'];

/** @param {GameKind} kind */
function drawMore(kind) {
  const {game, contest, min_players: least, max_players: most} = kind;
  return html(
    'details',
    {},
    html('summary', {}, 'More options'),
    html(
      'div',
      {class: 'fields', 'data-key': game},
      contest && least < most && numberField('Players', 'players', least, least, most),
      ...drawOptions(kind),
      html(
        'label',
        {},
        "Bot's level",
        html('select', {name: 'level'}, ...BOT_LEVELS.map(level => html('option', {}, level))),
      ),
      html(
        'label',
        {},
        'Name a public room for friends',
        html('input', {...VERBATIM, name: 'room', maxlength: 40}),
      ),
      contest &&
        html(
          'label',
          {class: 'check'},
          html('input', {type: 'checkbox', name: 'casual'}),
          'Leave ratings alone',
        ),
    ),
  );
}

/**
 * @param {HTMLFormElement} form
 * @param {GameKind} kind
 * @param {string} way The value of the button that was pressed.
 * @param {string} opponent
 * @returns {import('../../lib/requests.js').Fields<'play'>}
 */
function readForm(form, kind, way, opponent) {
  const room = fieldOf(form, 'room');
  const rated = kind.contest && !fieldOf(form, 'casual');
  return {
    ...readTerms(form, kind),
    players: Number(fieldOf(form, 'players')),
    ...(way === 'bot'
      ? {botLevel: fieldOf(form, 'level')}
      : way === 'friends'
        ? {room, isPrivate: !room}
        : {rated, opponent}),
  };
}

/**
 * @param {import('../site/router.js').Page} page
 * @param {import('./session.js').Session} session
 * @param {() => void} redraw
 * @returns {() => HTMLElement}
 */
export function newGameForm({server, query, signal}, session, redraw) {
  const names = new NameForm(session, redraw);
  const opponent = query.get('opponent') ?? '';
  const kinds = server.games.filter(({contest}) => contest || !opponent);
  const asked = findGame(server, query.get('game') ?? browserNotes.get('game') ?? '');
  let kind = asked && kinds.includes(asked) ? asked : kinds[0];

  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function start(event) {
    const fields = readForm(event.target, kind, event.submitter?.id ?? '', opponent);
    browserNotes.set('game', kind.game);
    names.submit(event, async client => {
      const room = await client.play(fields);
      if (!signal.aborted) go(roomPath(room));
    });
  }

  /** @type {(id: string, text: string, style?: string) => HTMLElement} */
  const way = (id, text, style) =>
    html('button', {id, class: style, 'aria-disabled': names.busy}, text);

  return () =>
    html(
      'form',
      {class: 'card new-game', onsubmit: start},
      html('h1', {}, opponent ? `Challenge ${opponent}` : 'Play a game'),
      drawKinds(kinds, kind, chosen => {
        kind = chosen;
        redraw();
      }),
      kind.contest && drawChips('Time', 'clock', [...CLOCKS.keys()]),
      names.drawFields(),
      names.drawProblem(),
      html(
        'div',
        {class: 'buttons even'},
        ...(opponent
          ? [way('challenge', 'Send the challenge', 'primary')]
          : [
              way('quick', 'Quick play', 'primary'),
              way('bot', 'Play a bot'),
              way('friends', 'Invite friends'),
            ]),
      ),
      drawMore(kind),
      html(
        'p',
        {class: 'quiet'},
        html('a', {href: `/rules/${kind.game}`}, `How to play ${kind.title}`),
      ),
      drawLinkHint(session),
    );
}
