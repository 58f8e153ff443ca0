// In a usual run, the buffers are whole and are as long as the launch needs. The host can test that once for the run,
// so a shader for such runs needs no checks on indices that follow from the launch, the lengths and the arguments.
import { LAUNCH_OFFSETS, type KernelInterface } from '../../../runtime/core/format.js';
import { testScript, type Requirement } from '../../analysis/host-terms.js';
import { LaunchRanges } from '../../analysis/launch-ranges.js';
import { Ownership } from '../../analysis/ownership.js';
import { Values } from '../../analysis/values.js';
import type { Block, Expr, Kernel, Variable } from '../../ir/nodes.js';
import { operandsOf, someStatement, walkExpressions, walkPlaces } from '../../ir/walk.js';
import { isSerial } from './cost.js';
import { isMixedComparison, RangeWalker } from './ranges.js';
import { factsAtStart } from '../../analysis/constants.js';

/** A u32 argument that is compared with an i32 is a size. Below this, it and a counter that runs up to it fit an i32. */
const LARGEST_SIZE = 2 ** 30;

/** Asks of every usual run that `small + gap <= large`. Both are made of what the host knows. */
export type Require = (small: Expr, large: Expr, gap: number) => void;

export interface Specialisation {
  /** Right only for usual runs. In those the launch is not folded, and each buffer starts at 0. */
  readonly kernel: Kernel;
  readonly require: Require;
  /** JavaScript for `WgslProgram.isUsual`, with all that is required so far. */
  test(): string;
}

/** Gives nothing where a second shader would gain too little. */
export function specialise(kernel: Kernel, described: KernelInterface): Specialisation | undefined {
  if (isSerial(kernel) || isElementwise(kernel)) return undefined;
  const prove = (exempt: ReadonlySet<Variable>): { body: Block; launch: LaunchRanges; values: Values } => {
    const values = Values.of(kernel.body);
    const facts = factsAtStart(kernel, values);
    const launch = new LaunchRanges(kernel, described, values, facts, exempt);
    const body = facts.apart(() => {
      walkExpressions(kernel.body, (expr) => {
        if (!isMixedComparison(expr)) return;
        for (const size of operandsOf(expr).map((side) => values.of(side))) launch.assumeAtMost(size, LARGEST_SIZE);
      });
      return new RangeWalker(values, facts, launch).block(kernel.body);
    });
    return { body, launch, values };
  };
  const attempt = prove(new Set());
  // A buffer that is overrun at its start on purpose is likely to be at its end too, which would fail every run.
  const { body, launch, values } = attempt.launch.overrun.size > 0 ? prove(attempt.launch.overrun) : attempt;
  if (launch.required.size === 0 && !kernel.parameters.some(({ space }) => space === 'image')) return undefined;

  const starts = described.parameters.flatMap((each) =>
    each.kind === 'buffer' && each.access !== 'none' ? each.startOffset : [],
  );
  const zeros = [LAUNCH_OFFSETS.folded, ...starts].map((offset): Requirement => [
    launch.terms.word(offset),
    launch.terms.constant(0),
  ]);
  return {
    kernel: { ...kernel, body },
    require: (small, large, gap) => launch.requireGap(values.of(small), values.of(large), gap),
    test: () => testScript([...zeros, ...launch.required]),
  };
}

/** Such a kernel has a check or two, and waits for memory in any case. */
function isElementwise(kernel: Kernel): boolean {
  const ownership = new Ownership(kernel);
  let isOwn = !someStatement(kernel.body, ({ kind }) => kind === 'loop' || kind === 'imageStore');
  walkPlaces(kernel.body, ({ root, path: [step] }) => {
    isOwn &&= root.space !== 'buffer' || (step.kind === 'index' && ownership.isId(step.index, 0));
  });
  return isOwn;
}
