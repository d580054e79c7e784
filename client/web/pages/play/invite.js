// A room's address, to send or to scan.
import {encode} from 'uqr';
import {address, playersAddress} from '../site/api.js';
import {html, svg} from '../site/dom.js';
import {copyable} from '../site/parts.js';

/**
 * @typedef {import('../site/api.js').Server} Server
 * @typedef {{name: string, secret?: string}} Room
 */

/** @type {?{link: string, size: number, outline: string}} */
let lastCode = null;

/** @type {(room: Room) => string} */
export const roomPath = ({name, secret}) => address(`/play/${name}`, {secret}, '#');

/**
 * The address that got this visitor here is known to work, unless only this machine can use it.
 * @param {Server} server
 */
export function siteAddress(server) {
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return (local && server.url) || location.origin;
}

/**
 * A terminal takes it too.
 * @param {Server} server
 * @param {Room} room
 */
export function roomLink(server, {name, secret}) {
  return address(
    `${siteAddress(server)}/play/${name}`,
    {server: playersAddress(server), key: server.fingerprint, secret},
    '#',
  );
}

/**
 * Call it before sending the link's secret, which must not reach any other server.
 * @param {import('../site/router.js').Page} page
 * @param {string} [provenKey] The fingerprint that a connection has shown.
 * @returns {string} '' for a sound link.
 */
export function linkProblem({fragment, server}, provenKey) {
  const key = fragment.get('key')?.toLowerCase();
  if (!key || key === (provenKey || server.fingerprint)) return '';
  return /^[\da-f]{32}$/.test(key)
    ? 'This link is for another server than the one that now answers here.'
    : 'This link is damaged. Copy all of it and nothing more, or ask for it again.';
}

/** @param {string} link */
export function drawCode(link) {
  if (lastCode?.link !== link) {
    const {data, size} = encode(link, {border: 4});
    const outline = data.flatMap((row, y) =>
      row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')),
    );
    lastCode = {link, size, outline: outline.join('')};
  }
  const {size, outline} = lastCode;
  return svg(
    'svg',
    {
      class: 'qr',
      viewBox: `0 0 ${size} ${size}`,
      role: 'img',
      'aria-label': 'A QR code of the link',
    },
    svg('path', {d: outline}),
  );
}

/**
 * @param {string} text
 * @param {string} link
 * @param {string} [coded] A shorter one, for the code.
 */
export function drawInvite(text, link, coded = link) {
  return html(
    'div',
    {class: 'invite'},
    drawCode(coded),
    html('div', {}, html('p', {}, text), copyable(link, 'link')),
  );
}
