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
import { unrollForDriver, unrollShortLoops } from '../../passes/optimise/unroll.js';
import { runPasses, type Pass } from '../../passes/run.js';
import { useUniformBlock } from '../../passes/lower/uniform-block.js';
import type { Target } from '../target.js';
import { bindingsOf } from './bindings.js';
import { awaitZeroedMemory } from '../../passes/workarounds/first-barrier.js';
import { logsAsRecords } from './logs.js';
import { builtinPasses, LAST_PASSES } from './passes.js';
import { localBytesOf } from './locals.js';
import { flatShaders, specialiseForGroups } from './flat-shaders.js';
import { variantsScript, type VariantSource } from './variants-script.js';
import { printWgsl } from './printer.js';
import { assertLoopsCanEnd, assertShallow } from './refusals.js';
import { restoreExits } from './loop-exits.js';
import { retryWeakExchanges } from './strong-exchange.js';
import { mayRunFlat, variantsForConstants } from './constant-variants.js';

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
  ...builtinPasses(isCoarsened ? [unrollForDriver] : []),
  isSpecialised ? addUnfoldedPrologue : addLaunchPrologue,
  flattenJumps,
  removeDeadCode,
  ...(optimize ? [mergeEqualBranches, mergeNestedBranches] : []),
  // After the comparisons' workarounds, which look for `&&`.
  makeTestsEager,
];

export const wgsl: Target = {
  name: 'wgsl',
  cites: 'nothing',
  emit(source, described, { optimize }) {
    const prepared = runPasses(source, [
      logsAsRecords,
      ...(optimize
        ? [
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
          ]
        : []),
    ]);
    const specialisation = optimize ? specialiseForGroups(prepared, described) : undefined;
    const fused = optimize ? runPasses(prepared, SHORTER_POLYFILLS) : prepared;
    const fusedUsual = specialisation && runPasses(specialisation.kernel, SHORTER_POLYFILLS);
    const lower = (kernel: Kernel, stage: Omit<Stage, 'optimize'>): Kernel => {
      const result = runPasses(kernel, [
        ...lowering(described, { ...stage, optimize }),
        restoreExits(source),
        ...LAST_PASSES,
      ]);
      assertShallow(result);
      assertLoopsCanEnd(result);
      return result;
    };
    const print = (kernel: Kernel): string => printWgsl(kernel, described, true);
    const flatShadersOf =
      specialisation &&
      flatShaders(fusedUsual!, specialisation, (kernel, packing) =>
        print(lower(kernel, { isSpecialised: true, isCoarsened: false, packing })),
      );
    const shaders = variantsForConstants(prepared, optimize).map((each, _, [first]) => {
      const { passes, suffix, isFallback, isCoarsened, sharing, fixed, ...shape } = each;
      const lowerFor = (kernel: Kernel, isSpecialised: boolean, startsAtZero: boolean): Kernel => {
        const ask = isSpecialised ? specialisation?.askOf(shape.threadsPerWorkgroup, fixed) : undefined;
        const packing = { sharing, optimize, hasHalves: shape.features?.includes('f16'), startsAtZero, ask };
        return lower(kernel, { isSpecialised, isCoarsened, packing });
      };
      const lowered = lowerFor(runPasses(fused, passes()), false, false);
      const flat = fusedUsual && !isFallback && mayRunFlat(fusedUsual, each) ? flatShadersOf?.(each) : undefined;
      let variant: VariantSource = { code: print(lowered), ...shape, ...flat };
      if (specialisation && !isFallback && !flat) {
        const usual = runPasses(fusedUsual!, passes(specialisation.requireOf(shape.threadsPerWorkgroup, fixed)));
        variant = { ...variant, specialised: print(lowerFor(usual, true, true)) };
        // Every further shader is one more for `prepare` to compile, so only the largest launches have this one.
        if ((shape.hardwareOnly || shape.minThreads === first.minThreads) && specialisation.suitsSubarrays)
          variant = { ...variant, shifted: print(lowerFor(usual, true, false)) };
      }
      return { lowered, suffix, shape, variant };
    });
    const variants = shaders.map(({ variant }) => variant);
    const bindings = bindingsOf(shaders[0].lowered, described).map(({ binding, variable, access }) => ({
      binding,
      name: variable.name,
      kind: variable.sampler ? 'sampler' : variable.space,
      access,
    }));
    return {
      files: shaders.map(({ suffix, lowered }) => ({ suffix, text: printWgsl(lowered, described) })),
      localBytes: Math.max(...shaders.map(({ lowered }) => localBytesOf(lowered))),
      reflection: {
        entryPoint: 'main',
        group: 0,
        bindings,
        // A host that takes the first that fits its limits must get one that it can run.
        variants: shaders
          .map(({ suffix, shape }) => ({ file: described.name + suffix, ...shape }))
          .sort((a, b) => Number(!!a.features) - Number(!!b.features)),
      },
      program: {
        code: `{ variants: ${variantsScript(variants)}${variants.some((each) => each.specialised && !each.isUsual) ? `, isUsual: ${specialisation!.test()}` : ''} }`,
        mappings: [],
      },
    };
  },
};
