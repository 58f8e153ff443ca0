import { f32, i32, u32, vec3f, vec4f } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './phases.kernel.js';

const list = <T>(length: number, at: (index: number) => T): T[] => Array.from({ length }, (_, index) => at(index));
const ints = (data: number[]) => ({ buffer: i32, data });
const scrambled = (index: number): number => Math.imul(index + 1, 0x9e3779b1) >>> 20;

const bodies = list(37, (i) => list(4, (k) => scrambled(4 * i + k) / 1024));
const pulls = bodies.map((own) =>
  list(3, (axis) =>
    bodies.reduce((sum, other) => {
      const squared = [0, 1, 2].reduce((total, k) => total + (other[k] - own[k]) ** 2, 0.25);
      return sum + ((other[axis] - own[axis]) * other[3]) / squared ** 1.5;
    }, 0),
  ),
);
const keys = list(24, (i) => scrambled(i) - 2000);
const values = list(29, scrambled);
const turns = [3, 0, 9];

export default [
  {
    kernel: kernels.tiledPulls,
    launch: { threads: bodies.length },
    args: [
      { buffer: vec4f, data: bodies },
      { buffer: vec3f, length: bodies.length },
    ],
    expect: { 1: pulls },
    tolerance: 1e-4,
  },
  {
    kernel: kernels.bitonicSort,
    launch: { workgroups: 3 },
    args: [ints(keys)],
    expect: { 0: [0, 8, 16].flatMap((start) => keys.slice(start, start + 8).sort((a, b) => a - b)) },
  },
  {
    kernel: kernels.transposeTiles,
    launch: { workgroups: [2, 3] },
    args: [ints(list(96, (i) => i)), { buffer: i32, length: 96 }],
    expect: {
      1: list(96, (i) => {
        const [x, y] = [i % 8, i >> 3];
        return 8 * ((y & ~3) + (x & 3)) + (x & ~3) + (y & 3);
      }),
    },
  },
  {
    kernel: kernels.sharedHistogram,
    launch: { threads: values.length },
    args: [
      { buffer: u32, data: values },
      { buffer: u32, data: [100, 0, 0, 0] },
    ],
    expect: { 1: list(4, (bin) => values.filter((value) => (value & 3) === bin).length + (bin === 0 ? 100 : 0)) },
  },
  {
    kernel: kernels.turnsFromMemory,
    launch: { workgroups: turns.length },
    args: [ints(turns), { buffer: i32, length: 12 }],
    expect: { 1: turns.flatMap((count) => list(4, (thread) => ((thread + count) % 4) + 10 * count)) },
  },
  {
    kernel: kernels.throughTheBuffer,
    launch: { threads: 5 },
    args: [ints([1, 2, 3, 4, 5])],
    expect: { 0: [402, 204, 806, 608, 10] },
  },
  {
    // The weights are 0.25, 0.5 and 1.
    kernel: kernels.keepsAnArray,
    launch: { threads: 4 },
    args: [{ value: 0.25 }, { buffer: f32, length: 4 }],
    expect: { 1: list(4, (i) => 1.75 * (69 - ((i ^ 1) & 1) + 100 * (i ^ 1)) + 101 * i) },
  },
] satisfies Case[];
