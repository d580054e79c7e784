// A tournament that a client follows: its latest news, and what an entrant or organiser can do.
import {GetTournament_Part as Part, Tournament as News} from './generated/meadow_pb.js';

/** @typedef {import('./generated/meadow_pb.js').TournamentPage} Page */
/** @typedef {import('./room.js').Room} Room */

const PARTS = {places: Part.PLACES, pairings: Part.PAIRINGS, acts: Part.ACTS};

export class Tournament {
  #client;
  /** @type {?{name: string, room: Promise<?Room>}} */
  #seat = null;

  state = new News();

  /** @param {import('./client.js').Client} client */
  constructor(client) {
    this.#client = client;
  }

  get #ref() {
    return {name: this.state.name, secret: this.state.secret};
  }

  enter = () => this.#client.request('enterTournament', this.#ref);
  /** Forfeits a game in play. */
  leave = () => this.#client.request('leaveTournament', this.#ref);
  unfollow = () => this.#client.request('unfollowTournament', this.#ref);
  start = () => this.#client.request('startTournament', this.#ref);
  cancel = () => this.#client.request('cancelTournament', this.#ref);
  /** @type {(name: string) => Promise<Tournament>} */
  remove = name => this.#client.request('removeEntrant', {tournament: this.#ref, name});
  /** @type {(pairing: number, outcome: import('./generated/meadow_pb.js').Outcome) => Promise<Tournament>} */
  correct = (pairing, outcome) =>
    this.#client.request('correctResult', {tournament: this.#ref, pairing, outcome});

  /**
   * The whole of one of its lists.
   * @template {keyof PARTS} L
   * @param {L} list
   * @returns {Promise<Array<Page[L][number]>>}
   */
  async list(list) {
    const items = [];
    let skip = 0;
    do {
      /** @type {Page} */
      const page = await this.#client.request('getTournament', {
        tournament: this.#ref,
        part: PARTS[list],
        skip,
      });
      items.push(...page[list]);
      skip = page.next;
    } while (skip);
    return items;
  }

  /**
   * Takes the seat in this entrant's game, and lets go of the game before. Call it at each
   * `tournament` event.
   * @returns {Promise<?Room>} Null between games.
   */
  async sit() {
    const {room: name, secret} = this.state;
    if (!name) return null;
    if (this.#seat?.name !== name) {
      this.#seat?.room.then(room => room?.detach()).catch(() => {});
      const room = this.#client.request('join', {room: name, secret, resume: true}).catch(error => {
        if (this.#seat?.name === name) this.#seat = null;
        // The game can end before the request arrives.
        return this.state.room === name ? Promise.reject(error) : null;
      });
      this.#seat = {name, room};
    }
    return this.#seat.room;
  }
}
