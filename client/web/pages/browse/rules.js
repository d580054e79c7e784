// The games that the server hosts, and how to play each.
import {drawCover, drawLesson} from '../board/lessons.js';
import {findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {countText} from '../site/words.js';

/** @param {import('../site/api.js').GameKind} kind */
function playersText({min_players: least, max_players: most}) {
  return least === most ? countText(most, 'player') : `${least} to ${most} players`;
}

/** @param {import('../site/router.js').Page} page */
export function showAllRules(page) {
  page.draw(
    'Rules',
    html(
      'div',
      {class: 'narrow'},
      html('h1', {}, 'How to play'),
      html(
        'ul',
        {class: 'rooms'},
        ...page.server.games.map(kind =>
          html(
            'li',
            {},
            html(
              'a',
              {class: 'card', href: `/rules/${kind.game}`},
              drawCover(kind),
              html('h2', {}, kind.title),
              html('p', {class: 'quiet'}, playersText(kind)),
            ),
          ),
        ),
      ),
    ),
  );
}

/**
 * @param {import('../site/router.js').Page} page
 * @param {(game: string) => import('../site/dom.js').Child} [offerPlay]
 */
export function showRules(page, offerPlay) {
  const kind = findGame(page.server, page.subject);
  if (!kind) return page.lost();
  page.draw(
    `How to play ${kind.title}`,
    html(
      'div',
      {class: 'narrow'},
      html(
        'div',
        {class: 'spread'},
        html(
          'div',
          {},
          html('h1', {}, `How to play ${kind.title}`),
          html('p', {class: 'quiet'}, playersText(kind)),
        ),
        offerPlay?.(kind.game),
      ),
      html('div', {class: 'card'}, drawLesson(kind)),
    ),
  );
}
