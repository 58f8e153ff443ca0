import { mat2x2f, mat2x4f, mat3x3f, mat4x4f } from 'typekernel';
import type { Case } from './case.js';
import * as k from './matrices.kernel.js';

const given = [1, 2, 3].map((seed) =>
  Array.from({ length: 16 }, (_, n) => Math.sin(seed * (n * n + 1)) + (n % 5 ? 0 : 3)),
);
const identities = (size: number) =>
  given.map(() => Array.from({ length: size * size }, (_, n) => (n % (size + 1) ? 0 : 1)));

export default [
  {
    kernel: k.inverses,
    launch: { threads: given.length },
    args: [
      { buffer: mat4x4f, data: given },
      ...[mat2x2f, mat3x3f, mat4x4f].map((buffer) => ({ buffer, length: given.length })),
    ],
    expect: { 1: identities(2), 2: identities(3), 3: identities(4) },
    tolerance: 1e-5,
  },
  {
    kernel: k.sizes,
    launch: { threads: 1 },
    args: [{ value: [1, 2, 3, 4, 5, 6, 7, 8, 9] }, { buffer: mat2x4f, length: 2 }, { buffer: mat4x4f, length: 2 }],
    expect: {
      1: [
        [1, 2, 3, 0, 4, 5, 6, 0],
        [1, 0, 0, 0, 0, 1, 0, 0],
      ],
      2: [
        [1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 0, 0, 0, 1],
        [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1],
      ],
    },
    tolerance: 1e-6,
  },
] satisfies Case[];
