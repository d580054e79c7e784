// The pages that play adds, and what it adds to the others.
import {showFront} from '../browse/front.js';
import {showPlayer} from '../browse/player.js';
import {showRules} from '../browse/rules.js';
import {showWatch} from '../browse/watch.js';
import {showAlert} from '../site/alerts.js';
import {address, findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {button} from '../site/parts.js';
import {showTournaments} from '../tournament/tournament_list.js';
import {showAccount} from './account.js';
import {attend} from './attention.js';
import {allowSound} from './chime.js';
import {showTournamentWithPlay} from './entering.js';
import {drawCode, drawInvite, roomLink, roomPath, siteAddress} from './invite.js';
import {myGames} from './my_games.js';
import {drawPrivateTournaments} from './my_tournaments.js';
import {newGameForm} from './new_game.js';
import {showNewTournament} from './new_tournament.js';
import {showRoom} from './room_page.js';
import {Session, report} from './session.js';

/** @typedef {import('../site/router.js').Page} Page */

/** @type {(href: string, text: string) => HTMLElement} */
const call = (href, text) => html('a', {class: 'button primary', href}, text);

/**
 * @param {Page} page
 * @param {Session} session
 * @param {() => void} redraw
 */
function frontPanel(page, session, redraw) {
  const drawMine = myGames(page, session, redraw);
  const drawForm = newGameForm(page, session, redraw);
  const site = siteAddress(page.server);
  session.onChange(page.signal, redraw);
  return () =>
    html(
      'div',
      {class: 'lobby'},
      drawMine(),
      drawForm(),
      html(
        'section',
        {class: 'card poster'},
        drawCode(`${site}/`),
        html('p', {}, 'Scan to play on your phone', html('br'), html('b', {}, new URL(site).host)),
      ),
    );
}

/**
 * @param {Page} page
 * @param {import('../game/table.js').Table} table
 */
function seatOffer({server, secret}, {room: name, game, phase}) {
  const waiting = phase === 'waiting';
  const open = waiting || findGame(server, game)?.contest === false;
  return {
    stage:
      waiting &&
      drawInvite(
        'Scan the code or open the link to take a seat.',
        roomLink(server, {name, secret}),
      ),
    controls: [open && call(roomPath({name, secret}), 'Take a seat')],
  };
}

/**
 * @param {Session} session
 * @param {string} name
 */
function playerOffer({client}, name) {
  if (name === client?.name) return html('a', {class: 'button', href: '/account'}, 'Your account');
  const toggleBlock = () =>
    client
      ?.request('block', {name, undo: client.blocked.includes(name)})
      .then(
        () =>
          showAlert(
            'block',
            `${name} is ${client.blocked.includes(name) ? '' : 'no longer '}blocked.`,
          ),
        report,
      );
  return html(
    'div',
    {class: 'buttons'},
    call(address('/', {opponent: name}), 'Challenge'),
    client && button('Block or unblock', toggleBlock),
  );
}

/**
 * @param {import('../site/api.js').Server} server
 * @returns {import('../site/router.js').Routes}
 */
export function playRoutes(server) {
  const session = new Session(server, attend);
  addEventListener('click', allowSound);
  addEventListener('keydown', allowSound);
  return {
    '/': page => showFront(page, redraw => frontPanel(page, session, redraw)),
    '/play/*': page => showRoom(page, session),
    '/tournaments': page =>
      page.query.has('new')
        ? showNewTournament(page, session)
        : showTournaments(page, {
            offer: call('/tournaments?new=1', 'New tournament'),
            mine: drawPrivateTournaments(session),
          }),
    '/tournaments/*': page => showTournamentWithPlay(page, session),
    '/account': page => showAccount(page, session),
    '/watch/*': page => showWatch(page, table => seatOffer(page, table)),
    '/players/*': page => showPlayer(page, name => playerOffer(session, name)),
    '/rules/*': page => showRules(page, game => call(address('/', {game}), 'Play')),
  };
}
