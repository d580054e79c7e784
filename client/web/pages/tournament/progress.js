// Keeps up with a tournament over HTTP, and words how far it has got.
import {address, findGame, getJson, playersAddress} from '../site/api.js';
import {clockText, countText, facts} from '../site/words.js';

/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {string} game
 * @property {'swiss' | 'round-robin'} format
 * @property {'waiting' | 'playing' | 'over'} phase
 * @property {number} round
 * @property {number} rounds
 * @property {number} entrants
 * @property {string} organiser
 * @property {?import('../site/words.js').Clock} clock
 * @property {boolean} rated
 * @property {boolean} private
 * @property {boolean} cancelled
 *
 * @typedef {object} Place
 * @property {number} rank
 * @property {string} name
 * @property {boolean} bot
 * @property {number} entrant
 * @property {'entered' | 'left' | 'removed'} entry
 * @property {number} points
 * @property {number} tiebreak
 *
 * @typedef {object} Pairing
 * @property {number} number
 * @property {number} round
 * @property {number} first_entrant
 * @property {?number} second_entrant
 * @property {?('first_won' | 'second_won' | 'drawn' | 'neither')} outcome
 * @property {?string} reason
 * @property {boolean} corrected
 * @property {?string} game_id
 * @property {?string} room
 *
 * @typedef {Summary & {places: Place[], pairings: Pairing[], states: any[], earlier_pairings: number,
 *   acts: Array<{message: string, done_unix: number}>}} Progress
 */

/** @type {(name: string, secret?: string) => string} */
export const tournamentPath = (name, secret) => address(`/tournaments/${name}`, {secret}, '#');

/**
 * A terminal takes it too.
 * @type {(server: import('../site/api.js').Server, site: string, name: string, secret: string) => string}
 */
export const tournamentLink = (server, site, name, secret) =>
  address(
    `${site}/tournaments/${name}`,
    {server: playersAddress(server), key: server.fingerprint, secret},
    '#',
  );

/**
 * Earlier rounds change only by an organiser's act, so they are fetched again only after one.
 * @param {import('../site/router.js').Page} page
 * @param {Progress} [known]
 * @returns {Promise<Progress>}
 */
export async function fetchProgress(page, known) {
  /** @type {(from: number) => Promise<any>} */
  const fetchFrom = from =>
    getJson(address(`/api/tournaments/${page.subject}`, {states: 1, from}), page);
  const settled = known?.pairings.slice(0, known.earlier_pairings) ?? [];
  const first = await fetchFrom(settled.length);
  if (known && settled.length && first.acts.length !== known.acts.length)
    return fetchProgress(page);
  const progress = {...first, pairings: [...settled, ...first.pairings]};
  for (let part = first; part.next_from;) {
    part = await fetchFrom(part.next_from);
    progress.pairings.push(...part.pairings);
    progress.places = part.places;
    if (!progress.states.length) progress.states = part.states;
  }
  return progress;
}

/** @param {Summary} summary */
export function phaseText({phase, round, rounds, cancelled}) {
  if (phase === 'waiting') return 'Open for entries';
  if (phase === 'playing') return rounds > 1 ? `Round ${round} of ${rounds}` : 'Under way';
  return cancelled ? 'Cancelled' : 'Finished';
}

/**
 * @param {import('../site/api.js').Server} server
 * @param {Summary} summary
 */
export function termsText(server, summary) {
  const {game, format, clock, rated, entrants, organiser} = summary;
  return facts(
    findGame(server, game)?.title ?? game,
    format === 'swiss' ? 'Swiss' : 'round robin',
    clockText(clock),
    rated && 'rated',
    summary.private && 'private',
    countText(entrants, 'entrant'),
    `run by ${organiser}`,
  );
}

/** @param {Summary} summary */
export function takesEntries({phase, format, round, rounds}) {
  return phase === 'waiting' || (phase === 'playing' && format === 'swiss' && round < rounds);
}
