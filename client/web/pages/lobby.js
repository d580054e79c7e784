// The front page: rooms as small boards, the leaderboards, and the command that joins.
import {address, getJson, insist, playersAddress} from './api.js';
import {drawBoard} from './board.js';
import {byId, command, html, setChildren, showLink} from './dom.js';

/**
 * @typedef {import('./api.js').GameKind} GameKind
 * @typedef {import('./api.js').Room} Room
 * @typedef {object} Standing
 * @property {number} rank
 * @property {string} name
 * @property {boolean} bot
 * @property {number} rating
 * @property {number} tally
 * @property {number} games
 */

const ROOMS_EVERY_MS = 2000;
const LEADERS_EVERY_MS = 20000;

/**
 * The cursors of the pages that lead to the one shown.
 * @type {string[]}
 */
const trail = [''];
let nextCursor = '';

/** @param {Room} room */
function cardContent(room) {
  const facts = [room.title, ...(room.spectators ? [`${room.spectators} watching`] : [])];
  return [
    drawBoard(room.grid),
    html('h3', {}, room.room),
    html('p', {class: 'quiet'}, facts.join(' · ')),
    html('p', {}, room.seats.map((seat, i) => `${seat.name} ${room.scores[i]}`).join(', ')),
    html('p', {class: 'quiet'}, room.status),
  ];
}

/**
 * Cards keep their places while they are listed, so that none moves from under a finger or focus.
 * @param {Room[]} rooms
 */
function showRooms(rooms) {
  const list = byId('rooms');
  const unplaced = new Map(rooms.map(room => [room.room, room]));
  for (const item of [...list.children]) {
    const room = unplaced.get(item.getAttribute('data-room') || '');
    if (room) {
      setChildren(item.children[0], cardContent(room));
      unplaced.delete(room.room);
    } else {
      item.remove();
    }
  }
  list.prepend(...[...unplaced.values()].map(room => html('li', {'data-room': room.room},
    html('a', {class: 'card', href: `/watch/${room.room}`}, ...cardContent(room)))));
  byId('no-rooms').hidden = rooms.length > 0;
}

async function refreshRooms() {
  const cursor = trail[trail.length - 1];
  /** @type {?{rooms: Array<{state?: Room}>, next: ?string}} */
  const page = await getJson(address('/api/rooms', {states: '1', cursor}));
  showLink(page !== null);
  if (!page || cursor !== trail[trail.length - 1]) return;
  showRooms(page.rooms.flatMap(({state}) => state ? [state] : []));
  nextCursor = page.next || '';
  byId('older').hidden = !nextCursor;
  byId('newer').hidden = trail.length === 1;
}

/**
 * @param {GameKind} game
 * @param {Standing[]} standings
 */
function leaderboard(game, standings) {
  const headings = ['#', 'Player', game.contest ? 'Rating' : 'Tally', 'Games'];
  const rows = standings.map(({rank, name, bot, rating, tally, games}) =>
    [rank, bot ? `${name} (bot)` : name, game.contest ? rating : tally, games]);
  return html('section', {class: 'card'}, html('h3', {}, game.title), rows.length
    ? html('table', {'aria-label': `${game.title} leaderboard`},
      html('tr', {}, ...headings.map(text => html('th', {scope: 'col'}, text))),
      ...rows.map(row => html('tr', {}, ...row.map(value => html('td', {}, String(value))))))
    : html('p', {class: 'quiet'}, 'No one is ranked yet.'));
}

/** @param {GameKind[]} games */
async function refreshLeaders(games) {
  const pages = await Promise.all(
    games.map(game => getJson(address(`/api/leaderboard/${game.game}`, {limit: '10'}))));
  if (pages.includes(null)) return;
  setChildren(byId('leaders'), games.map((game, i) => leaderboard(game, pages[i].standings)));
}

/**
 * @param {() => Promise<void>} refresh
 * @param {number} pauseMs
 */
async function keepFresh(refresh, pauseMs) {
  if (document.hidden) {
    await new Promise(shown => document.addEventListener('visibilitychange', shown, {once: true}));
  }
  await refresh();
  setTimeout(keepFresh, pauseMs, refresh, pauseMs);
}

byId('older').addEventListener('click', () => {
  if (nextCursor) trail.push(nextCursor);
  nextCursor = '';
  refreshRooms();
});
byId('newer').addEventListener('click', () => {
  if (trail.length > 1) trail.pop();
  refreshRooms();
});
keepFresh(refreshRooms, ROOMS_EVERY_MS);
insist('/api/server').then((/** @type {import('./api.js').Server} */ server) => {
  byId('command').append(
    command('meadow', '--server', playersAddress(server), 'play', server.games[0].game));
  keepFresh(() => refreshLeaders(server.games), LEADERS_EVERY_MS);
});
