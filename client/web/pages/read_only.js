// The site without play, which needs nothing from npm.
import {readOnlyRoutes} from './browse/routes.js';
import {describeServer} from './site/api.js';
import {startRouter} from './site/router.js';

describeServer().then(server => startRouter(server, readOnlyRoutes));
