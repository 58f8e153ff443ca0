// In a usual run, the buffers are as long as the launch needs. The host can test that once for the run,
// so a shader for such runs needs no checks on indices that follow from the launch, the lengths and the arguments.
import { LAUNCH_OFFSETS, type KernelInterface, type ShaderVariant } from '../../../runtime/core/format.js';
import { accessesOf } from '../../analysis/access.js';
import { testScript, type OwnRequirements, type Requirement } from '../../analysis/host-terms.js';
import { LaunchRanges } from '../../analysis/launch-ranges.js';
import { Ownership } from '../../analysis/ownership.js';
import { Values } from '../../analysis/values.js';
import type { Expr, Kernel, Variable } from '../../ir/nodes.js';
import { findInKernel, operandsOf, someStatement, walkExpressions, walkPlaces } from '../../ir/walk.js';
import { holdsSmall } from '../../memory/packed.js';
import { withBoundedMaths } from './bounded-maths.js';
import { hasConversions, withPlainConversions } from './conversions.js';
import { isSerial, isTiny } from './cost/work.js';
import { removeDeadCode } from './dead-code.js';
import { foldConstants } from './fold.js';
import { CARRIED, isMixedComparison, RangeWalker } from './ranges.js';
import { factsAtStart } from '../../analysis/constants.js';

/** A u32 argument that is compared with an i32 is a size. Below this, it and a counter that runs up to it fit an i32. */
const LARGEST_SIZE = 2 ** 30;

/** Asks of every usual run of one variant that `small + gap <= large`. Both are made of what the host knows. */
export type Require = (small: Expr, large: Expr, gap: number) => void;

/** The first is at most the second. */
export type Inequality = readonly [Expr, Expr];

/** Likewise asks for all of these, if the host knows every side. Says whether it has. */
export type Ask = (inequalities: readonly Inequality[]) => boolean;

export interface Specialisation {
  /** Right only for usual runs. In those the launch is not folded. */
  readonly kernel: Kernel;
  /** For the variant whose workgroups cover so many threads. */
  requireOf(covered: ShaderVariant['threadsPerWorkgroup']): Require;
  askOf(covered: ShaderVariant['threadsPerWorkgroup']): Ask;
  /** For a variant that has a dispatch of its own. `script` is for `ShaderVariant.isUsual`, with all that was asked. */
  dispatchOf(workgroups: Expr): { readonly ask: Ask; script(): string };
  /** Whether it has shed enough checks to be worth one more shader, for runs on subarrays. */
  readonly suitsSubarrays: boolean;
  /** JavaScript for `WgslProgram.isUsual`, with all that is required so far. */
  test(): string;
}

/**
 * Gives nothing where a second shader would gain too little, unless one `isWanted`. Nothing is asked of the lengths of
 * the `exempt` buffers.
 */
export function specialise(
  kernel: Kernel,
  described: KernelInterface,
  exempt: readonly Variable[] = [],
  isWanted = false,
): Specialisation | undefined {
  const narrow = [...accessesOf(kernel.body)].filter(([{ type }, access]) => access !== 'read' && holdsSmall(type));
  // Only the host knows whether the words of a narrow output line up with another's, or with a workgroup.
  const linesUp =
    isWanted || narrow.filter(([{ space }]) => space === 'buffer').length > (kernel.wholeWorkgroups ? 0 : 1);
  if (isSerial(kernel) || (!linesUp && isTiny(kernel) && isElementwise(kernel) && !hasConversions(kernel)))
    return undefined;
  // An index can be followed only once the carries that it depends on are gone.
  const first = hasCarries(kernel) ? prove(kernel, described, new Set(kernel.parameters)) : undefined;
  const plain = first ? removeDeadCode(foldConstants(first.kernel)) : kernel;
  const attempt = prove(plain, described, new Set(exempt));
  // A buffer that is overrun at its start on purpose is likely to be at its end too, which would fail every run.
  const { overrun } = attempt.launch;
  const last = overrun.size > 0 ? prove(plain, described, new Set([...exempt, ...overrun])) : attempt;
  const { kernel: unchecked, launch, values } = last;
  const converted = withPlainConversions(unchecked, described, launch.terms);
  const { kernel: proven, required: ofMaths } = withBoundedMaths(converted.kernel, described, launch.terms);

  const required = [...(first?.launch.required ?? []), ...launch.required, ...converted.required, ...ofMaths];
  const gains = required.length > 0 || linesUp || exempt.length > 0;
  if (!gains && !kernel.parameters.some(({ space }) => space === 'image')) return undefined;
  const isUnfolded: Requirement = [launch.terms.word(LAUNCH_OFFSETS.folded), launch.terms.constant(0)];
  const own: OwnRequirements[] = [];
  const asking =
    (note: (requirements: Requirement[]) => unknown): Ask =>
    (inequalities) => {
      const sides = inequalities.map((pair) => pair.map((side) => values.of(side)));
      const isKnown = sides
        .flat()
        .map((side) => launch.rangeOf(side))
        .every(({ low, high }) => low === high);
      if (isKnown) note(sides.flatMap(([a, b]) => launch.gapBetween(a, b, 0)));
      return isKnown;
    };
  return {
    kernel: proven,
    suitsSubarrays: gains,
    requireOf(covered) {
      const requirements: Requirement[] = [];
      own.push({ covered, requirements });
      return (small, large, gap) => requirements.push(...launch.gapBetween(values.of(small), values.of(large), gap));
    },
    askOf: (covered) => asking((requirements) => own.push({ covered, requirements })),
    dispatchOf(workgroups) {
      const { low, requires } = launch.rangeOf(values.of(workgroups));
      const asked = [...required, ...requires];
      return { ask: asking((more) => asked.push(...more)), script: () => testScript(asked, [], low) };
    },
    test: () => testScript([isUnfolded, ...required], own),
  };
}

const hasCarries = (kernel: Kernel): boolean =>
  findInKernel(kernel, (expr) => expr.kind === 'builtin' && CARRIED.has(expr.name)).length > 0;

/** Accesses to the `exempt` buffers keep their checks. */
function prove(
  kernel: Kernel,
  described: KernelInterface,
  exempt: ReadonlySet<Variable>,
): { kernel: Kernel; launch: LaunchRanges; values: Values } {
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
  return { kernel: { ...kernel, body }, launch, values };
}

/** Such a kernel has few checks, and waits for memory in any case. */
function isElementwise(kernel: Kernel): boolean {
  const ownership = new Ownership(kernel);
  let isOwn = !someStatement(kernel.body, ({ kind }) => kind === 'loop' || kind === 'imageStore');
  walkPlaces(kernel.body, ({ root, path: [step] }) => {
    isOwn &&= root.space !== 'buffer' || (step.kind === 'index' && ownership.isId(step.index, 0));
  });
  return isOwn;
}
