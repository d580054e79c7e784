// A tournament's standings, with each game's result leading to its board.
import {address} from '../site/api.js';
import {classes, html} from '../site/dom.js';
import {playerLink, unseen} from '../site/parts.js';
import {facts} from '../site/words.js';

/**
 * @typedef {import('./progress.js').Pairing} Pairing
 * @typedef {import('./progress.js').Place} Place
 * @typedef {{pairing: Pairing, opponent?: Place, line?: number, isFirst: boolean}} Meeting
 */

const MARKS = {won: '1', drew: '½', lost: '0', playing: '•'};
const PHRASES = {won: 'won against', drew: 'drew with', lost: 'lost to', playing: 'is playing'};

/** @param {number} points */
function pointsText(points) {
  return points % 1 ? `${Math.floor(points) || ''}½` : String(points);
}

/** @param {Meeting} meeting */
function fortuneOf({pairing: {outcome}, isFirst}) {
  if (!outcome) return 'playing';
  if (outcome === 'drawn') return 'drew';
  return outcome === (isFirst ? 'first_won' : 'second_won') ? 'won' : 'lost';
}

/**
 * @param {Meeting} meeting
 * @param {Place} place
 * @param {string} secret
 * @param {boolean} withOpponent Whether the column leaves that unsaid.
 */
function drawResult(meeting, place, secret, withOpponent) {
  const {
    pairing: {second_entrant: second, outcome, reason, corrected, room, game_id: gameId},
    opponent,
  } = meeting;
  if (!second) return html('span', {class: 'result won'}, '1', html('small', {}, ' bye'));
  const fortune = fortuneOf(meeting);
  const phrase = outcome === 'neither' ? 'scored nothing against' : PHRASES[fortune];
  const label = facts(
    `${place.name} ${phrase} ${opponent?.name ?? 'an entrant'}`,
    reason === 'forfeit' && reason,
    corrected && 'corrected',
  );
  const path = room ? `/watch/${room}` : gameId && `/games/${gameId}`;
  return html(
    path ? 'a' : 'span',
    {class: `result ${fortune}`, href: path && address(path, {secret}, '#'), title: label},
    MARKS[fortune],
    corrected && '*',
    withOpponent && html('small', {}, ` v${meeting.line ?? ''}`),
    unseen(` ${label}`),
  );
}

/**
 * By entrant, in the order of play.
 * @param {import('./progress.js').Progress} progress
 */
function meetingsOf({places, pairings}) {
  const lines = new Map(places.map(({entrant}, i) => [entrant, i + 1]));
  const meetings = new Map(places.map(({entrant}) => [entrant, /** @type {Meeting[]} */ ([])]));
  for (const pairing of pairings) {
    const {first_entrant: first, second_entrant: second} = pairing;
    for (const [entrant, other] of [
      [first, second],
      [second, first],
    ]) {
      const line = lines.get(other ?? 0);
      meetings
        .get(entrant ?? 0)
        ?.push({pairing, line, opponent: places[(line ?? 0) - 1], isFirst: entrant === first});
    }
  }
  return meetings;
}

/**
 * A phone shows no tooltips, so the table's marks are spelt out.
 * @param {import('./progress.js').Progress} progress
 */
export function drawLegend({format, pairings}) {
  return html(
    'p',
    {id: 'legend', class: 'quiet'},
    [
      format === 'swiss'
        ? 'v2 means against number 2.'
        : 'Column 2 has the games against number 2.',
      pairings.some(({room}) => room) && `${MARKS.playing} is in play.`,
      pairings.some(({corrected}) => corrected) && '* was corrected.',
      'TB breaks ties. Each result leads to its game.',
    ]
      .filter(Boolean)
      .join(' '),
  );
}

/**
 * A Swiss has a column for each round, and a round robin for each opponent. Either way an opponent
 * goes by their line in the table, since a rank can be shared.
 * @param {import('./progress.js').Progress} progress
 * @param {{secret: string, me?: string, from: number, count: number}} showing
 */
export function drawCrosstable(progress, {secret, me, from, count}) {
  const {format, places, rounds} = progress;
  const swiss = format === 'swiss';
  const meetings = meetingsOf(progress);
  const columns = Array.from({length: swiss ? rounds : places.length}, (_, i) => i + 1);
  /** @type {(text: string | number, meaning: string) => HTMLElement} */
  const heading = (text, meaning) =>
    html('th', {scope: 'col', title: meaning}, text, unseen(` ${meaning}`));

  /** @type {(place: Place, line: number) => HTMLElement} */
  const drawRow = (place, line) =>
    html(
      'tr',
      {class: classes(place.name === me && 'me', place.entry)},
      html('td', {class: 'rank'}, line),
      html(
        'th',
        {scope: 'row'},
        playerLink(place.name),
        html(
          'small',
          {},
          ` ${facts(
            place.bot && 'bot',
            place.entry !== 'entered' && place.entry,
            line > place.rank && 'tied',
          )}`,
        ),
      ),
      html('td', {class: 'points'}, pointsText(place.points)),
      ...columns.map(column =>
        html(
          'td',
          {class: !swiss && column === line && 'own'},
          ...(meetings.get(place.entrant) ?? [])
            .filter(meeting => column === (swiss ? meeting.pairing.round : meeting.line))
            .map(meeting => drawResult(meeting, place, secret, swiss)),
        ),
      ),
      html('td', {class: 'quiet'}, place.tiebreak),
    );

  return html(
    'div',
    {class: 'card crosstable', role: 'group', tabindex: 0, 'aria-label': 'Standings'},
    html(
      'table',
      {},
      html(
        'thead',
        {},
        html(
          'tr',
          {},
          heading('#', 'Place'),
          html('th', {scope: 'col'}, 'Player'),
          heading('Pts', 'Points'),
          ...columns.map(column =>
            swiss
              ? heading(`R${column}`, `Round ${column}`)
              : heading(column, `Against ${places[column - 1].name}`),
          ),
          heading('TB', 'Tiebreak'),
        ),
      ),
      html(
        'tbody',
        {},
        ...places.slice(from, from + count).map((place, i) => drawRow(place, from + i + 1)),
      ),
    ),
  );
}
