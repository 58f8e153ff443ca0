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
  /** Whether it has another path for devices without subgroups. */
  readonly usesSubgroups?: boolean;
}

function foldsOf(gpu: Device, words: Uint32Array): Work[] {
  const [input, output, total] = [gpu.buffer(u32, words), gpu.buffer(u32, words.length), gpu.buffer(u32, 1)];
  const sums = new Uint32Array(words.length + 1);
  for (let i = 0; i < words.length; i++) sums[i + 1] = sums[i] + words[i];
  return [
    {
      name: 'Reduce, 2²⁵ u32',
      atMost: 0.7,
      usesSubgroups: true,
      run: () => reduce(gpu, input, total),
      reset: () => gpu.clear(total),
      check: async () => expectSame(await total.read(), sums.subarray(-1)),
    },
    {
      name: 'Scan, 2²⁵ u32',
      atMost: 1.7,
      usesSubgroups: true,
      run: () => scan(gpu, input, output),
      reset: () => gpu.clear(output),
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
function sortsOf(gpu: Device, words: Uint32Array): Work[] {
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
    { name: 'Sort, 2²⁵ random u32', atMost: 27, usesSubgroups: true, run: sortWith(), check: checkKeys },
    {
      name: 'Sort, 2²⁵ random u32 with values',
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

function compactOf(gpu: Device, words: Uint32Array): Work {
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
    name: 'Compact, 2²⁵ u32, half kept',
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
    ...foldsOf(gpu, words),
    ...sortsOf(gpu, words),
    histogramOf(gpu, 'uniform u32', words, 2 ** 32),
    histogramOf(gpu, 'equal u32', new Uint32Array(elements).fill(0x12345678), 2 ** 32),
    histogramOf(
      gpu,
      'uniform u32, uneven bin width',
      words.map((word) => word % 1_000_003),
      1_000_003,
    ),
    histogramOf(gpu, 'uniform f32', randomFloats(elements, 12), 1),
    compactOf(gpu, words),
    {
      name: 'Culling sample, 10⁶ instances',
      run: () => culling.run(),
      check: async () => void (await culling.check()),
    },
  ];
}

export default async function timePrimitives(bench: Bench): Promise<void> {
  for (const work of await primitiveWorks(bench)) {
    const times = await bench.time({ ours: work, copy: bench.copy });
    bench.report(work.name, times.ours, 'Copy', times.copy, work.atMost);
    if (!work.usesSubgroups) continue;
    forcedRoutes.set(bench.gpu, 'workgroups');
    const portable = await bench.time({ ours: work, copy: bench.copy }).finally(() => forcedRoutes.delete(bench.gpu));
    bench.report(`${work.name}, without subgroups`, portable.ours, 'Copy', portable.copy);
  }
}
