import { f16, f32, i8, u8, type AnyBuffer, type AnyKernel, type Kernel, type Launch } from 'typekernel';
import type { Bench } from '../harness.js';
import { GENERAL, KEYS, LITERAL, WIDTH } from './constants.kernel.js';
import { expectEach, randomFloats, randomWords } from './data.js';

interface Work {
  readonly title: string;
  readonly launch: (size: number) => Launch;
  /** If not the usual input. */
  readonly inputs?: readonly AnyBuffer[];
  /** Its output is bytes, which may be rounded either way. */
  readonly isQuantised?: boolean;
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
  // Multiples of 1/64, which an f16 holds exactly.
  const halves = randomFloats(3 * length, 12).map((x) => Math.round(64 * x) / 64);
  const bytes = new Uint8Array(randomWords(length, 13).buffer);
  const [vector, rows, nibbles] = [
    gpu.buffer(f32, data.subarray(0, KEYS)),
    gpu.buffer(f16, halves),
    gpu.buffer(u8, bytes),
  ];
  const quantised = gpu.buffer(i8, length);
  const mixers = length / 144;
  const blocksOf = (size: number): number => Math.floor((8 * length) / size);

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
    median: {
      title: 'Median, radius',
      launch: () => ({ threads: length }),
      right: (radius, at) =>
        Float32Array.from({ length: 2 * radius + 1 }, (_, k) => data[at - radius + k] ?? 0).sort()[radius],
    },
    mixRows: {
      title: 'Sum of f16 rows, size',
      launch: () => ({ threads: mixers }),
      inputs: [vector, rows],
      right(size, at) {
        const [d, first] = [Math.floor(at / mixers), ((at % mixers) >> 5) * KEYS];
        return d < size ? sum(KEYS, (row) => data[row] * halves[(first + row) * size + d]) : 0;
      },
    },
    weighNibbles: {
      title: '4-bit block times a vector, size',
      launch: (size) => ({ threads: blocksOf(size) }),
      inputs: [vector, nibbles],
      right: (size, at) =>
        at < blocksOf(size)
          ? sum(size, (k) => (((bytes[(at * size + k) >> 1] >> (4 * (k & 1))) & 15) - 8) * data[k])
          : 0,
    },
    quantise: {
      title: 'Quantising to int8, block',
      launch: (size) => ({ threads: length / size }),
      isQuantised: true,
      right: (size, at) => (127 * data[at]) / Math.max(...data.subarray(at - (at % size), at - (at % size) + size)),
    },
    encodeDeltas: {
      title: 'Steps between bytes, stretch',
      launch: (size) => ({ threads: Math.floor(length / size) }),
      inputs: [nibbles],
      isQuantised: true,
      right: (size, at) =>
        at < length - (length % size) ? ((bytes[at] - (at % size ? bytes[at - 1] : 0)) << 24) >> 24 : 0,
    },
    sumWindow: {
      title: 'Sum of a square of bytes, side',
      launch: (size) => ({ threads: [WIDTH, length / WIDTH - size] }),
      inputs: [nibbles],
      right: (size, at) =>
        at < length - size * WIDTH ? sum(size * size, (k) => bytes[at + Math.floor(k / size) * WIDTH + (k % size)]) : 0,
    },
  };

  for (const name of Object.keys(works) as (keyof typeof works)[]) {
    const { title, launch, right, inputs = [input], isQuantised } = works[name];
    const output = isQuantised ? quantised : out;
    const run = (kernel: AnyKernel, size: number, ...constants: number[]): void =>
      gpu.run(kernel as Kernel<never[]>, launch(size), ...([...constants, ...inputs, output] as never[]));
    for (const { size, kernel } of LITERAL[name]) {
      if (!gpu.supports(kernel)) continue;
      const checked = {
        reset: () => gpu.clear(output),
        async check() {
          const results = await output.read();
          const nearest = (at: number): number => (Math.abs(results[at] - right(size, at)) < 0.501 ? results[at] : NaN);
          expectEach(results, isQuantised ? nearest : (at) => right(size, at), 1e-4, 3 * side + 1);
        },
      };
      const times = await bench.time({
        constant: { ...checked, run: () => run(GENERAL[name], size, size) },
        literal: { ...checked, run: () => run(kernel, size) },
      });
      bench.report(`${title} ${size} as a Const`, times.constant, 'A literal', times.literal, 1.05);
    }
  }
  for (const buffer of [input, out, vector, rows, nibbles, quantised]) buffer.dispose();
}
