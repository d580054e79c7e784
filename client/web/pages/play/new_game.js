// The form that starts a game.
import {drawCover} from '../board/lessons.js';
import {findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {go} from '../site/router.js';
import {roomPath} from './invite.js';
import {NameForm, VERBATIM, drawLinkHint, fieldOf} from './name_form.js';
import {browserNotes} from './storage.js';

/** @typedef {import('../site/api.js').GameKind} GameKind */

const MINUTE_MS = 60000;
const CLOCKS = new Map([
  ['Untimed', undefined],
  ['3+2', {baseMs: 3 * MINUTE_MS, incrementMs: 2000}],
  ['5+3', {baseMs: 5 * MINUTE_MS, incrementMs: 3000}],
  ['10+0', {baseMs: 10 * MINUTE_MS}],
  ['30s a move', {moveMs: 30000}],
]);
export const BOT_LEVELS = ['easy', 'normal', 'hard'];

/**
 * @param {string} label
 * @param {string} name
 * @param {number | string} value
 * @param {number} [min]
 * @param {number} [max]
 */
function numberField(label, name, value, min, max) {
  return html('label', {'data-key': name}, label,
    html('input', {type: 'number', name, value, min, max}));
}

/** @param {GameKind} kind */
function drawMore({game, contest, least_players: least, most_players: most, options}) {
  return html('details', {}, html('summary', {}, 'More options'),
    html('div', {'class': 'fields', 'data-key': game},
      contest && least < most && numberField('Players', 'players', least, least, most),
      ...options.filter(option => option.least !== option.most).map(option => numberField(
        option.help || option.name, `option ${option.name}`, option.default_value, option.least, option.most)),
      html('label', {}, 'Bot\'s level', html('select', {name: 'level'},
        ...BOT_LEVELS.map(level => html('option', {}, level)))),
      html('label', {}, 'Name a public room for friends',
        html('input', {...VERBATIM, name: 'room', maxlength: 40})),
      contest && html('label', {class: 'check'}, html('input', {type: 'checkbox', name: 'casual'}),
        'Leave ratings alone')));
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
    game: kind.game,
    clock: CLOCKS.get(fieldOf(form, 'clock')),
    players: Number(fieldOf(form, 'players')),
    options: kind.options.map(({name}) => ({name, value: fieldOf(form, `option ${name}`)}))
      .filter(({value}) => value),
    ...way === 'bot' ? {botLevel: fieldOf(form, 'level')}
      : way === 'friends' ? {room, isPrivate: !room} : {rated, opponent},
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
  const way = (id, text, style) => html('button', {id, 'class': style, 'aria-disabled': names.busy}, text);

  return () => html('form', {class: 'card new-game', onsubmit: start},
    html('h1', {}, opponent ? `Challenge ${opponent}` : 'Play a game'),
    html('fieldset', {class: 'kinds'}, html('legend', {class: 'unseen'}, 'Game'),
      ...kinds.map(other => html('label', {},
        html('input', {type: 'radio', name: 'game', value: other.game, checked: other === kind,
          onchange() {
            kind = other;
            redraw();
          }}),
        html('span', {}, drawCover(other), other.title)))),
    kind.contest && html('fieldset', {class: 'chips'}, html('legend', {class: 'unseen'}, 'Time'),
      ...[...CLOCKS.keys()].map((value, i) => html('label', {},
        html('input', {type: 'radio', name: 'clock', value, checked: !i}), html('span', {}, value)))),
    names.drawFields(),
    names.drawProblem(),
    html('div', {class: 'buttons even'}, ...opponent ? [way('challenge', 'Send the challenge', 'primary')]
      : [way('quick', 'Quick play', 'primary'), way('bot', 'Play a bot'), way('friends', 'Invite friends')]),
    drawMore(kind),
    html('p', {class: 'quiet'}, html('a', {href: `/rules/${kind.game}`}, `How to play ${kind.title}`)),
    drawLinkHint(session));
}
