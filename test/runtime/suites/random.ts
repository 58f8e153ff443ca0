import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { i32, type Buffer, type Device, type Recorder } from 'typekernel';
import { contents, range, withDevice, type Open } from './helpers.js';
import { appendDigit, fill, plus } from './kernels.kernel.js';

const BUFFERS = 6;
const LENGTH = 4;

const index = (count: number) => fc.nat(count - 1);
const step = fc.record({
  kind: fc.constantFrom('fill', 'plus', 'append', 'copy', 'clear'),
  to: index(BUFFERS),
  /** How many buffers further on the source is. */
  distance: fc.integer({ min: 1, max: BUFFERS - 1 }),
  start: fc.constantFrom(0, 0, 1, 3),
  value: index(10),
});
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never;

const sourceOf = ({ to, distance }: Step) => (to + distance) % BUFFERS;

function issue(on: Recorder, buffers: Buffer<i32>[], step: Step) {
  const [from, to] = [buffers[sourceOf(step)].subarray(0, LENGTH - step.start), buffers[step.to].subarray(step.start)];
  const launch = { threads: to.length };
  if (step.kind === 'fill') on.run(fill, launch, to, step.value);
  else if (step.kind === 'plus') on.run(plus, launch, from, to, step.value);
  else if (step.kind === 'append') on.run(appendDigit, launch, to, step.value);
  else if (step.kind === 'copy') on.copy(from, to);
  else on.clear(to);
}

function apply(model: Int32Array[], step: Step) {
  const [from, to, { value }] = [model[sourceOf(step)], model[step.to].subarray(step.start), step];
  to.forEach(
    (old, k) =>
      (to[k] = { fill: value, plus: from[k] + value, append: old * 10 + value, copy: from[k], clear: 0 }[step.kind]),
  );
}

const newModel = () => range(BUFFERS).map((k) => Int32Array.from(range(LENGTH, (j) => k * LENGTH + j)));

export function randomTests(open: Open) {
  describe('random programs', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('runs, writes and reads with no await between them match plain JavaScript', async () => {
      const call = fc.tuple(step, fc.constantFrom('nothing', 'nothing', 'read', 'write', 'expose'));
      const matches = async (calls: [Step, string][]) => {
        const model = newModel();
        const buffers = model.map((data) => gpu.buffer(i32, data));
        const [reads, right]: [Promise<number[]>[], number[][]] = [[], []];
        const read = (k: number) => (reads.push(contents(buffers[k])), right.push([...model[k]]));
        for (const [step, then] of calls) {
          issue(gpu, buffers, step);
          apply(model, step);
          const k = step.value % 2 ? step.to : sourceOf(step);
          if (then === 'read') read(k);
          if (then === 'expose') expect(buffers[k].raw).toBeTruthy();
          if (then === 'write') buffers[k].write([(model[k][step.start] = -step.value)], step.start);
        }
        buffers.forEach((buffer, k) => (read(k), buffer.dispose()));
        expect(await Promise.all(reads)).toEqual(right);
      };
      await fc.assert(fc.asyncProperty(fc.array(call, { maxLength: 20, size: 'max' }), matches), {
        seed: 1,
        numRuns: 15,
      });
    });

    test('a graph that drops nodes and shares memory matches plain JavaScript', async () => {
      const saved = { nodes: 0, bytes: 0 };
      const matches = async (steps: Step[]) => {
        // All but two of the buffers are transients, each filled just before its first use.
        const filled = new Set([0, 1]);
        const program = steps.flatMap((step): Step[] => {
          const fresh = [step.to, sourceOf(step)].filter((k) => !filled.has(k) && filled.add(k));
          return [...fresh.map((to): Step => ({ ...step, kind: 'fill', to, start: 0, value: to })), step];
        });
        const model = newModel();
        const kept = model.slice(0, 2).map((data) => gpu.buffer(i32, data));
        using graph = await gpu.graph((graph) => {
          const buffers = range(BUFFERS).map((k) => kept[k] ?? graph.transient(i32, LENGTH));
          for (const step of program) issue(graph, buffers, step);
        });
        for (const _ of range(2)) {
          graph.run();
          for (const step of program) apply(model, step);
        }
        expect(await Promise.all(kept.map(contents))).toEqual(model.slice(0, 2).map((data) => [...data]));
        saved.nodes += graph.dropped.length;
        saved.bytes += graph.memory.logical - graph.memory.physical;
      };
      await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 16, size: 'max' }), matches), {
        seed: 1,
        numRuns: 40,
      });
      expect([saved.nodes > 0, saved.bytes > 0]).toEqual([true, true]);
    });
  });
}
