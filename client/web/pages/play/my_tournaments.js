// Keeps an entrant in touch with their tournaments on every page, and takes them to each game.
import {Entry, Phase} from '../../lib/index.js';
import {statusText} from '../game/table.js';
import {showAlert} from '../site/alerts.js';
import {html} from '../site/dom.js';
import {go, setTitlePrefix} from '../site/router.js';
import {tournamentPath} from '../tournament/progress.js';
import {chime} from './chime.js';
import {roomPath} from './invite.js';
import {tableOfRoom} from './room_table.js';
import {browserNotes, tabNotes} from './storage.js';

/**
 * @typedef {import('../../lib/index.js').Client} Client
 * @typedef {import('../../lib/index.js').Tournament} Tournament
 * @typedef {import('./session.js').Session} Session
 * @typedef {{name: string, secret: string, playing: boolean}} Note
 */

const MAX_NOTES = 32;

/**
 * Those that this browser has entered or organised, the latest first. The server keeps no such list.
 * @param {Client} client
 * @returns {Note[]}
 */
function notesOf(client) {
  return browserNotes.get(`tournaments/${client.name.toLowerCase()}`) ?? [];
}

/**
 * @param {Client} client
 * @param {string} name
 * @param {Note} [note] Left out to forget it.
 */
function keepNote(client, name, note) {
  const others = notesOf(client).filter(other => other.name !== name);
  browserNotes.set(
    `tournaments/${client.name.toLowerCase()}`,
    [...(note ? [note] : []), ...others].slice(0, MAX_NOTES),
  );
}

/** @param {Tournament} tournament */
export function isPlayingIn({state: {entry, phase}}) {
  return entry === Entry.ENTERED && phase !== Phase.OVER;
}

/** @param {Session} session */
export function drawPrivateTournaments({client}) {
  const notes = client ? notesOf(client).filter(({secret}) => secret) : [];
  return (
    notes.length > 0 &&
    html(
      'section',
      {},
      html('h2', {}, 'Your private tournaments'),
      html(
        'ul',
        {id: 'private', class: 'card list'},
        ...notes.map(({name, secret}) =>
          html('li', {}, html('a', {href: tournamentPath(name, secret)}, html('b', {}, name))),
        ),
      ),
    )
  );
}

/**
 * Once for each game, so that a player can look at the standings meanwhile. A tab that is out of
 * sight only calls, since it would take the seat from the one in use.
 * @param {Tournament} tournament
 * @param {Session} session
 */
function callToGame({state: {name, room, secret, round}}, {shown, server, client}) {
  if (
    !room ||
    tabNotes.get(`seated/${name}`) === room ||
    new URLSearchParams(location.search).has('projector')
  )
    return;
  if (document.hidden) {
    setTitlePrefix('● Your game');
    return chime();
  }
  tabNotes.set(`seated/${name}`, room);
  if (location.pathname === `/play/${room}`) return;
  const path = roomPath({name: room, secret});
  const begun = `Your game in round ${round} of ${name} has begun.`;
  const before = shown?.state.tournament === name ? shown : null;
  chime();
  if (!before && shown?.seated && shown.state.phase === Phase.PLAYING && shown.state.clock) {
    return showAlert(`turn ${room}`, begun, html('a', {class: 'button primary', href: path}, 'Go'));
  }
  const result = before?.state.result
    ? `${statusText(tableOfRoom(server, before), client?.name)} `
    : '';
  showAlert(`tournament ${name}`, result + begun);
  go(path, {replace: Boolean(before)});
}

/**
 * @param {Client} client
 * @param {Session} session
 */
export function attendToTournaments(client, session) {
  /** @type {Set<string>} */
  const asked = new Set();

  /** @type {(name: string, secret: string) => void} */
  function follow(name, secret) {
    if (asked.has(name)) return;
    asked.add(name);
    client.followTournament(name, secret).catch(error => {
      if (error.temporary) asked.delete(name);
      if (error.code === 'no_such_tournament') keepNote(client, name);
    });
  }

  client.on('status', status => {
    if (status !== 'online') return;
    for (const {name, secret, playing} of notesOf(client)) if (playing) follow(name, secret);
  });
  // They may have entered on another device.
  client.on(
    'change',
    ({seated, secret, state: {tournament}}) => seated && tournament && follow(tournament, secret),
  );
  client.on('tournament', tournament => {
    const {name, secret, entry, organiser} = tournament.state;
    if (entry || organiser === client.name)
      keepNote(client, name, {name, secret, playing: isPlayingIn(tournament)});
    callToGame(tournament, session);
    session.announce();
  });
  document.addEventListener('visibilitychange', () => {
    if (session.client !== client || document.hidden) return;
    for (const tournament of client.tournaments) callToGame(tournament, session);
  });
}

/**
 * What comes next, for an entrant who has no game in play.
 * @param {Tournament} tournament
 */
export function prospectText({state: {phase, entry, bye, round, rounds, format, cancelled}}) {
  if (phase === Phase.OVER)
    return cancelled ? 'The tournament is cancelled.' : 'The tournament is over.';
  if (entry === Entry.REMOVED) return 'The organiser has removed you.';
  if (entry !== Entry.ENTERED)
    return phase === Phase.WAITING
      ? 'You have left it.'
      : 'You left, or missed two games in a row. You can come back from the standings.';
  if (phase === Phase.WAITING)
    return 'You have entered. Keep this site open, and each game will come up by itself.';
  if (format === 'swiss' && round === rounds) return 'The last games are being played.';
  return `${bye ? 'You have no game just now. ' : ''}Your next game will come up by itself.`;
}
