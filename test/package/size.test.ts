import { describe, expect, onTestFinished, test } from 'vitest';
import { bundleApp, fetchedFiles, gzippedSize } from '../../bench/build/bundle.js';
import { lacksChromium } from '../support/browser/chromium.js';
import { openModule } from '../support/browser/page.js';

// These stop growth. The targets, which are lower and not met, are in bench/build/size.ts and docs/performance.md.
const CASES = [
  { name: 'WebGPU alone', options: { targets: ['wgsl'] }, limit: 17_600 },
  { name: 'all three backends', options: {}, limit: 30_400 },
] as const;

test.each(CASES)(
  'a vector-add app with $name stays within $limit bytes, and has no compiler in it',
  async ({ options, limit }) => {
    const bundle = await bundleApp(options, true);
    expect(
      Object.keys(bundle.metafile.inputs).filter((path) => !/^(dist\/runtime|bench\/build\/app)\//.test(path)),
    ).toEqual([]);
    expect(gzippedSize(fetchedFiles(bundle))).toBeLessThanOrEqual(limit);
  },
);

describe.skipIf(lacksChromium())('under a strict content security policy', () => {
  test('the app runs on each backend', async () => {
    const browser = await openModule('');
    onTestFinished(() => browser.close());
    const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; img-src data:">`;
    browser.files.set(
      '/app',
      `<!doctype html>${policy}<link rel="icon" href="data:,"><script type="module" src="/main.js"></script>`,
    );

    for (const [backend, target] of [
      ['webgpu', 'wgsl'],
      ['webgl2', 'webgl2'],
      ['cpu', 'cpu'],
    ] as const) {
      for (const [name, text] of (await bundleApp({ targets: [target] }, true)).files)
        browser.files.set(`/${name}`, text);
      const printed = browser.page.waitForEvent('console', (message) => message.type() === 'log');
      await browser.page.goto(new URL('/app', browser.page.url()).href);
      expect((await printed).text()).toBe(`${backend} 5,7,9`);
    }
    expect(browser.problems).toEqual([]);
  });
});
