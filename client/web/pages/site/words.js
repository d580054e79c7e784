// How the pages word times, terms and results.

/** @typedef {{base_ms: number, increment_ms: number, move_ms?: number}} Clock */
/** @typedef {{winner: ?string, reason: string, ranks?: number[]}} Result */

/** @type {Map<string, string>} */
const WAYS_TO_WIN = new Map(
  Object.entries({
    line: 'with a line',
    target: 'by reaching the target',
    count: 'with the higher score',
    resigned: 'by resignation',
    timeout: 'on time',
    abandoned: 'because the other side left',
    forfeit: 'by forfeit',
    illegal_move: 'because the other side made an illegal move',
    crashed: 'because the other side crashed',
    checkmate: 'by checkmate',
  }),
);

/** @type {Map<string, string>} */
const ENDS_WITH_NO_WINNER = new Map(
  Object.entries({
    agreed: 'Drawn by agreement.',
    count: 'A draw: the scores are level.',
    aborted: 'The game was aborted.',
    abandoned: 'The game was abandoned.',
    closed: 'The operator closed the game.',
    cancelled: 'The game was cancelled.',
    forfeit: 'The game was forfeited.',
    bloomed: 'The garden is in full bloom.',
  }),
);

/** @param {string[]} names */
export function listText(names) {
  return names.length < 2
    ? names.join('')
    : `${names.slice(0, -1).join(', ')} and ${names.slice(-1)}`;
}

/** @type {(count: number, thing: string) => string} */
export const countText = (count, thing) => `${count} ${thing}${count === 1 ? '' : 's'}`;

/**
 * The server's messages start small and end bare, to suit a terminal's line.
 * @param {string} message
 */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.!?]$/.test(message) ? '' : '.');
}

/**
 * Rounds up, so that 0:00 means that time has run out.
 * @param {number} ms
 */
export function timeText(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * As the terminal words them, such as "5+3" and "10s a move".
 * @param {?Clock} clock
 */
export function clockText(clock) {
  if (!clock) return '';
  const {base_ms: base, increment_ms: increment, move_ms: move} = clock;
  const start = base % 60000 ? `${base / 1000}s` : base / 60000;
  return facts(base && `${start}+${increment / 1000}`, move && `${move / 1000}s a move`);
}

/** @type {(...parts: unknown[]) => string} */
export const facts = (...parts) => parts.filter(Boolean).join(' · ');

/** @param {number} unix */
export function dateText(unix) {
  return new Date(unix * 1000).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'});
}

/**
 * @param {Result} result
 * @param {string[]} names In the order of the ranks.
 * @param {string} [me]
 */
export function resultText({winner, reason, ranks = []}, names, me) {
  const aside = `(${reason.replace(/_/g, ' ')})`;
  if (winner) {
    return `${winner === me ? 'You win' : `${winner} wins`} ${WAYS_TO_WIN.get(reason) ?? aside}.`;
  }
  const first = names.filter((_, i) => ranks[i] === 1);
  if (first.length && first.length < names.length) return `${listText(first)} win ${aside}.`;
  if (ranks.length && !first.length)
    return `${ranks.length > 1 ? 'Everyone' : names[0]} loses ${aside}.`;
  return (
    ENDS_WITH_NO_WINNER.get(reason) ?? `${first.length > 1 ? 'A draw' : 'Game over'} ${aside}.`
  );
}
