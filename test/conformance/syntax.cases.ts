import { i32 } from 'typekernel';
import type { Case } from './case.js';
import * as k from './syntax.kernel.js';

const inputs = [-9, -4, -1, 0, 1, 2, 3, 4, 5, 7, 12, 17];

const caseOf = (kernel: Case['kernel'], rules: ((x: number) => number)[]): Case => ({
  kernel,
  launch: { threads: inputs.length },
  args: [
    { buffer: i32, data: inputs },
    { buffer: i32, length: inputs.length * rules.length },
  ],
  expect: { 1: inputs.flatMap((x) => rules.map((rule) => rule(x))) },
});

export default [
  caseOf(k.destructuring, k.destructuringRules),
  caseOf(k.tables, k.tableRules),
  caseOf(k.jumps, k.jumpRules),
  caseOf(k.functions, k.functionRules),
  caseOf(k.order, k.orderRules),
];
