// Times atomic updates on the driver's own OpenGL ES. The argument is the number of threads.
import { deepStrictEqual } from 'node:assert';
import { createDevice, u32, type Device } from 'typekernel';
import { createWebgl2, describeWebgl2 } from '../../test/native/webgl2.js';
import { append, count, insert, rank } from './atomics.kernel.js';

const threads = Number(process.argv[2] ?? 2 ** 20);
const ROUNDS = 9;

let seed = 1;
const keys = Uint32Array.from({ length: threads }, () => (seed = (seed * 48271) % 2147483647));
const sorted = (words: ArrayLike<number>) => Uint32Array.from(words).filter(Boolean).sort();

function ranksAndCounts(bins: number): [Uint32Array, Uint32Array] {
  const counts = new Uint32Array(bins);
  return [keys.map((key) => counts[key & (bins - 1)]++), counts];
}

/** A round clears the first buffer, runs the kernel and reads one word. `check` gets the last buffer. */
async function time(
  name: string,
  device: Device,
  kernel: typeof count | typeof append,
  lengths: number[],
  check: (result: Uint32Array) => void,
): Promise<void> {
  const [input, buffers] = [device.buffer(u32, keys), lengths.map((length) => device.buffer(u32, length))];
  const times: number[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const began = performance.now();
    device.clear(buffers[0]);
    device.run(kernel as typeof append, { threads }, input, ...(buffers as [never, never]));
    await buffers.at(-1)!.read(0, 1);
    if (round > 0) times.push(performance.now() - began);
  }
  check(await buffers.at(-1)!.read());
  console.log(`${name}: ${times.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(1)} ms`);
}

const context = createWebgl2();
console.log(`${threads} threads on ${describeWebgl2(context)}`);
const device = await createDevice({ context });
const isHistogram = (bins: Uint32Array) => deepStrictEqual(bins, ranksAndCounts(256)[1]);
await time('256 bins, blended', device, count, [256], isHistogram);
await time('append half', device, append, [1, threads], (list) =>
  deepStrictEqual(sorted(list), sorted(keys.filter((key) => key & 256))),
);
await time('rank in 65,536 bins', device, rank, [65536, threads], (ranks) =>
  deepStrictEqual(ranks, ranksAndCounts(65536)[0]),
);
await time('hash table, a quarter full', device, insert, [4 * 2 ** Math.ceil(Math.log2(threads))], (table) =>
  deepStrictEqual(sorted(table), sorted(keys)),
);

const bare = Object.assign(createWebgl2(), { getExtension: () => null });
await time('256 bins, with no extension', await createDevice({ context: bare }), count, [256], isHistogram);
