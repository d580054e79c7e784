// Small pieces that many pages use.
import {showAlert} from './alerts.js';
import {address} from './api.js';
import {html} from './dom.js';

/** @typedef {import('./dom.js').Child} Child */

/**
 * Text for screen readers alone.
 * @param {string} text
 */
export function unseen(text) {
  return html('span', {class: 'unseen'}, text);
}

/** @type {(text: string, onclick: () => unknown, style?: string) => HTMLElement} */
export const button = (text, onclick, style) =>
  html('button', {type: 'button', class: style, 'data-key': text, onclick}, text);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const panel = (title, ...children) =>
  html('section', {class: 'card', 'data-key': title}, html('h2', {}, title), ...children);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const foldedPanel = (title, ...children) =>
  html('details', {class: 'card', 'data-key': title}, html('summary', {}, title), ...children);

/** @param {string} name The server's bots have names that no account can. */
export function playerLink(name) {
  return /^[\w-]+$/.test(name) ? html('a', {href: `/players/${name}`}, name) : name;
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {string} style
 */
export function dataTable(headings, rows, style) {
  return html(
    'table',
    {class: style},
    html('thead', {}, html('tr', {}, ...headings.map(text => html('th', {scope: 'col'}, text)))),
    html('tbody', {}, ...rows.map(row => html('tr', {}, ...row.map(cell => html('td', {}, cell))))),
  );
}

/**
 * The cursor is in the address, so Back and a reload keep the visitor's place.
 * @param {import('./router.js').Page} page
 * @param {?string} next
 */
export function pager(page, next) {
  /** @type {(cursor: string, text: string) => HTMLElement} */
  const link = (cursor, text) =>
    html(
      'a',
      {
        class: 'button',
        href:
          address(location.pathname, {...Object.fromEntries(page.query), cursor}) + location.hash,
      },
      text,
    );
  return html(
    'p',
    {class: 'buttons pager'},
    page.query.has('cursor') && link('', 'First page'),
    next && link(next, 'Next page'),
  );
}

/**
 * Text with a button that copies it. Plain HTTP has no clipboard API, but has execCommand.
 * @param {string} text
 * @param {string} what
 */
export function copyable(text, what) {
  /** @param {{currentTarget: HTMLElement}} event */
  function copy({currentTarget}) {
    getSelection()?.selectAllChildren(/** @type {Node} */ (currentTarget.previousSibling));
    showAlert('copy', document.execCommand('copy') ? `Copied the ${what}.` : 'Copy it by hand.');
  }
  return html(
    'div',
    {class: 'copyable'},
    html('code', {}, text),
    html('button', {type: 'button', 'aria-label': `Copy the ${what}`, onclick: copy}, 'Copy'),
  );
}

/** @param {...string} words */
export function command(...words) {
  /** @type {(word: string) => string} */
  const quote = word => (/^[\w.:/-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`);
  return copyable(words.map(quote).join(' '), 'command');
}
