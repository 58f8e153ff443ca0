import { describe, expect, onTestFinished, test } from 'vitest';
import { bundleApp, fetchedFiles, gzippedSize, LEAN } from '../../bench/build/bundle.js';
import { lacksChromium } from '../support/browser/chromium.js';
import { openModule } from '../support/browser/page.js';

const CASES = [
  { name: 'WebGPU alone', options: { ...LEAN, targets: ['wgsl'] }, splitting: false, limit: 10_000 },
  { name: 'all three backends', options: LEAN, splitting: false, limit: 25_000 },
  { name: 'all three backends, split', options: LEAN, splitting: true, limit: 25_000 },
  { name: 'every part and WebGPU alone, split', options: { targets: ['wgsl'] }, splitting: true, limit: 17_000 },
  { name: 'every part and all three backends, split', options: {}, splitting: true, limit: 30_400 },
] as const;

test.each(CASES)(
  'a vector-add app with $name stays within $limit bytes, and has no compiler in it',
  async ({ options, splitting, limit }) => {
    const bundle = await bundleApp(options, splitting);
    expect(
      Object.keys(bundle.metafile.inputs).filter((path) => !/^(dist\/runtime|bench\/build\/app)\//.test(path)),
    ).toEqual([]);
    expect([...bundle.files.values()].join()).not.toContain('buffer of columns');
    expect(gzippedSize(fetchedFiles(bundle))).toBeLessThanOrEqual(limit);
  },
);

test.each([
  ['sort', 80_000],
  ['sum', 95_000],
] as const)('an app with a %s of f32 stays within %i bytes', async (app, limit) => {
  expect(gzippedSize(fetchedFiles(await bundleApp({}, true, app)))).toBeLessThanOrEqual(limit);
});

describe.skipIf(lacksChromium())('under a strict content security policy', () => {
  test.each([
    ['main', {}, '5,7,9'],
    ['main', LEAN, '5,7,9'],
    ['sort', {}, '1,2,3'],
  ] as const)('the app %s runs on each backend, with %j', async (app, options, result) => {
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
      for (const [name, text] of (await bundleApp({ ...options, targets: [target] }, true, app)).files)
        browser.files.set(`/${name}`, text);
      const printed = browser.page.waitForEvent('console', (message) => message.type() === 'log');
      await browser.page.goto(new URL('/app', browser.page.url()).href);
      expect((await printed).text()).toBe(`${backend} ${result}`);
    }
    expect(browser.problems).toEqual([]);
  });
});
