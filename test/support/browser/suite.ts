import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { lacksChromium } from './chromium.js';
import { bundle, openModule, type ModulePage } from './page.js';

const STAND_IN = fileURLToPath(new URL('vitest-in-page.ts', import.meta.url));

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
  const entry = { source: `${source}\nexport { runTest, testNames } from 'vitest';` };
  const browser = await openModule(await bundle(entry, { alias: { vitest: STAND_IN } }));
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
