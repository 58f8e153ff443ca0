import { describe, expect, test } from 'vitest';
import { f32, i32, u32, type Buffer, type Device, type GraphBuilder, type Recorder } from 'typekernel';
import { withScratch } from '../../../runtime/core/internals.js';
import { contents, expectRejection, expectThrow, range, withDevice, type Open } from './helpers.js';
import { appendDigit, countThreads, fill, plus, setCount, tally, weigh } from './kernels.kernel.js';

const one = { threads: 1 };

export function graphTests(open: Open) {
  describe('graphs', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('building runs nothing, and each replay runs all in order', async () => {
      const [values, result] = [gpu.buffer(i32, [0, 1, 1, 3]), gpu.buffer(u32, 4)];
      const graph = await gpu.graph((graph) => {
        const bins = graph.transient(u32, 4);
        graph.clear(bins);
        graph.run(tally, { threads: 4 }, values, bins);
        graph.copy(bins, result);
        graph.run(fill, one, values, 2);
      });
      expect(await contents(result)).toEqual([0, 0, 0, 0]);
      graph.run();
      expect(await contents(result)).toEqual([1, 2, 0, 1]);
      graph.run(gpu);
      expect(await contents(result)).toEqual([0, 2, 1, 1]);
      expect(graph.nodes).toEqual([
        { kind: 'clear', name: 'clear', after: [] },
        { kind: 'run', name: 'tally', after: [0] },
        { kind: 'copy', name: 'copy', after: [1] },
        { kind: 'run', name: 'fill', after: [1] },
      ]);
      expect(graph.toMermaid().trim().split('\n  ')).toEqual([
        'flowchart TD',
        'n0(["clear"])',
        'n1["tally"]',
        'n2(["copy"])',
        'n3["fill"]',
        'n0 -->|"bins, transient"| n1',
        'n1 -->|"from, transient"| n2',
        'n1 -.-> n3',
      ]);
    });

    test('uniforms are kept as they were given, unless they are inputs', async () => {
      const [out, digits] = [gpu.buffer(f32, 1), gpu.buffer(i32, 3)];
      const body = { pos: [0, 0, 10], mass: 5, id: 0 };
      let digit = 0;
      const graph = await gpu.graph((graph) => {
        graph.run(weigh, one, body, out);
        graph.run(
          appendDigit,
          graph.input(() => ({ threads: digit })),
          digits,
          graph.input(() => digit),
        );
      });
      body.pos[2] = 0;
      for (digit = 1; digit <= 3; digit++) graph.run();
      expect([await contents(out), await contents(digits)]).toEqual([[15], [123, 23, 3]]);
    });

    test('buffers ping-pong between replays', async () => {
      let [front, back] = [gpu.buffer(i32, [0, 0, 100]).subarray(1), gpu.buffer(i32, 2)];
      const graph = await gpu.graph((graph) => {
        const [from, to] = [graph.input(() => front), graph.input(() => back)];
        graph.run(plus, one, from.subarray(1), to.subarray(1), 1);
      });
      for (const _ of range(5)) {
        graph.run();
        [front, back] = [back, front];
      }
      expect([await contents(front), await contents(back)]).toEqual([
        [0, 105],
        [0, 104],
      ]);
    });

    test('a replay with a bad input changes nothing', async () => {
      const [first, second] = [gpu.buffer(i32, [1]), gpu.buffer(i32, [2])];
      let to = second;
      const graph = await gpu.graph((graph) => {
        graph.clear(first);
        graph.run(
          plus,
          one,
          first,
          graph.input(() => to),
          1,
        );
      });
      to = first;
      expectThrow(() => graph.run(), 'aliased', /from and to/);
      to = gpu.buffer(i32, 2);
      expectThrow(() => graph.run(), 'argument', /must hold 1 of i32/);
      (to = second).dispose();
      expectThrow(() => graph.run(), 'disposed', /disposed/);
      expect(await contents(first)).toEqual([1]);
    });

    test('nodes whose results nobody uses are dropped', async () => {
      const out = gpu.buffer(i32, 2);
      const graph = await gpu.graph((graph) => {
        const [used, unused, alsoUnused] = range(3).map(() => graph.transient(i32, 2));
        graph.run(fill, { threads: 2 }, used, 1);
        graph.run(plus, { threads: 2 }, used, unused, 1);
        graph.copy(unused, alsoUnused);
        graph.clear(used);
        graph.run(fill, one, used, 7);
        graph.clear(used.subarray(1));
        graph.run(plus, { threads: 2 }, used, out, 1);
      });
      graph.run();
      expect(await contents(out)).toEqual([8, 1]);
      expect(graph.dropped).toEqual(['fill', 'plus', 'copy']);
      expect(graph.memory).toEqual({ logical: 8, physical: 8 });
    });

    test('transients with separate lifetimes share memory', async () => {
      const [input, out] = [gpu.buffer(i32, range(100)), gpu.buffer(i32, 100)];
      const graph = await gpu.graph((graph) => {
        let from = input;
        for (const k of range(6)) {
          const to = graph.transient(i32, 100 + k);
          graph.run(plus, { threads: to.length }, from, to, 1);
          from = to;
        }
        graph.run(plus, { threads: 100 }, from, out, 1);
      });
      graph.run();
      expect(await contents(out)).toEqual(range(100, (k) => k + 7));
      expect(graph.memory).toEqual({ logical: 615 * 4, physical: (104 + 105) * 4 });
    });

    test('a transient may hold the count of a later launch', async () => {
      const out = gpu.buffer(u32, 4);
      const graph = await gpu.graph((graph) => {
        const count = graph.transient(u32, 1);
        graph.run(setCount, one, count, 3);
        graph.run(countThreads, { threads: count }, out);
      });
      graph.run();
      expect(await contents(out)).toEqual([1, 2, 3, 0]);
    });

    test('a read of a transient that nothing wrote is refused', async () => {
      const out = gpu.buffer(i32, 2);
      const builds: ((graph: GraphBuilder, blank: Buffer<i32>) => void)[] = [
        (graph, blank) => graph.run(plus, one, blank, out, 1),
        (graph, blank) => graph.run(appendDigit, one, blank, 1),
        (graph, blank) => graph.copy(blank, out),
        (graph, blank) => graph.pass({ reads: [blank] }, () => {}),
        (graph) => graph.run(fill, { threads: graph.transient(u32, 1) }, out, 1),
        (graph, blank) => (graph.clear(blank.subarray(1)), graph.run(plus, one, blank.subarray(0, 1), out, 1)),
      ];
      for (const build of builds) {
        await expectRejection(
          gpu.graph((graph) => build(graph, graph.transient(i32, 2))),
          'graph',
          /nothing has written/,
        );
      }
    });

    test('a copy of a transient needs all of it written', async () => {
      const out = gpu.buffer(i32, [7, 7, 7]);
      const copyAfterClearing = (...parts: [number, number][]) =>
        gpu.graph((graph) => {
          const values = graph.transient(i32, 3);
          for (const part of parts) graph.clear(values.subarray(...part));
          graph.copy(values, out);
        });
      await expectRejection(copyAfterClearing([0, 1], [2, 3]), 'graph', /only partly written/);
      (await copyAfterClearing([1, 3], [0, 1])).run();
      expect(await contents(out)).toEqual([0, 0, 0]);
    });

    test('a launch that is an input may take its count from a transient', async () => {
      const [out, two] = [gpu.buffer(i32, 3), gpu.buffer(u32, [2])];
      const graph = await gpu.graph((graph) => {
        const count = graph.transient(u32, 1);
        graph.copy(two, count);
        graph.run(
          appendDigit,
          graph.input(() => ({ threads: count })),
          out,
          4,
        );
      });
      graph.run();
      expect([graph.nodes.map(({ after }) => after), await contents(out)]).toEqual([
        [[], [0]],
        [4, 4, 0],
      ]);
    });

    test('a pass of the caller runs at its turn, and keeps alive what it reads', async () => {
      const out = gpu.buffer(i32, 1);
      const seen: unknown[] = [];
      const graph = await gpu.graph((graph) => {
        const values = graph.transient(i32, 3);
        graph.run(fill, { threads: 3 }, values, 4);
        graph.pass({ name: 'draw"]\n%%{', reads: [values] }, (encoder, resolve) => {
          seen.push(encoder !== undefined, resolve(values.subarray(1)).byteOffset, typeof resolve(values).raw);
          expectThrow(() => resolve(out), 'graph', /not among its reads and writes/);
        });
      });
      graph.run();
      expect(seen).toEqual([gpu.backend === 'webgpu', 4, 'object']);
      expect(graph.nodes.map(({ kind }) => kind)).toEqual(['run', 'pass']);
      expect(graph.toMermaid()).toContain('n1(["draw#34;#93;#10;#37;#37;#123;"])');
    });

    test('each node is timed, in one replay', async () => {
      const [digits, copy] = [gpu.buffer(i32, [1]), gpu.buffer(i32, 1)];
      const graph = await gpu.graph((graph) => {
        graph.run(appendDigit, one, digits, 2);
        graph.run(appendDigit, { threads: 0 }, digits, 3);
        graph.copy(digits, copy);
      });
      const { milliseconds } = await graph.time();
      expect(milliseconds.map((time) => Number.isFinite(time) && time >= 0)).toEqual([true, true, true]);
      expect(await contents(copy)).toEqual([12]);
    });

    test('what belongs to a graph stays inside it', async () => {
      let leaked!: Buffer<i32>;
      let builder!: GraphBuilder;
      const graph = await gpu.graph((graph) => (leaked = (builder = graph).transient(i32, 1)));
      expectThrow(() => gpu.clear(leaked), 'foreign', /only inside its graph/);
      await expectRejection(leaked.read(), 'foreign', /only inside its graph/);
      await expectRejection(
        gpu.graph((second) => second.clear(leaked)),
        'foreign',
        /only inside its graph/,
      );
      await expectRejection(
        gpu.graph((second) => graph.run(second)),
        'graph',
        /inside another/,
      );
      await expectRejection(
        gpu.graph(async () => {}),
        'graph',
        /async/,
      );
      expectThrow(() => builder.clear(leaked), 'graph', /already built/);
      graph.dispose();
      expectThrow(() => graph.run(), 'disposed', /graph is disposed/);
    });

    test('scratch memory is pooled on a device, and transient in a graph', async () => {
      const out = gpu.buffer(i32, 1);
      const handles = new Set();
      const addTwice = (on: Recorder) =>
        withScratch(on, (scratch) => {
          const [a, b] = [scratch(i32, 1), scratch(i32, 1)];
          on.run(plus, one, out, a, 1);
          on.run(plus, one, a, b, 1);
          on.copy(b, out);
          if (on === gpu) handles.add(a.raw).add(b.raw);
        });
      for (const _ of range(3)) addTwice(gpu);
      const graph = await gpu.graph((graph) => range(2).forEach(() => addTwice(graph)));
      graph.run();
      expect([await contents(out), handles.size, graph.memory]).toEqual([[10], 2, { logical: 16, physical: 8 }]);
    });
  });
}
