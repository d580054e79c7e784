// A player's standings and games.
import {address, findGame, getJson} from '../site/api.js';
import {html} from '../site/dom.js';
import {dataTable, pager} from '../site/parts.js';
import {facts} from '../site/words.js';
import {drawFinished} from './games.js';

/**
 * @param {import('../site/router.js').Page} page
 * @param {(name: string) => import('../site/dom.js').Child} [offerPlay]
 */
export async function showPlayer(page, offerPlay) {
  const {server, subject} = page;
  const {
    name,
    bot,
    online,
    joined_unix: joined,
    standings,
    games,
    next,
  } = await getJson(
    address(`/api/players/${subject}`, {cursor: page.query.get('cursor'), limit: 20}),
    page,
  );
  const since = new Date(joined * 1000).toLocaleDateString([], {dateStyle: 'long'});
  page.draw(
    name,
    html(
      'div',
      {class: 'narrow'},
      html(
        'div',
        {class: 'spread'},
        html(
          'div',
          {},
          html('h1', {}, name),
          html(
            'p',
            {class: 'quiet'},
            facts(bot && 'Bot', online ? 'Online' : 'Offline', `here since ${since}`),
          ),
        ),
        offerPlay?.(name),
      ),
      standings.length > 0 &&
        html(
          'div',
          {class: 'card'},
          dataTable(
            ['Game', 'Rating', 'Games', 'Wins', 'Draws'],
            standings.map(
              (/** @type {any} */ {game, rating, tally, games: played, wins, draws}) => [
                html('a', {href: `/leaderboards/${game}`}, findGame(server, game)?.title ?? game),
                ...(rating ? [rating, played, wins, draws] : [`${tally} blooms`, played, '', '']),
              ],
            ),
            'standings',
          ),
        ),
      html('h2', {}, 'Finished games'),
      drawFinished(server, games),
      pager(page, next),
    ),
  );
}
