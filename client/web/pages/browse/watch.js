// The live page of one room.
import {GameScreen, MAX_CHAT_LINES, drawChat, replayLink, stopClocks} from '../game/screen.js';
import {followRoom} from '../game/stream.js';
import {tableOfJson} from '../game/table.js';
import {showAlert, showTrouble} from '../site/alerts.js';
import {UNREACHABLE, address, playersAddress} from '../site/api.js';
import {html} from '../site/dom.js';
import {command, foldedPanel} from '../site/parts.js';
import {go} from '../site/router.js';
import {sentence} from '../site/words.js';

/** @typedef {import('../game/table.js').Table} Table */

/** How long a result stays, however soon the next game starts. */
const RESULT_MS = 3000;

/**
 * @param {import('../site/router.js').Page} page
 * @param {Table} table
 */
function drawCommands({server, secret}, {room, phase}) {
  const verb = phase === 'waiting' ? 'join' : 'watch';
  const at = playersAddress(server);
  return foldedPanel(
    'In a terminal',
    html(
      'div',
      {id: 'commands'},
      secret
        ? command(
            'meadow',
            verb,
            address(`meadow://${at}/${room}`, {key: server.fingerprint, secret}),
          )
        : command('meadow', '--server', at, verb, room),
      command('curl', '-N', location.origin + address(`/watch/${room}`, {secret})),
    ),
  );
}

/**
 * @param {import('../site/router.js').Page} page
 * @param {(table: Table) => import('../game/screen.js').Extras} [offerPlay]
 */
export async function showWatch(page, offerPlay) {
  const screen = new GameScreen(page);
  /** @type {import('../game/screen.js').ChatLine[]} */
  let chat = [];
  /** @type {Table | undefined} */
  let shown;
  /** @type {Table | undefined} */
  let latest;
  let heldUntil = 0;
  let closed = '';

  function draw() {
    if (latest?.gameId === shown?.gameId || Date.now() >= heldUntil) {
      if (latest?.result && (!shown?.result || shown.gameId !== latest.gameId)) {
        heldUntil = Date.now() + RESULT_MS;
        setTimeout(draw, RESULT_MS + 50);
      }
      shown = latest;
    }
    if (!shown) return;
    const offer = closed ? undefined : offerPlay?.(shown);
    screen.draw(shown, {
      stage: offer?.stage,
      status: closed,
      controls: [
        html(
          'div',
          {class: 'buttons'},
          ...(offer?.controls ?? []),
          shown.result && replayLink(shown.gameId, page.secret, 'Replay this game'),
        ),
      ],
      panels: [drawChat(chat)],
      lastPanels: [drawCommands(page, shown)],
    });
  }

  /** @param {string} trouble */
  function freeze(trouble) {
    showTrouble('stream', trouble);
    latest &&= stopClocks(latest);
    draw();
  }

  /** @param {any} event */
  function hear(event) {
    if (event.type === 'state') {
      showTrouble('stream', '');
      latest = tableOfJson(event);
      latest.spectators ||= 1;
    } else if (event.type === 'audience' && latest) {
      latest = {...latest, spectators: event.spectators};
    } else if (event.type === 'chat') {
      chat = [...chat, event].slice(-MAX_CHAT_LINES);
    } else if (event.type === 'notice') {
      if (event.code === 'paused') freeze(sentence(event.message));
      else if (event.code === 'resumed') showTrouble('stream', '');
      else showAlert('notice', event.message);
    } else if (event.type === 'left') {
      if (event.moved_to) return go(`/watch/${event.moved_to}`, {replace: true});
      closed = sentence(event.message);
      freeze('');
    }
    draw();
  }

  page.signal.addEventListener('abort', () => showTrouble('stream', ''));
  await followRoom(page, hear, () => freeze(UNREACHABLE)).catch(error => {
    closed = 'This room is gone.';
    freeze('');
    if (!shown) throw error;
  });
}
