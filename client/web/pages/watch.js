// The live page of one room.
import {address, ask, backOff, insist, playersAddress, secret} from './api.js';
import {byId, command, html, setChildren, setText, showLink} from './dom.js';
import {clockText, moveText, showHeading, showPosition, showRules} from './game.js';

/** @typedef {import('./api.js').Room} Room */

/** The server pings every 15 seconds. */
const SILENCE_MS = 40000;
const MAX_CHAT_LINES = 200;

const stream = address(location.pathname, {secret});

/** @type {?Room} */
let room = null;
/** When the room's clocks were read, or null while they cannot be trusted to run. */
let clocksRead = /** @type {?number} */ (null);
/** @type {?import('./api.js').Server} */
let server = null;
let failures = 0;

function showClock() {
  const clock = document.querySelector('.turn .clock');
  if (!clock || !room || !room.clocks_ms || !room.clock_running || clocksRead === null) return;
  const {turn, seats} = room;
  const left = room.clocks_ms[seats.findIndex(seat => seat.name === turn)];
  setText(clock, clockText(left - (performance.now() - clocksRead)));
}

function showMoveTime() {
  if (!room || clocksRead === null) return;
  const {turn, move_left_ms: left} = room;
  setText(byId('move-time'), left === null ? ''
    : `${turn} has ${clockText(left - (performance.now() - clocksRead))} for this move.`);
}

function showAdvice() {
  if (!room || !server) return;
  const verb = room.open_seats ? 'join' : 'watch';
  const at = playersAddress(server);
  const invite = address(`meadow://${at}/${room.room}`, {key: server.fingerprint, secret});
  setChildren(byId('commands'), [
    room.private ? command('meadow', verb, invite)
      : command('meadow', '--server', at, verb, room.room),
    command('curl', '-N', location.origin + stream),
  ]);
  showRules(server, room);
}

/** @param {Room} state */
function showReplayLink(state) {
  const link = byId('replay');
  if (state.phase === 'over') {
    link.setAttribute('href', address(`/games/${state.game_id}`, {secret}));
    link.hidden = false;
  }
  setText(link, state.phase === 'over' ? 'Replay this game' : 'Replay the last game');
}

/** @param {Room} state */
function showState(state) {
  room = state;
  clocksRead = performance.now();
  failures = 0;
  showLink(true);
  showHeading(state, [state.private && 'private', `${Math.max(1, state.spectators)} watching`]);
  showPosition(state, state, state.ply, state.turn);
  setText(byId('status'), `${state.ply ? moveText(state, state.ply) : ''} ${state.status}`.trim());
  const {tally} = state;
  setText(byId('tally'), tally && tally.seasons
    ? `Seasons: ${tally.seasons} · ${tally.kinds.map(k => `${k.name} ${k.count}`).join(' · ')}`
    : '');
  showMoveTime();
  showReplayLink(state);
  showAdvice();
}

/** @param {{from: string, text: string, spectator: boolean}} line */
function showChat({from, text, spectator}) {
  const log = byId('chat');
  log.append(html('p', {},
    html('b', {}, spectator ? `${from} (watching)` : from), ' ', html('bdi', {}, text)));
  if (log.children.length > MAX_CHAT_LINES) log.children[0].remove();
  log.scrollTop = log.scrollHeight;
}

/** @param {{code: string, message: string}} notice */
function showNotice({code, message}) {
  if (code === 'paused') clocksRead = null;
  setText(byId('notice'), code === 'resumed' ? '' : message);
}

/** @param {string} message */
function showEnd(message) {
  showLink(false, 'Closed');
  setText(byId('notice'), message);
}

/** EventSource gives up after an error status, such as a proxy's 502, so this retries instead. */
async function reconnect() {
  showLink(false);
  for (;;) {
    await backOff(failures++);
    const probe = await ask(stream, 'HEAD');
    if (probe && probe.status === 404) return showEnd('This room is gone.');
    if (probe && probe.ok) return connect();
  }
}

function connect() {
  const source = new EventSource(stream);
  let silence = setTimeout(retry, SILENCE_MS);

  function close() {
    source.close();
    clearTimeout(silence);
    clocksRead = null;
  }
  function retry() {
    close();
    reconnect();
  }
  /** @type {Object<string, (data: any) => void>} */
  const listeners = {
    state: showState,
    chat: showChat,
    notice: showNotice,
    ping: () => {},
    left: ({message, moved_to: movedTo}) => {
      close();
      if (movedTo) location.replace(`/watch/${encodeURIComponent(movedTo)}`);
      else showEnd(message);
    },
  };
  for (const [name, listener] of Object.entries(listeners)) {
    source.addEventListener(name, event => {
      clearTimeout(silence);
      silence = setTimeout(retry, SILENCE_MS);
      listener(JSON.parse(/** @type {MessageEvent} */ (event).data));
    });
  }
  source.addEventListener('open', () => setText(byId('notice'), ''));
  source.addEventListener('error', retry);
}

connect();
setInterval(() => {
  showClock();
  showMoveTime();
}, 100);
insist('/api/server').then(answer => {
  server = answer;
  showAdvice();
});
