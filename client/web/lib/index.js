// Meadow's client library, for browsers. Node gets node.js. See docs/library.md.
export {Client} from './client.js';
export {MeadowError} from './error.js';
export {Entry, Outcome, Phase} from './generated/meadow_pb.js';
export {ViewColour, ViewMark, ViewShape} from './generated/view_pb.js';
export {Home} from './home.js';
export {Room} from './room.js';
export {Tournament} from './tournament.js';
export {overWebSocket} from './transport.js';
