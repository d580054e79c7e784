// Shows the page that the address names, and follows links without loading anything again, so
// that a player's connection outlives them.
import {Refusal, address, pause} from './api.js';
import {showTrouble} from './alerts.js';
import {byId, html, patch} from './dom.js';

/**
 * @typedef {object} Page
 * @property {import('./api.js').Server} server
 * @property {string} subject What the * of its route stood for.
 * @property {URLSearchParams} query
 * @property {URLSearchParams} fragment
 * @property {string} secret A private room's, or ''.
 * @property {AbortSignal} signal Aborts when the visitor goes elsewhere.
 * @property {(title: string, ...children: import('./dom.js').Child[]) => void} draw
 * @property {() => void} lost Draws that there is no such thing.
 *
 * @typedef {Object<string, (page: Page) => unknown>} Routes By path. Each may return a promise.
 */

/** @type {(followed: boolean) => void} */
let show;
let leaving = new AbortController();
let title = '';
let titlePrefix = '';

function showTitle() {
  document.title = [titlePrefix, title, 'Meadow'].filter(Boolean).join(' · ');
}

/** @param {string} prefix Stays in the tab's title from page to page. */
export function setTitlePrefix(prefix) {
  titlePrefix = prefix;
  showTitle();
}

function keepPlace() {
  history.replaceState({scroll: scrollY}, '');
}

/**
 * @param {string} url
 * @param {{replace?: boolean}} how
 */
export function go(url, {replace = false} = {}) {
  keepPlace();
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  show(true);
}

/**
 * Changes the address, and not the page.
 * @param {string} url
 */
export function setAddress(url) {
  history.replaceState(history.state, '', url);
}

/**
 * Calls `refresh` now, and again after each pause for as long as the page is in sight.
 * @param {Page} page
 * @param {number | (() => number)} pauseMs
 * @param {() => Promise<unknown>} refresh
 */
export async function keepFresh(page, pauseMs, refresh) {
  await refresh();
  (async () => {
    for (;;) {
      await pause(typeof pauseMs === 'number' ? pauseMs : pauseMs(), page.signal);
      if (!document.hidden) await refresh().catch(() => {});
    }
  })();
}

/**
 * @param {Page} page
 * @param {string} heading
 * @param {string} text
 */
export function drawDeadEnd(page, heading, text) {
  page.draw(
    heading,
    html(
      'div',
      {class: 'narrow centred'},
      html('h1', {}, heading),
      html('p', {class: 'quiet'}, text),
      html('a', {class: 'button primary', href: '/'}, 'Go to the front page'),
    ),
  );
}

/** Moves a secret behind the #, which is never sent anywhere. */
function tidyAddress() {
  const {secret, ...query} = Object.fromEntries(new URLSearchParams(location.search));
  const path = location.pathname.replace(/(.)\/+$/, '$1');
  setAddress(address(path, query) + (secret ? address('', {secret}, '#') : location.hash));
}

/**
 * @param {import('./api.js').Server} server
 * @param {Routes} routes
 * @param {boolean} followed Whether a link led here, rather than a first load.
 */
async function showPage(server, routes, followed) {
  leaving.abort();
  const {signal} = (leaving = new AbortController());
  tidyAddress();
  const [, folder, subject = '', ...more] = location.pathname.split('/');
  const fragment = new URLSearchParams(location.hash.slice(1));
  const scroll = history.state?.scroll ?? 0;
  const main = byId('page');
  let drawn = false;
  /** @type {Page} */
  const page = {
    server,
    subject,
    fragment,
    signal,
    query: new URLSearchParams(location.search),
    secret: fragment.get('secret') ?? '',
    draw(newTitle, ...children) {
      if (signal.aborted) return;
      if (!drawn) main.replaceChildren();
      patch(main, children);
      title = newTitle;
      showTitle();
      if (drawn) return;
      drawn = true;
      scrollTo(0, scroll);
      main.tabIndex = -1;
      if (followed) main.focus({preventScroll: true});
    },
    lost: () =>
      drawDeadEnd(
        page,
        'Nothing grows here',
        'There is no such room, game, player or ' +
          'tournament. A private one needs its whole link.',
      ),
  };
  showTrouble('http', '');
  const route = !more.length && routes[subject ? `/${folder}/*` : `/${folder}`];
  try {
    await (route ? route(page) : page.lost());
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === 404) page.lost();
    else drawDeadEnd(page, 'This cannot be shown', `The server refused it, with ${error.status}.`);
  }
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a');
  if (!link || link.origin !== location.origin || link.download || link.target) return;
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.href);
}

/**
 * @param {import('./api.js').Server} server
 * @param {Routes} routes
 */
export function startRouter(server, routes) {
  show = followed => showPage(server, routes, followed);
  history.scrollRestoration = 'manual';
  document.addEventListener('click', followLink);
  addEventListener('popstate', () => show(true));
  addEventListener('pagehide', keepPlace);
  show(false);
}
