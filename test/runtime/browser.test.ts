import { expect, test } from 'vitest';
import { bundle } from '../support/browser/page.js';
import { testInBrowser } from '../support/browser/suite.js';

const browser = await testInBrowser(
  `
  import { createDevice } from 'typekernel';
  import { describe } from 'vitest';
  import { runtimeTests } from './test/runtime/suites/index.ts';
  import './test/runtime/pictures.browser.ts';

  describe('webgpu', () => runtimeTests((options) => createDevice({ backend: 'webgpu', ...options })));

  export const askWorker = (url) =>
    new Promise((resolve, reject) =>
      Object.assign(new Worker(url, { type: 'module' }), { onmessage: ({ data }) => resolve(data), onerror: reject }),
    );
`,
  // The first is for a canvas that has no context. The second is the driver's advice on speed.
  { tolerated: /fails extracting valid resource|GL Driver Message \(OpenGL, Performance/ },
);

test.skipIf(!browser)('WebGPU works in a worker', async () => {
  const source = `
    import { createDevice, i32 } from 'typekernel';
    import { fill } from './test/runtime/suites/kernels.kernel.ts';
    const gpu = await createDevice();
    const out = gpu.buffer(i32, 3);
    gpu.run(fill, { threads: 2 }, out, 7);
    postMessage([gpu.backend, ...(await out.read())]);
  `;
  browser!.files.set('/worker.js', await bundle({ source }));
  expect(await browser!.call('askWorker', '/worker.js')).toEqual(['webgpu', 7, 7, 0]);
});
