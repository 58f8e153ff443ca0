import { beforeEach, describe, expect, test } from 'vitest';
import { i32, u32, type Device, type LogLine } from 'typekernel';
import { MAX_LOG_LINES } from '../../../runtime/core/format.js';
import { contents, range, withDevice, type Open } from './helpers.js';
import { chatty, diary, flood } from './logs.kernel.js';

/** The CPU calls the sink during the run, and a GPU `later`. */
export function logTests(open: Open, later = true) {
  describe('logs', () => {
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
        '0,0,0 log 15: größe */ %s -1 0.1 4000000000 [1.5, -2] false',
        '1,0,0 assert 16: only 1',
        '1,0,0 log 15: größe */ %s 0 0.1 4000000000 [1.5, -2] true',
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

    test("each thread's lines keep their order through loops, barriers and atomics, and change no result", async () => {
      const [data, next] = [gpu.buffer(i32, [5, 6, 7, 8]), gpu.buffer(u32, 4)];
      gpu.run(diary, { threads: 4 }, data, next);
      expect([await contents(data), await contents(next)]).toEqual([
        [6, 8, 12, 18],
        [2, 2, 2, 2],
      ]);
      for (const x of range(4)) {
        const texts = lines.filter(({ thread }) => thread![0] === x).map(({ text }) => text);
        expect(texts).toEqual([
          ...range(x).map((k) => `step { k: ${k}, sums: [${5 + x + 1 + (k + 1) * x}, ${-k}] }`),
          `next ${[8, 6, 18, 12][x]} ${2n ** 40n + BigInt(x)}`,
          ...(x === 3 ? [] : ['ticket 0', 'ticket 1']),
        ]);
      }
    });

    if (!later) return;
    test('what the sink throws rejects one read, and later lines still arrive', async () => {
      let calls = 0;
      const gpu = await open({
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
      gpu.dispose();
    });
  });
}
