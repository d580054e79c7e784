// What someone with no name yet sees at a room's link: who is there, the game, and a way in.
import {drawLesson} from '../board/lessons.js';
import {glimpseRoom} from '../game/stream.js';
import {tableOfJson} from '../game/table.js';
import {address, findGame} from '../site/api.js';
import {html} from '../site/dom.js';
import {panel} from '../site/parts.js';
import {go} from '../site/router.js';
import {listText} from '../site/words.js';
import {NameForm, drawLinkHint} from './name_form.js';

/**
 * @param {import('../game/table.js').Table} table
 * @param {boolean} contest
 */
function sceneText({title, room, players, openSeats, phase}, contest) {
  const names = players.map(({name}) => name);
  if (contest && openSeats <= 0) return `Every seat is taken, but you can watch ${title} and chat.`;
  if (phase !== 'waiting' || !names.length) return `This is ${title}, in ${room}.`;
  return `${listText(names)} ${names.length > 1 ? 'are' : 'is'} waiting to play ${title}.`;
}

/**
 * Throws a Refusal if there is no such room, so that no one claims a name for nothing.
 * @param {import('../site/router.js').Page} page
 * @param {import('./session.js').Session} session
 */
export async function askName(page, session) {
  const {server, subject, secret} = page;
  const names = new NameForm(session, draw);
  const state = await glimpseRoom(page);
  const kind = state && findGame(server, state.game);
  const scene = kind ? sceneText(tableOfJson(state), kind.contest) : `This is ${subject}.`;

  function draw() {
    page.draw(
      `Join ${subject}`,
      html(
        'div',
        {class: 'narrow join'},
        html(
          'form',
          {
            class: 'card',
            onsubmit: event =>
              names.submit(event, () => page.signal.aborted || go(location.href, {replace: true})),
          },
          html('h1', {}, 'Pull up a seat'),
          html('p', {id: 'scene'}, `${scene} Choose a name. There is no password.`),
          names.drawFields(),
          names.drawProblem(),
          html(
            'div',
            {class: 'buttons even'},
            html('button', {id: 'join', class: 'primary', 'aria-disabled': names.busy}, 'Play'),
            html(
              'a',
              {class: 'button', href: address(`/watch/${subject}`, {secret}, '#')},
              'Just watch',
            ),
          ),
          drawLinkHint(session),
        ),
        kind && panel(`How to play ${kind.title}`, drawLesson(kind)),
      ),
    );
  }
  draw();
  if (!page.signal.aborted) document.querySelector('input')?.focus();
}
