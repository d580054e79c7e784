/**
 * A stream of bytes to a server. Where one piece of it ends means nothing.
 * @typedef {object} Transport
 * @property {string} address Names the server, for messages and for its pinned key.
 * @property {(listener: Listener) => Socket} dial Calls the listener only after it has returned.
 *
 * @typedef {{send: (bytes: Uint8Array) => void, close: () => void}} Socket
 *
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(bytes: Uint8Array) => void} received
 * @property {(cause: string) => void} closed
 */

/**
 * @param {string} url Such as wss://example.org/ws.
 * @returns {Transport}
 */
export function overWebSocket(url) {
  return {
    address: new URL(url).host,
    dial(listener) {
      const socket = new WebSocket(url);
      socket.binaryType = 'arraybuffer';
      socket.onopen = listener.opened;
      socket.onmessage = event => listener.received(new Uint8Array(event.data));
      socket.onclose = () => listener.closed('the WebSocket closed');
      return socket;
    },
  };
}
