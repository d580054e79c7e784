// The live page of one tournament, for phones and for a projector.
import {drawLesson} from '../board/lessons.js';
import {drawRoomCard} from '../game/room_card.js';
import {tableOfJson} from '../game/table.js';
import {address, findGame} from '../site/api.js';
import {classes, html} from '../site/dom.js';
import {command, foldedPanel, pager, panel, playerLink} from '../site/parts.js';
import {keepFresh} from '../site/router.js';
import {countText, dateText, listText} from '../site/words.js';
import {drawCrosstable, drawLegend} from './crosstable.js';
import {fetchProgress, phaseText, takesEntries, termsText, tournamentLink} from './progress.js';

/**
 * @typedef {import('../site/dom.js').Child} Child
 * @typedef {import('../site/router.js').Page} Page
 * @typedef {import('./progress.js').Progress} Progress
 *
 * @typedef {object} Extras What play adds.
 * @property {string} [me]
 * @property {Child} [invite]
 * @property {Child} [entry]
 * @property {Child} [desk] The organiser's.
 */

const EVERY_MS = 1500;
const SLOWER_MS_PER_ENTRANT = 20;
const FINISHED_EVERY_MS = 15000;
const LINES = 100;
/** As many as fit a projector in large type. */
const ROOMY_LINES = 12;

/** @param {Progress} progress */
function headline(progress) {
  const winners = progress.places.filter(({rank}) => rank === 1).map(({name}) => name);
  if (progress.phase !== 'over' || progress.cancelled) return phaseText(progress);
  if (winners.length > 3) return `${winners.length} share first place`;
  return `${listText(winners)} ${winners.length > 1 ? 'share first place' : 'wins'}`;
}

/** @param {Progress} progress */
function drawEntrants({places}) {
  return panel(
    'Entrants',
    places.length
      ? html(
          'ul',
          {class: 'entrants'},
          ...places.map(({name, bot}) =>
            html('li', {}, playerLink(name), bot && html('small', {}, ' bot')),
          ),
        )
      : html('p', {class: 'quiet'}, 'No one has entered yet.'),
  );
}

/**
 * @param {Page} page
 * @param {Progress} progress
 */
function drawBoards({secret}, {states, pairings}) {
  const unshown = pairings.filter(({room}) => room).length - states.length;
  return (
    states.length > 0 &&
    html(
      'section',
      {class: 'boards'},
      html('h2', {}, 'In play'),
      html(
        'ul',
        {id: 'rooms', class: 'rooms'},
        ...states
          .map(tableOfJson)
          .map(table => drawRoomCard(table, address(`/watch/${table.room}`, {secret}, '#'), false)),
      ),
      unshown > 0 &&
        html('p', {class: 'quiet'}, `The table leads to ${countText(unshown, 'more game')}.`),
    )
  );
}

/**
 * @param {Page} page
 * @param {Progress} progress
 */
function drawCommands({server, secret}, progress) {
  const path = `/tournaments/${progress.name}`;
  const link = tournamentLink(server, location.origin, progress.name, secret);
  return foldedPanel(
    'In a terminal',
    html(
      'div',
      {id: 'commands'},
      takesEntries(progress) && command('meadow', 'tournament', 'join', link),
      command('curl', location.origin + address(path, {secret})),
    ),
  );
}

/**
 * @param {Page} page
 * @param {Progress} progress
 * @param {Extras} extras
 */
function drawTournament(page, progress, {me, invite, entry, desk}) {
  const {name, phase, places, acts} = progress;
  const {secret, query} = page;
  const kind = findGame(page.server, progress.game);
  const projected = query.has('projector');
  const from = Math.max(parseInt(query.get('cursor') ?? '') || 0, 0);
  const otherView = address(
    address(location.pathname, {projector: projected ? '' : 1}),
    {secret},
    '#',
  );
  page.draw(
    name,
    html(
      'div',
      {class: classes('tournament', phase, places.length > ROOMY_LINES && 'crowded')},
      html(
        'div',
        {class: 'spread'},
        html(
          'div',
          {},
          html('h1', {}, name),
          html('p', {class: 'quiet'}, termsText(page.server, progress)),
        ),
        html('p', {id: 'phase', role: 'status'}, headline(progress)),
      ),
      html(
        'div',
        {class: 'stack'},
        entry,
        phase === 'waiting'
          ? drawEntrants(progress)
          : drawCrosstable(progress, {secret, me, from, count: LINES}),
        phase !== 'waiting' && drawLegend(progress),
        pager(
          page,
          from + LINES < places.length && phase !== 'waiting' ? String(from + LINES) : null,
        ),
        acts.length > 0 &&
          panel(
            "The organiser's decisions",
            html(
              'ul',
              {id: 'acts'},
              ...acts.map(({message, done_unix: done}) =>
                html('li', {}, message, html('small', {}, ` ${dateText(done)}`)),
              ),
            ),
          ),
        desk,
        phase !== 'over' &&
          !projected &&
          kind &&
          foldedPanel(`How to play ${kind.title}`, drawLesson(kind)),
      ),
      html(
        'div',
        {class: 'stack'},
        takesEntries(progress) && invite,
        drawBoards(page, progress),
        !projected && drawCommands(page, progress),
        html(
          'p',
          {class: 'other-view'},
          html(
            'a',
            {href: otherView},
            projected ? "Leave the projector's view" : 'Show on a projector',
          ),
        ),
      ),
    ),
  );
}

/**
 * @param {Page} page
 * @param {(redraw: () => void, refresh: () => Promise<void>) => (progress: Progress) => Extras} [offerPlay]
 */
export async function showTournament(page, offerPlay) {
  /** @type {Progress | undefined} */
  let progress;
  let asked = 0;
  let answered = 0;
  const extras = offerPlay?.(draw, refresh);

  function draw() {
    if (progress) drawTournament(page, progress, extras?.(progress) ?? {});
  }

  async function refresh() {
    const turn = ++asked;
    const fresh = await fetchProgress(page, progress);
    if (turn < answered) return;
    answered = turn;
    progress = fresh;
    draw();
  }

  await keepFresh(
    page,
    () =>
      progress?.phase === 'over'
        ? FINISHED_EVERY_MS
        : EVERY_MS + SLOWER_MS_PER_ENTRANT * (progress?.entrants ?? 0),
    refresh,
  );
}
