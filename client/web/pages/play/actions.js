// What a seated player can do besides moving: offers, resigning, bots and leaving.
import {Phase} from '../../lib/index.js';
import {replayLink} from '../game/screen.js';
import {html} from '../site/dom.js';
import {button} from '../site/parts.js';
import {go} from '../site/router.js';
import {listText} from '../site/words.js';
import {tournamentPath} from '../tournament/progress.js';
import {prospectText} from './my_tournaments.js';
import {BOT_LEVELS} from './new_game.js';
import {report} from './session.js';

/** @typedef {import('../site/dom.js').Child} Child */

export class Actions {
  #room;
  #redraw;
  /** The game that the player has once asked to resign. */
  #resigning = '';

  /**
   * @param {import('../../lib/index.js').Room} room
   * @param {() => void} redraw
   */
  constructor(room, redraw) {
    this.#room = room;
    this.#redraw = redraw;
  }

  /** @type {(id: string, text: string, act: () => Promise<unknown>, style?: string) => Child} */
  #action = (id, text, act, style) =>
    html('button', {id, class: style, 'data-key': id, onclick: () => act().catch(report)}, text);

  /** @param {string} text */
  #leave(text) {
    return this.#action('leave', text, () => this.#room.leave().then(() => go('/')));
  }

  /**
   * @param {'offersDraw' | 'wantsAgain'} wish
   * @param {string} what
   * @param {() => Promise<unknown>} agree
   * @returns {?Child[]} Null unless an offer is open.
   */
  #offer(wish, what, agree) {
    const {
      state: {seats},
      seat,
      declineOffer,
    } = this.#room;
    const makers = seats.filter(other => other[wish] && !other.bot).map(({name}) => name);
    if (seats[seat - 1][wish]) return [html('p', {class: 'quiet'}, `You have offered ${what}.`)];
    if (!makers.length) return null;
    return [
      html(
        'p',
        {class: 'offer', role: 'alert', 'data-key': 'offer'},
        `${listText(makers)} ${makers.length > 1 ? 'offer' : 'offers'} ${what}.`,
      ),
      this.#action('accept', 'Accept', agree, 'primary'),
      this.#action('decline', 'Decline', declineOffer),
    ];
  }

  /** @param {string} gameId */
  #setResigning(gameId) {
    this.#resigning = gameId;
    this.#redraw();
  }

  #whilePlaying() {
    const {
      state: {gameId, history, players, script, tournament},
      abort,
      draw,
      resign,
    } = this.#room;
    if (this.#resigning === gameId) {
      return [
        html('p', {class: 'offer'}, 'Resign this game?'),
        button('Play on', () => this.#setResigning('')),
        this.#action(
          'really-resign',
          'Resign',
          () => resign().finally(() => this.#setResigning('')),
          'danger',
        ),
      ];
    }
    const early =
      history && !tournament && !script?.hidden && new Set(history.movers).size < players.length;
    return [
      ...(this.#offer('offersDraw', 'a draw', draw) ?? [
        players.length > 1 && this.#action('draw', 'Offer a draw', draw),
      ]),
      early && this.#action('abort', 'Abort', abort),
      this.#action('resign', 'Resign', async () => this.#setResigning(gameId)),
    ];
  }

  /**
   * @param {boolean} contest False in a garden.
   * @param {import('../../lib/index.js').Tournament} [followed] The room's.
   * @returns {Child[]}
   */
  draw(contest, followed) {
    const {
      state: {phase, gameId, host, seats, challenged, tournament},
      seat,
      secret,
      again,
      addBot,
    } = this.#room;
    if (phase === Phase.PLAYING)
      return contest ? this.#whilePlaying() : [this.#leave('Leave the garden')];
    if (phase === Phase.OVER && tournament) {
      return [
        followed && html('p', {id: 'prospect', class: 'quiet'}, prospectText(followed)),
        html(
          'a',
          {id: 'standings', class: 'button primary', href: tournamentPath(tournament, secret)},
          'Standings',
        ),
        replayLink(gameId, secret, 'Replay'),
      ];
    }
    if (phase === Phase.OVER) {
      return [
        ...(this.#offer('wantsAgain', 'a rematch', again) ?? [
          this.#action('again', contest ? 'Play again' : 'Next season', again, 'primary'),
        ]),
        replayLink(gameId, secret, 'Replay'),
        html('a', {class: 'button', href: '/'}, 'New game'),
      ];
    }
    const bots = host === seats[seat - 1].name && !challenged;
    return [
      ...(bots
        ? [
            html('p', {class: 'quiet'}, 'Or start now against a bot:'),
            ...BOT_LEVELS.map(level =>
              this.#action(level, level[0].toUpperCase() + level.slice(1), () => addBot(level)),
            ),
          ]
        : []),
      this.#leave('Cancel'),
    ];
  }
}
