// The permanent page of a finished game. The server gives every position.
import {GameScreen} from '../game/screen.js';
import {statusText, tableOfJson} from '../game/table.js';
import {address, getJson} from '../site/api.js';
import {byId, html} from '../site/dom.js';
import {button, command, foldedPanel} from '../site/parts.js';
import {setAddress} from '../site/router.js';
import {dateText} from '../site/words.js';

const STEP_MS = 800;
/** Safari refuses more than about three changes of address a second. */
const ADDRESS_MS = 350;

/** @param {import('../site/router.js').Page} page */
async function fetchGame(page) {
  /** @type {(from?: number) => Promise<any>} */
  const fetchFrom = from => getJson(address(`/api/games/${page.subject}`, {states: 1, from}), page);
  const game = await fetchFrom();
  for (let part = game; part.next_from;) {
    part = await fetchFrom(part.next_from);
    game.states.push(...part.states);
  }
  return game;
}

/**
 * @param {any} game
 * @param {number} ply
 */
function tableAt(game, ply) {
  const position = game.states[ply];
  const over = ply === game.states.length - 1;
  /** @type {(player: any, i: number) => any} */
  const soFar = (player, i) => ({
    ...player,
    score: position.scores?.[i],
    clock_ms: position.clocks_ms?.[i],
    forfeit: null,
    rating: player.rating - player.rating_change,
    rating_change: 0,
  });
  return tableOfJson({
    ...game,
    ...position,
    log: game.states.slice(0, ply + 1).flatMap((/** @type {any} */ state) => state.log ?? []),
    ...(over
      ? {phase: 'over', acting: []}
      : {
          phase: 'playing',
          result: null,
          acting: position.acting ?? [game.movers[ply]],
          participants: game.participants.map(soFar),
        }),
  });
}

/** Scrolls the list, where scrollIntoView would move the page too. */
function revealCurrentMove() {
  const move = document.querySelector('.moves [aria-current]');
  const list = move?.closest('.scroller');
  if (!move || !list) return;
  list.scrollTop +=
    move.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2;
}

/** @param {import('../site/router.js').Page} page */
export async function showReplay(page) {
  const game = await fetchGame(page);
  const screen = new GameScreen(page);
  const {secret, signal} = page;
  const path = `/games/${game.game_id}`;
  const end = game.states.length - 1;
  /** @type {(wanted: number) => number} */
  const within = wanted => Math.min(Math.max(wanted, 0), end);
  const asked = parseInt(page.query.get('move') ?? '');
  let ply = isNaN(asked) ? end : within(asked);
  let player = 0;
  let addressing = 0;
  let flipped = false;

  function draw() {
    const table = tableAt(game, ply);
    const place = ply ? `Move ${ply} of ${end}.` : 'The start.';
    /** @type {(id: string, label: string, text: string, wanted: number) => HTMLElement} */
    const step = (id, label, text, wanted) =>
      html('button', {id, 'aria-label': label, onclick: () => jump(wanted)}, text);
    screen.draw(table, {
      status: table.result ? statusText(table) : place,
      fact: dateText(game.ended_unix),
      drawing: {flipped},
      onMove: jump,
      controls: [
        html('input', {
          id: 'slider',
          type: 'range',
          max: end,
          'aria-label': 'Move',
          'aria-valuetext': place,
          oninput: event => jump(event.target.valueAsNumber),
        }),
        html(
          'div',
          {class: 'buttons even'},
          step('first', 'First', '«', 0),
          step('back', 'Back', '‹', ply - 1),
          html(
            'button',
            {id: 'play', class: 'primary', onclick: playOrPause},
            player ? 'Pause' : 'Play',
          ),
          step('next', 'Next', '›', ply + 1),
          step('last', 'Last', '»', end),
          table.view.some(block => block.chequered) &&
            button('Flip', () => {
              flipped = !flipped;
              draw();
            }),
        ),
      ],
      lastPanels: [
        foldedPanel('Save the record', command('curl', location.origin + address(path, {secret}))),
      ],
    });
    /** @type {HTMLInputElement} */ (byId('slider')).valueAsNumber = ply;
  }

  function stop() {
    clearInterval(player);
    player = 0;
  }

  /** @param {number} wanted */
  function show(wanted) {
    ply = within(wanted);
    if (ply === end) stop();
    draw();
    revealCurrentMove();
    clearTimeout(addressing);
    addressing = window.setTimeout(
      () => signal.aborted || setAddress(address(address(path, {move: ply}), {secret}, '#')),
      ADDRESS_MS,
    );
  }

  /** @param {number} wanted */
  function jump(wanted) {
    stop();
    show(wanted);
  }

  function playOrPause() {
    if (player) return jump(ply);
    player = window.setInterval(() => show(ply + 1), STEP_MS);
    show(ply === end ? 0 : ply);
  }

  signal.addEventListener('abort', stop);
  document.addEventListener(
    'keydown',
    event => {
      if (event.target === byId('slider') || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.key === 'ArrowLeft') jump(ply - 1);
      if (event.key === 'ArrowRight') jump(ply + 1);
    },
    {signal},
  );
  draw();
}
