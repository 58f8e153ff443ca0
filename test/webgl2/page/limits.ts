import { f32, i32 } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { contents, expectEach, expectThrow, range } from '../../runtime/suites/helpers.js';
import { watchedDevice } from './helpers.js';
import {
  addTo,
  Block,
  largeArgument,
  largeValues,
  reverse,
  rotate,
  seventeenInputs,
  total,
  wander,
} from './page.kernel.js';

export function limitTests() {
  describe('limits', () => {
    test('the largest buffer of the smallest device is gathered from and scattered to at both ends', async () => {
      const { device } = await watchedDevice({ side: 2048 });
      const length = 2048 * 2048;
      const [big, small] = [device.buffer(i32, length), device.buffer(i32, [1, 2, 3])];
      device.run(rotate, { threads: 3 }, small, big.subarray(length - 3));
      device.run(rotate, { threads: 3 }, small, big.subarray(0, 3));
      device.run(reverse, { threads: 3 }, big, small);
      expect([await contents(small), [...(await big.read(0, 4))]]).toEqual([
        [2, 1, 3],
        [3, 1, 2, 0],
      ]);
    });

    test('ranges that start and end within rows of the texture stay in step with the buffer', async () => {
      const { device } = await watchedDevice({ side: 64 });
      const model = range(4001);
      const [data, other, sum] = [device.buffer(i32, model), device.buffer(i32, 4001), device.buffer(i32, 1)];
      let seed = 1;
      const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
      for (let iteration = 0; iteration < 150; iteration++) {
        const start = random(4000);
        const threads = 1 + random(Math.min(iteration % 2 ? 40 : 400, 4001 - start));
        const [part, spare] = [data.subarray(start, start + threads), other.subarray(4001 - threads)];
        const old = model.slice(start, start + threads);
        const changes = [
          () => (device.run(addTo, { threads }, part, iteration), old.map((value) => value + iteration)),
          () => (device.run(reverse, { threads }, part, spare), device.copy(spare, part), old.toReversed()),
          () => (
            device.copy(part, spare),
            device.run(rotate, { threads }, spare, part),
            [old.at(-1)!, ...old.slice(0, -1)]
          ),
          () => (part.write(range(threads)), range(threads)),
          () => (device.clear(part), range(threads, () => 0)),
          () => (device.run(total, { threads }, spare.subarray(0, 0), part), old),
        ];
        model.splice(start, threads, ...changes[random(changes.length)]());
      }
      device.run(total, { threads: 4001 }, data, sum);
      expectEach(await data.read(), 4001, (i) => model[i]);
      expect(await contents(sum)).toEqual([model.reduce((a, b) => a + b)]);
    });

    test('a kernel reads more inputs than there are attributes or samplers', async () => {
      const { device } = await watchedDevice({ side: 2048 });
      const inputs = range(17).map((k) => device.buffer(i32, k === 16 ? [1 << k] : [1 << k, -k]));
      const out = device.buffer(i32, [1, 1, 1]);
      (device as any).run(seventeenInputs, { threads: 3 }, ...inputs, out);
      (device as any).run(seventeenInputs, { threads: [1, 2] }, ...inputs, out.subarray(2));
      expect(await contents(out)).toEqual([1 << 17, -119, 1 << 17]);
    });

    test('a large value is loaded, kept across a barrier and stored', async () => {
      const { device } = await watchedDevice({ side: 2048 });
      const blocks = range(4).map((x) => ({ id: 200 * x, words: range(601, (k) => 1000 * x + k) }));
      const to = device.buffer(Block, 4);
      device.run(largeValues, { threads: 4 }, device.buffer(Block, blocks), to);
      expect((await to.read()).map(({ id, words }) => [id, ...Array.from(words)])).toEqual(
        [1, 0, 3, 2].map((x) => [200 * x + (x % 2), ...blocks[x].words.with(200 * x, -1)]),
      );
    });

    test('a loop with many branches compiles', async () => {
      const { device } = await watchedDevice();
      const [steps, out] = [[3, 1, 4, 1, 5, 9, 2, 6], device.buffer(i32, 1)];
      device.run(wander, { threads: 1 }, 2, device.buffer(i32, steps), out);
      const step = (at: number) => (at % 2 ? at + steps[at % 8] : Math.floor((7 * at) / 2)) % 101;
      expect(await contents(out)).toEqual([range(64).reduce(step, 1)]);
    });

    test('each limit is named', async () => {
      const { device } = await watchedDevice({ side: 2048 });
      expectThrow(() => device.buffer(i32, 2048 * 2048 + 1), 'limit', /maxBufferSize of 16777216/);
      expectThrow(() => device.image('rgba32float', [2048, 513]), 'limit', /16777216/);
      const run = () =>
        device.run(
          largeArgument,
          { threads: 1 },
          range(1021).map(() => [0, 0, 0, 0]),
          1,
          device.buffer(f32, 1),
        );
      expectThrow(run, 'limit', /MAX_UNIFORM_BLOCK_SIZE of 16384/);
      expectThrow(
        () => device.run(addTo, { threads: [65536, 65536] }, device.buffer(i32, 1), 1),
        'limit',
        /WebGL2 launch/,
      );
    });
  });
}
