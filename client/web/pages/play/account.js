// A player's own page: other devices, the key, and preferences.
import {address, playersAddress} from '../site/api.js';
import {html} from '../site/dom.js';
import {button, command, panel, playerLink} from '../site/parts.js';
import {go, setAddress} from '../site/router.js';
import {countText, dateText} from '../site/words.js';
import {drawInvite, siteAddress} from './invite.js';
import {NameForm, VERBATIM} from './name_form.js';
import {drawPreferences} from './preferences.js';
import {report} from './session.js';

/**
 * @typedef {import('../../lib/index.js').Client} Client
 * @typedef {import('../../lib/generated/meadow_pb.js').Key} Key
 * @typedef {import('../site/router.js').Page} Page
 * @typedef {import('./session.js').Session} Session
 */

const MAX_KEY_FILE_BYTES = 512;

/**
 * @param {Session} session
 * @param {string} name
 * @param {File} file
 */
async function signInWithKey(session, name, file) {
  const {home} = session;
  const before = home.exportKey(name);
  home.importKey(name, await file.slice(0, MAX_KEY_FILE_BYTES).text());
  await session.signIn({name}).catch(error => {
    if (before) home.importKey(name, before);
    else home.dropKey(name);
    throw error;
  });
}

/**
 * @param {Page} page
 * @param {Session} session
 */
function showLinking(page, session) {
  const names = new NameForm(session, draw);
  const arrive = () => go('/', {replace: true});

  /** @param {{target: HTMLInputElement}} event */
  function restore({target}) {
    const file = target.files?.[0];
    const name = /^[\w-]*/.exec(file?.name ?? '')?.[0] ?? '';
    if (file)
      signInWithKey(session, name, file)
        .then(arrive, report)
        .finally(() => (target.value = ''));
  }

  function draw() {
    page.draw(
      'Link this device',
      html(
        'div',
        {class: 'narrow'},
        html(
          'form',
          {class: 'card', onsubmit: event => names.submit(event, arrive)},
          html('h1', {}, 'Link this device'),
          html(
            'p',
            {class: 'quiet'},
            'Get a code where you already play: on your account page in a ' + 'browser, or with ',
            html('code', {}, 'meadow link'),
            ' in a terminal.',
          ),
          names.drawFields(page.fragment.get('name') ?? ''),
          html(
            'div',
            {class: 'fields'},
            html(
              'label',
              {},
              'Link code',
              html('input', {
                ...VERBATIM,
                name: 'code',
                required: true,
                value: page.fragment.get('code'),
              }),
            ),
          ),
          names.drawProblem(),
          html(
            'div',
            {class: 'buttons even'},
            html('button', {id: 'link', class: 'primary'}, 'Link'),
          ),
        ),
        panel(
          'Or use a saved key',
          html(
            'label',
            {},
            'Your key file, which is named NAME.key',
            html('input', {id: 'key-file', type: 'file', onchange: restore}),
          ),
        ),
      ),
    );
  }
  draw();
}

/**
 * @param {Page} page
 * @param {Session} session
 * @param {Client} client
 */
async function showOwn(page, session, client) {
  const {server, fragment} = page;
  /** @type {?{code: string, validS: number}} */
  let link = null;
  /** @type {Key[]} */
  let keys = [];
  let revoking = '';

  async function listKeys() {
    ({keys} = await client.request('listKeys', {}));
    draw();
  }

  async function makeCode() {
    link = await client.request('makeLinkCode', {});
    draw();
  }

  /** @param {Key} key */
  function drawKey({fingerprint, addedUnix, current}) {
    const sure = revoking === fingerprint;
    function revoke() {
      revoking = fingerprint;
      if (sure) client.request('revokeKey', {fingerprint}).then(listKeys).catch(report);
      draw();
    }
    return html(
      'li',
      {class: 'spread'},
      html(
        'span',
        {},
        html('code', {}, fingerprint.slice(0, 8)),
        html('small', {}, ` added ${dateText(Number(addedUnix))}`),
      ),
      current
        ? html('b', {}, 'This one')
        : html(
            'button',
            {class: sure && 'danger', onclick: revoke},
            sure ? 'Really sign it out' : 'Sign it out',
          ),
    );
  }

  function drawLink() {
    if (!link)
      return html(
        'button',
        {id: 'make-code', onclick: () => makeCode().catch(report)},
        'Get a link code',
      );
    const {name} = client;
    const {code, validS} = link;
    return html(
      'div',
      {id: 'link-code'},
      html(
        'p',
        {},
        'The code ',
        html('code', {}, code),
        ` works once, within ${countText(Math.round(validS / 60), 'minute')}.`,
      ),
      drawInvite(
        'In a browser, scan this or open the link.',
        address(`${siteAddress(server)}/account`, {name, code}, '#'),
      ),
      html('p', {}, 'In a terminal, run this.'),
      command('meadow', '--server', playersAddress(server), '--name', name, '--link-code', code),
    );
  }

  function signOut() {
    session.signOut();
    go(location.href, {replace: true});
  }

  function draw() {
    const key = encodeURIComponent(session.home.exportKey(client.name) ?? '');
    const other = fragment.get('name');
    page.draw(
      'Your account',
      html(
        'div',
        {class: 'narrow'},
        html(
          'div',
          {class: 'spread'},
          html('h1', {}, playerLink(client.name)),
          button(
            other ? `Switch to ${other}` : 'Use another name',
            signOut,
            other ? 'primary' : '',
          ),
        ),
        panel('Preferences', drawPreferences()),
        panel('Play on another device', drawLink()),
        panel(
          'Keep your name',
          html(
            'p',
            {},
            'There is no password: a key in this browser proves your name. A browser can ' +
              'clear it, Safari after a week without a visit, so link a second device or save the key.',
          ),
          html(
            'a',
            {
              id: 'save-key',
              class: 'button',
              href: `data:application/octet-stream,${key}`,
              download: `${client.name.toLowerCase()}.key`,
            },
            'Save the key',
          ),
        ),
        panel('Your devices', html('ul', {id: 'keys', class: 'keys'}, ...keys.map(drawKey))),
      ),
    );
  }

  if (fragment.get('name')?.toLowerCase() === client.name.toLowerCase()) {
    fragment.delete('name');
    setAddress('/account');
  }
  draw();
  await listKeys().catch(report);
}

/**
 * @param {Page} page
 * @param {Session} session
 */
export function showAccount(page, session) {
  return session.client ? showOwn(page, session, session.client) : showLinking(page, session);
}
