// Maps of bytes and of halves, each over as many bytes as the yardstick copies.
import { f16, u8, type Buffer } from 'typekernel';
import type { Bench } from '../harness.js';
import { expectEach, expectSame, randomWords } from './data.js';
import {
  brighten,
  invertByRowAndColumn,
  invertChannels,
  invertConstChannels,
  invertRgba,
  invertRowByWorkgroup,
  invertRows,
  invertStrided,
  invertVolume,
  mirrorTiles,
  reverse,
  scaleHalves,
  shuffle,
  threshold,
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
  );
  for (const channels of [3, 4]) {
    const out = to.subarray(0, threads - (threads % (4 * channels)));
    const launch = { threads: out.length / channels };
    const work = `A loop over ${channels} channels`;
    await time(
      `${work}, a parameter`,
      () => gpu.run(invertChannels, launch, from, out, channels),
      inverted,
      undefined,
      out,
    );
    await time(`${work}, a Const`, () => gpu.run(invertConstChannels, launch, from, out, channels), inverted, 1.2, out);
  }
  await time('A grid-stride loop', () => gpu.run(invertStrided, { threads: threads / 128 }, from, to), inverted);
  await time(
    'A workgroup for each row',
    () => gpu.run(invertRowByWorkgroup, { workgroups: threads / 4096 }, from, to, 4096),
    inverted,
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
  for (const buffer of [halves, doubled, from, to]) buffer.dispose();
}
