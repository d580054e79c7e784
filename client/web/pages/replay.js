// The permanent page of a finished game. The server gives every position.
import {address, insist, secret} from './api.js';
import {byId, command, setText, showLink} from './dom.js';
import {moveText, showHeading, showPosition, showRules} from './game.js';

/** @typedef {import('./api.js').FinishedGame} FinishedGame */

const STEP_MS = 800;

const slider = /** @type {HTMLInputElement} */ (byId('slider'));
let player = 0;

/**
 * @param {FinishedGame} game
 * @param {number} wanted
 */
function showPly(game, wanted) {
  const ply = Math.min(Math.max(wanted, 0), game.ply);
  const caption = ply ? `Move ${ply} of ${game.ply}: ${moveText(game, ply)}` : 'The start.';
  slider.value = String(ply);
  slider.setAttribute('aria-valuetext', caption);
  setText(byId('status'), ply === game.ply ? `${caption} ${game.status}` : caption);
  showPosition(game, game.states[ply], ply, game.movers[ply] || null);
}

function pause() {
  clearInterval(player);
  player = 0;
  setText(byId('play'), 'Play');
}

/** @param {FinishedGame} game */
function play(game) {
  if (slider.valueAsNumber === game.ply) showPly(game, 0);
  setText(byId('play'), 'Pause');
  player = setInterval(() => {
    showPly(game, slider.valueAsNumber + 1);
    if (slider.valueAsNumber === game.ply) pause();
  }, STEP_MS);
}

/** @param {FinishedGame} game */
function wireControls(game) {
  /** @param {number} steps */
  function step(steps) {
    pause();
    showPly(game, slider.valueAsNumber + steps);
  }
  slider.addEventListener('input', () => step(0));
  byId('play').addEventListener('click', () => player ? pause() : play(game));
  for (const [id, steps] of Object.entries({first: -game.ply, back: -1, next: 1, last: game.ply})) {
    byId(id).addEventListener('click', () => step(steps));
  }
  document.addEventListener('keydown', event => {
    if (event.target === slider || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'ArrowLeft') step(-1);
    if (event.key === 'ArrowRight') step(1);
  });
}

async function start() {
  /** @type {FinishedGame} */
  const game = await insist(
    address(`/api${location.pathname}`, {states: '1', secret}), () => showLink(false));
  const ended = new Date(game.ended_unix * 1000);
  showLink(true, 'Replay');
  showHeading(game, [`game ${game.game_id}`, ended.toLocaleDateString()]);
  slider.max = String(game.ply);
  showPly(game, game.ply);
  wireControls(game);
  byId('commands').append(
    command('curl', location.origin + address(location.pathname, {secret})));
  showRules(await insist('/api/server'), game);
}

start();
