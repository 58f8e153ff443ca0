import { f32 } from 'typekernel';
import type { Case } from './case.js';
import * as k from './packages.kernel.js';

const pairs = [0.1, 0.5, 0.875].flatMap((a) => [0.25, 0.75].map((b) => [a, b] as const));

export default [
  {
    kernel: k.calls,
    launch: { threads: pairs.length },
    args: [
      ...[0, 1].map((side) => ({ buffer: f32, data: pairs.map((pair) => pair[side]) })),
      { buffer: f32, length: pairs.length * k.rules.length },
    ],
    expect: { 2: pairs.flatMap((pair) => k.rules.map((rule) => rule(...pair))) },
    tolerance: 1e-3,
  },
] satisfies Case[];
