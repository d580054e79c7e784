// Finished games, by game and by player.
import {address, findGame, getJson} from '../site/api.js';
import {html} from '../site/dom.js';
import {pager} from '../site/parts.js';
import {go} from '../site/router.js';
import {clockText, dateText, facts, listText, resultText} from '../site/words.js';

/**
 * @param {import('../site/api.js').Server} server
 * @param {any[]} games
 */
export function drawFinished(server, games) {
  if (!games.length) return html('p', {class: 'card quiet'}, 'No finished games here yet.');
  return html(
    'ul',
    {class: 'card list finished'},
    ...games.map(game =>
      html(
        'li',
        {},
        html(
          'a',
          {href: `/games/${game.game_id}`},
          html(
            'b',
            {},
            game.players.length === 2 ? game.players.join(' v ') : listText(game.players),
          ),
          html('span', {}, resultText(game.result, game.players)),
          html(
            'small',
            {},
            facts(
              findGame(server, game.game)?.title ?? game.game,
              game.rated && 'rated',
              clockText(game.clock),
              dateText(game.ended_unix),
            ),
          ),
        ),
      ),
    ),
  );
}

/** @param {import('../site/router.js').Page} page */
export async function showGames(page) {
  const {game = '', player = '', cursor} = Object.fromEntries(page.query);
  const {games, next} = await getJson(
    address('/api/games', {game, player, cursor, limit: 30}),
    page,
  ).catch(error => (error.status === 404 ? {games: []} : Promise.reject(error)));
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function search(event) {
    event.preventDefault();
    const fields = new FormData(event.target);
    go(
      address('/games', {
        game: String(fields.get('game')),
        player: String(fields.get('player')).trim(),
      }),
    );
  }
  page.draw(
    'Finished games',
    html(
      'div',
      {class: 'narrow'},
      html('h1', {}, 'Finished games'),
      html(
        'form',
        {class: 'fields', role: 'search', onsubmit: search},
        html(
          'label',
          {},
          'Player',
          html('input', {name: 'player', value: player, autocapitalize: 'none'}),
        ),
        html(
          'label',
          {},
          'Game',
          html(
            'select',
            {name: 'game'},
            html('option', {value: ''}, 'Any'),
            ...page.server.games.map(kind =>
              html('option', {value: kind.game, selected: kind.game === game}, kind.title),
            ),
          ),
        ),
        html('button', {}, 'Find'),
      ),
      drawFinished(page.server, games),
      pager(page, next),
    ),
  );
}
