// Drives a Node peer as meadow-load drives Meadow, with its options, signals and summary.
// usage: node drive.js colyseus|boardgameio --server HOST:PORT --rooms N [OPTION]...
// --rate and --spectators take one room.
import { once } from "node:events";
import { openSync, readSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { peers } from "./clients.js";

const LOGINS_AT_ONCE = 64;
// Lets the server's JIT compiler settle, so that it is measured at its best.
const WARM_UP_MS = 1500;

const valued = ["server", "rooms", "spectators", "rate", "seconds", "role", "timings"];
const { values: options, positionals: [peerName] } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(valued.map((name) => [name, { type: "string" }])),
    hold: { type: "boolean" },
    json: { type: "boolean" },
  },
});
const rate = Number(options.rate || 0);
const watches = options.role === "spectators";
const timings = options.timings && openSync(options.timings, watches ? "r" : "w");
const summary = { moves: 0, deliveries: 0 };
const spectatorLatencies = new Map();
let measuring = false;

/** On the monotonic clock that all processes share. @type {() => number} */
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;

/** @type {<T>(count: number, open: (index: number) => Promise<T>) => Promise<T[]>} */
async function openAll(count, open) {
  const opened = [];
  while (opened.length < count) {
    const length = Math.min(LOGINS_AT_ONCE, count - opened.length);
    opened.push(...await Promise.all(Array.from({ length }, (_, i) => open(opened.length + i))));
  }
  return opened;
}

/**
 * Calls `takeTurn` whenever a player has the turn, with a function that moves.
 * @type {(players: import("./clients.js").Member[],
 *   takeTurn: (move: () => void, ply: number) => void) => void}
 */
function startRoom(players, takeTurn) {
  players.forEach((player, seat) => player.onMoved((ply) => {
    if (ply % 2 !== seat) return;
    if (measuring) summary.moves++;
    takeTurn(() => player.play(ply), ply);
  }));
  takeTurn(() => players[0].play(0), 0);
}

/** Gaps are exponential, and a late move keeps the time at which it was due. */
function pacedTurns() {
  let dueMs = nowMs();
  return async (move, ply) => {
    const turnDueMs = dueMs;
    dueMs -= (Math.log(1 - Math.random()) / rate) * 1000;
    while (nowMs() < turnDueMs) await sleep(turnDueMs - nowMs());
    if (timings && measuring) writeSync(timings, Float64Array.of(turnDueMs), 0, 8, ply * 8);
    move();
  };
}

/** @type {(spectators: import("./clients.js").Member[]) => void} */
function timeDeliveries(spectators) {
  const dueMs = [], cell = new Float64Array(1);
  for (const spectator of spectators) {
    spectator.onMoved((ply) => {
      if (!dueMs[ply] && readSync(timings, cell, 0, 8, (ply - 1) * 8)) dueMs[ply] = cell[0];
      if (!dueMs[ply]) return; // It was part of the warm-up.
      const ms = Math.ceil((nowMs() - dueMs[ply]) * 10) / 10;
      spectatorLatencies.set(ms, (spectatorLatencies.get(ms) || 0) + 1);
      summary.deliveries++;
    });
  }
}

async function main() {
  const peer = await peers[peerName](options.server);
  if (watches) timeDeliveries(await openAll(Number(options.spectators), peer.watch));
  const rooms = watches ? [] : await openAll(Number(options.rooms), peer.seat);
  const interrupted = once(process, "SIGINT");
  if (options.hold) {
    const released = once(process, "SIGUSR2");
    console.error("holding");
    await released;
  }
  for (const players of rooms) startRoom(players, rate ? pacedTurns() : (move) => move());
  if (!watches) await sleep(WARM_UP_MS);

  measuring = true;
  const beganMs = nowMs();
  console.error("running");
  await Promise.race([sleep(Number(options.seconds) * 1000), interrupted]);
  const seconds = (nowMs() - beganMs) / 1000;
  console.log(JSON.stringify({
    ...summary,
    seconds,
    moves_per_s: summary.moves / seconds,
    spectator_histogram: [...spectatorLatencies],
  }));
  process.exit(0);
}

main();
