import { beforeEach, describe, expect, test } from 'vitest';
import { i32, type Device, type LogLine } from 'typekernel';
import { MAX_LOG_LINES } from '../../runtime/core/format.js';
import { findBackend } from '../support/backends.js';
import { chatty, flood } from './log.kernel.js';
import { withDevice } from './suites/helpers.js';

for (const name of ['cpu', 'webgpu'] as const) {
  const open = (await findBackend(name))!;
  describe.skipIf(!open)(`logs on ${name}`, () => {
    let gpu: Device;
    let lines: LogLine[];
    withDevice(
      () => open({ log: (line) => lines.push(line) }),
      (device) => (gpu = device),
    );
    beforeEach(() => void (lines = []));

    test('lines arrive, with their thread and place, before a later read resolves', async () => {
      const out = gpu.buffer(i32, 2);
      gpu.run(chatty, { threads: 2 }, out, 0.1, 4e9, [1.5, -2]);
      await out.read();
      expect(
        lines.map(({ level, thread, source, text }) => `${thread} ${level} ${source.line}: ${text}`).sort(),
      ).toEqual([
        '0,0,0 log 5: größe */ %s -1 0.1 4000000000 [1.5, -2] false',
        '1,0,0 assert 6: only 1',
        '1,0,0 log 5: größe */ %s 0 0.1 4000000000 [1.5, -2] true',
      ]);
    });

    test.each([1500, 50_000])('of %i lines, those past the bound are counted', async (threads) => {
      const out = gpu.buffer(i32, 1);
      gpu.run(flood, { threads }, out);
      await out.read();
      expect(lines).toHaveLength(MAX_LOG_LINES + 1);
      expect(lines.at(-1)).toMatchObject({
        level: 'dropped',
        text: `${threads - MAX_LOG_LINES} more lines were dropped`,
      });
    });

    if (name === 'webgpu') {
      test("lines from the caller's encoder arrive once, with the first read after its submit", async () => {
        const [out, raw] = [gpu.buffer(i32, 1), gpu.raw as GPUDevice];
        const encoder = raw.createCommandEncoder();
        gpu.record(encoder).run(flood, { threads: 1 }, out);
        await out.read();
        expect(lines).toEqual([]);
        raw.queue.submit([encoder.finish()]);
        await Promise.all([out.read(), out.read()]);
        expect(lines).toMatchObject([{ text: '0 0 0' }]);
      });
    }
  });
}

const webgpu = await findBackend('webgpu');
test.skipIf(!webgpu)('on WebGPU, what the sink throws rejects one read, and later lines still arrive', async () => {
  let calls = 0;
  using gpu = await webgpu!({
    log() {
      if (calls++ === 0) throw new Error('full');
    },
  });
  const out = gpu.buffer(i32, 1);
  const run = () => gpu.run(chatty, { threads: 1 }, out, 0, 0, [0, 0]);
  run();
  await expect(out.read()).rejects.toThrow('full');
  await out.read();
  run();
  await out.read();
  expect(calls).toBe(2);
});
