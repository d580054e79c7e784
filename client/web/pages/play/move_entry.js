// A move on its way: picked, perhaps confirmed, and sent until the server has it on disk.
import {lookOfMove, placedBy} from '../board/built_in.js';
import {canvas, drawPiece} from '../board/pieces.js';
import {html} from '../site/dom.js';
import {button} from '../site/parts.js';
import {findPicks, preview} from './picks.js';
import {report} from './session.js';
import {browserNotes, tabNotes} from './storage.js';

/** @typedef {import('../board/view.js').View} View */

const UNKNOWN_PIECE = {text: '', shape: 'disc'};

export class MoveEntry {
  #room;
  #redraw;
  /** @type {View} */
  #view = [];
  /** What the picks were made from. They lapse if that changes. */
  #turn = '';
  /** @type {string[]} */
  #picked = [];
  #unconfirmed = '';
  sending = '';

  /**
   * Sends again any move that a reload cut short, which is safe.
   * @param {import('../../lib/index.js').Room} room
   * @param {() => void} redraw
   */
  constructor(room, redraw) {
    this.#room = room;
    this.#redraw = redraw;
    const unsent = tabNotes.get(`move/${room.name}`);
    if (room.seated && unsent?.position.gameId === room.state.gameId) {
      this.#deliver(unsent).catch(() => {});
    }
  }

  get #legal() {
    return this.sending ? [] : this.#room.legal;
  }

  get #picks() {
    return findPicks(this.#view, this.#legal, this.#picked.join(' '));
  }

  /** @param {{move: string, position: {gameId: string, ply: number}}} sent */
  async #deliver(sent) {
    const note = `move/${this.#room.name}`;
    this.sending = sent.move;
    tabNotes.set(note, sent);
    try {
      await this.#room.move(sent.move, sent.position);
    } finally {
      this.sending = '';
      tabNotes.set(note, null);
      this.#redraw();
    }
  }

  /** @param {string} move */
  send(move) {
    const {gameId, ply} = this.#room.state;
    this.#deliver({move, position: {gameId, ply}}).catch(report);
    this.#clear();
  }

  #clear() {
    this.#picked = [];
    this.#unconfirmed = '';
    this.#redraw();
  }

  /** @param {string} move */
  #choose(move) {
    if (!browserNotes.get('confirm')) return this.send(move);
    this.#picked = [];
    this.#unconfirmed = move;
    this.#redraw();
  }

  /** @param {string} words */
  #add(words) {
    this.#unconfirmed = '';
    this.#picked.push(words);
    const {moves} = this.#picks;
    if (moves.length === 1) this.#choose(moves[0]);
    else this.#redraw();
  }

  /**
   * An item that cannot come next starts the move afresh, or else takes it back.
   * @param {string} pick
   */
  #pickItem(pick) {
    if (this.#picks.lit.has(pick)) return this.#add(pick);
    const again = this.#picked.includes(pick);
    this.#picked = [];
    if (!again && this.#picks.lit.has(pick)) this.#add(pick);
    else this.#clear();
  }

  /**
   * Call first, on each drawing.
   * @param {View} view
   * @returns {{view: View, picking: import('../board/board.js').Picking}}
   */
  prepare(view) {
    const {state, seat, legal} = this.#room;
    const turn = [state.gameId, ...legal].join('\n');
    if (turn !== this.#turn) [this.#turn, this.#picked, this.#unconfirmed] = [turn, [], ''];
    this.#view = view;
    const {lit} = this.#picks;
    const move = this.sending || this.#unconfirmed;
    const piece = placedBy(state.game, state.seats[seat - 1]?.player - 1) ?? UNKNOWN_PIECE;
    return {
      view: move ? preview(view, move, piece) : view,
      picking: {
        canPick: pick => lit.has(pick),
        isPicked: pick => this.#picked.includes(pick),
        onPick: pick => this.#pickItem(pick),
      },
    };
  }

  drawChoices() {
    const {game} = this.#room.state;
    const {buttons, complete} = this.#picks;
    const soFar = this.#picked.join(' ');
    const move = this.#unconfirmed;
    /** @param {string} word */
    const choice = word => {
      const look = lookOfMove(game, word);
      return html(
        'button',
        {'data-pick': word, class: 'lit', onclick: () => this.#add(word)},
        look?.picture && canvas(drawPiece(look)),
        look?.label ?? word,
      );
    };
    return html(
      'div',
      {id: 'choices', class: 'buttons', role: 'group', 'aria-label': 'Your move'},
      ...(move
        ? [
            html(
              'button',
              {id: 'confirm', class: 'primary', onclick: () => this.send(move)},
              `Play ${lookOfMove(game, move)?.label ?? move}`,
            ),
            button('Cancel', () => this.#clear()),
          ]
        : [
            soFar && html('span', {class: 'so-far'}, `${soFar} …`),
            ...buttons.map(choice),
            soFar && complete && button(`Play ${soFar}`, () => this.#choose(soFar), 'primary'),
            soFar && button('Cancel', () => this.#clear()),
          ]),
    );
  }
}
