// Loops in graphs.
import { u32, u8, type Device } from 'typekernel';
import { repeat, scan } from 'typekernel/primitives';
import { expect, test } from 'vitest';
import * as format1 from '../fixtures/compiled/format-1.js';
import { brighten, increment, paint, reaches, stumbles, trade } from './repeat.kernel.js';

const ONE = { threads: 1 };
const contents = async (...buffers: any[]) =>
  (await Promise.all(buffers.map((each) => each.read()))).map((each) => [...each]);

export function repeatTests(deviceOf: () => Device) {
  test('a loop finishes the iteration that sets its flag, and does at most max', async () => {
    const device = deviceOf();
    const [early, late, wide] = [device.buffer(u32, 1), device.buffer(u32, 1), device.buffer(u32, 700)];
    let [goal, threads] = [0, 700];
    using graph = await device.graph((graph) => {
      const [flag, wanted] = [graph.transient(u32, 3).subarray(2), graph.input(() => goal)];
      [early, late, wide].forEach((buffer) => graph.clear(buffer));
      graph.run(reaches, ONE, early, flag, wanted);
      repeat(graph, { until: flag, max: 5 }, () => {
        graph.run(increment, ONE, early);
        graph.run(reaches, ONE, early, flag, wanted);
        graph.run(
          increment,
          graph.input(() => ({ threads })),
          wide,
        );
      });
      graph.run(increment, ONE, late);
    });
    for ([goal, threads] of [
      [3, 700],
      [0, 700],
      [9, 300],
      [1, 1],
      [5, 0],
    ]) {
      graph.run();
      const times = Math.min(goal, 5);
      expect(await contents(early, late, wide)).toEqual([
        [times],
        [1],
        Array.from({ length: 700 }, (_, k) => (k < threads ? times : 0)),
      ]);
    }
    expect(graph.nodes.filter(({ name }) => name === 'repeat')).toHaveLength(1);
    expect((await graph.time()).milliseconds).toHaveLength(graph.nodes.length);
  });

  test('copies, clears, primitives and indirect launches stop with their loop, and transients last through it', async () => {
    const device = deviceOf();
    const [steps, flag, ragged] = [device.buffer(u32, 1), device.buffer(u32, 1), device.buffer(u32, 5)];
    const [sums, wiped, bytes] = [
      device.buffer(u32, 4),
      device.buffer(u32, [1, 1]),
      device.buffer(u8, [1, 2, 3, 4, 5, 6, 7]),
    ];
    using graph = await device.graph((graph) => {
      const [carried, next] = [graph.transient(u32, 4), graph.transient(u32, 4)];
      const spare = graph.transient(u8, 6);
      graph.clear(carried);
      graph.run(increment, { threads: 4 }, carried);
      repeat(graph, { until: flag, max: 6 }, () => {
        graph.copy(carried, sums);
        scan(graph, carried, next, { inclusive: true });
        graph.copy(next, carried);
        graph.copy(bytes.subarray(0, 6), spare);
        graph.copy(spare, bytes.subarray(1));
        graph.run(increment, ONE, steps);
        graph.run(increment, { threads: steps }, ragged);
        graph.clear(wiped.subarray(1));
        graph.run(increment, { threads: 2 }, wiped);
        graph.run(reaches, ONE, steps, flag, 3);
      });
    });
    // The second replay finds the flag set.
    graph.run();
    graph.run();
    expect(await contents(sums, bytes, ragged, wiped)).toEqual([
      [1, 3, 6, 10],
      [1, 1, 1, 1, 2, 3, 4],
      [3, 2, 1, 0, 0],
      [4, 1],
    ]);
  });

  test('a run with a barrier, an image and two parts of one buffer stops with its loop', async () => {
    const device = deviceOf();
    const [arena, flag] = [device.buffer(u32, [1, 10, 0, 0]), device.buffer(u32, 1)];
    const image = device.image('rgba32float', [2, 1]);
    using graph = await device.graph((graph) =>
      repeat(graph, { until: flag, max: 5 }, () => {
        graph.run(trade, { workgroups: 1 }, arena.subarray(0, 2), arena.subarray(2), image);
        graph.run(reaches, ONE, arena.subarray(3), flag, 3);
      }),
    );
    graph.run();
    expect(await contents(arena, image)).toEqual([[1, 10, 30, 3], Array(8).fill(3)]);
  });

  test('a loop that has stopped leaves alone the images that a GPU stores to through another format', async () => {
    const device = deviceOf();
    const flag = device.buffer(u32, 1);
    const [colours, grey] = [device.image('rgba8unorm-srgb', [64, 1]), device.image('r8unorm', [256, 1])];
    using graph = await device.graph((graph) =>
      repeat(graph, { until: flag, max: 3 }, () => graph.run(paint, { threads: 64 }, colours, grey)),
    );
    graph.run();
    expect((await contents(colours))[0]).toEqual(Array(256).fill(255));
    const levels = Array.from({ length: 256 }, (_, k) => k);
    [colours, grey].forEach((image) => image.write(Uint8Array.from(levels)));
    flag.write([1]);
    graph.run();
    expect(await contents(colours, grey)).toEqual([levels, levels]);
  });

  test('large runs over a buffer or an image, which WebGL2 draws as pixels, stop with their loop', async () => {
    const device = deviceOf();
    const [counters, flag] = [device.buffer(u32, 20_000), device.buffer(u32, 1)];
    const [even, odd] = [device.image('rgba8uint', [2, 1]), device.image('rgba8uint', [2, 1])];
    using graph = await device.graph((graph) =>
      repeat(graph, { until: flag, max: 4 }, () => {
        for (let k = 0; k < 4; k++) graph.run(increment, { threads: counters.length }, counters);
        graph.run(brighten, { threads: [2, 1] }, even, odd);
        graph.run(brighten, { threads: [2, 1] }, odd, even);
        graph.run(reaches, ONE, counters, flag, 8);
      }),
    );
    graph.run();
    expect((await contents(counters, even)).map((values) => [...new Set(values)])).toEqual([[8], [4]]);
  });

  test('a kernel that an earlier release compiled stops with its loop', async () => {
    const device = deviceOf();
    const [steps, bins, zero] = [device.buffer(u32, 1), device.buffer(u32, 2), device.buffer(u32, 1)];
    const { count } = format1 as any;
    // The second iteration counts a 1, and that bin is the flag.
    using graph = await device.graph((graph) =>
      repeat(graph, { until: bins.subarray(1), max: 5 }, () => {
        graph.run<any>(count, ONE, steps, bins);
        graph.run<any>(count, ONE, zero, steps);
      }),
    );
    graph.run();
    expect(await contents(steps)).toEqual([[2]]);
  });

  test('a loop may hold another', async () => {
    const device = deviceOf();
    const [outer, inner, total, outerDone, innerDone] = Array.from({ length: 5 }, () => device.buffer(u32, 1));
    using graph = await device.graph((graph) =>
      repeat(graph, { until: outerDone, max: 4 }, () => {
        repeat(graph, { until: innerDone, max: 4 }, () => {
          graph.run(increment, ONE, inner);
          graph.run(increment, ONE, total);
          graph.run(reaches, ONE, inner, innerDone, 3);
        });
        [inner, innerDone].forEach((buffer) => graph.clear(buffer));
        graph.run(increment, ONE, outer);
        graph.run(reaches, ONE, outer, outerDone, 2);
      }),
    );
    if (device.backend === 'webgpu') {
      const raw = device.raw as GPUDevice;
      const encoder = raw.createCommandEncoder();
      graph.run(device.record(encoder));
      expect(await contents(total)).toEqual([[0]]);
      raw.queue.submit([encoder.finish()]);
    } else graph.run();
    expect(await contents(outer, total)).toEqual([[2], [6]]);
  });

  test.each([0, 1])('a throw that leaves a flag at %i rejects reads of all that the loop writes', async (left) => {
    const device = deviceOf();
    const [done, never, before, counted, copied, nested] = Array.from({ length: 6 }, () => device.buffer(u32, 1));
    using graph = await device.graph((graph) => {
      graph.run(increment, ONE, before);
      repeat(graph, { until: done, max: 3 }, () => {
        graph.run(increment, ONE, counted);
        graph.copy(before, copied);
        repeat(graph, { until: never, max: 2 }, () => graph.run(increment, ONE, nested));
        graph.clear(done);
        graph.run(stumbles, ONE, done, left);
      });
    });
    graph.run();
    for (const buffer of [counted, copied, nested]) await expect(buffer.read()).rejects.toThrow(/stumbles threw/);
    expect(await contents(before, never)).toEqual([[1], [0]]);
  });
}
