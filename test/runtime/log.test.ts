import { describe, expect, test } from 'vitest';
import { i32, type LogLine } from 'typekernel';
import { findBackend } from '../support/backends.js';
import { logTests } from './suites/logs.js';
import { flood } from './suites/logs.kernel.js';

for (const name of ['cpu', 'webgpu'] as const) {
  const open = (await findBackend(name))!;
  describe.skipIf(!open)(`on ${name}`, () => logTests(open, name !== 'cpu'));
}

const webgpu = await findBackend('webgpu');
test.skipIf(!webgpu)("lines from the caller's encoder arrive once, with the first read after its submit", async () => {
  const lines: LogLine[] = [];
  using gpu = await webgpu!({ log: (line) => lines.push(line) });
  const [out, raw] = [gpu.buffer(i32, 1), gpu.raw as GPUDevice];
  const encoder = raw.createCommandEncoder();
  gpu.record(encoder).run(flood, { threads: 1 }, out);
  await out.read();
  expect(lines).toEqual([]);
  raw.queue.submit([encoder.finish()]);
  await Promise.all([out.read(), out.read()]);
  expect(lines).toMatchObject([{ text: '0 0 0' }]);
});
