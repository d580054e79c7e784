// The layout that play, watching and replay share.
import {drawView} from '../board/board.js';
import {sideOf} from '../board/built_in.js';
import {drawLesson} from '../board/lessons.js';
import {canvas, drawPiece} from '../board/pieces.js';
import {address, findGame} from '../site/api.js';
import {classes, html} from '../site/dom.js';
import {foldedPanel, panel, playerLink, unseen} from '../site/parts.js';
import {clockText, countText, facts, timeText} from '../site/words.js';
import {tournamentPath} from '../tournament/progress.js';
import {lastMoveText, moveName, statusText} from './table.js';

/**
 * @typedef {import('./table.js').Table} Table
 * @typedef {import('../site/dom.js').Child} Child
 * @typedef {import('../site/router.js').Page} Page
 * @typedef {{from: string, text: string, spectator: boolean}} ChatLine
 *
 * @typedef {object} Extras
 * @property {string} [me]
 * @property {string} [status] In place of the usual.
 * @property {string} [fact] For the heading.
 * @property {import('../board/board.js').Drawing} [drawing]
 * @property {Child} [stage] In place of the view.
 * @property {Child[]} [controls] Next to the board.
 * @property {Child[]} [panels] Before those of the moves and rules.
 * @property {Child[]} [lastPanels]
 * @property {(ply: number) => void} [onMove] Makes each move in the list a button.
 */

export const MAX_CHAT_LINES = 200;
const TICK_MS = 100;
const HURRY_MS = 10000;

/**
 * Keeps the clocks where they stand, for when the server is out of touch.
 * @param {Table} table
 * @returns {Table}
 */
export function stopClocks(table) {
  const gone = Date.now() - table.readAt;
  return {
    ...table,
    clockRunning: false,
    moveLeftMs: null,
    players: table.players.map(player =>
      table.clockRunning && player.acting && player.clockMs !== null
        ? {...player, clockMs: player.clockMs - gone}
        : player,
    ),
  };
}

/**
 * @param {number} leftMs
 * @param {number | false} readAt False if it stands still.
 * @param {string} style
 */
function drawTime(leftMs, readAt, style) {
  const left = readAt ? readAt + leftMs - Date.now() : leftMs;
  return html(
    'span',
    {
      class: classes(style, left < HURRY_MS && 'hurry'),
      role: 'timer',
      'data-until': readAt && readAt + leftMs,
    },
    timeText(left),
  );
}

function tickClocks() {
  for (const clock of document.querySelectorAll('[data-until]')) {
    const left = Number(clock.getAttribute('data-until')) - Date.now();
    if (clock.textContent !== timeText(left)) clock.textContent = timeText(left);
    clock.classList.toggle('hurry', left < HURRY_MS);
  }
}

/**
 * @param {Table} table
 * @param {string} [me]
 */
function drawPlayers(table, me) {
  return html(
    'ul',
    {class: 'players', 'aria-label': 'Players'},
    ...table.players.map((player, i) => {
      const {name, acting, rating, ratingChange: change, clockMs, score} = player;
      const side = sideOf(table.game, i);
      const rated =
        rating && `${rating}${change ? ` (${change > 0 ? '+' : '−'}${Math.abs(change)})` : ''}`;
      return html(
        'li',
        {class: classes(acting && 'turn', table.result?.winner === name && 'winner')},
        side && canvas(drawPiece(side)),
        html(
          'span',
          {class: 'who'},
          playerLink(name),
          side && unseen(` plays ${side.label}`),
          html('small', {}, facts(name === me && 'you', player.bot && 'bot', rated, player.note)),
        ),
        clockMs !== null &&
          drawTime(clockMs, table.clockRunning && acting && table.readAt, 'clock'),
        score !== null && html('span', {class: 'score'}, unseen('score '), score),
      );
    }),
  );
}

/**
 * A list that shows its end, and scrolls from the keyboard too.
 * @param {string} name
 * @param {string} role
 * @param {HTMLElement} content
 */
function scroller(name, role, content) {
  return html('div', {class: 'scroller', role, tabindex: 0, 'aria-label': name}, content);
}

/**
 * @param {Table} table
 * @param {Extras['onMove']} onMove
 */
function drawMoves(table, onMove) {
  return panel(
    'Moves',
    scroller(
      'Moves',
      'group',
      html(
        'ol',
        {class: 'moves'},
        ...table.moves.flatMap((_, i) =>
          html(
            'li',
            {},
            html(
              onMove ? 'button' : 'span',
              {
                'aria-current': i + 1 === table.ply,
                tabindex: onMove && -1,
                onclick: onMove && (() => onMove(i + 1)),
              },
              html('small', {}, `${i + 1}. `),
              moveName(table, i + 1),
            ),
          ),
        ),
      ),
    ),
  );
}

/**
 * @param {ChatLine[]} lines
 * @param {Child} [form]
 */
export function drawChat(lines, form) {
  return panel(
    'Chat',
    scroller(
      'Chat',
      'log',
      html(
        'div',
        {class: 'chat'},
        ...lines.map(({from, text, spectator}) =>
          html(
            'p',
            {},
            html('b', {}, spectator ? `${from} (watching)` : from),
            ' ',
            html('bdi', {}, text),
          ),
        ),
      ),
    ),
    form,
  );
}

/** @type {(gameId: string, secret: string, text: string) => HTMLElement} */
export const replayLink = (gameId, secret, text) =>
  html('a', {class: 'button replay', href: address(`/games/${gameId}`, {secret}, '#')}, text);

/**
 * @param {Table} table
 * @param {string} [fact]
 */
function termsText({rated, clock, options, isPrivate, spectators}, fact) {
  const numbers = Object.entries(options).filter(
    ([name, value]) => name !== 'tick' && /^-?\d{1,10}$/.test(String(value)),
  );
  return facts(
    rated ? 'Rated' : 'Casual',
    clockText(clock),
    ...numbers.map(pair => pair.join(' ')),
    isPrivate && 'private',
    spectators && `${spectators} watching`,
    fact,
  );
}

export class GameScreen {
  #page;
  /** @type {?Table} */
  #shown = null;
  /** The game before this one, so that its result does not just vanish. */
  #previous = /** @type {?Table} */ (null);

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    const ticker = setInterval(tickClocks, TICK_MS);
    page.signal.addEventListener('abort', () => clearInterval(ticker));
  }

  /**
   * @param {Table} table
   * @param {Extras} extras
   */
  draw(
    table,
    {me, status, fact, drawing, stage, controls = [], panels = [], lastPanels = [], onMove},
  ) {
    if (this.#shown?.result && this.#shown.gameId !== table.gameId) this.#previous = this.#shown;
    this.#shown = table;
    const {log, tally, moveLeftMs, tournament} = table;
    const kind = findGame(this.#page.server, table.game);
    const myTurn = table.players.some(({name, acting}) => acting && name === me);
    const previous = this.#previous;
    this.#page.draw(
      `${table.title} in ${tournament || table.room}`,
      html(
        'div',
        {class: 'table', 'data-ply': table.ply},
        html(
          'div',
          {class: 'heading'},
          html(
            'h1',
            {},
            table.title,
            html(
              'small',
              {},
              ' in ',
              tournament
                ? html('a', {href: tournamentPath(tournament, this.#page.secret)}, tournament)
                : table.room,
            ),
          ),
          html('p', {id: 'facts', class: 'quiet'}, termsText(table, fact)),
        ),
        drawPlayers(table, me),
        html(
          'div',
          {class: classes('status', myTurn && 'mine', table.result && 'over')},
          html(
            'p',
            {id: 'status', role: 'status'},
            html('span', {}, lastMoveText(table, me)),
            ' ',
            html('b', {}, status || statusText(table, me)),
          ),
          moveLeftMs !== null &&
            html(
              'p',
              {id: 'move-time'},
              drawTime(moveLeftMs, table.readAt, 'clock'),
              unseen(' for this move'),
            ),
        ),
        html('div', {id: 'board', class: 'stage'}, stage || drawView(table.view, drawing)),
        html('div', {class: 'controls'}, ...controls),
        html(
          'div',
          {class: 'panels'},
          previous &&
            panel(
              'Last game',
              html('p', {id: 'previous'}, statusText(previous, me)),
              replayLink(previous.gameId, this.#page.secret, 'Replay it'),
            ),
          log.length > 0 &&
            panel(
              'What happened',
              scroller(
                'What happened',
                'log',
                html('div', {class: 'log'}, ...log.map(line => html('p', {}, line))),
              ),
            ),
          table.moves.length > 0 && drawMoves(table, onMove),
          Boolean(tally?.seasons) &&
            tally &&
            panel(
              'Tally',
              html(
                'p',
                {},
                facts(
                  countText(tally.seasons, 'season'),
                  ...tally.kinds.map(({name, count}) => `${name} ${count}`),
                ),
              ),
            ),
          ...panels,
          kind && foldedPanel('How to play', drawLesson(kind)),
          ...lastPanels,
        ),
      ),
    );
  }
}
