import {showTournaments} from '../tournament/tournament_list.js';
import {showTournament} from '../tournament/tournament_page.js';
import {showFront} from './front.js';
import {showGames} from './games.js';
import {showLeaderboard} from './leaderboard.js';
import {showPlayer} from './player.js';
import {showReplay} from './replay.js';
import {showAllRules, showRules} from './rules.js';
import {showWatch} from './watch.js';

/** @type {import('../site/router.js').Routes} Each has a row in server/edge/http/routes.c too. */
export const readOnlyRoutes = {
  '/': showFront,
  '/watch/*': showWatch,
  '/play/*': showWatch,
  '/games': showGames,
  '/games/*': showReplay,
  '/players/*': showPlayer,
  '/leaderboards': showLeaderboard,
  '/leaderboards/*': showLeaderboard,
  '/tournaments': showTournaments,
  '/tournaments/*': showTournament,
  '/rules': showAllRules,
  '/rules/*': showRules,
};
