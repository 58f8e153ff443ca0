import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { entryOf, gzippedSize, LEAN, oneFile } from '../../bench/build/bundle.js';
import { buildSite } from '../../bench/build/bundlers.js';
import { ALL_VISITORS, visit } from '../../bench/build/visit.js';
import { lacksChromium } from '../support/browser/chromium.js';
import { openModule, type ModulePage } from '../support/browser/page.js';

test.each([
  { name: 'WebGPU alone', options: { ...LEAN, targets: ['wgsl'] }, limit: 10_000 },
  { name: 'all three backends', options: LEAN, limit: 25_000 },
] as const)(
  'a lean vector-add app with $name stays within $limit bytes, and has no compiler in it',
  async ({ options, limit }) => {
    const { code, metafile } = await oneFile(options);
    expect(Object.keys(metafile.inputs).filter((path) => !/^(dist\/runtime|bench\/build\/app)\//.test(path))).toEqual(
      [],
    );
    expect(code).not.toContain('buffer of columns');
    expect(gzippedSize([code])).toBeLessThanOrEqual(limit);
  },
);

describe.skipIf(lacksChromium())('with no options, under a strict content security policy', () => {
  let browser: ModulePage;
  beforeAll(async () => void (browser = await openModule('')));
  afterAll(() => browser.close());

  test.each([
    ['main', 'vite', 13_000],
    ['main', 'esbuild', 13_000],
    ['sort', 'vite', 30_000],
    ['sum', 'esbuild', 30_000],
    ['real', 'vite', 60_000],
  ] as const)(
    'of the app %s from %s, any visitor with WebGPU fetches at most %i bytes',
    async (app, bundler, limit) => {
      const site = await buildSite(bundler, entryOf(app));
      for (const visitor of ALL_VISITORS.filter((name) => name.startsWith('WebGPU'))) {
        const { printed, fetched } = await visit(browser, site, visitor, { computes: false });
        expect(printed).toMatch(/^webgpu /);
        expect.soft(gzippedSize(fetched), visitor).toBeLessThanOrEqual(limit);
      }
    },
  );

  test.each([
    ['main', {}, '5,7,9'],
    ['main', LEAN, '5,7,9'],
    ['sort', {}, '1,2,3'],
  ] as const)('the app %s runs on each backend with its code alone, with %j', async (app, options, result) => {
    const site = await buildSite('vite', entryOf(app), options);
    for (const [visitor, backend, marks] of [
      ['WebGPU in software', 'webgpu', ['@compute', 'createBindGroup']],
      ['WebGL2', 'webgl2', ['#version', 'beginTransformFeedback']],
      ['CPU', 'cpu', ['no room for']],
    ] as const) {
      const { printed, fetched } = await visit(browser, site, visitor);
      expect(printed).toBe(`${backend} ${result}`);
      const found = fetched
        .join()
        .match(/@compute|createBindGroup|#version|beginTransformFeedback|no room for|\.touch\(/g);
      expect(new Set(found)).toEqual(new Set(marks));
    }
  });
});
