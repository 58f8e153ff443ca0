import { f32, u32, type Device } from 'typekernel';
import { DIGITS, POSTS } from '../../runtime/primitives/kernels/key-order.js';
import { WORDS_A_TILE } from '../../runtime/primitives/kernels/look-back.js';
import { MODES } from '../../runtime/primitives/kernels/monoid.js';
import { TALLY_WORDS } from '../../runtime/primitives/kernels/one-run.js';
import { lateCompact, lateScan, lateSweep, lateTotals } from './held-back.kernel.js';

const secondByte = (word: number) => (word >>> 8) & 255;

type Results = [actual: ArrayLike<number>, right: ArrayLike<number>];

/** The second pass of a sort. */
export async function sweepSecondByte(
  device: Device,
  unsorted: Uint32Array,
  patience: number,
  sweep = lateSweep,
): Promise<Results> {
  const words = unsorted.toSorted((a, b) => (a & 255) - (b & 255));
  const { length } = words;
  const [input, none, moved] = [device.buffer(u32, words), device.buffer(u32, 0), device.buffer(u32, length)];
  const workgroups = Math.ceil(length / sweep.tile);
  const posts = DIGITS * workgroups;
  const state = device.buffer(u32, POSTS + 2 * posts);
  state.write(
    Array.from({ length: DIGITS }, (_, digit) => words.filter((word) => secondByte(word) < digit).length),
    DIGITS,
  );
  const [order, noValues] = [{ always: 0, ifNegative: 0 }, device.buffer(u32, 0)];
  device.run(
    sweep.kernel,
    { workgroups },
    input,
    none,
    none,
    state,
    moved,
    noValues,
    order,
    1,
    POSTS,
    POSTS + posts,
    patience,
  );

  // Keys that are equal so far may come in any order.
  const lowHalves = (keys: Uint32Array) => keys.map((key) => key & 0xffff);
  return [lowHalves(await moved.read()), lowHalves(words).sort()];
}

/** Each kernel's results, beside the right ones. */
export async function runHeldBack(device: Device, words: Uint32Array, patience: number): Promise<Results[]> {
  const { length } = words;
  const [input, none] = [device.buffer(u32, words), device.buffer(u32, 0)];
  const [sums, odd, kept] = [length, length, 1].map((size) => device.buffer(u32, size));
  const postsFor = (tiles: number) => device.buffer(u32, WORDS_A_TILE * tiles);

  let workgroups = Math.ceil(length / lateScan.tile);
  device.run(lateScan.kernel, { workgroups }, input, none, postsFor(workgroups), sums, true, patience);

  const flags = device.buffer(
    u32,
    words.map((word) => word & 1),
  );
  workgroups = Math.ceil(length / lateCompact.tile);
  device.run(lateCompact.kernel, { workgroups }, input, flags, none, postsFor(workgroups), odd, kept, 1, patience);

  // Each run must leave the tally fit for one of any other size.
  const floats = Float32Array.from(words, (word) => word % 99);
  const [terms, tally, totals] = [device.buffer(f32, floats), device.buffer(u32, TALLY_WORDS), device.buffer(f32, 4)];
  [6, 2, 5, 6].forEach((workgroups, k) =>
    device.run(lateTotals.kernel, { workgroups }, terms, none, tally, totals.subarray(k), 0, MODES.add),
  );

  let sum = 0;
  return [
    [await sums.read(), words.map((word) => (sum = (sum + word) >>> 0))],
    [await odd.read(0, (await kept.read())[0]), words.filter((word) => word & 1)],
    [await totals.read(), new Float32Array(4).fill(floats.reduce((a, b) => a + b))],
    await sweepSecondByte(device, words, patience),
  ];
}
