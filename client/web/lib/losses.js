// Notices when a server comes back with less of a game than it had shown.
import {MeadowError} from './error.js';

/** @typedef {import('./generated/meadow_pb.js').State} State */

/**
 * @param {State} seen
 * @param {?Pick<State, 'ply' | 'history' | 'result'>} now Null if the game is gone.
 */
function whatRemains(seen, now) {
  if (!now) return 'no longer has it';
  if (now.ply < seen.ply) return `now has ${now.ply}`;
  const moves = now.history?.moves ?? [];
  const differs = seen.history?.moves.some(
    (move, i) => move !== '?' && (moves[i] ?? move) !== move,
  );
  if (differs) return 'now has other moves';
  return seen.result && !now.result ? 'now has no result' : '';
}

/**
 * @param {import('./client.js').Client} client
 * @param {import('./room.js').Room} room Before it takes the state.
 * @param {State} state
 * @returns {Promise<string>} What is lost, or ''.
 */
export async function findLoss(client, {state: seen, secret}, state) {
  if (!seen.ply) return '';
  let remains = whatRemains(seen, state);
  if (state.gameId !== seen.gameId) {
    remains = await client.request('getGame', {gameId: seen.gameId, secret}).then(
      (/** @type {import('./generated/meadow_pb.js').GameRecord} */ record) =>
        whatRemains(seen, {...record, ply: record.plies || (record.history?.moves.length ?? 0)}),
      error =>
        error instanceof MeadowError && error.code === 'no_such_record'
          ? whatRemains(seen, null)
          : '',
    );
  }
  return (
    remains &&
    `Part of a game is lost. In ${seen.room}, game ${seen.gameId} had ` +
      `${seen.ply} move${seen.ply === 1 ? '' : 's'}, but the server ${remains}. ` +
      'It may have been restored from an older backup.'
  );
}
