// What play adds to a tournament's page: a code to scan, and a way in and out.
import {Entry} from '../../lib/index.js';
import {html} from '../site/dom.js';
import {button} from '../site/parts.js';
import {drawDeadEnd, setAddress} from '../site/router.js';
import {takesEntries, tournamentLink, tournamentPath} from '../tournament/progress.js';
import {showTournament} from '../tournament/tournament_page.js';
import {drawInvite, linkProblem, roomPath, siteAddress} from './invite.js';
import {isPlayingIn, prospectText} from './my_tournaments.js';
import {NameForm, drawLinkHint} from './name_form.js';
import {organisersDesk} from './organising.js';
import {report} from './session.js';

/**
 * @typedef {import('../site/router.js').Page} Page
 * @typedef {import('../tournament/progress.js').Progress} Progress
 * @typedef {import('./session.js').Session} Session
 */

/**
 * The code is as short as it can be, to scan from the back of a room.
 * @param {Page} page
 * @param {Progress} progress
 * @param {boolean} canPlay
 */
export function drawTournamentInvite({server, secret}, {name, phase}, canPlay) {
  const text = !canPlay
    ? 'Scan the code to follow along.'
    : phase === 'waiting'
      ? 'Scan the code or open the link to enter.'
      : 'Scan the code to enter, and play from the next round.';
  return html(
    'div',
    {class: 'card'},
    drawInvite(
      text,
      tournamentLink(server, siteAddress(server), name, secret),
      siteAddress(server) + tournamentPath(name, secret),
    ),
  );
}

/**
 * @param {Page} page
 * @param {Session} session
 * @param {() => void} redraw
 * @param {() => Promise<void>} refresh
 */
function entryForm(page, session, redraw, refresh) {
  const names = new NameForm(session, redraw);
  let leaving = false;

  /** @param {boolean} wanted */
  function askToLeave(wanted) {
    leaving = wanted;
    redraw();
  }

  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  const enter = event =>
    names.submit(event, async client => {
      await client.request('enterTournament', {name: page.subject, secret: page.secret});
      await refresh();
    });

  /** @param {import('../../lib/index.js').Tournament} tournament */
  function drawEntered(tournament) {
    const {room, secret} = tournament.state;
    const leave = () =>
      tournament
        .leave()
        .then(refresh, report)
        .finally(() => askToLeave(false));
    return html(
      'div',
      {id: 'entry', class: 'card spread'},
      html(
        'p',
        {role: 'status'},
        !room
          ? prospectText(tournament)
          : leaving
            ? 'Leaving loses your game in play.'
            : 'Your game is in play.',
      ),
      html(
        'div',
        {class: 'buttons'},
        ...(leaving
          ? [button('Stay', () => askToLeave(false)), button('Really leave', leave, 'danger')]
          : [
              room &&
                html(
                  'a',
                  {class: 'button primary', href: roomPath({name: room, secret})},
                  'Go to your game',
                ),
              button('Leave', () => askToLeave(true)),
            ]),
      ),
    );
  }

  /** @type {(progress: Progress, tournament?: import('../../lib/index.js').Tournament) => import('../site/dom.js').Child} */
  return (progress, tournament) => {
    if (progress.phase === 'over') return null;
    if (tournament && isPlayingIn(tournament)) return drawEntered(tournament);
    if (tournament?.state.entry === Entry.REMOVED)
      return html('p', {id: 'entry', class: 'card'}, prospectText(tournament));
    const back = progress.places.some(({name}) => name === session.client?.name);
    if (!back && !takesEntries(progress))
      return html('p', {id: 'entry', class: 'quiet'}, 'Entries are closed.');
    const organising = progress.organiser === session.client?.name;
    return html(
      'form',
      {id: 'entry', class: 'card', onsubmit: enter},
      names.drawFields(),
      names.drawProblem(),
      html(
        'div',
        {class: 'buttons even'},
        html(
          'button',
          {id: 'enter', class: !organising && 'primary', 'aria-disabled': names.busy},
          back ? 'Come back' : organising ? 'Play in it too' : 'Enter the tournament',
        ),
      ),
      drawLinkHint(session),
    );
  };
}

/**
 * @param {Page} page
 * @param {Session} session
 */
export async function showTournamentWithPlay(page, session) {
  const problem = linkProblem(page, session.client?.serverKey);
  if (problem) return drawDeadEnd(page, 'You cannot enter this tournament', problem);
  const followed = () =>
    session.client?.tournaments.find(
      ({state}) => state.name.toLowerCase() === page.subject.toLowerCase(),
    );
  const following = session.client?.followTournament(page.subject, page.secret).catch(() => null);
  // A connection can follow only so many.
  page.signal.addEventListener('abort', () => {
    const tournament = followed();
    if (tournament && !isPlayingIn(tournament)) tournament.unfollow().catch(() => {});
  });

  const show = () =>
    showTournament(page, (redraw, refresh) => {
      const drawEntry = entryForm(page, session, redraw, refresh);
      const drawDesk = organisersDesk(redraw, refresh);
      session.onChange(page.signal, redraw);
      return progress => {
        const tournament = followed();
        const me = session.client?.name;
        const invite = drawTournamentInvite(page, progress, true);
        if (page.query.has('projector')) return {invite};
        return {
          me,
          invite,
          entry: drawEntry(progress, tournament),
          desk: tournament && me === progress.organiser && drawDesk(progress, tournament),
        };
      };
    });

  await show().catch(async error => {
    // Its organiser and entrants need no link.
    const {name = '', secret = ''} = (await following)?.state ?? {};
    if (!secret || secret === page.secret || page.signal.aborted) throw error;
    page.secret = secret;
    setAddress(tournamentPath(name, secret));
    await show();
  });
}
