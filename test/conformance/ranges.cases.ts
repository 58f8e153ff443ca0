import { i32, type AnyKernel } from 'typekernel';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';
import * as kernels from './ranges.kernel.js';

const INPUTS = [0, 1, 2, 3, 4, 5, 6, 7, 8, -1, -2, -5, 0x8000, 0xffff, 2 ** 31 - 1, -(2 ** 31)];
const DATA = [11, 12, 13, 14, 15, 16];
const FOUR = [21, 22, 23, 24];

const zeroOutOfRange = (numbers: number[]) => new Proxy(numbers, { get: (target, key: any) => target[key] ?? 0 });

function rulesCase(name: string, kernel: AnyKernel, rules: typeof kernels.indexRules): Case {
  const right = INPUTS.flatMap((x) => rules.map((rule) => rule(x, zeroOutOfRange(DATA), zeroOutOfRange(FOUR)) | 0));
  const args = [
    { buffer: i32, data: INPUTS },
    { buffer: i32, data: DATA },
    { value: FOUR },
    { buffer: i32, length: right.length },
  ];
  return { name, kernel, launch: { threads: INPUTS.length }, args, expect: { 3: right } };
}

export default [
  rulesCase('indices', kernels.indices, kernels.indexRules),
  rulesCase('loops', kernels.loops, kernels.loopRules),
  rulesCase('steps', kernels.steps, kernels.stepRules),
  rulesCase('divisions', kernels.divisions, kernels.divisionRules),
  mapCase(kernels.returnsEarly, i32, INPUTS, i32, (x, k) => (x < 0 || INPUTS[k + 1] < 0 ? 0 : 1)),
  mapCase(kernels.waitsSometimes, i32, INPUTS, i32, (x) => x),
] satisfies Case[];
