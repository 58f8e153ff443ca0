// The conformance suite on wgpu, the WebGPU of Firefox and Deno.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { bundleCases } from '../conformance/bundle-cases.js';
import { findBackend } from '../support/backends.js';

const DENO = createRequire(import.meta.url).resolve('deno/bin.cjs');

// Deno runs on the Vulkan driver that Dawn has found.
if (!(await findBackend('webgpu'))) test.skip('conformance on wgpu');
else {
  const { text } = await bundleCases(`import { main } from './test/wgpu/deno-host.ts'; await main(cases);`);
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    [DENO, 'run', '--unstable-webgpu', '--no-config', '--no-remote', '--no-npm', '--ext=js', '-'],
    { input: text, encoding: 'utf8', env: { ...process.env, DENO_NO_UPDATE_CHECK: '1' } },
  );
  const verdicts: [id: string, verdict: string][] = stdout
    .split('\n')
    .flatMap((line) => (line ? [JSON.parse(line)] : []));

  test('Deno runs to the end', () => expect(status, stderr).toBe(0));
  test.each(verdicts)('%s', (_, verdict) => expect(verdict).toMatch(/^(passed|lacks subgroups)$/));
}
