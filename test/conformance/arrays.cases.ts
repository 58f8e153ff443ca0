import { f32, i32, u32 } from 'typekernel';
import * as k from './arrays.kernel.js';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';

const x = [3, -3, 2, 7, 0, 2, -5, 9];

const caseOf = (kernel: Case['kernel'], rules: k.Rule[]): Case => ({
  kernel,
  launch: { threads: x.length },
  args: [
    { buffer: f32, data: x },
    { buffer: f32, length: x.length * rules.length },
  ],
  expect: { 1: x.flatMap((_, i) => rules.map((rule) => rule(x, i))) },
});

export default [
  caseOf(k.methods, k.methodRules),
  caseOf(k.rows, k.rowRules),
  caseOf(k.holes, k.holeRules),
  caseOf(k.typed, k.typedRules),
  {
    kernel: k.sortRows,
    launch: { threads: 3 },
    args: [{ buffer: f32, data: x }, { value: 3 }],
    expect: { 0: [0, 3, 6].flatMap((start) => x.slice(start, start + 3).sort((a, b) => a - b)) },
  },
  mapCase(
    k.maskedShift,
    u32,
    [0xf00000f0, 0x12345678, 0x80000000],
    i32,
    (w, i) => ((w >> 4) & 15) + (0xff00 & (w >> (i * 9))),
  ),
] satisfies Case[];
