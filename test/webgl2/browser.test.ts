// Everything that needs a browser shares one page, since starting it and compiling the kernels is most of the cost.
import { lacksChromium } from '../support/browser/chromium.js';
import { bundle } from '../support/browser/page.js';
import { testInBrowser } from '../support/browser/suite.js';

await testInBrowser("import './test/webgl2/page/index.ts';", {
  files: lacksChromium() ? {} : { '/worker.js': await bundle('test/webgl2/page/worker.ts') },
  // Tests ask for the loss, and for reads that must finish at once. The rest is the driver's advice on speed.
  tolerated:
    /CONTEXT_LOST_WEBGL|READ-usage buffer was read back without waiting|GL Driver Message \(OpenGL, Performance/,
});
