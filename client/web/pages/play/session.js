// The visitor's one connection, which lasts from page to page.
import {Client, Home, overWebSocket} from '../../lib/index.js';
import {MAX_CHAT_LINES} from '../game/screen.js';
import {dismiss, showAlert, showTrouble} from '../site/alerts.js';
import {UNREACHABLE} from '../site/api.js';
import {byId} from '../site/dom.js';
import {button} from '../site/parts.js';
import {sentence} from '../site/words.js';
import {browserNotes, tabNotes} from './storage.js';

const HEARTBEAT_MS = 3000;
const NO_SOCKET =
  'This page loads, but its WebSocket does not get through, so you can watch ' +
  'and not play. A proxy, a firewall or an extension may be in the way. Still trying…';

/** @param {unknown} error */
export function messageOf(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** @param {unknown} error */
export function report(error) {
  showAlert('refusal', messageOf(error));
}

/**
 * @param {string} room
 * @returns {import('../game/screen.js').ChatLine[]}
 */
export function chatIn(room) {
  return tabNotes.get(`chat/${room}`) ?? [];
}

export class Session {
  #changes = new EventTarget();
  #onClient;
  /** One that is still trying a name. */
  #candidate = /** @type {?Client} */ (null);

  home = new Home(browserNotes.storage ?? undefined);
  /** Null until the visitor has a name. */
  client = /** @type {?Client} */ (null);
  /** The room that is on the screen. */
  shown = /** @type {?import('../../lib/index.js').Room} */ (null);

  /**
   * @param {import('../site/api.js').Server} server
   * @param {(client: Client, session: Session) => void} onClient Hears of each before it connects.
   */
  constructor(server, onClient) {
    this.server = server;
    this.#onClient = onClient;
    const name = browserNotes.get('name');
    try {
      if (name) this.#adopt(this.#connect({name}));
    } catch (error) {
      report(error);
    }
    const wake = () => this.client?.reconnect();
    addEventListener('online', wake);
    document.addEventListener('visibilitychange', wake);
  }

  /**
   * Calls `listener` whenever the connection or anything in a room changes.
   * @param {AbortSignal} signal
   * @param {() => void} listener
   */
  onChange(signal, listener) {
    this.#changes.addEventListener('change', listener, {signal});
  }

  announce = () => void this.#changes.dispatchEvent(new Event('change'));

  /**
   * Waits for as long as the server cannot be reached, and throws if it refuses.
   * @param {{name: string, linkCode?: string, signupCode?: string}} claim
   * @returns {Promise<Client>}
   */
  async signIn(claim) {
    this.#candidate?.close();
    const client = (this.#candidate = this.#connect(claim));
    await new Promise((resolve, reject) =>
      client.on('status', status => {
        if (status === 'online') resolve(null);
        if (status === 'stopped') reject(client.error);
      }),
    );
    this.#candidate = null;
    this.client?.close();
    browserNotes.set('name', client.name);
    this.#adopt(client);
    return client;
  }

  /** The key stays, so typing the name again is all that it takes to come back. */
  signOut() {
    this.client?.close();
    browserNotes.set('name', null);
    this.#adopt(null);
  }

  /** @param {?Client} client */
  #adopt(client) {
    this.client = client;
    byId('account').textContent = client?.name ?? '';
    byId('account').hidden = !client;
    this.announce();
  }

  /** @param {{name: string, linkCode?: string, signupCode?: string}} claim */
  #connect(claim) {
    const transport = overWebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`);
    const client = new Client({
      ...claim,
      transport,
      home: this.home,
      patient: true,
      heartbeatMs: HEARTBEAT_MS,
    });
    client.on('status', () => this.#showStatus(client));
    client.on('chat', ({room, from, text, spectator}) =>
      tabNotes.set(
        `chat/${room}`,
        [...chatIn(room), {from, text, spectator}].slice(-MAX_CHAT_LINES),
      ),
    );
    for (const event of /** @type {const} */ (['status', 'change', 'chat'])) {
      client.on(event, this.announce);
    }
    this.#onClient(client, this);
    return client;
  }

  /** @param {Client} client */
  async #showStatus(client) {
    const {status, error} = client;
    if (status === 'stopped') return this.#showStop(client);
    if (status === 'online') return showTrouble('socket', '');
    if (status !== 'connecting' || error?.code !== 'unreachable') {
      const explained = error && !['unreachable', 'disconnected'].includes(error.code);
      return showTrouble('socket', explained ? `${messageOf(error)} Reconnecting…` : UNREACHABLE);
    }
    // A browser never says why a WebSocket failed, but plain HTTP tells whether the server is up.
    const up = await fetch('/healthz').then(
      response => response.ok,
      () => false,
    );
    if (client.status === 'connecting') showTrouble('socket', up ? NO_SOCKET : UNREACHABLE);
  }

  /** @param {Client} client */
  #showStop(client) {
    const {error} = client;
    showTrouble('socket', '');
    if (error?.code === 'key_changed') {
      showAlert(
        'stopped',
        messageOf(error),
        button('Trust the new key', () => {
          this.home.forget(location.host);
          location.reload();
        }),
      );
    } else if (client === this.client && error?.code !== 'closed') {
      showAlert(
        'stopped',
        `You are signed out. ${messageOf(error)}`,
        button('OK', () => dismiss('stopped')),
      );
    }
    if (client === this.client) this.#adopt(null);
  }
}
