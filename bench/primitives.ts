import { f32, u32, type Device } from 'typekernel';
import { compact, histogram, reduce, scan, sort } from 'typekernel/primitives';
import { forcedRoutes } from '../runtime/primitives/route.js';
import { buildCulling } from '../samples/culling/main.js';
import { expectSame, randomFloats, randomWords } from './gpu/data.js';
import type { Bench, Contender } from './harness.js';

export interface Work extends Contender {
  readonly name: string;
  /** The target, in copies. */
  readonly atMost?: number;
}

/** `size` is the length, as a row's name has it. */
function foldsOf(gpu: Device, words: Uint32Array, size: string): Work[] {
  const { length } = words;
  const [input, output, total] = [gpu.buffer(u32, words), gpu.buffer(u32, length), gpu.buffer(u32, 1)];
  const sums = new Uint32Array(length + 1);
  for (let i = 0; i < length; i++) sums[i + 1] = sums[i] + words[i];
  const [oddInput, oddOutput] = [input.subarray(1, length - 2), output.subarray(3)];
  return [
    {
      name: `Reduce, ${size} u32`,
      atMost: 0.56,
      run: () => reduce(gpu, input, total),
      reset: () => gpu.clear(total),
      check: async () => expectSame(await total.read(), sums.subarray(-1)),
    },
    {
      name: `Scan, ${size} u32`,
      atMost: 1.45,
      run: () => scan(gpu, input, output),
      reset: () => gpu.clear(output),
      check: async () => expectSame(await output.read(), sums.subarray(0, -1)),
    },
    {
      name: `Scan, ${size} u32, odd length and start`,
      atMost: 1.45,
      run: () => scan(gpu, oddInput, oddOutput),
      reset: () => gpu.clear(output),
      check: async () =>
        expectSame(
          await oddOutput.read(),
          sums.subarray(1, -3).map((sum) => sum - words[0]),
        ),
    },
    {
      name: `Scan, ${size} u32, in place`,
      run: () => scan(gpu, output, output),
      reset: () => gpu.copy(input, output),
      check: async () => expectSame(await output.read(), sums.subarray(0, -1)),
    },
  ];
}

function floatFoldsOf(gpu: Device, words: Uint32Array, size: string): Work[] {
  // No order of adding these rounds.
  const [values, sums] = [new Float32Array(words.length), new Float32Array(words.length + 1)];
  for (let i = 0; i < words.length; i++) sums[i + 1] = sums[i] + (values[i] = (words[i] % 3) - 1);
  const [input, output, total] = [gpu.buffer(f32, values), gpu.buffer(f32, words.length), gpu.buffer(f32, 1)];
  return [
    {
      name: `Reduce, ${size} f32`,
      atMost: 0.56,
      run: () => reduce(gpu, input, total),
      check: async () => expectSame(await total.read(), sums.subarray(-1)),
    },
    {
      name: `Greatest of ${size} f32`,
      run: () => reduce(gpu, input, total, { op: 'max' }),
      check: async () => expectSame(await total.read(), Float32Array.of(1)),
    },
    {
      name: `Scan, ${size} f32`,
      atMost: 1.7,
      run: () => scan(gpu, input, output),
      check: async () => expectSame(await output.read(), sums.subarray(0, -1)),
    },
  ];
}

/** Several times quicker than the built-in sort. */
function radixSorted(words: Uint32Array): Uint32Array {
  let [from, to] = [words.slice(), words.slice()];
  for (let shift = 0; shift < 32; shift += 11) {
    const next = new Uint32Array(2049);
    for (let i = 0; i < from.length; i++) next[((from[i] >>> shift) & 2047) + 1]++;
    for (let digit = 1; digit < 2048; digit++) next[digit] += next[digit - 1];
    for (let i = 0; i < from.length; i++) to[next[(from[i] >>> shift) & 2047]++] = from[i];
    [from, to] = [to, from];
  }
  return from;
}

/** Every run sorts fresh random keys, so its time includes the copy that restores them. */
function sortsOf(gpu: Device, words: Uint32Array, size: string): Work[] {
  const sorted = radixSorted(words);
  const places = new Uint32Array(words.length);
  for (let i = 0; i < places.length; i++) places[i] = i;
  const [source, keys, values] = [gpu.buffer(u32, words), gpu.buffer(u32, words.length), gpu.buffer(u32, places)];
  const checkKeys = async (): Promise<void> => expectSame(await keys.read(), sorted);
  const sortWith = (carried?: typeof values) => (): void => {
    gpu.copy(source, keys);
    sort(gpu, keys, { values: carried });
  };
  return [
    { name: `Sort, ${size} random u32`, atMost: 17, run: sortWith(), check: checkKeys },
    {
      name: `Sort, ${size} random u32 with values`,
      run: sortWith(values),
      reset: () => values.write(places),
      async check() {
        await checkKeys();
        const moved = await values.read();
        for (let i = 0; i < moved.length; i++) moved[i] = words[moved[i]];
        expectSame(moved, sorted);
      },
    },
  ];
}

function histogramOf(gpu: Device, what: string, data: Uint32Array | Float32Array, max: number): Work {
  const [input, bins] = [gpu.buffer<number>(data instanceof Float32Array ? f32 : u32, data), gpu.buffer(u32, 256)];
  const counts = new Uint32Array(256);
  for (let i = 0; i < data.length; i++) counts[Math.floor((data[i] * 256) / max)]++;
  return {
    name: `256-bin histogram, 2²⁵ ${what}`,
    atMost: 1.2,
    run: () => histogram(gpu, input, bins, { min: 0, max }),
    reset: () => gpu.clear(bins),
    check: async () => expectSame(await bins.read(), counts),
  };
}

function compactOf(gpu: Device, words: Uint32Array, size: string): Work {
  const [marks, packed] = [new Uint32Array(words.length), new Uint32Array(words.length)];
  let count = 0;
  for (let i = 0; i < words.length; i++) {
    marks[i] = words[i] & 1;
    if (marks[i]) packed[count++] = words[i];
  }
  const odd = packed.subarray(0, count);
  const [input, flags] = [gpu.buffer(u32, words), gpu.buffer(u32, marks)];
  const [output, kept] = [gpu.buffer(u32, odd.length), gpu.buffer(u32, 1)];
  return {
    name: `Compact, ${size} u32, half kept`,
    atMost: 2.2,
    run: () => compact(gpu, input, flags, output, kept),
    reset: () => [output, kept].forEach((buffer) => gpu.clear(buffer)),
    async check() {
      expectSame(await kept.read(), Uint32Array.of(count));
      expectSame(await output.read(), odd);
    },
  };
}

export async function primitiveWorks({ gpu, elements, small }: Bench): Promise<Work[]> {
  const words = randomWords(elements, 11);
  const culling = await buildCulling(gpu, small ? 10_000 : 1_000_000);
  return [
    ...foldsOf(gpu, words, '2²⁵'),
    ...floatFoldsOf(gpu, words, '2²⁵'),
    ...sortsOf(gpu, words, '2²⁵'),
    histogramOf(gpu, 'uniform u32', words, 2 ** 32),
    histogramOf(gpu, 'equal u32', new Uint32Array(elements).fill(0x12345678), 2 ** 32),
    histogramOf(
      gpu,
      'uniform u32, uneven bin width',
      words.map((word) => word % 1_000_003),
      1_000_003,
    ),
    histogramOf(gpu, 'uniform f32', randomFloats(elements, 12), 1),
    compactOf(gpu, words, '2²⁵'),
    {
      name: 'Culling sample, 10⁶ instances',
      run: () => culling.run(),
      check: async () => void (await culling.check()),
    },
  ];
}

/** The calls that a frame might make, on `length` elements. */
export function frameWorks(gpu: Device, length: number, size: string): Work[] {
  const words = randomWords(length, 13);
  const [sum, sums] = foldsOf(gpu, words, size);
  return [sum, sums, floatFoldsOf(gpu, words, size)[2], sortsOf(gpu, words, size)[0], compactOf(gpu, words, size)];
}

export default async function timePrimitives(bench: Bench): Promise<void> {
  const works = await primitiveWorks(bench);
  // The GPU has slowed its clock while the host made the data.
  await bench.runAndWait(bench.copy, bench.small ? 1 : 10_000);
  for (const work of works) {
    const times = await bench.time({ ours: work, copy: bench.copy });
    bench.report(work.name, times.ours, 'Copy', times.copy, work.atMost);
    if (!work.atMost || work.name.includes('histogram')) continue;
    forcedRoutes.set(bench.gpu, 'workgroups');
    const portable = await bench.time({ ours: work, copy: bench.copy }).finally(() => forcedRoutes.delete(bench.gpu));
    bench.report(`${work.name}, within the least limits`, portable.ours, 'Copy', portable.copy);
  }
}
