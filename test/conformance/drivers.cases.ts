import { f32, i32 } from 'typekernel';
import type { Case } from './case.js';
import { afterStores, largeTexels, narrowTexels, rules, shapes, sharedStores } from './drivers.kernel.js';

const xs = Array.from({ length: 32 }, (_, k) => ((k * 7) % 13) - 3);
const size = [xs.length, 1];
const texels = (channel: (x: number) => number) => xs.flatMap((x) => Array(4).fill(channel(x)));

export default [
  {
    kernel: shapes,
    launch: { threads: xs.length },
    args: [
      { buffer: i32, data: xs },
      { buffer: f32, length: xs.length * rules.length },
    ],
    expect: { 1: xs.flatMap((x, t) => rules.map((rule) => rule(t, x))) },
  },
  {
    kernel: sharedStores,
    launch: { threads: xs.length },
    args: [
      { buffer: i32, data: xs },
      { buffer: i32, length: xs.length },
    ],
    expect: {
      1: xs.map((x) =>
        afterStores(
          Array.from({ length: 4 }, () => ({ a: 0, b: 0 })),
          x,
        ),
      ),
    },
  },
  {
    kernel: narrowTexels,
    launch: { threads: xs.length },
    args: [
      { image: 'rgba16sint', size, data: texels((x) => x * 3000) },
      { image: 'rgba16float', size, data: texels((x) => x * 11) },
      { image: 'rgba8unorm', size, data: texels((x) => 200 + x) },
      { buffer: f32, length: 3 * xs.length },
    ],
    expect: { 3: xs.flatMap((x) => [(x * 3000) & 65535, x * 11 * 4097, (200 + x) * 257]) },
  },
  {
    kernel: largeTexels,
    launch: { threads: xs.length },
    args: [
      { buffer: i32, data: xs },
      { image: 'rgba8sint', size },
      { image: 'rgba16uint', size },
    ],
    expect: {
      1: texels((x) => Math.max(-128, Math.min(x * 50, 127))),
      2: texels((x) => Math.min((x + 3) * 9000, 65535)),
    },
  },
] satisfies Case[];
