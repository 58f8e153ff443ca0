import { f32, vec4f, type ImageFormat } from 'typekernel';
import type { Case } from './case.js';
import * as k from './images.kernel.js';

const [WIDTH, HEIGHT] = [5, 3];
const upTo = (length: number) => Array.from({ length }, (_, i) => i);

/** Numbers across the whole range of a channel. A normalised −128 means −127, so there is none. */
function channelAt(format: ImageFormat, index: number): number {
  const [, bits, kind] = format.split(/(\d+)/);
  const word = Math.imul(index + 1, 0x9e3779b1);
  if (kind === 'float') return (word >> 22) / 4;
  const value = kind[0] === 's' ? word >> (32 - Number(bits)) : word >>> (32 - Number(bits));
  return kind === 'snorm' ? Math.max(value, -127) : value;
}

const shifts = Object.entries(k.shifts).map(([name, kernel]): Case => {
  const format = name as ImageFormat;
  const channels = format.startsWith('rgba') ? 4 : 1;
  const data = upTo(WIDTH * HEIGHT * channels).map((index) => channelAt(format, index));
  const right = upTo(HEIGHT).flatMap((y) => {
    const row = (HEIGHT - 1 - y) * WIDTH * channels;
    return [...new Array(channels).fill(0), ...data.slice(row, row + (WIDTH - 1) * channels)];
  });
  const image = { image: format, size: [WIDTH, HEIGHT], data };
  return { name, kernel, launch: { threads: [WIDTH + 3, HEIGHT + 1] }, args: [image, image], expect: { 1: right } };
});

const VOLUME = upTo(2 * 3 * 4 * 4).map((i) => i * i - 500);
const turned = upTo(3).flatMap((y) =>
  upTo(2).flatMap((x) =>
    upTo(4).flatMap((z) => [2, 3, 4, 4].map((side, channel) => VOLUME[4 * (x + 2 * y + 6 * z) + channel] + side)),
  ),
);

export default [
  ...shifts,
  {
    kernel: k.texelValues,
    launch: { threads: 2 },
    args: [
      { image: 'rgba8snorm', size: [1, 1], data: [-128, -127, 64, 127] },
      { image: 'r32float', size: [1, 1], data: [2.5] },
      { buffer: vec4f, length: 4 },
    ],
    expect: {
      2: [
        [-1, -1, 64 / 127, 1],
        [2.5, 0, 0, 1],
        [0, 0, 0, 0],
        [0, 0, 0, 0],
      ],
    },
    tolerance: 1e-4,
  },
  {
    kernel: k.clampedStores,
    launch: { threads: 1 },
    args: [
      { buffer: vec4f, data: [[-0.5, 0.2, 0.8, 7]] },
      { image: 'rgba8unorm', size: [1, 1] },
    ],
    expect: { 1: [0, 51, 204, 255] },
  },
  {
    kernel: k.turnVolume,
    launch: { threads: [2, 3, 4] },
    args: [
      { image: 'rgba32sint', size: [2, 3, 4], data: VOLUME },
      { image: 'rgba32sint', size: [4, 2, 3] },
    ],
    expect: { 1: turned },
  },
  {
    kernel: k.reverseInPlace,
    launch: { workgroups: 1 },
    args: [{ image: 'r32float', size: [4, 1], data: [1, 2, 3, 4] }],
    expect: { 0: [9, 7, 5, 3] },
  },
  {
    kernel: k.twoTaps,
    launch: { threads: 3 },
    args: [{ image: 'r32float', size: [3, 1], data: [1, 2, 3] }, { value: [1, 10] }, { buffer: f32, length: 3 }],
    expect: { 2: [21, 32, 3] },
  },
] satisfies Case[];
