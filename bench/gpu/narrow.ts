// Maps of bytes and of halves, each over as many bytes as the yardstick copies.
import { f16, u8, type Buffer } from 'typekernel';
import type { Bench } from '../harness.js';
import { expectEach, expectSame, randomWords } from './data.js';
import {
  addPattern,
  applyGamma,
  blendWithNext,
  brighten,
  encrypt,
  GAMMA,
  invertByRowAndColumn,
  invertByThreeCoordinates,
  invertChannels,
  invertConstChannels,
  invertPadded,
  invertRgba,
  invertRowByThread,
  invertRowByWorkgroup,
  invertRows,
  invertStrided,
  invertVolume,
  lookUp,
  mirror,
  mirrorTiles,
  premultiply,
  raiseContrast,
  reverse,
  roll,
  rot13,
  scaleHalves,
  shuffle,
  splitChannels,
  swapRedAndBlue,
  threshold,
  toGrey,
  toSepia,
  transpose,
} from './narrow.kernel.js';

export default async function mapNarrowNumbers(bench: Bench): Promise<void> {
  const { gpu, elements } = bench;
  const bytes = new Uint8Array(randomWords(elements, 5).buffer);
  const threads = bytes.length;
  const [from, to] = [gpu.buffer(u8, bytes), gpu.buffer(u8, threads)];
  const right = new Uint8Array(threads);
  const time = async (
    work: string,
    run: () => void,
    byteAt: (i: number) => number,
    atMost?: number,
    out: Buffer<u8> = to,
  ): Promise<void> => {
    for (let i = 0; i < out.length; i++) right[i] = byteAt(i);
    const check = async (): Promise<void> => expectSame(await out.read(), right.subarray(0, out.length));
    const { ours, copy } = await bench.time({ ours: { run, reset: () => gpu.clear(to), check }, copy: bench.copy });
    bench.report(work, ours, 'Copy of as many bytes', copy, atMost);
  };

  await time(
    'Byte to byte, 2²⁷',
    () => gpu.run(brighten, { threads }, from, to),
    (i) => bytes[i] * 3 + 1,
    1.2,
  );
  const [source, target] = [from.subarray(1, threads - 2), to.subarray(3)];
  await time(
    'Byte to byte, from odd starts',
    () => gpu.run(brighten, { threads: target.length }, source, target),
    (i) => bytes[i + 1] * 3 + 1,
    1.2,
    target,
  );
  await time(
    'Threshold of bytes, behind a guard',
    () => gpu.run(threshold, { threads }, from, to, threads),
    (i) => (bytes[i] > 127 ? 255 : 0),
    1.2,
  );
  await time(
    'RGBA pixel to pixel, clamped',
    () => gpu.run(invertRgba, { threads: threads / 4 }, from, to),
    (i) => (i % 4 < 3 ? 255 - bytes[i] : bytes[i]),
    1.2,
  );
  await time(
    'Byte to byte, in rows of 4,096',
    () => gpu.run(invertRows, { threads: [4096, threads / 4096] }, from, to, 4096),
    (i) => 255 - bytes[i],
    1.2,
  );
  await time(
    'Byte to byte, in rows of 4,095',
    () => gpu.run(invertRows, { threads: [4095, Math.ceil(threads / 4095)] }, from, to, 4095),
    (i) => 255 - bytes[i],
    1.2,
  );
  await time(
    'Byte to byte, in rows of 1,001',
    () => gpu.run(invertRows, { threads: [1001, Math.ceil(threads / 1001)] }, from, to, 1001),
    (i) => 255 - bytes[i],
    1.2,
  );
  await time(
    'Bytes reversed',
    () => gpu.run(reverse, { threads }, from, to),
    (i) => bytes[threads - 1 - i],
    1.2,
  );
  const inverted = (i: number): number => 255 - bytes[i];
  for (const side of bench.small ? [32, 31] : [512, 511]) {
    const size = [side, side, Math.ceil(threads / side ** 2)] as const;
    const run = (): void => gpu.run(invertVolume, { threads: size }, from, to, side, side);
    await time(`Byte to byte, in slices of ${side}²`, run, inverted, 1.2);
  }
  await time(
    'A row and a column from one id',
    () => gpu.run(invertByRowAndColumn, { threads }, from, to, 4095),
    inverted,
    1.2,
  );
  for (const channels of [3, 4]) {
    const out = to.subarray(0, threads - (threads % (4 * channels)));
    const launch = { threads: out.length / channels };
    const work = `A loop over ${channels} channels`;
    await time(`${work}, a parameter`, () => gpu.run(invertChannels, launch, from, out, channels), inverted, 1.2, out);
    await time(`${work}, a Const`, () => gpu.run(invertConstChannels, launch, from, out, channels), inverted, 1.2, out);
  }
  await time('A grid-stride loop', () => gpu.run(invertStrided, { threads: threads / 128 }, from, to), inverted, 1.2);
  await time(
    'A workgroup for each row',
    () => gpu.run(invertRowByWorkgroup, { workgroups: threads / 4096 }, from, to, 4096),
    inverted,
    1.2,
  );
  await time(
    'A thread for each row',
    () => gpu.run(invertRowByThread, { threads: threads / 4096 }, from, to, 4096),
    inverted,
    1.2,
  );
  const rows = Math.ceil(threads / 1001);
  await time(
    'Plus `x ^ y`, in rows of 1,001',
    () => gpu.run(addPattern, { threads: [1001, rows] }, from, to, 1001, rows),
    (i) => bytes[i] + ((i % 1001) ^ Math.floor(i / 1001)),
    1.2,
  );
  const wholeRows = to.subarray(0, threads - (threads % 1921));
  await time(
    'Mirrored, in rows of 1,921',
    () => gpu.run(mirror, { threads: [1921, wholeRows.length / 1921] }, from, to, 1921, wholeRows.length / 1921),
    (i) => bytes[i + 1920 - 2 * (i % 1921)],
    1.2,
    wholeRows,
  );
  for (const [width, pitch] of [
    [1920, 2048],
    [1921, 1924],
  ])
    await time(
      `Rows of ${width.toLocaleString('en')}, padded to ${pitch.toLocaleString('en')}`,
      () => gpu.run(invertPadded, { threads: [width, Math.ceil(threads / pitch)] }, from, to, width, pitch),
      (i) => (i % pitch < width ? inverted(i) : 0),
      1.2,
    );
  await time(
    'Three coordinates from one id',
    () => gpu.run(invertByThreeCoordinates, { threads }, from, to, 511),
    inverted,
    1.2,
  );
  await time(
    'XOR with a key of 7 bytes',
    () => gpu.run(encrypt, { threads }, from, to, from.subarray(0, 7)),
    (i) => bytes[i] ^ bytes[i % 7],
    1.2,
  );
  const turned = (code: number): number => {
    const first = code < 97 ? 65 : 97;
    return code >= first && code < first + 26 ? ((code - first + 13) % 26) + first : code;
  };
  await time(
    'ROT13, with a store in each branch',
    () => gpu.run(rot13, { threads }, from, to),
    (i) => turned(bytes[i]),
    1.2,
  );
  const table = gpu.buffer(u8, GAMMA);
  const corrected = (i: number): number => GAMMA[bytes[i]];
  await time('A table in a buffer', () => gpu.run(lookUp, { threads }, from, to, table), corrected, 1.2);
  await time(
    'A table in a buffer, from odd starts',
    () => gpu.run(lookUp, { threads: target.length }, source, target, table),
    (i) => corrected(i + 1),
    1.2,
    target,
  );
  await time('A constant table', () => gpu.run(applyGamma, { threads }, from, to), corrected, 1.2);
  const cell = new Uint8ClampedArray(1);
  const clamped = (value: number): number => ((cell[0] = value), cell[0]);
  await time(
    'Contrast, in floats and clamped',
    () => gpu.run(raiseContrast, { threads }, from, to, 1.5),
    (i) => clamped((bytes[i] - 128) * 1.5 + 128),
    1.2,
  );
  const greyAt = (at: number): number => clamped(0.25 * bytes[at] + 0.625 * bytes[at + 1] + 0.125 * bytes[at + 2]);
  await time(
    'RGBA to grey, in floats and clamped',
    () => gpu.run(toGrey, { threads: threads / 4 }, from, to),
    (i) => (i % 4 < 3 ? greyAt(i - (i % 4)) : bytes[i]),
    1.2,
  );
  const sepia = [
    [0.375, 0.75, 0.1875],
    [0.34375, 0.6875, 0.15625],
    [0.25, 0.53125, 0.125],
  ];
  const sepiaAt = (at: number, [r, g, b]: readonly number[]): number =>
    Math.min(255, Math.round(1.25 * (r * bytes[at] + g * bytes[at + 1] + b * bytes[at + 2])));
  await time(
    'RGBA to sepia, with `Math.round`',
    () => gpu.run(toSepia, { threads: threads / 4 }, from, to, 1.25),
    (i) => (i % 4 < 3 ? sepiaAt(i - (i % 4), sepia[i % 4]) : bytes[i]),
    1.2,
  );
  await time(
    'RGBA times alpha, with `Math.round`',
    () => gpu.run(premultiply, { threads: threads / 4 }, from, to),
    (i) => (i % 4 < 3 ? Math.round((bytes[i] * bytes[i | 3]) / 255) : bytes[i]),
    1.2,
  );
  await time(
    'Each byte blended with the next',
    () => gpu.run(blendWithNext, { threads }, from, to, 0.25),
    (i) => Math.round(bytes[i] * 0.75 + (bytes[i + 1] ?? 0) * 0.25),
  );
  await time(
    'Bytes rolled round',
    () => gpu.run(roll, { threads }, from, to, 12_345),
    (i) => bytes[(i + 12_345) % threads],
  );
  const pixels = to.subarray(0, threads - (threads % 3));
  await time(
    'RGB to BGR',
    () => gpu.run(swapRedAndBlue, { threads: pixels.length / 3 }, from, pixels),
    (i) => bytes[i + 2 - 2 * (i % 3)],
    1.2,
    pixels,
  );
  const afterHeader = to.subarray(54, threads - 2);
  await time(
    'RGBA, after a header of 54 bytes',
    () => gpu.run(invertRgba, { threads: afterHeader.length / 4 }, from, afterHeader),
    (i) => (i % 4 < 3 ? 255 - bytes[i] : bytes[i]),
    1.2,
    afterHeader,
  );
  const half = threads / 2 - 1;
  const [left, apart] = [to.subarray(0, half), gpu.buffer(u8, half + 1)];
  await time(
    'Two outputs, one from an odd start',
    () => gpu.run(splitChannels, { threads: half }, from, left, apart.subarray(1)),
    (i) => bytes[2 * i],
    1.2,
    left,
  );
  expectSame(
    await apart.read(1),
    right.subarray(0, half).map((_, i) => bytes[2 * i + 1]),
  );
  apart.dispose();
  await time(
    'The same, both in one buffer',
    () => gpu.run(splitChannels, { threads: half }, from, left, to.subarray(half, 2 * half)),
    (i) => (i < half ? bytes[2 * i] : bytes[2 * (i - half) + 1]),
    undefined,
    to.subarray(0, 2 * half),
  );
  await time(
    'Tiles mirrored in shared memory',
    () => gpu.run(mirrorTiles, { threads }, from, to),
    (i) => bytes[i ^ 255],
  );
  const height = threads / 4096;
  await time(
    'Bytes transposed',
    () => gpu.run(transpose, { threads: [4096, height] }, from, to, 4096, height),
    (i) => bytes[(i % height) * 4096 + Math.floor(i / height)],
  );
  await time(
    'Bytes shuffled',
    () => gpu.run(shuffle, { threads }, from, to),
    (i) => bytes[i ^ 5],
  );

  // Without the exponent's top bit, every half is finite and below 2.
  const bits = new Uint16Array(bytes.buffer).map((half) => half & 0xbfff);
  const [halves, doubled] = [gpu.wrap(f16, from.raw), gpu.wrap(f16, to.raw)];
  halves.writeBytes(bits);
  const sample = await halves.read(0, 4096);
  const { ours, copy } = await bench.time({
    ours: {
      run: () => gpu.run(scaleHalves, { threads: bits.length }, halves, doubled, 2),
      check: async () => expectEach(await doubled.read(0, 4096), (i) => 2 * sample[i]),
    },
    copy: bench.copy,
  });
  bench.report(
    `f16 to f16, ${gpu.features.includes('f16') ? 'native' : 'packed'}`,
    ours,
    'Copy of as many bytes',
    copy,
  );
  for (const buffer of [halves, doubled, table, from, to]) buffer.dispose();
}
