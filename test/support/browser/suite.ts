import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';
import { afterAll, expect, test } from 'vitest';
import { lacksChromium } from './chromium.js';
import { bundle, openModule, type ModulePage } from './page.js';

const STAND_IN = fileURLToPath(new URL('vitest-in-page.ts', import.meta.url));

/** Gives the list of conformance cases what Vite would: its `import.meta.glob`, and `TOPIC`. */
const caseList: Plugin = {
  name: 'case-list',
  setup: (build) =>
    build.onLoad({ filter: /all-cases\.ts$/ }, ({ path }) => {
      const topics = process.env.TOPIC?.split(',') ?? ['*'];
      const files = globSync(
        topics.map((topic) => `${topic}.cases.ts`),
        { cwd: dirname(path) },
      ).sort();
      const loaders = files.map((file) => `'./${file}': async () => (await import('./${file}')).default`);
      const source = readFileSync(path, 'utf8').replace(/import\.meta\.glob.*/, `{ ${loaders.join()} };`);
      return { contents: source.replace('process.env.TOPIC', 'undefined'), loader: 'ts' };
    }),
};

/** A module in which `vitest` is its stand-in. */
export const bundleTests = (source: string): Promise<string> =>
  // The package declares that it has no side effects, and defining tests is one.
  bundle({ source }, { alias: { vitest: STAND_IN }, plugins: [caseList], ignoreAnnotations: true });

export interface SuiteOptions {
  /** More files for the page's server, by path. */
  files?: Record<string, string>;
  /** What the browser may print as an error or warning. Anything else fails the test that caused it. */
  tolerated?: RegExp;
}

/**
 * Runs, in Chromium, the tests that `source` defines or imports, and reports them as this file's. They use `describe`,
 * `test`, `expect` and the hooks of `vitest` as usual, but nothing of Node. Imports are relative to the repository.
 */
export async function testInBrowser(source: string, options: SuiteOptions = {}): Promise<ModulePage | undefined> {
  if (lacksChromium()) return void test.skip('needs Chromium');
  const code = await bundleTests(`${source}\nexport { runTest, testNames } from 'vitest';`);
  const browser = await openModule(code);
  for (const [path, text] of Object.entries(options.files ?? {})) browser.files.set(path, text);
  const names = await browser.call<string[]>('testNames').catch(async (error) => {
    await browser.close();
    throw error;
  });
  afterAll(() => browser.close());
  names.forEach((name, index) =>
    test(name, async () => {
      browser.problems.length = 0;
      await browser.call('runTest', index);
      expect(browser.problems.filter((problem) => !options.tolerated?.test(problem))).toEqual([]);
    }),
  );
  return browser;
}
