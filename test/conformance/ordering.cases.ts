import { i32 } from 'typekernel';
import type { Case } from './case.js';
import * as k from './ordering.kernel.js';

const EDGES = [0, 1, -1, -7, 5, 2 ** 31 - 1, -(2 ** 31)];
const TRIPLES = EDGES.flatMap((a) => EDGES.flatMap((b) => EDGES.map((c) => [a, b, c] as const)));

function caseOf(name: string, kernel: Case['kernel'], rules: readonly k.Rule[]): Case {
  const data = TRIPLES.flatMap((triple) => rules.flatMap(() => triple));
  const right = TRIPLES.flatMap((triple) => rules.map((rule) => rule(...triple, data) | 0));
  const args = [
    { buffer: i32, data },
    { buffer: i32, length: right.length },
  ];
  return { name, kernel, launch: { threads: TRIPLES.length }, args, expect: { 1: right } };
}

export default [caseOf('negations', k.negations, k.negationRules), caseOf('signs', k.signs, k.signRules)];
