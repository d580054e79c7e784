// The front page: a way to play, then live games, finished ones and the leaders.
import {drawRoomCard} from '../game/room_card.js';
import {tableOfJson} from '../game/table.js';
import {address, getJson, playersAddress} from '../site/api.js';
import {html} from '../site/dom.js';
import {command, pager} from '../site/parts.js';
import {keepFresh} from '../site/router.js';
import {drawTournaments} from '../tournament/tournament_list.js';
import {drawFinished} from './games.js';
import {drawStandings} from './leaderboard.js';

/**
 * @typedef {import('../site/router.js').Page} Page
 * @typedef {import('../game/table.js').Table} Table
 */

const ROOMS_EVERY_MS = 2000;
const RESULTS_EVERY_MS = 15000;
const LEADERBOARDS = 3;
const TOURNAMENTS = 3;

/** @param {Page} page */
function drawWelcome({server}) {
  return html(
    'section',
    {class: 'welcome'},
    html('h1', {}, 'Watch a game, or pull up a seat'),
    html(
      'p',
      {class: 'quiet'},
      "Watching needs only this page. To play, install Meadow's client and run this in a terminal.",
    ),
    command('meadow', '--server', playersAddress(server), 'play', server.games[0].game),
  );
}

/**
 * @param {Page} page
 * @param {(redraw: () => void) => () => HTMLElement} [offerPlay] Gives what draws the top.
 */
export async function showFront(page, offerPlay) {
  const cursor = page.query.get('cursor');
  /** @type {{rooms: any[], next: ?string} | undefined} */
  let listed;
  /** @type {any[]} */
  let finished = [];
  /** @type {import('../tournament/progress.js').Summary[]} */
  let tournaments = [];
  /** @type {Array<{kind: import('../site/api.js').GameKind, standings: any[]}>} */
  let boards = [];
  const drawTop = offerPlay?.(draw) ?? (() => drawWelcome(page));

  function draw() {
    if (!listed) return;
    const tables = listed.rooms
      .filter(room => room.state && room.phase !== 'over')
      .map(room => tableOfJson(room.state));
    const folder = (/** @type {Table} */ {phase}) =>
      offerPlay && phase === 'waiting' ? 'play' : 'watch';
    page.draw(
      '',
      html(
        'div',
        {class: 'front'},
        drawTop(),
        html(
          'section',
          {class: 'live'},
          tournaments.length > 0 &&
            html(
              'div',
              {},
              html('h2', {}, 'Tournaments'),
              drawTournaments(page.server, tournaments),
            ),
          html('h2', {}, 'Live games'),
          !tables.length &&
            html(
              'p',
              {class: 'card quiet'},
              'No one is playing just now. Start a game, and it will appear here.',
            ),
          html(
            'ul',
            {id: 'rooms', class: 'rooms'},
            ...tables.map(table => drawRoomCard(table, `/${folder(table)}/${table.room}`)),
          ),
          pager(page, listed.rooms.some(room => room.phase === 'over') ? null : listed.next),
        ),
        html(
          'div',
          {class: 'results'},
          finished.length > 0 &&
            html(
              'section',
              {},
              html('h2', {}, 'Just finished'),
              drawFinished(page.server, finished),
              html('p', {}, html('a', {href: '/games'}, 'All finished games')),
            ),
          ...boards
            .filter(({standings}) => standings.length)
            .map(({kind, standings}) =>
              html(
                'section',
                {class: 'leaders'},
                html('h2', {}, `${kind.title} leaders`),
                drawStandings(kind, standings, false),
                html(
                  'p',
                  {},
                  html('a', {href: `/leaderboards/${kind.game}`}, `All of ${kind.title}'s players`),
                ),
              ),
            ),
        ),
      ),
    );
  }

  async function refreshResults() {
    ({games: finished} = await getJson('/api/games?limit=6', page));
    ({tournaments} = await getJson('/api/tournaments?limit=20', page));
    tournaments = tournaments.filter(({phase}) => phase !== 'over').slice(0, TOURNAMENTS);
    const lately = new Set([...finished, ...page.server.games].map(({game}) => game));
    const kinds = [...lately].flatMap(game => page.server.games.filter(kind => kind.game === game));
    boards = await Promise.all(
      kinds
        .slice(0, LEADERBOARDS)
        .map(async kind => ({
          kind,
          standings: (await getJson(`/api/leaderboard/${kind.game}?limit=5`, page)).standings,
        })),
    );
    draw();
  }

  // Coming back to a place far down needs the whole page first.
  const results = keepFresh(page, RESULTS_EVERY_MS, refreshResults);
  if (history.state?.scroll) await results;
  await keepFresh(page, ROOMS_EVERY_MS, async () => {
    listed = await getJson(address('/api/rooms', {states: 1, cursor}), page);
    draw();
  });
}
