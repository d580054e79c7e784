// The page to play on: /play/ROOM, with a seat if one is free.
import {Phase} from '../../lib/index.js';
import {GameScreen, drawChat, replayLink, stopClocks} from '../game/screen.js';
import {dismiss, showAlert} from '../site/alerts.js';
import {findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {button, foldedPanel} from '../site/parts.js';
import {drawDeadEnd, go, setAddress} from '../site/router.js';
import {sentence} from '../site/words.js';
import {Actions} from './actions.js';
import {drawInvite, linkProblem, roomLink, roomPath} from './invite.js';
import {askName} from './joining.js';
import {MoveEntry} from './move_entry.js';
import {VERBATIM, fieldOf} from './name_form.js';
import {drawPreferences} from './preferences.js';
import {tableOfRoom} from './room_table.js';
import {chatIn, messageOf, report} from './session.js';

/**
 * @typedef {import('../../lib/index.js').Client} Client
 * @typedef {import('../../lib/index.js').MeadowError} MeadowError
 * @typedef {import('../../lib/index.js').Room} Room
 * @typedef {import('../site/router.js').Page} Page
 * @typedef {import('./session.js').Session} Session
 */

const ELSEWHERE = 'This game is now open in another tab or on another device.';
const CHAT_PREVIEW_CHARACTERS = 80;

/**
 * On a phone the chat is below the screen, where an opponent's words would go unseen.
 * @param {import('../game/screen.js').ChatLine} line
 */
function previewChat({from, text}) {
  const chat = document.querySelector('.chat');
  if (!chat || chat.getBoundingClientRect().bottom <= innerHeight) return;
  const start = [...text].slice(0, CHAT_PREVIEW_CHARACTERS).join('');
  showAlert('chat', `${from} says: ${start}${start === text ? '' : '…'}`);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string} verb
 * @param {(text: string) => Promise<unknown> | void} send The text comes back if this fails.
 */
function drawLine(id, label, verb, send) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    const text = fieldOf(event.target, 'text');
    const input = event.target.text;
    input.value = '';
    if (!text) return;
    send(text)?.catch(error => {
      input.value ||= text;
      report(error);
    });
  }
  return html(
    'form',
    {class: 'line', onsubmit: submit},
    html('input', {
      ...(id === 'typed' && VERBATIM),
      id,
      name: 'text',
      'aria-label': label,
      placeholder: label,
      autocomplete: 'off',
      maxlength: 500,
    }),
    html('button', {}, verb),
  );
}

class RoomPage {
  #page;
  #session;
  #client;
  #room;
  #screen;
  #entry;
  #actions;
  #flipped = false;
  /** Why the player is no longer in the room, or in their seat. */
  #gone = '';
  /** The game as it stood when the server fell out of touch. */
  #frozen = /** @type {?import('../game/table.js').Table} */ (null);

  /**
   * @param {Page} page
   * @param {Session} session
   * @param {Client} client
   * @param {Room} room
   */
  constructor(page, session, client, room) {
    this.#page = page;
    this.#session = session;
    this.#client = client;
    this.#room = session.shown = room;
    this.#screen = new GameScreen(page);
    this.#entry = new MoveEntry(room, this.draw);
    this.#actions = new Actions(room, this.draw);
    const stopHearing = client.on('left', left => left.room === this.#room && this.#putOut(left));
    const stopPreviews = client.on('chat', line => {
      if (line.room === room.name && !line.spectator && line.from !== client.name)
        previewChat(line);
    });
    session.onChange(page.signal, this.draw);
    page.signal.addEventListener('abort', () => {
      stopHearing();
      stopPreviews();
      this.#depart();
    });
    dismiss(`turn ${room.name}`);
  }

  /** @param {import('../../lib/client.js').Events['left']} left */
  async #putOut({room, code, message, movedTo}) {
    if (movedTo) return go(roomPath(movedTo), {replace: true});
    this.#gone = code === 'seat_taken' ? ELSEWHERE : sentence(message);
    this.draw();
    if (code !== 'seat_taken') return;
    this.#room = await this.#client.watch(room.name, room.secret).catch(() => room);
    this.draw();
  }

  /** A contest in play is still followed, so that its turns are heard of on other pages. */
  #depart() {
    const room = this.#room;
    const over = room.state.phase === Phase.OVER;
    this.#session.shown = null;
    if (!this.#client.rooms.includes(room) || (room.seated && this.#contest && !over)) return;
    const replaying = location.pathname.startsWith('/games/');
    if (room.seated && replaying && !room.state.tournament) return;
    (room.seated && this.#contest && !room.state.tournament ? room.leave() : room.detach()).catch(
      () => {},
    );
  }

  get #contest() {
    return findGame(this.#page.server, this.#room.state.game)?.contest ?? true;
  }

  #status() {
    const {
      state: {phase, seeking, challenged},
      seat,
    } = this.#room;
    if (this.#gone) return this.#gone;
    if (this.#entry.sending) return 'Sending your move…';
    if (phase !== Phase.WAITING || !seat) return '';
    return challenged
      ? `Waiting for ${challenged} to accept.`
      : seeking
        ? 'Looking for an opponent…'
        : '';
  }

  #drawButtons() {
    const room = this.#room;
    const retake = () => go(location.href, {replace: true});
    if (this.#gone === ELSEWHERE)
      return [html('button', {id: 'retake', class: 'primary', onclick: retake}, 'Play here')];
    if (this.#gone) return [html('a', {class: 'button primary', href: '/'}, 'New game')];
    if (room.seat)
      return this.#actions.draw(
        this.#contest,
        this.#client.tournaments.find(({state}) => state.name === room.state.tournament),
      );
    return [
      html('p', {class: 'quiet'}, 'Every seat is taken, so you are watching.'),
      room.state.result && replayLink(room.state.gameId, room.secret, 'Replay'),
    ];
  }

  draw = () => {
    const room = this.#room;
    const {server} = this.#page;
    const {state, seat} = room;
    const live = this.#client.status === 'online' && this.#client.rooms.includes(room);
    const fresh = tableOfRoom(server, room);
    this.#frozen = live ? null : (this.#frozen ?? stopClocks(fresh));
    const table = this.#frozen ?? fresh;
    const {view, picking} = this.#entry.prepare(table.view);
    const waiting = table.phase === 'waiting';
    const invite = drawInvite(
      'Anyone who scans this code or opens this link can ' +
        (waiting || !this.#contest ? 'take a seat.' : 'watch.'),
      roomLink(server, room),
    );
    const inviting = waiting && !state.challenged && !this.#gone;
    const chequered = view.some(block => block.chequered);
    const second = chequered && state.players.length === 2 && state.seats[seat - 1]?.player === 2;
    this.#screen.draw(
      {...table, view},
      {
        me: this.#client.name,
        status: this.#status(),
        stage: inviting && invite,
        drawing: {picking, flipped: second !== this.#flipped},
        controls: [
          Boolean(seat) && this.#entry.drawChoices(),
          html(
            'div',
            {id: 'actions', class: 'buttons'},
            ...this.#drawButtons(),
            chequered &&
              button('Flip', () => {
                this.#flipped = !this.#flipped;
                this.draw();
              }),
          ),
          Boolean(seat) && drawPreferences(),
        ],
        panels: [drawChat(chatIn(room.name), drawLine('say', 'Say something', 'Send', room.say))],
        lastPanels: [
          Boolean(seat) &&
            foldedPanel(
              'Type a move',
              drawLine('typed', 'Your move', 'Play', move => this.#entry.send(move)),
            ),
          !inviting && foldedPanel('Share this room', invite),
        ],
      },
    );
  };
}

/**
 * @param {Page} page
 * @param {Client} client
 */
async function enter({subject, secret}, client) {
  const seated = client.rooms.find(room => room.seated && room.name === subject);
  return (
    seated ??
    client
      .join(subject, secret)
      .catch((/** @type {MeadowError} */ error) =>
        ['room_full', 'not_allowed'].includes(error.code)
          ? client.watch(subject, secret)
          : Promise.reject(error),
      )
  );
}

/**
 * @param {Page} page
 * @param {Session} session
 */
export async function showRoom(page, session) {
  const {client} = session;
  const problem = linkProblem(page, client?.serverKey);
  if (problem) return drawDeadEnd(page, 'You cannot join this room', problem);
  if (!client) return askName(page, session);
  session.onChange(
    page.signal,
    () => session.client === client || go(location.href, {replace: true}),
  );
  try {
    const room = await enter(page, client);
    if (page.signal.aborted) return;
    setAddress(roomLink(page.server, room).replace(/^.*?(?=\/play\/)/, ''));
    new RoomPage({...page, secret: room.secret}, session, client, room).draw();
  } catch (error) {
    if (['no_such_room', 'bad_name'].includes(/** @type {MeadowError} */ (error).code)) page.lost();
    else drawDeadEnd(page, 'You cannot join this room', messageOf(error));
  }
}
