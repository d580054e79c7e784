// The server's JSON, as docs/http.md describes it.

/**
 * @typedef {{glyph: string, label: string, colour: string, empty: boolean}} Kind
 *
 * @typedef {object} Grid
 * @property {number} rows
 * @property {number} columns
 * @property {?string} row_labels
 * @property {?string} column_labels
 * @property {Kind[]} kinds
 * @property {number[]} cells Indexes into `kinds`, row by row.
 * @property {number[]} last This and the next two are indexes into `cells`.
 * @property {number[]} removed
 * @property {number[]} scored
 * @property {number[][]} boxes Each is top, left, bottom and right.
 *
 * @typedef {object} Seat
 * @property {string} name
 * @property {boolean} bot
 * @property {number} rating
 * @property {number} rating_change
 * @property {boolean} [connected]
 * @property {boolean} [offers_draw]
 *
 * @typedef {{base_ms: number, increment_ms: number, move_ms?: number}} Clock
 *
 * @typedef {object} Game What a live game and a finished one share.
 * @property {string} game
 * @property {string} game_id
 * @property {string} title
 * @property {string} room
 * @property {string} status
 * @property {number} ply
 * @property {boolean} rated
 * @property {?Clock} clock
 * @property {Object<string, number|string>} options
 * @property {Seat[]} seats
 * @property {Array<?string>} player_labels
 * @property {Array<?string>} moves
 * @property {Array<?string>} movers
 * @property {Object<string, string>} move_names
 *
 * @typedef {{scores: number[], clocks_ms: ?number[], grid: Grid}} Position
 * @typedef {{name: string, count: number}} Count
 *
 * @typedef {object} Live
 * @property {'waiting'|'playing'|'over'} phase
 * @property {?string} turn
 * @property {boolean} clock_running
 * @property {?number} move_left_ms
 * @property {boolean} private
 * @property {number} spectators
 * @property {number} open_seats
 * @property {{seasons: number, kinds: Count[]}} [tally]
 *
 * @typedef {Game & Position & Live} Room
 * @typedef {Game & {states: Position[], ended_unix: number}} FinishedGame
 * @typedef {{game: string, title: string, rules: string, contest: boolean}} GameKind
 * @typedef {{advertise: ?string, port: number, fingerprint: string, games: GameKind[]}} Server
 */

const PATIENCE_MS = 15000;

/** The secret of the private room that this page shows, or ''. */
export const secret = new URLSearchParams(location.search).get('secret') || '';

/**
 * @param {string} path
 * @param {Object<string, string>} [query] Empty values are left out.
 */
export function address(path, query = {}) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return text ? `${path}?${text}` : path;
}

/**
 * @param {string} url
 * @param {string} [method]
 * @returns {Promise<?Response>} Null if the server cannot be reached.
 */
export function ask(url, method = 'GET') {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  return fetch(url, {method, signal: patience.signal}).catch(() => null);
}

/**
 * @param {string} url
 * @returns {Promise<any>} Null on any failure.
 */
export async function getJson(url) {
  const response = await ask(url);
  return response && response.ok ? response.json().catch(() => null) : null;
}

/**
 * Waits longer after each failure, and unevenly, so that a crowd does not return all at once.
 * @param {number} failures
 * @returns {Promise<void>}
 */
export function backOff(failures) {
  const ms = Math.min(4000, 400 * 2 ** failures) * (0.5 + Math.random() / 2);
  return new Promise(resolve => setTimeout(resolve, ms));
}

/**
 * Tries until the server answers.
 * @param {string} url
 * @param {() => void} [onFailure]
 * @returns {Promise<any>}
 */
export async function insist(url, onFailure) {
  for (let failures = 0; ; failures++) {
    const answer = await getJson(url);
    if (answer) return answer;
    if (onFailure) onFailure();
    await backOff(failures);
  }
}

/**
 * Where players connect.
 * @param {Server} server
 */
export function playersAddress(server) {
  return server.advertise || `${location.hostname}:${server.port}`;
}
