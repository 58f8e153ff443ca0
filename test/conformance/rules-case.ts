import { f32, i32 } from 'typekernel';
import type { Case } from './case.js';

export type Rule = (x: number, data: readonly number[]) => number;

/** A case for a kernel in which each thread applies every rule to its input. The rules also run here, as JavaScript. */
export function rulesCase(
  kernel: Case['kernel'],
  rules: readonly Rule[],
  inputs: readonly number[],
  { data = [13, 11, 12], tolerance }: { data?: readonly number[]; tolerance?: number } = {},
): Case {
  const right = inputs.flatMap((x) => rules.map((rule) => rule(x, data)));
  return {
    kernel,
    launch: { threads: inputs.length },
    args: [
      { buffer: i32, data: inputs },
      { buffer: i32, data },
      { buffer: f32, length: right.length },
    ],
    expect: { 2: right },
    tolerance,
  };
}
