import { vec2u } from 'typekernel';
import { GROUPS, rightResults } from '../wide/groups.js';
import { Operands } from '../wide/operands.js';
import type { Case } from './case.js';

const COUNT = 2000;

export default GROUPS.map((group): Case => {
  const pairs = group.operands(new Operands(2), COUNT);
  const right = rightResults(group, pairs);
  return {
    kernel: group.kernel,
    launch: { threads: COUNT },
    args: [
      ...pairs.map(({ buffer }) => ({ buffer: vec2u, data: new Uint32Array(buffer) })),
      { buffer: vec2u, length: right.length },
    ],
    expect: { 2: new Uint32Array(right.buffer) },
  };
});
