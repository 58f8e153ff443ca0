// Times WebGL2 in Chromium. With --hardware it asks for the real GPU, not SwiftShader.
import { bundle, openModule } from '../../test/support/browser/page.js';
import { options, report } from './report.js';

const source = `
  import { createContest } from './bench/webgl2/page.ts';
  import { PEERS } from './bench/webgl2/peers.js';
  const createContext = () => document.createElement('canvas').getContext('webgl2', { antialias: false });
  export const { renderer, start, time } = createContest(createContext, PEERS);`;
const browser = await openModule(await bundle({ source }), options);

try {
  await report({
    renderer: () => browser.call('renderer'),
    start: (work) => browser.call('start', work),
    time: (...args) => browser.call('time', ...args),
  });
} finally {
  await browser.close();
}
