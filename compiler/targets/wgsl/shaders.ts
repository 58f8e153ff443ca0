// The shaders of a kernel's variants: one for any run, and others for usual runs.
import type { KernelInterface } from '../../../runtime/core/format.js';
import type { Kernel } from '../../ir/nodes.js';
import { booleansAsWords } from '../../passes/lower/booleans.js';
import { guardBounds } from '../../passes/lower/bounds.js';
import { addBufferStarts } from '../../passes/lower/buffer-starts.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import { floatAtomicsAsLoops } from '../../passes/lower/float-atomics.js';
import { fuseSquares } from '../../passes/optimise/fuse-squares.js';
import { imagesAsBuffers } from '../../passes/lower/images-as-buffers.js';
import { flattenJumps } from '../../passes/lower/jumps.js';
import { addLaunchPrologue, addUnfoldedPrologue } from '../../passes/lower/launch.js';
import { packMemory, type Packing } from '../../passes/lower/packed/index.js';
import { mergeEqualBranches, mergeNestedBranches } from '../../passes/optimise/merge-branches.js';
import { COMPARISON_WORKAROUNDS } from '../../passes/workarounds/comparisons.js';
import { makeTestsEager } from '../../passes/workarounds/lazy-tests.js';
import { DROP_CHECKS, SIMPLIFY } from '../../passes/optimise/index.js';
import { moveOwnElementsAsRows } from '../../passes/optimise/own-elements.js';
import { reuseLoads } from '../../passes/optimise/reuse-loads.js';
import type { Ask, Specialisation } from '../../passes/optimise/specialise.js';
import { shortenChecks } from '../../passes/optimise/short-checks.js';
import { hoistLoopBounds } from '../../passes/optimise/loop-bounds.js';
import { fuseRoundings } from '../../passes/optimise/roundings.js';
import { unrollDescents } from '../../passes/optimise/descents.js';
import { useLiteralOperands } from '../../passes/optimise/literal-operands.js';
import { checkRoundedIndices } from '../../passes/optimise/rounded-indices.js';
import { selectReturns } from '../../passes/optimise/select-returns.js';
import { shareAngles } from '../../passes/optimise/share-angles.js';
import { wrapTogether } from '../../passes/optimise/wrap-together.js';
import { checkTexelsWithoutBranches } from '../../passes/optimise/branchless-loads.js';
import { foldConstants } from '../../passes/optimise/fold.js';
import { unrollForDriver, unrollGroups, unrollShortLoops } from '../../passes/optimise/unroll.js';
import { runPasses, type Pass } from '../../passes/run.js';
import { useUniformBlock } from '../../passes/lower/uniform-block.js';
import { awaitZeroedMemory } from '../../passes/workarounds/first-barrier.js';
import { logsAsRecords } from './logs.js';
import { builtinPasses, LAST_PASSES } from './passes.js';
import { flatShaders, specialiseForGroups } from './flat-shaders.js';
import { printWgsl } from './printer.js';
import { assertLoopsCanEnd, assertShallow } from './refusals.js';
import { restoreExits } from './loop-exits.js';
import { retryWeakExchanges } from './strong-exchange.js';
import type { UsualShaders, Variant } from './variants.js';

interface Stage {
  readonly optimize: boolean;
  /** For usual runs alone: see passes/optimise/specialise.ts. */
  readonly isSpecialised: boolean;
  readonly isCoarsened: boolean;
  readonly packing: Packing;
}

const SHORTER_POLYFILLS: readonly Pass[] = [wrapTogether, fuseRoundings, useLiteralOperands, shareAngles];

/** What each variant goes through. */
const lowering = (described: KernelInterface, { optimize, isSpecialised, isCoarsened, packing }: Stage): Pass[] => [
  ...(isCoarsened ? [checkTexelsWithoutBranches] : []),
  packMemory(packing),
  ...(isSpecialised && !isCoarsened ? [checkRoundedIndices] : []),
  guardBounds({ lazySelect: false }),
  ...(isSpecialised ? [shortenChecks] : []),
  ...COMPARISON_WORKAROUNDS,
  booleansAsWords,
  floatAtomicsAsLoops,
  // After the float atomics, which make exchanges.
  retryWeakExchanges,
  // After the guards, which read the buffers' lengths and must see indices without their starts.
  useUniformBlock(described),
  ...(packing.startsAtZero ? [] : [addBufferStarts(described)]),
  imagesAsBuffers(described),
  awaitZeroedMemory,
  ...builtinPasses(isCoarsened ? [unrollForDriver] : packing.sharing?.grouping ? [unrollGroups] : []),
  isSpecialised ? addUnfoldedPrologue : addLaunchPrologue,
  flattenJumps,
  removeDeadCode,
  ...(optimize ? [mergeEqualBranches, mergeNestedBranches] : []),
  // After the comparisons' workarounds, which look for `&&`.
  makeTestsEager,
];

const FIRST_OPTIMISATIONS: readonly Pass[] = [
  ...SIMPLIFY,
  selectReturns,
  unrollDescents,
  unrollShortLoops,
  foldConstants,
  hoistLoopBounds,
  fuseSquares,
  moveOwnElementsAsRows,
  reuseLoads,
  ...DROP_CHECKS,
];

export class Shaders {
  /** What the variants are chosen for. */
  readonly kernel: Kernel;
  readonly specialisation?: Specialisation;
  private readonly general: Kernel;
  private readonly usual?: Kernel;
  private readonly flatShadersOf?: ReturnType<typeof flatShaders>;

  constructor(
    private readonly source: Kernel,
    private readonly described: KernelInterface,
    private readonly optimize: boolean,
  ) {
    this.kernel = runPasses(source, [logsAsRecords, ...(optimize ? FIRST_OPTIMISATIONS : [])]);
    this.general = optimize ? runPasses(this.kernel, SHORTER_POLYFILLS) : this.kernel;
    this.specialisation = optimize ? specialiseForGroups(this.kernel, described) : undefined;
    if (!this.specialisation) return;
    this.usual = runPasses(this.specialisation.kernel, SHORTER_POLYFILLS);
    this.flatShadersOf = flatShaders(this.usual, this.specialisation, (kernel, packing) =>
      this.print(this.lower(kernel, { isSpecialised: true, isCoarsened: false, packing })),
    );
  }

  forAnyRun(variant: Variant): Kernel {
    return this.lowerAs(variant, runPasses(this.general, variant.passes()), false);
  }

  forUsualRuns(variant: Variant): UsualShaders | undefined {
    const { specialisation, usual } = this;
    if (!specialisation || variant.isFallback) return undefined;
    const flat = this.flatShadersOf!(variant);
    if (flat) return flat;
    const covered = variant.threadsPerWorkgroup;
    const kernel = runPasses(usual!, variant.passes(specialisation.requireOf(covered)));
    return {
      print: (startsAtZero) => this.print(this.lowerAs(variant, kernel, startsAtZero, specialisation.askOf(covered))),
    };
  }

  /** Tersely, for a compiled kernel. */
  print(lowered: Kernel): string {
    return printWgsl(lowered, this.described, true);
  }

  private lowerAs(
    { sharing, features, isCoarsened }: Variant,
    kernel: Kernel,
    startsAtZero: boolean,
    ask?: Ask,
  ): Kernel {
    const packing = { sharing, optimize: this.optimize, hasHalves: features?.includes('f16'), startsAtZero, ask };
    return this.lower(kernel, { isSpecialised: !!ask, isCoarsened, packing });
  }

  private lower(kernel: Kernel, stage: Omit<Stage, 'optimize'>): Kernel {
    const { described, optimize, source } = this;
    const result = runPasses(kernel, [
      ...lowering(described, { ...stage, optimize }),
      restoreExits(source),
      ...LAST_PASSES,
    ]);
    assertShallow(result);
    assertLoopsCanEnd(result);
    return result;
  }
}
