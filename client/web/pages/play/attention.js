// Tells a player, on any page, of what wants them: a turn, a challenge, a notice.
import {dismiss, showAlert, showTrouble} from '../site/alerts.js';
import {findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {button} from '../site/parts.js';
import {go, setTitlePrefix} from '../site/router.js';
import {clockText, facts, sentence} from '../site/words.js';
import {chime} from './chime.js';
import {roomPath} from './invite.js';
import {awaits, listMyGames} from './my_games.js';
import {attendToTournaments} from './my_tournaments.js';
import {clockOf} from './room_table.js';
import {report} from './session.js';

/**
 * @typedef {import('../../lib/index.js').Client} Client
 * @typedef {import('./session.js').Session} Session
 */

/**
 * @param {Client} client
 * @param {Session} session
 */
function attendToTurns(client, session) {
  /** @type {Set<string>} The rooms that await the player, of those that the client is not in. */
  let elsewhere = new Set();

  function showTitle() {
    const waiting = elsewhere.size > 0 || client.rooms.some(room => room.legal.length);
    setTitlePrefix(waiting && client.status !== 'stopped' ? '● Your move' : '');
  }

  /** No event tells of a move that was made on another device. */
  async function catchUp() {
    if (client.status !== 'online' || !client.name) return;
    const due = (await listMyGames(client)).filter(summary => awaits(summary, client.name));
    const followed = client.rooms.map(room => room.name);
    elsewhere = new Set(due.map(({room}) => room).filter(name => !followed.includes(name)));
    showTitle();
  }

  /** @param {string} name */
  function call(name) {
    if (name === session.shown?.name) return;
    showAlert(
      `turn ${name}`,
      `It is your move in ${name}.`,
      html('a', {class: 'button primary', href: roomPath({name})}, 'Go'),
    );
  }

  client.on('turn', room => {
    chime();
    // A game that has only just started is about to be shown.
    setTimeout(() => room.legal.length && call(room.name));
  });
  client.on('turnElsewhere', ({room}) => {
    elsewhere.add(room);
    chime();
    call(room);
  });
  client.on('change', room => {
    elsewhere.delete(room.name);
    if (!room.legal.length) dismiss(`turn ${room.name}`);
  });
  client.on('left', ({room, message, movedTo}) => {
    if (room === session.shown || movedTo) return;
    showAlert(`turn ${room.name}`, `${room.name}: ${sentence(message)}`);
  });
  for (const event of /** @type {const} */ (['change', 'turnElsewhere', 'left', 'status'])) {
    client.on(event, showTitle);
  }
  client.on('status', catchUp);
  document.addEventListener('visibilitychange', catchUp);
}

/**
 * @param {Client} client
 * @param {Session} session
 */
function attendToChallenges(client, {server}) {
  let chimedFor = '';
  client.on('challenge', ({from, room, game, clock, rated}) => {
    const terms = facts(
      findGame(server, game)?.title ?? game,
      clockText(clockOf(clock)),
      rated && 'rated',
    );
    /** @type {(act: () => unknown) => () => void} */
    const answer = act => () => {
      dismiss(`challenge ${room}`);
      act();
    };
    if (room !== chimedFor) chime();
    chimedFor = room;
    showAlert(
      `challenge ${room}`,
      `${from} challenges you: ${terms}.`,
      button(
        'Accept',
        answer(() => go(roomPath({name: room}))),
        'primary',
      ),
      button(
        'Decline',
        answer(() => client.request('decline', {room}).catch(report)),
      ),
    );
  });
  client.on('withdrawn', ({from, room}) =>
    showAlert(`challenge ${room}`, `The challenge from ${from} is withdrawn.`),
  );
}

/**
 * @param {Client} client
 * @param {Session} session
 */
export function attend(client, session) {
  attendToTurns(client, session);
  attendToChallenges(client, session);
  attendToTournaments(client, session);
  client.on('status', status => status === 'reconnecting' && showTrouble('store', ''));
  client.on('notice', ({code, message}) => {
    if (code === 'paused' || code === 'resumed')
      showTrouble('store', code === 'paused' ? sentence(message) : '');
    else if (code === 'moves_lost')
      showAlert(
        code,
        message,
        button('OK', () => dismiss(code)),
      );
    else showAlert('notice', sentence(message));
  });
}
