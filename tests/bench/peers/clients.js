// The clients of the Node peers, behind one shape.
import { once } from "node:events";
import { cellAt } from "./sboard.js";

/**
 * @typedef {object} Member
 * @property {(ply: number) => void} play Sends the move that follows `ply` moves.
 * @property {(listener: (ply: number) => void) => void} onMoved Gives the moves made so far.
 *
 * @typedef {object} Peer
 * @property {(room: number) => Promise<Member[]>} seat Makes a room, and seats its two players.
 * @property {() => Promise<Member>} watch Enters the first room, which must be the only one.
 */

/** @type {Record<string, (server: string) => Promise<Peer>>} */
export const peers = {
  async colyseus(server) {
    const { Client } = await import("@colyseus/sdk");
    const client = new Client(`ws://${server}`);
    const member = (room) => ({
      play: (ply) => room.send("move", cellAt(ply)),
      onMoved: (listener) => room.onMessage("moved", ([ply]) => listener(ply)),
    });
    return {
      async seat() {
        const first = await client.create("sboard");
        return [first, await client.joinById(first.roomId)].map(member);
      },
      watch: async () => member(await client.join("sboard")),
    };
  },

  async boardgameio(server) {
    const { io } = await import("socket.io-client");
    const enter = async (match, playerID) => {
      const socket = io(`ws://${server}/sboard`, { transports: ["websocket"], forceNew: true });
      socket.emit("sync", match, playerID, undefined, 2);
      await once(socket, "sync");
      return {
        play(ply) {
          const payload = { type: "place", args: [cellAt(ply)], playerID };
          socket.emit("update", { type: "MAKE_MOVE", payload }, ply, match, playerID);
        },
        onMoved: (listener) => socket.on("update", (_, state) => listener(state.G.ply)),
      };
    };
    return {
      seat: async (room) => [await enter(`m${room}`, "0"), await enter(`m${room}`, "1")],
      watch: () => enter("m0", undefined),
    };
  },
};
