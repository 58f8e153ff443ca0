import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { findBackend } from '../support/backends.js';
import { bundle } from '../support/browser/page.js';

// Inside the repository, so that it finds the package webgpu.
const SCRIPT = 'out/test/node-exit.mjs';

const source = `
  import { createDevice, i32 } from 'typekernel';
  import { fill } from './test/runtime/suites/kernels.kernel.ts';

  const ending = process.argv[2];
  for (let round = 0; round < 3; round++) {
    const gpu = await createDevice({ backend: 'webgpu' });
    const out = gpu.buffer(i32, 1);
    gc();
    gpu.run(fill, { threads: 1 }, out, round);
    console.log(String(await out.read()));
    if (ending !== 'nothing') gpu.run(fill, { threads: 1 }, out, 9);
    if (ending === 'dispose') gpu.dispose();
  }
  gc();
`;

describe.skipIf(!(await findBackend('webgpu')))('Node exits by itself', () => {
  beforeAll(async () => {
    mkdirSync('out/test', { recursive: true });
    writeFileSync(SCRIPT, await bundle({ source }));
  });

  test.each(['nothing', 'a run that nobody waits for', 'dispose'])('after %s', async (ending) => {
    const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', SCRIPT, ending], {
      timeout: 90_000,
    });
    expect(stdout).toBe('0\n1\n2\n');
  });
});
