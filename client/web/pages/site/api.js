// The server's JSON, as docs/http.md describes it.
import {showTrouble} from './alerts.js';

/**
 * @typedef {{name: string, help: string, default_value: string, min: number, max: number}} Option
 *
 * @typedef {object} GameKind
 * @property {string} game
 * @property {string} title
 * @property {string} rules
 * @property {boolean} contest
 * @property {number} min_players
 * @property {number} max_players
 * @property {Option[]} options
 *
 * @typedef {object} Server
 * @property {?string} advertise
 * @property {number} port
 * @property {string} fingerprint
 * @property {?string} url
 * @property {boolean} web_play
 * @property {GameKind[]} games
 *
 * @typedef {{signal?: AbortSignal, secret?: string}} Asking
 */

const PATIENCE_MS = 15000;
export const UNREACHABLE = 'The server is not answering. Reconnecting…';

/** The server's last word on a request. */
export class Refusal extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`the server answered ${status}`);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {Object<string, ?(string | number | undefined)>} fields Empty ones are left out.
 * @param {'?' | '#'} [mark]
 */
export function address(path, fields, mark = '?') {
  const given = Object.entries(fields).filter(([, value]) => value || value === 0);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? path + mark + text.replace(/%3A/g, ':') : path;
}

/**
 * Never resolves once the signal has aborted, so a page that is gone just stops.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(ms, signal) {
  return new Promise(resolve => setTimeout(() => signal?.aborted || resolve(), ms));
}

/**
 * Waits longer after each failure, and unevenly, so that a crowd does not return all at once.
 * @param {number} failures
 * @param {AbortSignal} [signal]
 */
export function backOff(failures, signal) {
  return pause((Math.min(4000, 400 * 2 ** failures) * (1 + Math.random())) / 2, signal);
}

/**
 * Throws a Refusal if asking again cannot help, and another error if it can.
 * @param {string} url
 * @param {string} type
 * @param {Asking} asking A secret goes in a header, which no proxy logs.
 */
export async function ask(url, type, {signal, secret}) {
  const response = await fetch(url, {
    signal,
    headers: {Accept: type, ...(secret && {'Meadow-Secret': secret})},
  });
  if (response.ok) return response;
  const final = response.status <= 500 && ![408, 429].includes(response.status);
  throw final ? new Refusal(response.status) : new Error(response.statusText);
}

/**
 * Tries until the server answers or refuses.
 * @param {string} url
 * @param {Asking} asking
 * @returns {Promise<any>}
 */
export async function getJson(url, {signal, secret} = {}) {
  for (let failures = 0; ; failures++) {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), PATIENCE_MS);
    try {
      const response = await ask(url, 'application/json', {signal: patience.signal, secret});
      const answer = await response.json();
      showTrouble('http', '');
      if (!signal?.aborted) return answer;
    } catch (error) {
      if (error instanceof Refusal && !signal?.aborted) throw error;
      if (!signal?.aborted) showTrouble('http', UNREACHABLE);
    }
    await backOff(failures, signal);
  }
}

/** @returns {Promise<Server>} */
export function describeServer() {
  return getJson('/api/server').catch(error => {
    showTrouble('http', `This page cannot start: ${error.message}.`);
    throw error;
  });
}

/**
 * Where terminals connect.
 * @param {Server} server
 */
export function playersAddress(server) {
  return server.advertise || `${location.hostname}:${server.port}`;
}

/**
 * @param {Server} server
 * @param {string} game
 */
export function findGame(server, game) {
  return server.games.find(kind => kind.game === game.toLowerCase());
}
