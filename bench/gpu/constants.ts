import { f32, type Launch } from 'typekernel';
import type { Bench } from '../harness.js';
import { GENERAL, KEYS, LITERAL, WIDTH } from './constants.kernel.js';
import { expectEach, randomFloats } from './data.js';

interface Work {
  readonly title: string;
  readonly launch: (size: number) => Launch;
  /** The right value of an element of the output. */
  readonly right: (size: number, at: number) => number;
}

function sum(count: number, term: (k: number) => number): number {
  let total = 0;
  for (let k = 0; k < count; k++) total += term(k);
  return total;
}

export default async function constants(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const side = bench.small ? 192 : 3072;
  const length = side * side;
  const data = randomFloats(length, 11);
  const [input, out] = [gpu.buffer(f32, data), gpu.buffer(f32, length)];

  const works: Record<keyof typeof GENERAL, Work> = {
    attention: {
      title: 'Attention, head size',
      launch: (size) => ({ threads: length / size }),
      right(size, at) {
        const d = at % size;
        const weight = (key: number) => Math.exp(sum(size, (k) => data[at - d + k] * data[key * size + k]) / size);
        return sum(KEYS, (key) => weight(key) * data[(KEYS + key) * size + d]) / sum(KEYS, weight);
      },
    },
    normalise: {
      title: 'RMS norm, workgroup',
      launch: () => ({ workgroups: length / WIDTH }),
      right: (_, at) => data[at] / Math.sqrt(sum(WIDTH, (k) => data[at - (at % WIDTH) + k] ** 2) / WIDTH),
    },
    square: {
      title: 'Matrix product, tile',
      launch: () => ({ threads: [side, side] }),
      right: (_, at) => sum(side, (k) => data[at - (at % side) + k] * data[k * side + (at % side)]),
    },
    smooth: {
      title: 'Moving average, radius',
      launch: () => ({ threads: length }),
      right: (radius, at) => sum(2 * radius + 1, (k) => data[at - radius + k] ?? 0) / (2 * radius + 1),
    },
    rotate: {
      title: 'Half-head rotation, head size',
      launch: () => ({ threads: length }),
      right: (size, at) => (at % size < size / 2 ? -data[at + size / 2] : data[at - size / 2]),
    },
  };

  for (const name of Object.keys(works) as (keyof typeof works)[]) {
    const { title, launch, right } = works[name];
    for (const { size, kernel } of LITERAL[name]) {
      if (!gpu.supports(kernel)) continue;
      const checked = {
        reset: () => gpu.clear(out),
        check: async () => expectEach(await out.read(), (at) => right(size, at), 1e-4, 3 * side + 1),
      };
      const times = await bench.time({
        constant: { ...checked, run: () => gpu.run(GENERAL[name], launch(size), size, input, out) },
        literal: { ...checked, run: () => gpu.run(kernel, launch(size), input, out) },
      });
      bench.report(`${title} ${size} as a Const`, times.constant, 'A literal', times.literal, 1.05);
    }
  }
  for (const buffer of [input, out]) buffer.dispose();
}
