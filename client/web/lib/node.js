// The library with what Node adds: the server's TCP port, and a home on disk.
import {existsSync, mkdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {connect} from 'node:net';
import {dirname, join} from 'node:path';
import {Home} from './home.js';

export * from './index.js';

const DEFAULT_PORT = 7337;

/**
 * @param {string} address HOST:PORT, or [IPV6]:PORT.
 * @returns {import('./transport.js').Transport}
 */
export function overTcp(address) {
  const url = new URL(`meadow://${address.toLowerCase()}`);
  const port = Number(url.port || DEFAULT_PORT);
  return {
    address: `${url.hostname}:${port}`,
    dial(listener) {
      let cause = 'the server closed the connection';
      const socket = connect({host: url.hostname.replace(/[[\]]/g, ''), port, noDelay: true})
        .on('connect', listener.opened)
        .on('data', listener.received)
        .on('error', error => (cause = error.message))
        .on('close', () => listener.closed(cause));
      return {send: bytes => socket.write(bytes), close: () => socket.destroy()};
    },
  };
}

/**
 * Keys are where libmeadow keeps them, so the terminal's home gives the same accounts.
 * @param {string} folder
 */
export function homeIn(folder) {
  return new Home({
    getItem: name =>
      existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : null,
    removeItem: name => rmSync(join(folder, name), {force: true}),
    setItem(name, text) {
      mkdirSync(dirname(join(folder, name)), {recursive: true, mode: 0o700});
      // Never over another process's key.
      writeFileSync(join(folder, name), text, {flag: 'wx', mode: 0o600});
    },
  });
}
