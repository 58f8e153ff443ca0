import { testInBrowser } from '../support/browser/suite.js';

await testInBrowser("import './test/shader-functions/rendering.js';", { tolerated: /GPU stall due to ReadPixels/ });
