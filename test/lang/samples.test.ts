import { describe, expect, test } from 'vitest';
import { SAMPLES } from '../../samples/all.js';
import { check } from '../../samples/check.js';
import { findBackend } from '../support/backends.js';

describe.each(['cpu', 'webgpu'] as const)('the samples on %s', async (backend) => {
  const open = await findBackend(backend);
  test.skipIf(!open).each(Object.entries(SAMPLES))(
    '%s matches plain JavaScript',
    async (_, run) => {
      using device = await open!();
      await expect(run(device)).resolves.toMatch(/\d/);
    },
    120_000,
  );
});

test("the samples' check rejects a wrong value, a NaN and a wrong length", () => {
  for (const actual of [[1, 2.1], [1, NaN], [1]]) expect(() => check('sum', actual, [1, 2], 0.01)).toThrow(/^sum: /);
});
