// The public tournaments, the newest first.
import {address, getJson} from '../site/api.js';
import {html} from '../site/dom.js';
import {pager} from '../site/parts.js';
import {phaseText, termsText, tournamentPath} from './progress.js';

/**
 * @param {import('../site/api.js').Server} server
 * @param {import('./progress.js').Summary[]} tournaments
 */
export function drawTournaments(server, tournaments) {
  if (!tournaments.length) return html('p', {class: 'card quiet'}, 'No public tournaments yet.');
  return html(
    'ul',
    {class: 'card list tournaments'},
    ...tournaments.map(summary =>
      html(
        'li',
        {},
        html(
          'a',
          {href: tournamentPath(summary.name)},
          html('b', {}, summary.name),
          html('span', {}, phaseText(summary)),
          html('small', {}, termsText(server, summary)),
        ),
      ),
    ),
  );
}

/**
 * @param {import('../site/router.js').Page} page
 * @param {{offer?: import('../site/dom.js').Child, mine?: import('../site/dom.js').Child}} extras
 */
export async function showTournaments(page, {offer, mine} = {}) {
  const {tournaments, next} = await getJson(
    address('/api/tournaments', {cursor: page.query.get('cursor')}),
    page,
  );
  page.draw(
    'Tournaments',
    html(
      'div',
      {class: 'narrow'},
      html('div', {class: 'spread'}, html('h1', {}, 'Tournaments'), offer),
      drawTournaments(page.server, tournaments),
      pager(page, next),
      mine,
    ),
  );
}
