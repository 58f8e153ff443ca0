import { u32, type Device } from 'typekernel';
import { DIGITS, STARTS } from '../../runtime/primitives/kernels/key-order.js';
import { WORDS_A_TILE } from '../../runtime/primitives/kernels/look-back.js';
import { lateCompact, lateScan, lateSweep } from './held-back.kernel.js';

const secondByte = (word: number) => (word >>> 8) & 255;

/** Each kernel's results, beside the right ones. */
export async function runHeldBack(
  device: Device,
  words: Uint32Array,
  patience: number,
): Promise<[ArrayLike<number>, ArrayLike<number>][]> {
  const { length } = words;
  const [input, none] = [device.buffer(u32, words), device.buffer(u32, 0)];
  const [sums, odd, kept, moved] = [length, length, 1, length].map((size) => device.buffer(u32, size));
  const postsFor = (tiles: number) => device.buffer(u32, WORDS_A_TILE * tiles);

  let workgroups = Math.ceil(length / lateScan.tile);
  device.run(lateScan.kernel, { workgroups }, input, none, postsFor(workgroups), sums, true, patience);

  const flags = device.buffer(
    u32,
    words.map((word) => word & 1),
  );
  workgroups = Math.ceil(length / lateCompact.tile);
  device.run(lateCompact.kernel, { workgroups }, input, flags, none, postsFor(workgroups), odd, kept, 1, patience);

  workgroups = Math.ceil(length / lateSweep.tile);
  const posts = DIGITS * workgroups;
  const state = device.buffer(u32, STARTS + 2 * posts);
  state.write(
    Array.from({ length: DIGITS }, (_, digit) => words.filter((word) => secondByte(word) < digit).length),
    DIGITS,
  );
  const [order, noValues] = [{ always: 0, ifNegative: 0 }, device.buffer(u32, 0)];
  device.run(
    lateSweep.kernel,
    { workgroups },
    input,
    none,
    none,
    state,
    moved,
    noValues,
    order,
    1,
    STARTS,
    STARTS + posts,
    patience,
  );

  let sum = 0;
  return [
    [await sums.read(), words.map((word) => (sum = (sum + word) >>> 0))],
    [await odd.read(0, (await kept.read())[0]), words.filter((word) => word & 1)],
    [await moved.read(), words.toSorted((a, b) => secondByte(a) - secondByte(b))],
  ];
}
