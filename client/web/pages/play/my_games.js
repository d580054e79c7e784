// A player's unfinished games, those that await them first.
import {Phase} from '../../lib/index.js';
import {findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {keepFresh} from '../site/router.js';
import {clockText, facts, listText} from '../site/words.js';
import {roomPath} from './invite.js';
import {clockOf} from './room_table.js';

/** @typedef {import('../../lib/generated/meadow_pb.js').RoomSummary} RoomSummary */

const EVERY_MS = 3000;

/**
 * @param {import('../../lib/index.js').Client} client
 * @returns {Promise<RoomSummary[]>} None if the server will not say.
 */
export function listMyGames(client) {
  return client.request('listRooms', {mine: true, page: {limit: 100}}).then(
    ({rooms}) => rooms,
    () => [],
  );
}

/** @type {(summary: RoomSummary, name?: string) => boolean} */
export const awaits = ({seats, turn, acting}, name) =>
  [turn, ...acting].some(seat => seat && seats[seat - 1] === name);

/**
 * @param {import('../site/router.js').Page} page
 * @param {import('./session.js').Session} session
 * @param {() => void} redraw
 * @returns {() => import('../site/dom.js').Child}
 */
export function myGames(page, session, redraw) {
  /** @type {RoomSummary[]} */
  let rooms = [];
  keepFresh(page, EVERY_MS, async () => {
    rooms = session.client ? await listMyGames(session.client) : [];
    redraw();
  });

  /** @param {RoomSummary} summary */
  function drawRow(summary) {
    const {room, game, seats, phase, clock} = summary;
    const me = session.client?.name;
    const mine = awaits(summary, me);
    const others = listText(seats.filter(name => name !== me));
    return html(
      'li',
      {class: mine && 'turn'},
      html(
        'a',
        {href: roomPath({name: room})},
        html('b', {}, findGame(page.server, game)?.title ?? game, others && ` with ${others}`),
        html(
          'span',
          {},
          mine ? 'Your move' : phase === Phase.WAITING ? 'Waiting for players' : 'Their move',
        ),
        html('small', {}, facts(room, clockText(clockOf(clock)))),
      ),
    );
  }

  return () =>
    rooms.length > 0 &&
    html(
      'section',
      {},
      html('h2', {}, 'Your games'),
      html('ul', {id: 'mine', class: 'card list'}, ...rooms.map(drawRow)),
    );
}
