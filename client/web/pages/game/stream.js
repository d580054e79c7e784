// Follows a room's server-sent events, through restarts, freezes and crowds of tabs.
import {Refusal, ask, backOff, pause} from '../site/api.js';

/** The server pings every 5 seconds. */
const SILENCE_MS = 7000;
/** A browser makes six connections to a host, and two must stay free for everything else. */
const MAX_STREAMS = 4;
const GLIMPSE_EVERY_MS = 2000;
const GLIMPSE_PATIENCE_MS = 2000;

/**
 * Tells the browser's other tabs of this stream. Those seen most lately keep theirs open.
 * @param {AbortSignal} signal
 * @param {() => void} onCrowded
 * @returns {() => boolean} Whether this one must do without.
 */
function takeTurns(signal, onCrowded) {
  const tabs = new BroadcastChannel('streams');
  const id = Math.random();
  const newer = new Set();
  const crowded = () => newer.size >= MAX_STREAMS;
  const depart = () => tabs.postMessage({id, open: false});
  function arrive() {
    newer.clear();
    tabs.postMessage({id, open: true});
  }
  tabs.onmessage = ({data}) => {
    if (data.open) newer.add(data.id);
    else newer.delete(data.id);
    if (crowded()) onCrowded();
  };
  document.addEventListener('visibilitychange', () => document.hidden || arrive(), {signal});
  addEventListener('pagehide', depart, {signal});
  signal.addEventListener('abort', () => {
    depart();
    tabs.close();
  });
  arrive();
  return crowded;
}

/**
 * EventSource cannot send a header or tell a status, so this reads the events itself.
 * @param {Response} response
 * @param {(event: any) => void} onEvent
 */
async function readEvents({body}, onEvent) {
  const reader = /** @type {ReadableStream} */ (body).getReader();
  const decoder = new TextDecoder();
  for (let text = '', chunk; !(chunk = await reader.read()).done;) {
    const lines = (text + decoder.decode(chunk.value, {stream: true})).split('\n');
    text = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('data:')) onEvent(JSON.parse(line.slice(5)));
  }
}

/**
 * Throws a Refusal if there is no such room.
 * @param {import('../site/router.js').Page} page
 * @returns {Promise<any>} Its state, or null if the server is slow or busy.
 */
export async function glimpseRoom({subject, secret}) {
  const attempt = new AbortController();
  setTimeout(() => attempt.abort(), GLIMPSE_PATIENCE_MS);
  let state = null;
  try {
    const asking = {signal: attempt.signal, secret};
    await readEvents(await ask(`/watch/${subject}`, 'text/event-stream', asking), event => {
      if (event.type === 'state') state = event;
      attempt.abort();
    });
  } catch (error) {
    if (error instanceof Refusal && error.status === 404) throw error;
  }
  return state;
}

/**
 * Goes on until the page is left or a `left` event comes. Throws a Refusal if there is no room.
 * @param {import('../site/router.js').Page} page
 * @param {(event: any) => void} onEvent
 * @param {() => void} onBreak
 */
export async function followRoom({subject, secret, signal}, onEvent, onBreak) {
  let attempt = new AbortController();
  let hasState = false;
  let ended = false;
  const crowded = takeTurns(signal, () => hasState && attempt.abort());
  signal.addEventListener('abort', () => attempt.abort());
  for (let failures = 0; ;) {
    attempt = new AbortController();
    hasState = false;
    const listen = () => setTimeout(() => attempt.abort(), SILENCE_MS);
    let silence = listen();
    try {
      const asking = {signal: attempt.signal, secret};
      await readEvents(await ask(`/watch/${subject}`, 'text/event-stream', asking), event => {
        clearTimeout(silence);
        silence = listen();
        failures = 0;
        hasState = true;
        ended = event.type === 'left';
        onEvent(event);
        if (crowded()) attempt.abort();
      });
    } catch (error) {
      if (error instanceof Refusal) throw error;
    } finally {
      clearTimeout(silence);
    }
    if (ended || signal.aborted) return;
    const glimpsed = hasState && crowded();
    if (!glimpsed) onBreak();
    await (glimpsed ? pause(GLIMPSE_EVERY_MS, signal) : backOff(failures++, signal));
  }
}
