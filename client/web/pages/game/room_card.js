// A game in small, which leads to its page.
import {drawSmall} from '../board/board.js';
import {html} from '../site/dom.js';
import {clockText, facts} from '../site/words.js';
import {statusText} from './table.js';

/**
 * @param {import('./table.js').Table} table
 * @param {string} href
 * @param {boolean} [titled]
 */
export function drawRoomCard(table, href, titled = true) {
  return html(
    'li',
    {},
    html(
      'a',
      {class: 'card', href},
      drawSmall(table.view.length ? table.view : [{text: table.title}]),
      titled &&
        html(
          'h3',
          {},
          table.title,
          html('small', {}, ` ${facts(table.tournament || table.room, clockText(table.clock))}`),
        ),
      ...table.players.map(({name, score, acting}) =>
        html(
          'p',
          {class: acting ? 'seat turn' : 'seat'},
          html('span', {}, name),
          ' ',
          html('b', {}, score),
        ),
      ),
      table.phase !== 'playing' && html('p', {class: 'quiet'}, statusText(table)),
    ),
  );
}
