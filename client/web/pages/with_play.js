// The whole site. It is read-only still, unless the server lets browsers play.
import {readOnlyRoutes} from './browse/routes.js';
import {playRoutes} from './play/routes.js';
import {describeServer} from './site/api.js';
import {startRouter} from './site/router.js';

describeServer().then(server => startRouter(server,
  {...readOnlyRoutes, ...server.web_play && playRoutes(server)}));
