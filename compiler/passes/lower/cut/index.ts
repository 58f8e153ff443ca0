// Cuts a kernel at its barriers into phases that each run for every thread, and a schedule that runs them in order.
import type { Block, Expr, Kernel, Label, Variable } from '../../../ir/nodes.js';
import { rewriteStatements } from '../../../ir/rewrite.js';
import { load } from '../../../ir/build.js';
import { carryValues, type Phase } from './carry.js';
import { draftSchedule } from './schedule.js';

export type { Phase };

export interface Cut {
  /**
   * Runs once for all threads. It holds the variables that are common to them, the control flow that those steer, the
   * `barrier` and `subgroup` statements, and an empty `block` for each phase. A `subgroup` statement's result, and
   * each of its arguments that is not a literal, is a saved variable.
   */
  readonly schedule: Block;
  /** By the label of their block, in source order. */
  readonly phases: ReadonlyMap<Label, Phase>;
  /** Each thread's values that live across a cut. Nothing declares them. */
  readonly saved: readonly Variable[];
  /**
   * One of `saved`, if the schedule cannot steer every jump across a cut. It starts at zero, and is not zero while a
   * thread waits for the schedule to get to where it jumped. The phases already test and set it.
   */
  readonly waiting?: Variable;
  /** The schedule's loops that must also end, before an iteration, if every thread is waiting. */
  readonly polled: ReadonlySet<Label>;
}

/**
 * `isCommon` says which inputs, lengths, image accesses and loads of uniforms, constants and buffers the schedule can
 * evaluate. Without it the schedule has no variables, and threads do everything. Control flow need not be uniform.
 */
export function cutAtBarriers(kernel: Kernel, isCommon?: (leaf: Expr) => boolean): Cut {
  const draft = draftSchedule(expandUniformLoads(kernel).body, kernel.span, isCommon);
  return { ...carryValues(draft), waiting: draft.waiting, polled: draft.polled };
}

export function expandUniformLoads(kernel: Kernel): Kernel {
  const body = rewriteStatements(kernel.body, (statement) => {
    if (statement.kind !== 'uniformLoad') return statement;
    const { span, result, place } = statement;
    const barrier = { kind: 'barrier', memory: 'shared', span } as const;
    return [barrier, { kind: 'let', variable: result, value: load(place), span }, { ...barrier }];
  });
  return { ...kernel, body };
}
