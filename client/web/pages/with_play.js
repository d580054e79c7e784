// The whole site. It is read-only still, unless the server lets browsers play.
import {readOnlyRoutes} from './browse/routes.js';
import {drawTournamentInvite} from './play/entering.js';
import {playRoutes} from './play/routes.js';
import {describeServer} from './site/api.js';
import {startRouter} from './site/router.js';
import {showTournament} from './tournament/tournament_page.js';

/** @type {import('./site/router.js').Routes} A QR code takes a module from npm. */
const watchRoutes = {
  '/tournaments/*': page =>
    showTournament(page, () => progress => ({invite: drawTournamentInvite(page, progress, false)})),
};

describeServer().then(server =>
  startRouter(server, {...readOnlyRoutes, ...(server.web_play ? playRoutes(server) : watchRoutes)}),
);
