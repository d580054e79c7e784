// The tournaments that a client follows: it keeps their news, and follows them again after a break.
import {Tournament} from './tournament.js';

/** @typedef {import('./generated/meadow_pb.js').Tournament} News */

const FOLLOWING = ['createTournament', 'followTournament', 'enterTournament'];

export class FollowedTournaments {
  #client;
  #recovery;
  /** @type {Map<string, Tournament>} */
  #tournaments = new Map();

  /**
   * @param {import('./client.js').Client} client
   * @param {import('./client.js').Recovery} recovery
   */
  constructor(client, recovery) {
    this.#client = client;
    this.#recovery = recovery;
  }

  list() {
    return [...this.#tournaments.values()];
  }

  resume() {
    for (const tournament of this.list()) this.#followAgain(tournament);
  }

  /** @param {News} news */
  takeNews(news) {
    const tournament = this.#tournaments.get(news.name);
    if (tournament) this.#client.emit('tournament', Object.assign(tournament, {state: news}));
    return tournament;
  }

  /**
   * @param {import('./requests.js').Kind} kind
   * @param {News} news
   */
  takeAnswer(kind, news) {
    const tournament = this.#tournaments.get(news.name) ?? new Tournament(this.#client);
    if (FOLLOWING.includes(kind)) this.#tournaments.set(news.name, tournament);
    if (kind === 'unfollowTournament') this.#tournaments.delete(news.name);
    return this.takeNews(news) ?? Object.assign(tournament, {state: news});
  }

  /** @param {Tournament} tournament */
  #followAgain(tournament) {
    const {name, secret} = tournament.state;
    this.#recovery.ask('followTournament', {name, secret}, (error, news) => {
      if (error?.temporary) {
        this.#recovery.retry(() => this.#tournaments.has(name) && this.#followAgain(tournament));
      } else if (error) {
        this.#tournaments.delete(name);
        this.#client.emit('notice', error);
      } else {
        this.takeNews(news);
      }
    });
  }
}
