// Everything that needs a browser shares one page, since starting it and compiling the kernels is most of the cost.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lacksChromium } from '../support/browser/chromium.js';
import { bundle } from '../support/browser/page.js';
import { testInBrowser } from '../support/browser/suite.js';

const browser = await testInBrowser("export * from './test/webgl2/page/index.ts';", {
  files: lacksChromium() ? {} : { '/worker.js': await bundle('test/webgl2/page/worker.ts') },
  // Tests ask for the loss, for reads that must finish at once, and to use an index buffer and a deleted one. The rest is the driver's advice on speed.
  tolerated:
    /CONTEXT_LOST_WEBGL|bindBuffer: (element array buffers|attempt to use a deleted object)|READ-usage buffer was read back without waiting|GL Driver Message \(OpenGL, Performance/,
});

test.skipIf(!browser || process.env.TOPIC)('docs/backends.md lists exactly the cases that WebGL2 refuses', async () => {
  const section = readFileSync('docs/backends.md', 'utf8').split('### Refused conformance cases')[1].split('\n#')[0];
  const listed = [...section.matchAll(/^\| (\S[^|]*?) +\| (`.*)\|/gm)].flatMap(([, reason, ids]) =>
    [...ids.matchAll(/`(.+?)`/g)].map(([, id]) => `${reason}: ${id}`),
  );
  expect(listed.sort()).toEqual(await browser!.call('refusedCases'));
});
