// What a kernel's WebGL2 program may bring with it. A pack imports these from here, so they load with the backend.
export { withWebgl2Fragments } from './fragments/index.js';
export { withWebgl2Logs } from './logs.js';
export { withWebgl2Requests } from './ordered.js';
