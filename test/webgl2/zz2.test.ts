import { testInBrowser } from '../support/browser/suite.js';
await testInBrowser(
  `
import { createDevice } from 'typekernel';
import { logTests } from './test/runtime/suites/logs.js';
import { limitTests } from './test/webgl2/page/limits.js';
logTests((options) => createDevice({ backend: 'webgl2', ...options })); limitTests();
`,
  { tolerated: /CONTEXT_LOST_WEBGL|GL Driver Message \(OpenGL, Performance/ },
);
