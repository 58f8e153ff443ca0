// The conformance suite and the primitives on implementations that are not Chromium's.
import { describe, expect, test } from 'vitest';
import { findBackend } from '../support/backends.js';
import { bundleTests } from '../support/browser/suite.js';
import { lacksFirefox } from './firefox.js';
import { inDeno, inFirefox } from './hosts.js';

const code = await bundleTests("export { run } from './test/browsers/page.ts';");
const [hasVulkan, hasFirefox] = [Boolean(await findBackend('webgpu')), !lacksFirefox()];

const HOSTS = {
  deno: () => hasVulkan && inDeno(code),
  'firefox-webgpu': () => hasVulkan && hasFirefox && inFirefox(code, 'webgpu'),
  'firefox-webgl2': () => hasFirefox && inFirefox(code, 'webgl2'),
};

// At once, since Firefox spends much of its time waiting for reads. `BROWSERS=deno` narrows them.
const chosen = Object.entries(HOSTS).filter(([name]) => process.env.BROWSERS?.split(',').includes(name) ?? true);
for (const [name, results] of await Promise.all(chosen.map(async ([name, run]) => [name, await run()] as const))) {
  if (!results) test.skip(name);
  else describe(name, () => test.each(results)('%s', (_, failure) => expect(failure).toBe('')));
}
