// A game's whole leaderboard.
import {address, findGame, getJson} from '../site/api.js';
import {html} from '../site/dom.js';
import {dataTable, pager, playerLink} from '../site/parts.js';

/**
 * @param {import('../site/api.js').GameKind} kind
 * @param {any[]} standings
 * @param {boolean} inFull
 */
export function drawStandings({contest}, standings, inFull) {
  const columns = !contest
    ? [['Blooms', 'tally']]
    : [
        ['Rating', 'rating'],
        ['Games', 'games'],
        ...(inFull
          ? [
              ['Wins', 'wins'],
              ['Draws', 'draws'],
            ]
          : []),
      ];
  return html(
    'div',
    {class: 'card'},
    dataTable(
      ['#', 'Player', ...columns.map(([heading]) => heading)],
      standings.map(standing => [
        standing.rank,
        html('span', {}, playerLink(standing.name), standing.bot && html('small', {}, ' bot')),
        ...columns.map(([, field]) => standing[field]),
      ]),
      'standings ranked',
    ),
  );
}

/** @param {import('../site/router.js').Page} page */
export async function showLeaderboard(page) {
  const kind = page.subject ? findGame(page.server, page.subject) : page.server.games[0];
  if (!kind) return page.lost();
  const {standings, next} = await getJson(
    address(`/api/leaderboard/${kind.game}`, {cursor: page.query.get('cursor')}),
    page,
  );
  const title = `${kind.title} leaderboard`;
  page.draw(
    title,
    html(
      'div',
      {class: 'narrow'},
      html('h1', {}, title),
      html(
        'nav',
        {class: 'tabs', 'aria-label': 'Games'},
        ...page.server.games.map(other =>
          html(
            'a',
            {href: `/leaderboards/${other.game}`, 'aria-current': other === kind && 'page'},
            other.title,
          ),
        ),
      ),
      standings.length
        ? drawStandings(kind, standings, true)
        : html(
            'p',
            {class: 'card quiet'},
            kind.contest ? 'No one has played a rated game yet.' : 'Nothing has bloomed yet.',
          ),
      pager(page, next),
    ),
  );
}
